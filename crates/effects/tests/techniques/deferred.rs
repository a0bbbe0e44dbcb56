use raster::prelude::*;
use raster_effects::*;

use crate::support::*;

/// More lights than one batch of the culling test holds.
fn with_small_lights(mut scene: Scene) -> Scene {
    scene.sources.extend((0..70).map(|i| {
        let (radius, (sin, cos)) = (0.3 * (i as f32).sqrt(), (2.4 * i as f32).sin_cos());
        let color = Rgb::new(0.0, 2.0, 4.0).map(|shift| 0.05 + 0.05 * (i as f32 + shift).cos());
        Source::new(Light::point(vec3(radius * sin, 0.25, radius * cos), color)).with_range(0.7)
    }));
    scene
}

#[track_caller]
fn check(scene: &Scene, settings: Settings, antialias: Antialias) {
    let [forward, deferred] =
        [false, true].map(|deferred| photograph(scene, Settings { deferred, ..settings }, antialias));
    let psnr = deferred.psnr(&forward).unwrap();
    assert!(psnr > 42.0, "{settings:?} with {antialias:?}: {psnr:.1} dB");
}

#[test]
fn deferred_equals_forward_in_every_shading_model() {
    for (_, shading) in SHADINGS {
        check(
            &still_life(),
            Settings { shading, shadows: Shadows::Pcf, ..Settings::default() },
            Antialias::None,
        );
    }
}

#[test]
fn culling_loses_none_of_many_lights_under_msaa() {
    let mut scene = with_small_lights(Scene { background: Some(Rgb::new(0.1, 0.2, 0.9)), ..still_life() });
    scene.objects.pop();
    check(&scene, lambert(), Antialias::Msaa4);
}

#[test]
fn the_picture_is_the_same_on_any_number_of_threads() {
    let settings = Settings { deferred: true, shadows: Shadows::Pcss, ..Settings::default() };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| photograph(&still_life(), settings, Antialias::None))
    });
    assert!(one == three);
}
