//! Depth, blending, discarding, and several draws in a pass.

use super::*;

#[test]
fn the_first_of_equally_deep_triangles_wins_though_nearer_ones_are_drawn_sooner() {
    // All lie in one slanted plane, and their sizes are powers of two, so that their depths are exactly equal.
    let corners = |i: usize| {
        let (corner, side) = (vec2((i * 7 % 12) as f32, (i * 5 % 13) as f32) * 4.0, (8 << (i % 4)) as f32);
        [Vec2::zeros(), Vec2::x(), Vec2::y()].map(|step| corner + step * side)
    };
    let place = |point: Vec2| at_pixel((64, 64), point, point.x / 128.0);
    let mesh = Mesh::from_triangles((0..200).map(|i| corners(i).map(|point| (place(point), i as f32))));
    for mode in [Antialias::None, Antialias::Msaa4] {
        let mut frame = Frame::filled(64, 64, -1.0).unwrap().antialias(mode).unwrap();
        frame.draw(&mesh, |&v| v, |number| **number);
        let covers: Vec<_> = (0..200)
            .map(|i| overdraw((64, 64), mode, &Mesh::from_triangles([corners(i).map(place)])))
            .collect();
        for sample in 0..mode.samples() {
            for (pixel, &shown) in frame.samples(sample).enumerate() {
                let first = covers.iter().position(|cover| cover[sample][pixel] > 0.0);
                assert_eq!(shown, first.map_or(-1.0, |i| i as f32), "{pixel:?}");
            }
        }
    }
}

#[test]
fn far_layers_are_skipped_unless_a_bias_brings_them_forward() {
    // Squares that fill the frame, from the back to the front.
    let mut pile = Mesh::default();
    (0..50)
        .for_each(|i| pile.append(screen().transformed(&translation(Vec3::z() * (0.9 - i as f32 * 0.01)))));
    let (mut frame, place) = (Frame::filled(64, 64, 0.0).unwrap(), |v: &Vertex| (v.position.push(1.0), ()));
    let stats = frame.draw(&pile, place, |_| 1.0);
    assert!(stats.samples_covered < 20 * 64 * 64 && (frame.depth()[(9, 9)] - 0.41).abs() < 1e-6);

    frame.clear();
    frame.pass(|pass| {
        pass.draw(&pile, place, |_| 1.0).depth_bias(-0.5, 0.0);
        pass.draw(&pile, place, |_| 2.0).depth_bias(-0.6, 0.0);
    });
    assert!(frame.samples(0).pixels().iter().all(|&draw| draw == 2.0));
}

#[test]
fn the_blend_presets_follow_their_formulas() {
    let (new, behind) = (Rgb::gray(0.5), Rgb::gray(0.25));
    assert_eq!(blend::alpha(new.with_alpha(0.5), behind), Rgb::gray(0.375));
    assert_eq!(blend::premultiplied(new.with_alpha(0.5), behind), Rgb::gray(0.625));
    assert_eq!((blend::add(new, behind), blend::multiply(new, behind)), (Rgb::gray(0.75), Rgb::gray(0.125)));
}

#[test]
fn depth_bias_adds_its_constant_and_its_slope() {
    let (mesh, mut depth) = (screen(), Image::new(1, 1, 0.0).unwrap());
    Frame::filled(10, 10, ()).unwrap().render_depth(&mut depth, |pass| {
        pass.draw_depth(&mesh, |v| vec4(v.position.x, v.position.y, 0.5 * v.position.x, 1.0))
            .depth_bias(0.01, 2.0);
    });
    assert!((depth[(5, 3)] - (0.05 + 0.01 + 2.0 * 0.1)).abs() < 1e-6);
}

#[test]
fn hidden_fragments_are_not_shaded_in_either_order() {
    let mesh = screen();
    for (depths, passed) in [([0.1, 0.2, 0.3], 1), ([0.3, 0.2, 0.1], 3)] {
        for (mode, samples) in [(Antialias::None, 1), (Antialias::Msaa4, 4)] {
            let stats = Frame::new(30, 30).unwrap().antialias(mode).unwrap().pass(|pass| {
                for depth in depths {
                    pass.draw(&mesh, at_depth(depth), |_| Rgb::WHITE);
                }
                pass.draw(&mesh, at_depth(0.0), |_| Rgb::WHITE).cull(Cull::Front);
                pass.draw(&mesh, at_depth(5.0), |_| Rgb::WHITE);
            });
            assert_eq!((stats.primitives, stats.culled, stats.clipped), (10, 4, 0));
            assert_eq!(
                (stats.samples_covered, stats.samples_passed),
                (3 * 900 * samples, passed * 900 * samples)
            );
            // Under MSAA the 30 pixels on the diagonal show two triangles.
            assert_eq!(stats.fragments_shaded, if samples == 4 { 930 } else { 900 });
        }
    }
}

