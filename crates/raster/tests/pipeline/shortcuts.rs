//! Each way of doing less work, against the same picture drawn the plain way.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering},
};

use proptest::prelude::*;
use raster::{Masked, Stats};

use super::*;

const SIZE: (usize, usize) = (150, 70);

/// A frame of primitive IDs.
fn ids(mode: Antialias) -> Frame<u32> {
    Frame::filled(SIZE.0, SIZE.1, u32::MAX).unwrap().antialias(mode).unwrap()
}

fn same(a: &Frame<u32>, b: &Frame<u32>, mode: Antialias) -> bool {
    (0..mode.samples()).all(|sample| a.samples(sample) == b.samples(sample)) && a.depth() == b.depth()
}

/// Draws `mesh` in ranges of `length` triangles. `Masked` makes them cut-outs, with holes that differ between triangles.
/// A stencil that counts the hidden samples makes the pipeline take every triangle, in order.
fn draw_pile(
    mesh: &Mesh<Vec4>,
    length: usize,
    (mode, test): (Antialias, DepthTest),
    cutout: bool,
    plainly: bool,
) -> (Frame<u32>, Stats) {
    let (mut frame, sign) =
        (ids(mode), if matches!(test, DepthTest::Less | DepthTest::LessEqual) { 1.0 } else { -1.0 });
    frame.clear_to(u32::MAX, sign);
    frame.defaults().depth_test(test);
    if plainly {
        frame.defaults().stencil(Stencil { depth_fail: StencilOp::Increment, ..Stencil::KEEP });
    }
    let stats = frame.pass(|pass| {
        for (first, range) in (0..).step_by(length).zip(mesh.triangles.chunks(length)) {
            let (geometry, place) = (Geometry::triangles(&mesh.vertices, range), |v: &Vec4| {
                (vec4(v.x, v.y, sign * v.z, v.w), ())
            });
            let holed = move |f: &Fragment<()>| {
                let value = first + f.primitive_id();
                let noise = (value + 7 * f.pixel().x as u32 + 13 * f.pixel().y as u32) % 23;
                Masked { value, samples: if noise < 2 { 6 * noise } else { !0 } }
            };
            match cutout {
                true => pass.draw(geometry, place, holed),
                false => pass.draw(geometry, place, move |f| first + f.primitive_id()),
            }
            .cull(if first % 2 == 0 { Cull::None } else { Cull::Back });
        }
    });
    (frame, stats)
}

const ORDERS: [DepthTest; 4] =
    [DepthTest::Less, DepthTest::LessEqual, DepthTest::Greater, DepthTest::GreaterEqual];

