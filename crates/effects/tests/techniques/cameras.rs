use raster::prelude::*;
use raster_effects::*;

use crate::support::*;

fn aimed(lens: Camera) -> Camera {
    lens.look_at(vec3(1.0, 2.4, 4.2), Vec3::y() * 0.4, Vec3::y()).unwrap()
}

#[test]
fn an_off_centre_camera_with_reversed_z_sees_part_of_the_usual_picture() {
    let (scene, k) =
        (still_life(), |center: f32| Mat3::new(100.0, 0.0, center, 0.0, 100.0, center, 0.0, 0.0, 1.0));
    let whole = aimed(Camera::from_intrinsics(k(31.5), (64, 64), 0.1, 20.0).unwrap());
    let part = aimed(Camera::from_intrinsics(k(7.5), (40, 40), 0.1, f32::INFINITY).unwrap());
    for (camera, deferred) in [(part, false), (part.reversed_z(), false), (part.reversed_z(), true)] {
        let settings = Settings { deferred, shadows: Shadows::Hard, shadow_size: 256, ..Settings::default() };
        let usual = render(&scene, &whole, settings, 64);
        let expected = Image::from_fn(40, 40, |x, y| usual[(x + 24, y + 24)]).unwrap().encode(Encoding::Srgb);
        assert!(render(&scene, &camera, settings, 40).encode(Encoding::Srgb).psnr(&expected).unwrap() > 45.0);
    }
}

#[test]
fn glass_over_a_clear_backdrop_is_as_opaque_as_its_material() {
    let scene = Scene { objects: still_life().objects.split_off(4), ..still_life() };
    for deferred in [false, true] {
        let settings = Settings { deferred, backdrop: Some(Rgba::CLEAR), ..Settings::default() };
        let picture = photograph(&scene, settings, Antialias::Msaa4);
        assert_eq!(picture.decode_rgba().pixels().iter().map(|pixel| pixel.alpha).fold(0.0, f32::max), 0.4);
    }
}
