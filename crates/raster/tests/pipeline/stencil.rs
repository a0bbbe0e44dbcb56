//! The stencil, and depth from the shader.

use proptest::{array::uniform2, collection::vec, prelude::*, sample::select};
use raster::{Outcome, prelude::*};

use crate::{ALL_MODES, at_depth, camera, screen, seeded, sloped_triangle, textbook_triangle};

const SIZE: (usize, usize) = (70, 22);

fn any_stencil() -> impl Strategy<Value = Stencil> {
    use {StencilOp::*, StencilTest::*};
    let operation =
        || select(vec![Keep, Keep, Replace(2), Increment, Decrement, IncrementClamp, DecrementClamp, Invert]);
    let test = select(vec![Always, Always, Equal(0), NotEqual(1), Less(2), Greater(0)]);
    let mask = || select(vec![255, 255, 5]);
    (test, operation(), operation(), operation(), mask(), mask()).prop_map(
        |(test, fail, depth_fail, pass, read_mask, write_mask)| Stencil {
            test,
            fail,
            depth_fail,
            pass,
            read_mask,
            write_mask,
        },
    )
}

/// One sample, as OpenGL specifies it. Returns whether it is drawn.
fn specified(stencil: Stencil, stored: &mut u8, is_nearer: bool) -> bool {
    let (old, mask) = (*stored, stencil.read_mask);
    let passes = match stencil.test {
        StencilTest::Always => true,
        StencilTest::Equal(value) => old & mask == value & mask,
        StencilTest::NotEqual(value) => old & mask != value & mask,
        StencilTest::Less(value) => old & mask < value & mask,
        StencilTest::Greater(value) => old & mask > value & mask,
    };
    let new = match [stencil.fail, [stencil.depth_fail, stencil.pass][usize::from(is_nearer)]]
        [usize::from(passes)]
    {
        StencilOp::Keep => old,
        StencilOp::Replace(value) => value,
        StencilOp::Increment => old.wrapping_add(1),
        StencilOp::Decrement => old.wrapping_sub(1),
        StencilOp::IncrementClamp => old.saturating_add(1),
        StencilOp::DecrementClamp => old.saturating_sub(1),
        StencilOp::Invert => !old,
    };
    *stored = (new & stencil.write_mask) | (old & !stencil.write_mask);
    passes && is_nearer
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Each draw is opaque, discards, gives its own depth, is blended, or has no shader.
    #[test]
    fn stencil_and_shader_depth_follow_the_specification(
        draws in vec((vec((sloped_triangle(SIZE), -8..8), 1..12), uniform2(any_stencil()), 0..5), 1..5),
        mode in select(ALL_MODES.to_vec()),
    ) {
        // Level triangles have exact depths, so that no tie is left to rounding.
        let level = |&(corners, step): &([Vec4; 3], i32)| corners.map(|c| vec4(c.x / c.w, c.y / c.w, step as f32 / 8.0, 1.0));
        let meshes: Vec<_> = draws.iter().map(|draw| Mesh::from_triangles(draw.0.iter().map(level))).collect();
        let own_depth = |x: f32| (x as u32 % 7) as f32 / 8.0 - 0.5;
        let mut frame = Frame::filled(SIZE.0, SIZE.1, 0u32).unwrap().antialias(mode).unwrap();
        frame.pass(|pass| {
            for (number, (mesh, &(_, [front, back], kind))) in (1u32..).zip(meshes.iter().zip(&draws)) {
                let (place, id) = (|&corner: &Vec4| (corner, ()), move |f: &Fragment<()>| 100 * number + f.primitive_id());
                let state = match kind {
                    0 => pass.draw(mesh, place, id),
                    1 => pass.draw(mesh, place, move |f| (f.pixel().y > 7.0).then(|| id(f))),
                    2 => pass.draw_batches(mesh, place, move |f| f.map(id).with_depth(f.pixel().x.map(own_depth))),
                    3 => pass.draw_blended(mesh, place, id, |new, _| new),
                    _ => pass.draw_depth(mesh, |&corner| corner),
                };
                state.stencil_two_sided(front, back);
            }
        });

        let mut expected = vec![Image::new(SIZE.0, SIZE.1, (0, 1.0, 0)).unwrap(); mode.samples()];
        for (number, (mesh, &(_, faces, kind))) in (1u32..).zip(meshes.iter().zip(&draws)) {
            for (primitive, [&a, &b, &c]) in (0..).zip(mesh.corners()) {
                let stencil = faces[usize::from((b - a).xy().perp(&(c - a).xy()) < 0.0)];
                for (covered, samples) in textbook_triangle(SIZE, mode, [a, b, c]).colors.iter().zip(&mut expected) {
                    for ((x, y), _) in covered.enumerate().filter(|&((_, y), seen)| seen.r > 0.0 && (kind != 1 || y >= 7)) {
                        let (new, (id, depth, stored)) = (if kind == 2 { own_depth(x as f32) } else { a.z }, &mut samples[(x, y)]);
                        if specified(stencil, stored, new < *depth) {
                            *id = if kind == 4 { *id } else { 100 * number + primitive };
                            *depth = if kind == 3 { *depth } else { new };
                        }
                    }
                }
            }
        }
        prop_assert!(frame.stencil() == expected[0].map(|sample| sample.2));
        prop_assert!(frame.depth() == expected[0].map(|sample| sample.1));
        for (number, samples) in expected.iter().enumerate() {
            prop_assert!(frame.samples(number) == samples.map(|sample| sample.0), "sample {number}");
        }
    }
}