#[test]
fn clipped_triangles_are_counted() {
    let steep = |v: &Vertex| (vec4(v.position.x, v.position.y, 3.0 * v.position.x, 1.0), ());
    let stats = Frame::new(8, 8).unwrap().draw(&screen(), steep, |_| Rgb::WHITE);
    assert_eq!((stats.primitives, stats.culled, stats.clipped), (2, 0, 2));
}

channels! {
    struct Targets { color: Rgb, uv: Vec2 }
}

#[test]
fn an_update_sees_earlier_draws_and_later_draws_go_over_it() {
    let (mesh, half) = (screen(), Mesh::quad(vec3(0.5, 0.0, 0.0), Vec3::x() * 0.5, Vec3::y()));
    for mode in ALL_MODES {
        let blank = Targets { color: Rgb::BLACK, uv: vec2(0.0, 0.25) };
        let mut frame = Frame::filled(133, 70, blank).unwrap().antialias(mode).unwrap();
        let mut image = Image::new(1, 1, Rgb::BLACK).unwrap();
        frame.render(&mut image, |pass| {
            pass.draw(&half, at_depth(0.0), move |_| Targets { uv: vec2(1.0, 0.75), ..blank });
            pass.update(|pixels, positions| {
                raster::Wide::from_fn(|i| Targets {
                    color: Rgb::new(pixels.get(i).uv.y, positions.get(i).y, 0.0),
                    ..pixels.get(i)
                })
            });
            let add_blue =
                |blue, behind: Targets| Targets { color: behind.color + Rgb::new(0.0, 0.0, blue), ..behind };
            pass.draw_blended(&mesh, at_depth(0.5), |_| 1.0, add_blue);
        });
        assert_eq!(image[(3, 69)], Rgb::new(0.25, 69.5, 1.0), "{mode:?}");
        assert_eq!(image[(132, 5)], Rgb::new(0.75, 5.5, 0.0), "{mode:?}");
        if mode != Antialias::None {
            assert_eq!(image[(66, 9)], Rgb::new(0.5, 9.5, 0.5), "{mode:?}");
        }
    }
}

#[test]
fn an_update_reaches_each_sample_in_its_scissor_once_however_many_edges_a_pixel_has() {
    let place = camera(1.3, vec3(0.0, 2.0, 2.0)).vertex_stage(Mat4::identity());
    let scissor = raster::Rect { x: 21, y: 6, width: 50, height: 45 };
    for detail in [4, 12, 90] {
        let mesh = Mesh::torus(0.4, detail);
        let mut frame = Frame::filled(91, 70, Vec3::x()).unwrap().antialias(Antialias::Msaa4).unwrap();
        frame.draw(&mesh, &place, |f| vec3(0.0, f.primitive_id() as f32, 0.0));
        let before = [0, 1, 2, 3].map(|sample| frame.samples(sample));
        frame.pass(|pass| {
            pass.update(|old, at| Wide::vec3(old.x + at.x, old.y * 2.0, old.z + at.y)).scissor(scissor);
        });
        for (sample, before) in before.iter().enumerate() {
            for ((x, y), &new) in frame.samples(sample).enumerate() {
                let (old, is_inside) = (before[(x, y)], (21..71).contains(&x) && (6..51).contains(&y));
                let change =
                    if is_inside { vec3(x as f32 + 0.5, old.y, y as f32 + 0.5) } else { Vec3::zeros() };
                assert_eq!(new, old + change, "sample {sample} of ({x}, {y})");
            }
        }
    }
}

#[test]
fn a_background_is_what_a_triangle_behind_everything_draws() {
    let place = camera(1.3, vec3(0.0, 2.0, 2.0)).vertex_stage(Mat4::identity());
    let (mesh, far) = (Mesh::torus(0.4, 12), screen());
    let sky = |pixel: &Wide<Vec2>| Wide::vec3(pixel.x, pixel.y, -1.0);
    let scissors =
        [(0, 0, 133, 70), (21, 6, 90, 45)].map(|(x, y, width, height)| raster::Rect { x, y, width, height });
    for (mode, scissor) in ALL_MODES.into_iter().flat_map(|mode| scissors.map(|scissor| (mode, scissor))) {
        let [found, expected] = [true, false].map(|is_background| {
            let mut frame = Frame::filled(133, 70, Vec3::x()).unwrap().antialias(mode).unwrap();
            frame.pass(|pass| {
                // This leaves edges in the background, but no depths.
                pass.draw(&mesh, |v| (v.position.push(1.5), ()), |_| Vec3::y()).depth_write(false);
                pass.draw(&mesh, &place, |f| vec3(0.0, f.primitive_id() as f32, 0.0));
                if is_background {
                    pass.background(sky).scissor(scissor);
                } else {
                    pass.draw_batches(&far, at_depth(0.99999), |f| sky(&f.pixel())).scissor(scissor);
                }
            });
            Vec::from_iter((0..mode.samples()).map(|sample| frame.samples(sample)))
        });
        let skies = expected[0].pixels().iter().filter(|sample| sample.z < 0.0).count();
        assert!((500..scissor.width * scissor.height - 500).contains(&skies), "{skies} samples of sky");
        assert!(found == expected, "{mode:?} in {scissor:?}");
    }
}

