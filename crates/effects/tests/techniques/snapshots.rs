use raster::prelude::*;
use raster_effects::*;
use raster_testkit::assert_snapshot;

use crate::support::*;

#[test]
fn shading_models_look_as_they_did() {
    for (name, shading) in SHADINGS {
        assert_snapshot!(
            name,
            photograph(&still_life(), Settings { shading, ..Settings::default() }, Antialias::Msaa4)
        );
    }
}

#[test]
fn techniques_look_as_they_did() {
    let with = |shadows| Settings { shadows, ..Settings::default() };
    let techniques = [
        ("hard", with(Shadows::Hard)),
        ("pcf", with(Shadows::Pcf)),
        ("pcss", with(Shadows::Pcss)),
        ("rsm", Settings { rsm: true, ..with(Shadows::Pcf) }),
        ("deferred", Settings { deferred: true, ..with(Shadows::Pcf) }),
    ];
    for (name, settings) in techniques {
        assert_snapshot!(name, photograph(&still_life(), settings, Antialias::None));
    }
}

#[test]
fn the_sky_lights_as_it_did() {
    let environment = Environment::new(&sky(direction(vec3(-0.6, 1.0, 0.7)).unwrap(), 128).unwrap());
    let scene = Scene { ambient: environment.into(), sources: Vec::new(), ..still_life() };
    assert_snapshot!(
        "ibl",
        photograph(&scene, Settings { exposure: 1.0, ..Settings::default() }, Antialias::Msaa4)
    );
}