#[test]
fn an_outline_is_the_ring_between_two_circles() {
    let (ball, camera) = (Mesh::sphere(48), Camera::orthographic(2.0, 1.0, -2.0, 2.0).unwrap());
    let (fill, ink) = (Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 1.0, 0.0));
    let scene = draws(|pass| {
        pass.draw(&ball, camera.vertex_stage(scale(0.5)), move |_| fill).stencil(Stencil::write(1));
        pass.draw(&ball, camera.vertex_stage(scale(0.8)), move |_| ink).stencil(Stencil::not_equal(1));
    });
    for mode in ALL_MODES {
        let mut frame = Frame::new(100, 100).unwrap().antialias(mode).unwrap();
        frame.pass(scene);
        let area = frame.resolve().pixels().iter().copied().sum::<Rgb>() / (2500.0 * std::f32::consts::PI);
        assert!((area.r - 0.25).abs() < 0.005 && (area.g - 0.39).abs() < 0.005, "{mode:?}: {area:?}");
        let found = frame.inspect((50, 45), scene).unwrap().fragments;
        assert!(
            found.iter().all(|fragment| (fragment.outcome == Outcome::Stenciled) == (fragment.draw == 1))
        );
        frame.clear();
        frame.draw(&screen(), at_depth(0.0), |_| fill);
        assert!(frame.stencil().pixels().iter().all(|&value| value == 0));
    }
}

/// For each pixel of a square picture, the point of the plane y = 0 that it shows, and the direction from the eye.
fn on_floor(camera: &Camera, side: usize) -> Image<(Vec3, Vec3)> {
    let ndc = |pixel: usize| (2 * pixel + 1) as f32 / side as f32 - 1.0;
    let hit = |(eye, direction): (Vec3, Vec3)| (eye - direction * (eye.y / direction.y), direction);
    Image::from_fn(side, side, |x, y| hit(camera.ray(vec2(ndc(x), -ndc(y))))).unwrap()
}

fn floor(half: f32) -> Mesh {
    Mesh::quad(Vec3::zeros(), Vec3::x() * half, Vec3::z() * -half)
}

/// The share of pixels in which `image` is lit, and the share in which that is not as `expected`.
fn compare(image: &Image<Rgb>, expected: &Image<bool>) -> (f32, f32) {
    let pairs = || image.pixels().iter().zip(expected.pixels());
    let share = |count: usize| count as f32 / image.pixels().len() as f32;
    (
        share(pairs().filter(|pair| *pair.1).count()),
        share(pairs().filter(|(color, lit)| (color.r > 0.5) != **lit).count()),
    )
}