#[test]
fn the_inspector_names_a_background_only_where_it_shows() {
    let half = Mesh::quad(vec3(0.5, 0.0, 0.0), Vec3::x() * 0.5, Vec3::y());
    let scene = raster::draws(|pass| {
        pass.draw(&half, at_depth(0.0), |_| Rgb::BLACK);
        pass.background(|_| Wide::splat(Rgb::WHITE)).scissor(raster::Rect {
            x: 0,
            y: 0,
            width: 9,
            height: 5,
        });
    });
    let frame = Frame::new(9, 9).unwrap().antialias(Antialias::Msaa4).unwrap();
    let found = [(1, 1), (4, 1), (7, 1), (1, 7)].map(|pixel| frame.inspect(pixel, scene).unwrap());
    assert_eq!(found.each_ref().map(|found| found.background), [Some(1), Some(1), None, None]);
    assert!(found[0].to_string().contains("draw 1, the background"), "{}", found[0]);
}

#[test]
fn a_depth_map_that_is_drawn_again_keeps_nothing_old_and_knows_its_least_depths() {
    let (ball, mut map) = (Mesh::sphere(8), raster::DepthMap::default());
    for (width, height, x) in
        [(150, 150, -0.6), (150, 150, 0.7), (150, 150, 9.0), (150, 150, 0.0), (203, 77, 0.9)]
    {
        let (mut frame, mut expected) =
            (Frame::filled(width, height, ()).unwrap(), Image::new(1, 1, 0.0).unwrap());
        let scene = raster::draws(|pass| {
            pass.draw_depth(&ball, move |v| (v.position * 0.3 + vec3(x, x, 0.0)).push(1.0));
        });
        frame.render_depth(&mut expected, scene);
        frame.try_render_depth_map(&mut map, scene).unwrap();
        assert!(*map.image() == expected, "at {x}");

        let side = raster::DepthMap::SQUARE;
        for row in 0..height.div_ceil(side) {
            for (column, &least) in map.least_in_row(row).flatten().enumerate() {
                let square = expected.enumerate().filter(|((x, y), _)| (x / side, y / side) == (column, row));
                assert_eq!(
                    least,
                    square.fold(1.0, |least, (_, depth)| depth.min(least)),
                    "({column}, {row})"
                );
            }
        }
    }
}

#[test]
fn render_equals_clear_draw_and_resolve() {
    let (mesh, place) =
        (Mesh::torus(0.4, 12), camera(1.3, vec3(0.0, 2.0, 2.0)).vertex_stage(Mat4::identity()));
    for mode in ALL_MODES {
        let mut frame = Frame::filled(131, 101, Rgb::gray(0.2)).unwrap().antialias(mode).unwrap();
        let [mut kept, mut direct] = [(); 2].map(|()| Picture::new(1, 1, Encoding::Srgb).unwrap());
        frame.draw(&screen(), at_depth(-1.0), |_| Rgb::WHITE);
        frame.render(&mut direct, |pass| _ = pass.draw(&mesh, place, shaders::normal));
        frame.clear();
        frame.draw(&mesh, place, shaders::normal);
        frame.resolve_to(&mut kept);
        assert!(kept == direct && kept == frame.resolve().encode(Encoding::Srgb), "{mode:?}");
    }
}

#[test]
fn any_number_of_layers_blend_in_order() {
    // Each is a little wider than the one before, so that the pixels of a block lie at different depths of the pile.
    let layer = |i: usize| {
        [(-1.0, -1.0), (i as f32 / 15.0 - 1.0, -1.0), (-1.0, 99.0)].map(|(x, y)| vec3(x, y, i as f32))
    };
    let pile = Mesh::from_triangles((1..=30).map(layer));
    let place = |p: &Vec3| (vec4(p.x, p.y, 0.0, 1.0), p.z);
    for mode in [Antialias::None, Antialias::Msaa4] {
        // A pixel holds the last layer's number, for as long as each has followed the one before.
        let follow = |new: f32, behind: f32| if behind == 0.0 || new == behind + 1.0 { new } else { -9.0 };
        let mut frame = Frame::filled(70, 6, 0.0).unwrap().antialias(mode).unwrap();
        frame.pass(|pass| _ = pass.draw_blended(&pile, place, |f| **f, follow));
        assert!(frame.samples(0).enumerate().all(|((x, _), &last)| last == 30.0 || (x > 66 && last == 0.0)));
    }
}
