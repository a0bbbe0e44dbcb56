//! Partly covered blocks share a batch. Each of their fragments must still come back to its own samples.

use std::sync::{
    Mutex,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use proptest::prelude::*;

use super::*;

const SIZE: (usize, usize) = (100, 70);

/// The corners of thin triangles at one depth, three by three, in clip space.
fn straws(ends: &[[f32; 5]]) -> Vec<Vec4> {
    let corners = |&[x0, y0, x1, y1, width]: &[f32; 5]| {
        let (a, b) = (vec2(x0 * 100.0, y0 * 70.0), vec2(x1 * 100.0, y1 * 70.0));
        [a, b, b + vec2(width, -width) * 12.0].map(|corner| at_pixel(SIZE, corner, 0.0))
    };
    ends.iter().flat_map(corners).collect()
}

fn in_threes(corners: &[Vec4]) -> Vec<[u32; 3]> {
    (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_sample_gets_the_results_for_its_own_pixel(
        ends in prop::collection::vec(prop::array::uniform5(0.0..1f32), 1..30),
        mode in 0..4usize,
    ) {
        let (corners, mode) = (straws(&ends), ALL_MODES[mode]);
        let triangles = in_threes(&corners);
        let geometry = || Geometry::triangles(&corners, &triangles);
        let layers = overdraw(SIZE, mode, geometry());
        let is_kept = |at: Vec2| (at.x + 2.0 * at.y) % 5.0 > 0.0;
        let own_pixel = shader(|f: &Fragment<()>| Some(f.pixel().map(f32::floor)).filter(|&at| is_kept(at)));

        let frame = || Frame::filled(SIZE.0, SIZE.1, Vec2::zeros()).unwrap().antialias(mode).unwrap();
        let (mut stored, mut summed) = (frame(), frame());
        stored.draw(geometry(), |&corner| (corner, ()), own_pixel);
        summed.pass(|pass| _ = pass.draw_blended(geometry(), |&corner| (corner, ()), own_pixel, |new, sum| new + sum));
        for (sample, layers) in layers.iter().enumerate() {
            let (stored, summed) = (stored.samples(sample), summed.samples(sample));
            for (x, y) in (0..SIZE.0).flat_map(|x| (0..SIZE.1).map(move |y| (x, y))) {
                let at = vec2(x as f32, y as f32);
                let count = if is_kept(at) { layers[(x, y)] } else { 0.0 };
                prop_assert_eq!((stored[(x, y)], summed[(x, y)]), (at * count.min(1.0), at * count));
            }
        }
    }
}

#[test]
fn a_shader_sees_only_covered_pixels_and_few_of_them_twice() {
    let ends: Vec<_> = (0..20).map(|i| i as f32 / 20.0).map(|t| [t, 0.0, 1.0 - t * t, 1.0, 0.1]).collect();
    let corners = straws(&ends);
    let triangles = in_threes(&corners);
    let layers = &overdraw(SIZE, Antialias::None, Geometry::triangles(&corners, &triangles))[0];

    let (calls, seen) = (AtomicU64::new(0), Mutex::new(Image::new(SIZE.0, SIZE.1, false).unwrap()));
    let mut frame = Frame::filled(SIZE.0, SIZE.1, 0.0).unwrap();
    let stats = frame.draw(
        Geometry::triangles(&corners, &triangles),
        |&corner| (corner, ()),
        |f| {
            calls.fetch_add(1, Relaxed);
            seen.lock().unwrap()[(f.pixel().x as usize, f.pixel().y as usize)] = true;
            1.0
        },
    );

    let covered = layers.map(|&count| count > 0.0);
    assert!(*seen.lock().unwrap().pixels() == *covered.pixels());
    assert_eq!(stats.fragments_shaded, covered.pixels().iter().filter(|&&is| is).count() as u64);
    // Each of the four tiles ends with a batch that is not full.
    assert!(calls.into_inner() < stats.fragments_shaded * 11 / 10 + 4 * raster::LANES as u64);
}