#[test]
fn hidden_triangles_are_dropped_under_any_order_of_depth_and_across_draws() {
    let (mut heap, place) =
        (Mesh::default(), camera(1.0, vec3(0.0, 1.0, 2.5)).vertex_stage(Mat4::identity()));
    for i in 0..100 {
        let offset = vec3(1.7, 2.3, 0.9).map(|turn| (turn * i as f32).sin());
        heap.append(Mesh::sphere(6).transformed(&(translation(offset) * scale(0.6))).map(|v| place(v).0));
    }
    for (test, mode) in ORDERS.into_iter().zip([Antialias::None, Antialias::Msaa4].into_iter().cycle()) {
        for (length, cutout) in [(1 << 20, false), (100, false), (100, true)] {
            let [(quick, few), (plain, all)] =
                [false, true].map(|plainly| draw_pile(&heap, length, (mode, test), cutout, plainly));
            assert!(same(&quick, &plain, mode), "{test:?}, {length}, {cutout}");
            assert!(few.samples_covered < all.samples_covered / 2, "{test:?}: {few} against {all}");
            assert!(
                !cutout || few.fragments_shaded < all.fragments_shaded / 6,
                "{test:?}: {few} against {all}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Triangles are drawn again and again, and lie in few planes, so that ties abound. Shrunk, they are tiny.
    #[test]
    fn no_order_of_drawing_upsets_a_tie(
        pool in prop::collection::vec((sloped_triangle(SIZE), 0..3u8), 40),
        picks in prop::collection::vec(0..40usize, 1..300),
        shrink in prop::sample::select(&[1.0f32, 0.2, 0.03][..]),
        length in 1..400usize,
        (mode, test, cutout) in (prop::sample::select(&[0, 0, 3][..]), 0..4usize, any::<bool>()),
    ) {
        let mesh = Mesh::from_triangles(picks.iter().map(|&pick| {
            let (corners, plane) = pool[pick];
            corners.map(|v| vec4(v.x * shrink, v.y * shrink, if plane == 0 { v.z } else { v.w / f32::from(2 * plane) }, v.w))
        }));
        let [quick, plain] = [false, true].map(|plainly| draw_pile(&mesh, length, (ALL_MODES[mode], ORDERS[test]), cutout, plainly).0);
        prop_assert!(same(&quick, &plain, ALL_MODES[mode]));
    }

    /// A small scissor makes any triangle's box tiny, even one whose edge functions would overflow the tiny walk.
    #[test]
    fn a_few_pixels_of_any_triangle_are_the_textbooks(
        corners in sloped_triangle(SIZE),
        scale in prop::sample::select(&[0.25f32, 0.5, 1.0, 16.0][..]),
        (x, y, width, height) in (65..85usize, 28..40usize, 1..6usize, 1..6usize),
        mode in prop::sample::select(&ALL_MODES[..]),
    ) {
        // Whole pixels stay on the subpixel grid when they are scaled.
        let triangle = corners.map(|v| {
            let pixel = vec2(v.x / v.w * SIZE.0 as f32, -v.y / v.w * SIZE.1 as f32).map(|twice| (twice / 2.0).round());
            at_pixel(SIZE, pixel * scale + vec2(75.0, 35.0), v.z / v.w)
        });
        let mut frame = ids(mode);
        frame.defaults().scissor(raster::Rect { x, y, width, height });
        frame.draw(&Mesh::from_triangles([triangle]), |&v| (v, ()), |_| 0);
        for (sample, expected) in textbook_triangle(SIZE, mode, triangle).depths.iter().enumerate() {
            let shown = frame.samples(sample);
            for at in (0..width * height).map(|i| (x + i % width, y + i / width)) {
                prop_assert_eq!(shown[at] == 0, expected[at] < 1.0, "sample {} of {:?}", sample, at);
            }
        }
    }

    #[test]
    fn a_point_is_the_two_triangles_of_its_square(
        points in prop::collection::vec((-40..1240, -40..600, 0..4u8, prop_oneof![0..12u8, 0..255u8]), 1..120),
        largest in prop::sample::select(&[12, 255][..]),
        (mode, test) in (0..4usize, 0..2usize),
    ) {
        // Eighths of a pixel put many sides exactly on a sample.
        let corner = |&(x, y, depth, size): &(i32, i32, u8, u8), step: Vec2| {
            at_pixel(SIZE, (vec2(x as f32, y as f32) + step * f32::from(size % largest)) / 8.0, f32::from(depth) / 8.0)
        };
        let centers: Vec<_> = points.iter().map(|point| corner(point, Vec2::zeros())).collect();
        let sizes: Vec<_> = points.iter().map(|point| f32::from(point.3 % largest) / 4.0).collect();
        let halves = [-1.0, 1.0].map(|side| [vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(side, side)]);
        let squares = Mesh::from_triangles(points.iter().flat_map(|point| halves.map(|half| half.map(|step| corner(point, step)))));
        let [mut quick, mut plain] = [(); 2].map(|()| ids(ALL_MODES[mode]));
        quick.defaults().depth_test(ORDERS[test]).cull(Cull::Back);
        plain.defaults().depth_test(ORDERS[test]);
        quick.draw(Geometry::sized_points(&centers, &sizes), |&v| (v, ()), |f| f.primitive_id());
        plain.draw(&squares, |&v| (v, ()), |f| f.primitive_id() / 2);
        prop_assert!(same(&quick, &plain, ALL_MODES[mode]));
    }

    /// Small points of one size are splats, but not if each is given that size. They crowd round a corner of four tiles.
    #[test]
    fn a_splat_is_any_other_point_of_its_size(
        points in prop::collection::vec((440..590, 440..590, 0..4u8), 1..400),
        (size, length, left) in (0..18u8, 1..500usize, 50..66usize),
        (test, kind, bias) in (0..4usize, 0..4u32, prop::sample::select(&[0.0, 0.125][..])),
    ) {
        let center = |&(x, y, depth): &(i32, i32, u8)| at_pixel(SIZE, vec2(x as f32, y as f32) / 8.0, f32::from(depth) / 8.0);
        let (centers, size) = (Vec::from_iter(points.iter().map(center)), f32::from(size) / 4.0);
        let sizes = vec![size; length];
        let [quick, plain] = [false, true].map(|is_sized| {
            let mut frame = ids(Antialias::None);
            frame.clear_to(u32::MAX, 0.25);
            frame.defaults().depth_test(ORDERS[test]).scissor(raster::Rect { x: left, y: 0, width: 15, height: 67 });
            frame.pass(|pass| {
                for (number, part) in (0..).zip(centers.chunks(length)) {
                    let points = if is_sized { Geometry::sized_points(part, &sizes[..part.len()]) } else { Geometry::points(part, size) };
                    let id = move |f: &Fragment<()>| 1000 * number + f.primitive_id();
                    match (kind + number / 3) % 4 {
                        0 => pass.draw_depth(points, |&v| v),
                        1 => pass.draw(points, |&v| (v, ()), move |f| (id(f) % 3 > 0).then_some(id(f))),
                        _ => pass.draw(points, |&v| (v, ()), id),
                    }
                    .depth_bias(bias, 1.0);
                }
            });
            frame
        });
        prop_assert!(same(&quick, &plain, Antialias::None));
    }
}

#[test]
fn a_range_of_indices_shades_only_its_own_vertices() {
    let place = camera(2.0, vec3(0.0, 1.0, 2.0)).vertex_stage(Mat4::identity());
    let ball = Mesh::sphere(40).map(|v| place(v).0);
    let count = ball.vertices.len();
    // The same ball with its vertices scattered through the buffer, and with an index that is out of range.
    let mut scattered = ball.clone();
    (0..count).for_each(|i| scattered.vertices[i * 1009 % count] = ball.vertices[i]);
    scattered.triangles.as_flattened_mut().iter_mut().for_each(|index| *index = *index * 1009 % count as u32);
    scattered.triangles.push([0, 1, count as u32]);

    for (mesh, instances) in [(&ball, 1), (&ball, 2), (&scattered, 1), (&scattered, 2)] {
        let [(whole, _), (ranges, shaded)] = [mesh.triangles.len(), 500].map(|length| {
            let (mut frame, calls) = (ids(Antialias::None), AtomicUsize::new(0));
            frame.pass(|pass| {
                for range in mesh.triangles.chunks(length) {
                    let vertex = |v: &Numbered<Vec4>| {
                        calls.fetch_add(1, Ordering::Relaxed);
                        (**v + vec4(2.0, 0.0, 0.01, 0.0) * v.instance_id as f32, v.vertex_id as u32)
                    };
                    pass.draw(
                        Geometry::instanced(Geometry::triangles(&mesh.vertices, range), instances),
                        vertex,
                        |id| **id,
                    );
                }
            });
            (frame, calls.into_inner())
        });
        assert!(same(&whole, &ranges, Antialias::None) && whole.samples(0)[(75, 35)] < count as u32);
        assert!(shaded < 2 * count * instances, "{shaded} of {count}");
    }
}

/// The primitive IDs of `mesh` under MSAA, drawn plainly and with fragments merged, and how many were shaded.
fn plain_and_merged(mesh: &Mesh, eye: Vec3, cull: Cull) -> [(Frame<u32>, u64); 2] {
    [false, true].map(|merge| {
        let (mut frame, place) = (ids(Antialias::Msaa4), camera(2.0, eye).vertex_stage(Mat4::identity()));
        let stats = frame.pass(|pass| {
            pass.draw(mesh, place, |f| f.primitive_id()).cull(cull).merge_fragments(merge);
        });
        (frame, stats.fragments_shaded)
    })
}

#[test]
fn a_merged_sample_shows_a_neighbour_from_its_own_pixel() {
    let meshes = [Mesh::torus(0.4, 12), Mesh::torus(0.4, 50)];
    // The last eye is so close that the near plane cuts the torus.
    let eyes = [vec3(0.3, 1.2, 2.4), vec3(0.0, 0.3, 2.5), vec3(0.1, 0.42, 1.0)];
    let views = eyes.into_iter().flat_map(|eye| [(eye, Cull::None), (eye, Cull::Back)]);
    let mut by_corners = 0;
    for (mesh, (eye, cull)) in views.flat_map(|view| meshes.iter().map(move |mesh| (mesh, view))) {
        let [(plain, before), (merged, after)] = plain_and_merged(mesh, eye, cull);
        assert!(plain.depth() == merged.depth());
        let [plain, merged] = [plain, merged].map(|frame| [0, 1, 2, 3].map(|sample| frame.samples(sample)));
        let edges_in_block = |(x, y): (usize, usize)| -> usize {
            let pixels = (0..16).map(|i| (x / 4 * 4 + i % 4, y / 4 * 4 + i / 4));
            let shown = |at| {
                HashSet::<_>::from_iter(plain.iter().map(|sample| sample[at]).filter(|&id| id != u32::MAX))
            };
            pixels
                .filter(|&(x, y)| x < plain[0].width() && y < plain[0].height())
                .map(|at| shown(at).len().saturating_sub(1))
                .sum()
        };
        for (own, taken) in plain.iter().zip(&merged) {
            for (at, &id) in taken.enumerate().filter(|&(at, &id)| id != own[at]) {
                let [a, b] = [id, own[at]].map(|id| mesh.triangles[id as usize]);
                let shared = a.iter().filter(|corner| b.contains(corner)).count();
                assert!(shared == 2 || (shared == 1 && edges_in_block(at) >= 10), "at {at:?}");
                by_corners += usize::from(shared == 1);
                assert!(plain.iter().any(|sample| sample[at] == id), "at {at:?}");
            }
        }
        let pixels =
            plain[0].enumerate().filter(|&(at, _)| plain.iter().any(|sample| sample[at] != u32::MAX));
        let least = pixels.count() as u64;
        assert!(after >= least && 2 * (after - least) < before - least, "{least}, {after}, {before}");
    }
    assert!(by_corners > 100, "{by_corners}");
}

#[test]
fn a_large_triangle_stays_smooth_in_front_of_one_that_shares_its_corner() {
    let corners = [(-0.9, -0.7, 0.0), (0.9, -0.6, 0.0), (0.6, 0.7, 0.0), (0.9, -0.2, 0.4), (0.1, 0.7, 0.4)];
    let vertices = corners.map(|(x, y, z)| Vertex { position: vec3(x, y, z), ..Vertex::default() }).into();
    let blades = Mesh { vertices, triangles: vec![[0, 1, 2], [0, 3, 4]] };
    let [(plain, before), (merged, after)] = plain_and_merged(&blades, vec3(0.0, 0.0, 2.5), Cull::None);
    assert!(before == after && same(&plain, &merged, Antialias::Msaa4));
    let (first, last) = (plain.samples(0), plain.samples(3));
    assert!(first.enumerate().any(|(at, &id)| id ^ last[at] == 1), "no pixel shows both");
}

#[test]
fn fragments_are_not_merged_across_a_crease_or_a_fold() {
    let mut creased = Mesh::default();
    let cube = Mesh::cube();
    for corners in &cube.triangles {
        let vertices = corners.map(|i| cube.vertices[i as usize]).to_vec();
        creased.append(Mesh { vertices, triangles: vec![[0, 1, 2]] });
    }
    // One triangle of a square is turned over, and lies in front of the other.
    let mut folded = screen();
    folded.triangles = vec![[0, 1, 2], [2, 1, 3]];
    let places = [vec3(-1.5, 0.1, 0.0), vec3(1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(-0.5, 0.9, 0.5)];
    folded.vertices.iter_mut().zip(places).for_each(|(vertex, place)| vertex.position = place);
    for mesh in [creased, folded] {
        let [(plain, _), (merged, _)] = plain_and_merged(&mesh, vec3(1.0, 1.3, 4.0), Cull::None);
        let (first, second) = (plain.samples(0), plain.samples(1));
        assert!(first.enumerate().any(|(at, &id)| id != second[at] && id.max(second[at]) != u32::MAX));
        assert!(same(&plain, &merged, Antialias::Msaa4));
    }
}
