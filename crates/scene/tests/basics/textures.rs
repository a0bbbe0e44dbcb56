use raster_scene::{
    prelude::*,
    texture::{Footprint, Linear8, Srgb8},
};

const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];

fn numbered(width: usize, height: usize) -> Image<f32> {
    Image::from_fn(width, height, |x, y| ((x * 7 + y * 13) % 11) as f32).unwrap()
}

/// OpenGL's definition, on whole texels.
fn wrapped(i: f64, count: usize, wrap: Wrap) -> usize {
    let (i, n) = (i as i64, count as i64);
    (match wrap {
        Wrap::Repeat => i.rem_euclid(n),
        Wrap::Clamp => i.clamp(0, n - 1),
        Wrap::Mirror => i.rem_euclid(2 * n).min(2 * n - 1 - i.rem_euclid(2 * n)),
    }) as usize
}

#[test]
fn nearest_and_bilinear_match_their_definitions_under_each_wrap() {
    let image = numbered(5, 3);
    for (along_u, along_v) in WRAPS.into_iter().flat_map(|u| WRAPS.map(|v| (u, v))) {
        let texture = Texture::new(image.clone()).wrapped_each(along_u, along_v);
        let texel = |x: f64, y: f64| {
            f64::from(image[(wrapped(x.floor(), 5, along_u), 2 - wrapped(y.floor(), 3, along_v))])
        };
        for uv in (0..2000)
            .map(|i| vec2(i as f32 * 0.618_034, i as f32 * 0.754_877_7).map(|c| c.fract() * 6.0 - 3.0001))
        {
            let (x, y) = (f64::from(uv.x) * 5.0, f64::from(uv.y) * 3.0);
            assert_eq!(f64::from(texture.nearest(uv)), texel(x, y), "{uv}");
            let (s, t) = ((x - 0.5).rem_euclid(1.0), (y - 0.5).rem_euclid(1.0));
            let row = |y| (1.0 - s) * texel(x - 0.5, y) + s * texel(x + 0.5, y);
            assert!(
                (f64::from(texture.bilinear(uv)) - ((1.0 - t) * row(y - 0.5) + t * row(y + 0.5))).abs()
                    < 1e-4,
                "{uv}"
            );
        }
    }
}

