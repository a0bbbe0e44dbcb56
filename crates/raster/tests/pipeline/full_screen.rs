//! The full-screen pass, against indexing.

use proptest::prelude::*;
use raster::prelude::*;

use crate::seeded;

fn numbered(width: usize, height: usize) -> Image<(Vec2, u32)> {
    Image::from_fn(width, height, |x, y| (vec2(x as f32, y as f32), (1000 * y + x) as u32)).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn neighbours_are_the_nearest_pixels_inside(
        size in (1..200usize, 1..6usize), source in (1..200usize, 1..6usize), dx in -140..140, dy in -7..7,
    ) {
        let (source, [mut read, mut gathered]) = (numbered(source.0, source.1), [(); 2].map(|()| numbered(1, 1)));
        let offset = vec2(dx as f32, dy as f32);
        full_screen(&mut read, size, |p| p.read(&source, dx, dy)).unwrap();
        full_screen(&mut gathered, size, |p| p.gather(&source, p.pixel() + offset)).unwrap();
        let within = |at: usize, step: i32, side: usize| at.saturating_add_signed(step as isize).min(side - 1);
        let expected = |x, y| source[(within(x, dx, source.width()), within(y, dy, source.height()))];
        prop_assert!(read == Image::from_fn(size.0, size.1, expected).unwrap() && gathered == read);
    }
}

#[test]
fn halving_averages_four_pixels_but_no_integer() {
    let (source, mut half) = (numbered(140, 6), numbered(1, 1));
    full_screen(&mut half, (70, 3), |p| p.stretch(&source)).unwrap();
    for ((x, y), &(mean, id)) in half.enumerate() {
        assert_eq!(
            (mean, id),
            (vec2(2.0 * x as f32 + 0.5, 2.0 * y as f32 + 0.5), source[(2 * x + 1, 2 * y + 1)].1)
        );
    }
}

#[test]
fn a_picture_gets_the_bytes_of_the_light() {
    let mut picture = Picture::new(1, 1, Encoding::Srgb).unwrap();
    full_screen(&mut picture, (100, 8), |p| Wide::gray(p.uv().x).with_alpha(p.uv().y)).unwrap();
    let color = |x, y| Rgb::gray((x as f32 + 0.5) / 100.0).with_alpha((7.5 - y as f32) / 8.0);
    assert_eq!(picture, Image::from_fn(100, 8, color).unwrap().encode_rgba(Encoding::Srgb));
    assert!(full_screen(&mut picture, (0, 8), |_| Wide::gray(0.0)).is_err());
}

#[test]
fn sobel_s_kernels_find_the_slopes_of_a_ramp() {
    let (ramp, mut slopes) = (numbered(150, 5).map(|pixel| pixel.0), numbered(1, 1).map(|pixel| pixel.0));
    let across = [[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]];
    full_screen(&mut slopes, ramp.size(), |p| {
        p.convolve(&ramp, &across) + p.convolve(&ramp, &[[-1.0], [0.0], [1.0]])
    })
    .unwrap();
    for ((x, y), &slope) in slopes.enumerate() {
        assert_eq!(slope, vec2(if x % 149 == 0 { 4.0 } else { 8.0 }, if y % 4 == 0 { 1.0 } else { 2.0 }));
    }
}
