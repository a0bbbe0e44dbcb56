//! Instances, IDs, and points of their own sizes.

use raster::prelude::*;

use crate::{ALL_MODES, at_pixel, camera};

#[test]
fn instances_draw_as_a_merged_mesh_does_and_know_their_ids() {
    let (cube, place) = (Mesh::cube(), camera(1.0, vec3(1.0, 2.0, 5.0)).vertex_stage(Mat4::identity()));
    let moved = |v: &Vertex, i: usize| Vertex {
        position: v.position * 0.2 + vec3(i as f32 % 7.0 - 3.0, i as f32 * 0.03, (i / 7) as f32 * 0.8 - 3.0),
        ..*v
    };
    let mut merged = Mesh::default();
    (0..90).for_each(|i| merged.append(cube.map(|v| moved(v, i))));
    for (mode, is_wireframe) in ALL_MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let geometry =
            |mesh| if is_wireframe { Geometry::wireframe(mesh, 1.0) } else { Geometry::from(mesh) };
        let [mut instanced, mut oracle] =
            [(); 2].map(|()| Frame::filled(90, 70, (0, 0, 0)).unwrap().antialias(mode).unwrap());
        let vertex = |v: &Numbered<Vertex>| (place(&moved(v, v.instance_id)).0, v.vertex_id as u32);
        instanced.pass(|pass| {
            // IDs start again in each draw.
            pass.draw_depth(Geometry::instanced(&cube, 2), |_| Vec4::zeros());
            pass.draw_batches(Geometry::instanced(geometry(&cube), 90), vertex, |f| {
                Wide::from((f.instance_id(), f.primitive_id(), **f))
            });
        });
        oracle.draw(
            geometry(&merged),
            |v| (place(v).0, ()),
            |f| {
                let id = f.primitive_id();
                (id / 12, id % 12, cube.triangles[id as usize % 12][0])
            },
        );
        assert!(instanced.samples(0) == oracle.samples(0) && instanced.depth() == oracle.depth(), "{mode:?}");
        assert!(instanced.samples(0).pixels().iter().any(|ids| ids.0 > 30));
    }
}

#[test]
fn odd_instances_draw_nothing_or_are_refused() {
    let corners = [vec4(-1.0, -1.0, 0.0, 1.0), vec4(1.0, -1.0, 0.0, 1.0)];
    let mut frame = Frame::new(8, 8).unwrap();
    let mut covered = |vertices, triangles, count| {
        let geometry = Geometry::instanced(Geometry::<Vec4>::triangles(vertices, triangles), count);
        let lift = |v: &Numbered<Vec4>| **v + Vec4::y() * v.instance_id as f32;
        frame.try_pass(|pass| _ = pass.draw_depth(geometry, lift)).map(|stats| stats.samples_covered).ok()
    };
    assert_eq!(covered(&corners, &[[0, 1, 2]], 3), Some(0), "index 2 is not the next instance's");
    assert_eq!(
        [covered(&corners, &[[0, 1, 0]], 0), covered(&[], &[[0, 1, 2]], 5), covered(&corners, &[], 5)],
        [Some(0); 3]
    );
    assert_eq!(covered(&corners, &[[0, 1, 0]], usize::MAX), None);
}

#[test]
fn each_point_has_its_own_size_and_can_be_round() {
    let (centers, sizes) = ([vec2(10.0, 20.0), vec2(40.0, 20.0), vec2(70.0, 20.0)], [2.0, 10.0, 30.0]);
    for mode in ALL_MODES {
        let mut frame = Frame::filled(90, 80, [0.0; 4]).unwrap().antialias(mode).unwrap();
        frame.draw(
            Geometry::instanced(Geometry::sized_points(&centers, &sizes), 2),
            |v| (at_pixel((90, 80), **v + Vec2::y() * 40.0 * v.instance_id as f32, 0.0), ()),
            |f| {
                let is = |id| f32::from(f.primitive_id() == id);
                [is(0), is(1), is(2), is(2) * f32::from(f.point_offset().norm() < 15.0)]
            },
        );
        let mut image = Image::new(1, 1, [0.0; 4]).unwrap();
        frame.resolve_to(&mut image);
        let areas = image.pixels().iter().map(|&pixel| Vec4::from(pixel)).sum::<Vec4>() / 2.0;
        assert!(
            areas.xyz() == vec3(4.0, 100.0, 900.0) && (areas.w - 706.9).abs() < 12.0,
            "{mode:?}: {areas}"
        );
    }
}

#[test]
fn batches_give_the_picture_of_one_pass() {
    let (ball, camera) = (Mesh::sphere(64), Camera::orthographic(12.0, 1.0, -9.0, 9.0).unwrap());
    let place = |i: u16| {
        camera.vertex_stage(translation(
            Vec3::from([i % 10, i / 10 % 10, i % 7].map(f32::from)).add_scalar(-4.5),
        ))
    };
    // A ball is 32 pixels wide.
    let around = |i: u16| {
        let (x, y) = (16 * usize::from(i % 10), 16 * usize::from(9 - i / 10 % 10));
        raster::Rect { x, y, width: 48, height: 48 }
    };
    let scene = draws(|pass| {
        (0..80).for_each(|i| _ = pass.draw(&ball, place(i), shaders::normal).scissor(around(i)));
        for i in 40..120 {
            let tint = move |_: &Fragment<Vertex>| Rgba::from([f32::from(i % 2), 0.0, 1.0, 0.5]);
            pass.draw_blended(&ball, place(i), tint, blend::alpha).sort_by_depth(true).scissor(around(i));
        }
        pass.update(|pixels, _| *pixels * 0.5);
    });
    let frame = || Frame::new(192, 192).unwrap().antialias(Antialias::Msaa4).unwrap();
    let [whole, batched] = [frame(), frame().in_batches()].map(|mut frame| {
        let mut picture = Picture::new(1, 1, Encoding::Srgb).unwrap();
        (frame.render(&mut picture, scene).primitives, picture)
    });
    assert_eq!(whole, batched);
}
