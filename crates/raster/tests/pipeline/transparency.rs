//! Draws that are sorted by depth at each sample.

use proptest::prelude::*;

use super::*;

const SIZE: (usize, usize) = (70, 9);

/// A blend whose result depends on every fragment and on their order, and is never rounded.
fn hash(new: f32, behind: f32) -> f32 {
    (behind * 31.0 + new) % 65_521.0
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn crossing_triangles_of_several_draws_blend_in_depth_order(
        wall in sloped_triangle(SIZE),
        pool in prop::collection::vec(sloped_triangle(SIZE), 40),
        // Repeats are equally deep, and the long lists need several rounds of peeling.
        picks in prop_oneof![prop::collection::vec(0..40usize, 1..30), prop::collection::vec(0..40usize, 900)],
        per_draw in 1..400usize,
        sign in prop::sample::select(&[1.0f32, -1.0][..]),
        mode in prop::sample::select(&[0, 1, 3][..]),
    ) {
        let (mode, test) = (ALL_MODES[mode], if sign > 0.0 { DepthTest::Less } else { DepthTest::Greater });
        let numbered: Vec<_> = (1..).zip(&picks).map(|(number, &i)| pool[i].map(|corner| (corner, number as f32))).collect();
        let meshes: Vec<_> = numbered.chunks(per_draw).map(|part| Mesh::from_triangles(part.iter().copied())).collect();
        let (solid, flip) = (Mesh::from_triangles([wall]), |corner: Vec4| vec4(corner.x, corner.y, sign * corner.z, corner.w));
        let mut frame = Frame::filled(SIZE.0, SIZE.1, 0.0).unwrap().antialias(mode).unwrap();
        frame.clear_to(0.0, sign);
        frame.pass(|pass| {
            pass.defaults().depth_test(test).sort_by_depth(true);
            pass.draw_depth(&solid, |&corner| flip(corner));
            for mesh in &meshes {
                pass.draw_blended(mesh, |&(corner, number)| (flip(corner), number), |f| **f, hash);
            }
        });

        let depths: Vec<_> = pool.iter().chain([&wall]).map(|&triangle| textbook_triangle(SIZE, mode, triangle).depths).collect();
        for sample in 0..mode.samples() {
            for (pixel, &blended) in frame.samples(sample).enumerate() {
                let mut all: Vec<f32> = depths.iter().map(|depths| depths[sample][pixel]).filter(|&depth| depth < 1.0).collect();
                all.sort_by(f32::total_cmp);
                if all.windows(2).any(|pair| pair[1] - pair[0] < 2e-5) {
                    continue;
                }
                let depth = |i: usize| depths[i][sample][pixel];
                let mut layers: Vec<_> = (1..).zip(&picks).filter(|&(_, &i)| depth(i) < depth(pool.len())).collect();
                layers.sort_by(|a, b| depth(*b.1).total_cmp(&depth(*a.1)));
                let expected = layers.iter().fold(0.0, |behind, &(number, _)| hash(number as f32, behind));
                prop_assert!(blended == expected, "sample {sample} of {pixel:?}, {} layers", layers.len());
            }
        }
    }
}

#[test]
fn a_deep_pile_is_counted_once_and_inspected_as_it_is_drawn() {
    let (mesh, mut frame) = (screen(), Frame::filled(8, 8, 0.0).unwrap());
    fn record<'a>(pass: &mut Pass<'a, f32>, mesh: &'a Mesh) {
        for layer in (0..200u16).map(|i| f32::from(i * 37 % 200)) {
            pass.draw_blended(mesh, at_depth(layer / 256.0), move |_| layer, hash).sort_by_depth(true);
        }
    }
    let stats = frame.pass(|pass| record(pass, &mesh));
    let expected = (0..200u8).rev().fold(0.0, |behind, layer| hash(layer.into(), behind));
    assert!(frame.samples(0).pixels().iter().all(|&blended| blended == expected));
    assert_eq!((stats.samples_covered, stats.fragments_shaded), (200 * 64, 200 * 64));
    let found = frame.inspect((3, 2), |pass| record(pass, &mesh)).unwrap();
    assert_eq!((found.fragments.len(), found.samples[0].get("")), (200, Some(&[expected][..])));
}
