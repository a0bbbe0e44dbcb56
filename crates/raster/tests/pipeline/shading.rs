//! The built-in shaders and texture lookups, against their formulas.

use raster::{
    Wide,
    shaders::Lighting,
    texture::{Footprint, Linear8, Srgb8, Texel},
};

use super::*;

/// The colour in the middle of a square that faces +z, whose texture is turned by `turn`.
fn middle(turn: f32, shader: impl Fn(&Fragment<Vertex>) -> Rgb + Sync) -> Rgb {
    let mut frame = Frame::new(9, 9).unwrap();
    let lens = Camera::orthographic(2.0, 1.0, -1.0, 1.0).unwrap();
    frame.draw(&screen(), lens.vertex_stage(rotation(Vec3::z_axis(), degrees(turn))), shader);
    frame.resolve()[(4, 4)]
}

#[test]
fn blinn_phong_follows_the_textbook_with_ambient_once() {
    let (eye, lights) = (
        vec3(1.0, 0.0, 3.0),
        [(vec3(-1.0, 0.3, 2.0), Rgb::gray(4.0)), (vec3(0.0, 3.0, 1.0), Rgb::gray(2.0))],
    );
    for shininess in [0, 1, 9, 150, 1023] {
        let lit = lights.map(|(place, intensity)| {
            let half = (place.normalize() + eye.normalize()).normalize();
            intensity.r / place.norm_squared()
                * (0.5 * place.normalize().z + 0.7937 * half.z.powi(shininess.into()))
        });
        let color = middle(
            0.0,
            shaders::blinn_phong(Rgb::gray(0.5), Lighting { shininess, ..Lighting::new(eye, lights) }),
        );
        assert!((color.r - (0.05 + lit[0] + lit[1])).abs() < 1e-4, "{shininess}");
    }
}

#[test]
fn blinn_phong_takes_a_normal_of_any_length() {
    let lighting = Lighting::new(vec3(1.0, 0.0, 3.0), [(vec3(-1.0, 0.3, 2.0), Rgb::gray(4.0))]);
    let shade =
        |length: f32| lighting.shade(Rgb::WHITE, Vec3::zeros(), vec3(0.0, 0.1, 1.0).normalize() * length).r;
    for length in [1e-6, 0.3, 7.0, 1e6] {
        assert!((shade(length) - shade(1.0)).abs() < 1e-4, "{length}");
    }
    assert!((shade(0.0) - lighting.ambient.r).abs() < 1e-6);
}

#[test]
fn bump_gives_the_normal_of_the_raised_surface_however_the_texture_lies() {
    for turn in [0.0, 30.0, 200.0] {
        // The square is 2 wide, so these are slopes of 0.3 and 0.1.
        let relief = shaders::relief(|uv| 0.6 * uv.x + 0.2 * uv.y, vec2(0.01, 0.02));
        let normal = Vec3::from(middle(turn, shaders::bump(relief, |_, normal| normal.into())));
        let expected =
            rotation(Vec3::z_axis(), degrees(turn)).transform_vector(&vec3(-0.3, -0.1, 1.0)).normalize();
        assert!((normal - expected).norm() < 1e-4, "{turn}: {normal}");
    }
}

#[test]
fn displacement_shades_the_raised_point() {
    let lighting = Lighting {
        specular: Rgb::BLACK,
        ambient: Rgb::BLACK,
        ..Lighting::new(Vec3::z(), [(Vec3::z() * 3.0, Rgb::WHITE)])
    };
    let color =
        middle(0.0, shaders::displacement(shaders::relief(|_| 1.0, vec2(0.1, 0.1)), Rgb::WHITE, lighting));
    assert!((color.r - 0.25).abs() < 1e-5);
}

/// A floor of fine stripes that run into the distance.
fn striped_floor(mode: Antialias, filter: Filter, by_batch: bool) -> Picture {
    let stripes = Texture::new(Image::from_fn(64, 64, |x, _| Rgb::gray((x / 4 % 2) as f32)).unwrap());
    let floor = Mesh::quad(Vec3::zeros(), Vec3::x() * 30.0, -Vec3::z() * 30.0);
    let place = camera(1.0, vec3(0.0, 0.5, 4.0)).vertex_stage(Mat4::identity());
    let mut frame = Frame::new(96, 96).unwrap().antialias(mode).unwrap();
    frame.pass(|pass| match by_batch {
        true => _ = pass.draw_batches(&floor, place, |batch| batch.sample(&stripes, filter, |v| v.uv * 30.0)),
        false => _ = pass.draw(&floor, place, |f| stripes.sample(filter, f.footprint(|v| v.uv * 30.0))),
    });
    frame.resolve().encode(Encoding::Linear)
}