#[test]
fn a_mirror_shows_what_reflected_rays_meet() {
    let (camera, center, ball, mirror) =
        (camera(1.0, vec3(0.0, 3.0, 3.0)), vec3(0.8, 1.0, -1.0), Mesh::sphere(48), floor(1.0));
    let expected = on_floor(&camera, 128).map(|&(point, direction)| {
        point.amax() < 1.0 && (center - point).cross(&reflect(-direction, Vec3::y())).norm() < 0.9
    });
    for mode in ALL_MODES {
        let mut frame = Frame::new(128, 128).unwrap().antialias(mode).unwrap();
        let image = stretch(vec3(1.0, -1.0, 1.0)) * translation(center) * scale(0.9);
        let place = camera.vertex_stage(Mat4::identity());
        frame.pass(|pass| {
            _ = pass.draw_depth(&mirror, |v| place(v).0).depth_write(false).stencil(Stencil::write(7))
        });
        frame.defaults().stencil(Stencil::equal(7)).cull(Cull::Front);
        frame.draw_batches(&ball, camera.vertex_stage(image), |_| Wide::splat(Rgb::WHITE));
        let (lit, wrong) = compare(&frame.resolve(), &expected);
        assert!(lit > 0.02 && wrong < 0.003, "{mode:?}: {lit} {wrong}");
    }
}

#[test]
fn depth_fail_shadow_volumes_are_right_even_from_inside() {
    // Under a sun straight overhead, the volume of a square roof is a box.
    let (ground, volume) = (floor(20.0), Mesh::cube().transformed(&stretch(vec3(0.7, 4.0, 0.7))));
    let count = |depth_fail| Stencil { depth_fail, ..Stencil::KEEP };
    for (mode, eye) in
        ALL_MODES.into_iter().flat_map(|mode| [(mode, vec3(2.0, 3.0, 2.5)), (mode, vec3(0.2, 3.0, 0.5))])
    {
        let camera = camera(1.0, eye);
        let (mut frame, place) =
            (Frame::new(128, 128).unwrap().antialias(mode).unwrap(), camera.vertex_stage(Mat4::identity()));
        frame.pass(|pass| {
            pass.draw_depth(&ground, |v| place(v).0);
            let (front, back) = (count(StencilOp::Decrement), count(StencilOp::Increment));
            pass.draw_depth(&volume, |v| place(v).0).depth_write(false).stencil_two_sided(front, back);
            pass.draw(&ground, place, |_| Rgb::WHITE).depth_test(DepthTest::Equal).stencil(Stencil::equal(0));
        });
        let (lit, wrong) =
            compare(&frame.resolve(), &on_floor(&camera, 128).map(|(point, _)| point.amax() > 0.7));
        assert!(lit < 0.97 && wrong < 0.003, "{mode:?} from {eye:?}: {lit} {wrong}");
    }
}

#[test]
fn a_sphere_drawn_on_a_square_cuts_a_plane_in_a_circle() {
    let (square, mut frame) = (screen(), Frame::new(100, 100).unwrap());
    let scene = draws(|pass| {
        pass.draw(&square, at_depth(-0.6), |_| Rgb::BLACK);
        // The square itself is hidden.
        pass.draw(&square, at_depth(0.9), |uv| {
            let squared = (**uv * 2.0).add_scalar(-1.0).norm_squared();
            (squared < 1.0).then_some(Rgb::WHITE).with_depth(-(1.0 - squared).sqrt())
        });
    });
    frame.pass(scene);
    let area =
        frame.resolve().pixels().iter().map(|pixel| pixel.r).sum::<f32>() / (2500.0 * std::f32::consts::PI);
    assert!((area - 0.64).abs() < 0.005, "{area}");
    let found = &frame.inspect((50, 40), scene).unwrap().fragments[1];
    assert_eq!((found.outcome, found.depth), (Outcome::Drawn, frame.depth()[(50, 40)]));
}
