use raster_scene::prelude::*;

fn sweep(low: f32, high: f32) -> impl Iterator<Item = f32> {
    (0..=5000).map(move |i| low + (high - low) * i as f32 / 5000.0)
}

#[test]
fn fast_functions_keep_their_stated_accuracy() {
    for x in sweep(-50.0, 50.0) {
        assert!((fast::exp2(x) / x.exp2() - 1.0).abs() < 1e-5, "{x}");
        assert!((fast::log2(x.exp2()) - x).abs() < 1e-5 * x.abs().max(0.1), "{x}");
        assert!((fast::sin(x) - x.sin()).abs() < 1e-5 && (fast::cos(x) - x.cos()).abs() < 1e-5, "{x}");
        assert!((fast::atan2(x.sin(), x.cos()) - x.sin().atan2(x.cos())).abs() < 1e-5, "{x}");
        assert_eq!((fast::floor(x), fast::floor_to_int(x)), (x.floor(), x.floor() as i32));
    }
    assert!(sweep(0.0, 1.0).all(|x| (fast::pow(x, 150.0) - x.powf(150.0)).abs() < 1e-5));
    assert_eq!(
        [fast::pow(0.0, 0.0), fast::pow(0.0, 0.1), fast::pow(-1.0, 2.0), fast::pow(1.0, 9.0)],
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn whole_powers_match_powf_and_never_turn_subnormal() {
    for exponent in [1, 2, 7, 75, 256, 511, 512, 1000] {
        for x in sweep(-1.0, 1.0) {
            let power = fast::powi(x, exponent);
            assert!(
                (power - x.powf(exponent.into())).abs() < 1e-4 && !power.is_subnormal(),
                "{x}^{exponent}"
            );
        }
    }
    assert_eq!([fast::powi(0.0, 0), fast::powi(f32::NAN, 0), fast::powi(2.0, 20)], [1.0, 1.0, 1_048_576.0]);
    assert_eq!([fast::powi(-2.0, 2), fast::powi(0.0, 2), fast::powi(-1.0, u16::MAX)], [4.0, 0.0, -1.0]);
    assert!((fast::powi(0.9999, 20_000) - 0.9999f32.powf(20_000.0)).abs() < 1e-3);
}

#[test]
fn srgb_follows_the_standard_and_every_byte_survives_a_round_trip() {
    let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    for byte in 0..=255 {
        let (exact, ours) = (decode(f32::from(byte) / 255.0), Encoding::Srgb.decode(byte));
        assert!((ours - exact).abs() <= 4e-4 * exact, "{byte}");
        assert_eq!(
            [Encoding::Srgb.encode(ours), Encoding::Linear.encode(Encoding::Linear.decode(byte))],
            [byte; 2]
        );
    }
    assert!(
        sweep(0.0, 255.0)
            .all(|level| (f32::from(Encoding::Srgb.encode(decode(level / 255.0))) - level).abs() < 0.52)
    );
    assert_eq!([f32::NAN, -1.0, f32::INFINITY].map(|x| Encoding::Srgb.encode(x)), [0, 0, 255]);
}

#[test]
fn lights_fade_as_they_should() {
    let (down, place) = (-Vec3::y_axis(), Vec3::y() * 2.0);
    let point = Light::point(place, Rgb::gray(8.0)).illuminate(Vec3::zeros());
    assert_eq!((point.to_light, point.distance, point.irradiance), (Vec3::y(), 2.0, Rgb::gray(2.0)));
    let sun = Light::directional(down, Rgb::WHITE).illuminate(vec3(5.0, 9.0, 1.0));
    assert_eq!((sun.to_light, sun.distance, sun.irradiance), (Vec3::y(), f32::INFINITY, Rgb::WHITE));
    let spot = Light::spot(place, down, Rgb::gray(8.0), degrees(30.0), degrees(60.0));
    let [axis, edge, outside] = [0.0, 2.0, 4.0].map(|x| spot.illuminate(Vec3::x() * x).irradiance.r);
    assert!(axis == 2.0 && 0.0 < edge && edge < 1.0 && outside == 0.0);
}