#[test]
fn better_filters_are_nearer_the_supersampled_truth() {
    let truth = striped_floor(Antialias::Ssaa4x4, Filter::Bilinear, false);
    let psnr = |filter| striped_floor(Antialias::None, filter, false).psnr(&truth).unwrap();
    let [nearest, bilinear, anisotropic] = [Filter::Nearest, Filter::Bilinear, Filter::Anisotropic].map(psnr);
    assert!(
        nearest < bilinear && bilinear + 2.0 < anisotropic && psnr(Filter::Trilinear) + 2.0 < anisotropic
    );
}

#[test]
fn sampling_by_the_batch_equals_sampling_by_the_fragment() {
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Trilinear, Filter::Anisotropic] {
        let [single, batched] =
            [false, true].map(|by_batch| striped_floor(Antialias::None, filter, by_batch));
        assert!(single.psnr(&batched).unwrap() > 70.0, "{filter:?}");
    }
}

/// Checks lookups by the batch in a texture of bytes against single ones in a texture of their values.
fn check_bytes<T, V>(least_alpha: u8, wrap: [Wrap; 2])
where
    T: Texel<Value = Rgba> + From<[u8; 4]>,
    V: Texel<Value: Into<[f32; 4]>> + From<[f32; 4]>,
{
    let byte = |x: usize, y: usize, step: usize| ((x + 7 * y + 1) * step) as u8;
    let texel =
        |x, y| T::from([byte(x, y, 37), byte(x, y, 101), byte(x, y, 59), byte(x, y, 83).max(least_alpha)]);
    let bytes = Texture::new(Image::from_fn(7, 5, texel).unwrap()).wrapped_each(wrap[0], wrap[1]);
    let values =
        Texture::new(bytes.to_image().map(|&value| V::from(value.into()))).wrapped_each(wrap[0], wrap[1]);
    let uv = |i: usize| match i {
        0 => vec2(f32::NAN, f32::INFINITY),
        1 => vec2(-1e14, 3e38),
        _ => vec2(i as f32 * 0.083 - 2.5, 2.0 - i as f32 * 0.061),
    };
    let footprints = Wide::from_fn(|i| Footprint { uv: uv(i), ..Footprint::default() });
    for (i, found) in footprints.sample(&bytes, Filter::Bilinear).iter().enumerate() {
        let errors: [f32; 4] = (found - Rgba::from(values.bilinear(uv(i)).into())).into();
        assert!(errors.iter().all(|error| error.abs() < 1e-5), "{wrap:?} at {}", uv(i));
        assert!(least_alpha < 255 || found.alpha == 1.0);
    }
}

#[test]
fn byte_textures_blend_like_their_values_with_any_wrap_and_alpha() {
    for wrap in [[Wrap::Repeat; 2], [Wrap::Repeat, Wrap::Clamp], [Wrap::Mirror, Wrap::Repeat]] {
        for least_alpha in [0, 254, 255] {
            check_bytes::<Linear8, Vec4>(least_alpha, wrap);
            check_bytes::<Srgb8, Rgba>(least_alpha, wrap);
        }
    }
}

#[test]
fn a_frame_drawn_as_a_texture_comes_back_the_same_way_up() {
    let mut frame = Frame::new(32, 32).unwrap();
    frame.draw(&screen(), at_depth(0.0), |uv| Rgb::new(uv.x, uv.y * uv.y, 0.0));
    let (first, texture) = (frame.resolve(), Texture::new(frame.resolve()));
    frame.draw(&screen(), at_depth(-0.5), |f| f.sample(&texture, |&uv| uv));
    assert!(frame.resolve().encode(Encoding::Linear).psnr(&first.encode(Encoding::Linear)).unwrap() > 60.0);
}

#[test]
fn the_highlight_has_the_lectures_shape_for_any_exponent() {
    for shininess in [1, 2, 7, 150, 1023, 1024, 5001, 30_000] {
        let lighting = shaders::Lighting::new(Vec3::z(), [(Vec3::z(), Rgb::WHITE)]);
        let lighting = shaders::Lighting { ambient: Rgb::BLACK, specular: Rgb::WHITE, shininess, ..lighting };
        for step in 0..100 {
            let (sin, cos) = (step as f32 * 0.03 / f32::from(shininess).sqrt()).sin_cos();
            let seen = lighting.shade(Rgb::BLACK, Vec3::zeros(), vec3(sin, 0.0, cos) * 3.0).g;
            assert!(
                (seen - cos.max(0.0).powf(shininess.into())).abs() < 5e-3,
                "{shininess} at {step}: {seen}"
            );
        }
    }
}
