//! Getting alpha, depth and G-buffers out of a frame, and the cameras that they are seen through.

use raster::prelude::*;

use crate::{ALL_MODES, at_depth, camera, screen};

const ORANGE: Rgb = Rgb::new(1.0, 0.5, 0.25);

#[test]
fn edges_over_a_clear_background_keep_their_colour() {
    let (ball, place) = (Mesh::sphere(12), camera(2.0, vec3(0.0, 1.0, 3.0)).vertex_stage(Mat4::identity()));
    for mode in ALL_MODES {
        // Even a clear background that has a colour must not show.
        let mut frame = Frame::filled(150, 75, Rgb::WHITE.with_alpha(0.0)).unwrap().antialias(mode).unwrap();
        let mut over_black = Frame::new(150, 75).unwrap().antialias(mode).unwrap();
        let mut picture = Picture::new(1, 1, Encoding::Srgb).unwrap();
        frame.draw(&ball, place, |_| Rgba::from(ORANGE));
        frame.resolve_to(&mut picture);
        over_black.draw(&ball, place, |_| ORANGE);
        let (image, expected) = (frame.resolve(), over_black.resolve());
        for (at, color) in image.enumerate() {
            assert_eq!(color.alpha, expected[at].r, "{mode:?}");
            let straight = if color.alpha > 0.0 { ORANGE } else { Rgb::BLACK };
            assert!(Vec3::from(color.rgb - straight).amax() < 1e-6, "{mode:?}: {color:?}");
        }
        assert!(picture == image.encode_rgba(Encoding::Srgb) && !picture.is_opaque(), "{mode:?}");
        assert_eq!(image.pixels().iter().any(|color| color.alpha.fract() > 0.0), mode != Antialias::None);
    }
}

#[test]
fn layers_blended_onto_alpha_look_the_same_over_any_background() {
    let (square, behind) = (screen(), Rgb::new(0.1, 0.9, 0.4));
    let layers = [ORANGE.with_alpha(0.5), Rgb::new(0.0, 0.2, 1.0).with_alpha(0.25)];
    let (mut clear, mut opaque) =
        (Frame::filled(4, 4, Rgba::CLEAR).unwrap(), Frame::filled(4, 4, behind).unwrap());
    for layer in layers {
        clear.pass(|pass| _ = pass.draw_blended(&square, at_depth(0.0), move |_| layer, blend::alpha));
        opaque.pass(|pass| _ = pass.draw_blended(&square, at_depth(0.0), move |_| layer, blend::alpha));
    }
    let both = clear.resolve()[(1, 1)];
    assert_eq!(both.alpha, 1.0 - 0.5 * 0.75);
    assert!(Vec3::from(behind.lerp(both.rgb, both.alpha) - opaque.resolve()[(1, 1)]).amax() < 1e-6);
}

#[test]
fn one_render_gives_a_g_buffer_and_its_depth_and_averages_no_id() {
    let (ball, place) = (Mesh::sphere(12), camera(2.0, vec3(0.0, 1.0, 3.0)).vertex_stage(Mat4::identity()));
    let scene =
        draws(|pass| _ = pass.draw(&ball, place, |f| (shaders::normal(f), f.normal, f.primitive_id())));
    let clear = (Rgb::BLACK, Vec3::zeros(), u32::MAX);
    for mode in ALL_MODES {
        let mut frame = Frame::filled(203, 67, clear).unwrap().antialias(mode).unwrap();
        let (mut whole, mut depth) = (Image::new(1, 1, clear).unwrap(), Image::new(1, 1, 0.0).unwrap());
        frame.render((&mut whole, &mut depth), scene);
        frame.pass(scene);
        assert!(depth == frame.depth() && whole.map(|pixel| pixel.0) == frame.resolve(), "{mode:?}");
        let samples: Vec<_> = (0..mode.samples()).map(|sample| frame.samples(sample)).collect();
        for (at, &(_, normal, id)) in whole.enumerate() {
            let mean = samples.iter().map(|image| image[at].1).sum::<Vec3>() / samples.len() as f32;
            assert!((normal - mean).amax() < 1e-5 && id == samples[0][at].2, "{mode:?} {at:?}");
            assert_eq!(id == u32::MAX, depth[at] == 1.0);
        }
        frame.samples_to(mode.samples() - 1, &mut whole);
        assert!(Some(&whole) == samples.last());
        let error = frame.try_render(&mut depth, scene).unwrap_err();
        assert!(error.to_string().contains("render_depth"), "{error}");
    }
}

#[test]
fn reversed_z_tells_distant_surfaces_apart() {
    let (square, lens) = (screen(), Camera::perspective(degrees(60.0), 1.0, 0.01, f32::INFINITY).unwrap());
    let nearer_shows = |camera: Camera, distance: f32| {
        let wall = |distance: f32| camera.vertex_stage(translation(-Vec3::z() * distance) * scale(distance));
        let mut frame = Frame::new(8, 8).unwrap();
        frame.draw(&square, wall(distance * 1.00001), |_| Rgb::gray(0.5));
        frame.draw(&square, wall(distance), |_| Rgb::WHITE);
        assert_ne!(frame.resolve()[(3, 3)], Rgb::BLACK, "nothing is too far");
        frame.resolve()[(3, 3)] == Rgb::WHITE
    };
    assert!([1.0, 1e3, 1e6, 1e9].into_iter().all(|distance| nearer_shows(lens.reversed_z(), distance)));
    assert!(!nearer_shows(lens, 1e9));
}