#[test]
fn any_uv_gives_a_value_from_the_texture() {
    let wild = [0.0, 1.0, -1e-9, 1e7, -1e30, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    for (wrap, (width, height)) in
        WRAPS.into_iter().flat_map(|wrap| [(1, 1), (7, 2), (1, 64)].map(|size| (wrap, size)))
    {
        let texture = Texture::new(numbered(width, height)).wrapped(wrap);
        for (a, b) in wild.into_iter().flat_map(|a| wild.map(|b| (a, b))) {
            for filter in [Filter::Nearest, Filter::Bilinear, Filter::Trilinear, Filter::Anisotropic] {
                let value = texture
                    .sample(filter, Footprint { uv: vec2(a, b), ddx: vec2(b, 0.1), ddy: vec2(0.0, a) });
                assert!((0.0..10.001).contains(&value), "{filter:?} at {a}, {b}: {value}");
            }
        }
    }
}

#[test]
fn a_blend_of_bytes_stays_within_their_range() {
    // A hair below zero would be NaN after a shader's `sqrt` or `powf`.
    let dots = Image::from_fn(9, 7, |x, y| Linear8(if (x * y + x) % 3 == 0 { 0xff00ff } else { 0x00ff00 }));
    let texture = Texture::new(dots.unwrap());
    for i in 0..20_000 {
        let off_center = vec2((i % 13) as f32 - 6.0, (i % 11) as f32 - 5.0) * 3e-6;
        let uv = vec2(((i % 9) as f32 + 0.5) / 9.0, ((i % 7) as f32 + 0.5) / 7.0) + off_center;
        let Rgb { r, g, .. } = texture.bilinear(uv).rgb;
        assert!((0.0..=1.0).contains(&r) && (0.0..=1.0).contains(&g), "{r} and {g} at {uv}");
    }
}

#[test]
fn the_coarsest_level_is_the_mean_for_any_size() {
    for (width, height) in [(8, 8), (7, 5), (1, 9), (33, 2)] {
        let image = numbered(width, height);
        let mean = image.pixels().iter().sum::<f32>() / (width * height) as f32;
        assert!(
            (Texture::new(image).trilinear(vec2(0.3, 0.6), 99.0) - mean).abs() < 1e-4,
            "{width}x{height}"
        );
    }
}

#[test]
fn srgb_textures_are_filtered_in_linear_light() {
    let texture =
        Texture::new(Image::from_pixels(2, 1, vec![Srgb8(0xff00_0000), Srgb8(0xffff_ffff)]).unwrap());
    assert!((texture.bilinear(vec2(0.5, 0.5)).rgb.g - 0.5).abs() < 1e-4);
    assert!((texture.trilinear(vec2(0.1, 0.5), 1.0).rgb.g - 0.5).abs() < 0.005);
}

#[test]
fn a_long_footprint_blurs_trilinear_but_not_anisotropic_filtering() {
    let stripes = Texture::new(Image::from_fn(64, 64, |x, _| (x % 2) as f32).unwrap());
    let footprint =
        Footprint { uv: vec2(1.5 / 64.0, 0.5), ddx: vec2(1.0 / 64.0, 0.0), ddy: vec2(0.0, 8.0 / 64.0) };
    assert_eq!(stripes.mip_level(footprint), 3.0);
    assert_eq!(
        [Filter::Trilinear, Filter::Anisotropic].map(|filter| stripes.sample(filter, footprint)),
        [0.5, 1.0]
    );
}

#[test]
fn a_clamped_texture_shows_its_nearer_edge_however_far_away() {
    let ramp = Texture::new(Image::from_fn(3, 1, |x, _| x as f32).unwrap()).wrapped(Wrap::Clamp);
    for u in (1..39).map(|power| 3.0 * 10f32.powi(power)).chain([f32::INFINITY]) {
        for (uv, edge) in [(vec2(u, -u), 2.0), (vec2(-u, u), 0.0)] {
            assert_eq!([ramp.nearest(uv), ramp.bilinear(uv), ramp.trilinear(uv, 0.0)], [edge; 3], "{u}");
        }
    }
}

#[test]
fn a_clear_texels_colour_counts_for_nothing_in_any_filter() {
    for (width, height) in [(16, 16), (13, 7)] {
        let dots = |x: usize, y: usize| Srgb8(if (x * y + x).is_multiple_of(3) { 0xffff_ffff } else { 0 });
        let bytes = Texture::new(Image::from_fn(width, height, dots).unwrap());
        let floats = Texture::new(bytes.to_image());
        for i in 0..500 {
            let (uv, size) = (vec2(i as f32 * 0.618, i as f32 * 0.755), i as f32 * 1e-3);
            let footprint = Footprint { uv, ddx: vec2(size, 0.0), ddy: vec2(0.0, 0.2 * size) };
            for filter in [Filter::Bilinear, Filter::Trilinear, Filter::Anisotropic] {
                for seen in [bytes.sample(filter, footprint), floats.sample(filter, footprint)] {
                    let over_white = Rgb::WHITE.lerp(seen.rgb, seen.alpha);
                    assert!((over_white.g - 1.0).abs() < 1e-3, "{filter:?} at {uv}: {seen:?}");
                }
            }
        }
    }
}

#[test]
fn where_all_is_clear_the_colour_is_kept_and_data_is_never_weighted() {
    let clear_red =
        Texture::new(Image::new(4, 4, Srgb8(0x00ff_0000)).unwrap()).trilinear(vec2(0.3, 0.3), 1.5);
    assert!((clear_red.rgb.r - 1.0).abs() < 1e-3 && clear_red.alpha == 0.0, "{clear_red:?}");
    let data = Texture::new(Image::from_pixels(2, 1, vec![Linear8(0), Linear8(!0)]).unwrap());
    assert_eq!(data.bilinear(vec2(0.5, 0.5)), Rgb::gray(0.5).with_alpha(0.5));
}
