//! Random passes of sloped triangles, with scissors and every depth test, against the textbook.

use proptest::prelude::*;
use raster::Rect;

use super::*;

/// Four tiles, of which three are cut short.
const SIZE: (usize, usize) = (72, 67);
/// Depths closer than this may be rounded into either order.
const TOO_CLOSE: f32 = 1e-4;

/// One draw. Its triangles are numbers in a pool that the whole pass shares, so that many are drawn again.
#[derive(Clone, Debug)]
struct Draw {
    triangles: Vec<(usize, u8)>,
    kind: Kind,
    test: DepthTest,
    write: bool,
    scissor: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Opaque,
    Cutout,
    Blended,
    DepthOnly,
}

fn scissor() -> impl Strategy<Value = Rect> {
    let some = (0..70usize, 0..70usize, 0..90usize, 0..90usize).prop_map(|(x, y, width, height)| Rect {
        x,
        y,
        width,
        height,
    });
    prop_oneof![Just(Rect { x: 0, y: 0, width: SIZE.0, height: SIZE.1 }), some]
}

fn draw() -> impl Strategy<Value = Draw> {
    use {DepthTest::*, Kind::*};
    let triangle = (0..24usize, any::<u8>());
    // The long lists are taken from front to back, or pile up deeper than the visibility buffer has layers.
    let triangles = prop_oneof![5 => prop::collection::vec(triangle.clone(), 0..20), 1 => prop::collection::vec(triangle, 90)];
    let kind = prop::sample::select(&[Opaque, Opaque, Cutout, Blended, DepthOnly][..]);
    let test = prop::sample::select(&[Less, Less, Less, LessEqual, Equal, GreaterEqual, Greater, Always][..]);
    (triangles, kind, test, prop::bool::weighted(0.8), scissor())
        .prop_map(|(triangles, kind, test, write, scissor)| Draw { triangles, kind, test, write, scissor })
}

fn is_hole(pixel: Vec2) -> bool {
    (pixel.x as usize / 3 + pixel.y as usize / 2).is_multiple_of(2)
}

fn mix(new: f32, behind: f32) -> f32 {
    new + 0.5 * behind
}

fn is_too_close(new: f32, stored: f32) -> bool {
    new != stored && (new - stored).abs() < TOO_CLOSE
}

/// Draws one triangle with the textbook, and undoes what it has no settings for. A sample that rounding could decide
/// either way gets a green channel of 1 for good.
fn draw_in_textbook(oracle: &mut Framebuffer, draw: &Draw, triangle: [Vec4; 3], gray: f32) {
    oracle.depth_test = match draw.test {
        DepthTest::Less => |new, stored| new < stored || is_too_close(new, stored),
        DepthTest::LessEqual => |new, stored| new <= stored || is_too_close(new, stored),
        DepthTest::Equal => |new, stored| new == stored || is_too_close(new, stored),
        DepthTest::GreaterEqual => |new, stored| new >= stored || is_too_close(new, stored),
        DepthTest::Greater => |new, stored| new > stored || is_too_close(new, stored),
        DepthTest::Always => |_, _| true,
    };
    let Rect { x, y, width, height } = draw.scissor;
    let is_kept = |at: Vec2| {
        (x..x + width).contains(&(at.x as usize))
            && (y..y + height).contains(&(at.y as usize))
            && !(draw.kind == Kind::Cutout && is_hole(at))
    };
    let before = oracle.depths.clone();
    oracle.draw_triangle(triangle, |fragment| match draw.kind {
        _ if !is_kept(fragment.position) => fragment.behind,
        Kind::DepthOnly => fragment.behind,
        Kind::Blended => Rgb { r: mix(gray, fragment.behind.r), ..fragment.behind },
        Kind::Opaque | Kind::Cutout => Rgb { r: gray, ..fragment.behind },
    });
    for ((depths, colors), before) in oracle.depths.iter_mut().zip(&mut oracle.colors).zip(before) {
        for (pixel, &before) in before.enumerate() {
            if is_too_close(depths[pixel], before) {
                colors[pixel].g = 1.0;
            }
            if !(draw.write && is_kept(vec2(pixel.0 as f32, pixel.1 as f32))) {
                depths[pixel] = before;
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_pass_equals_the_textbook_drawing_one_triangle_at_a_time(
        pool in prop::collection::vec(sloped_triangle(SIZE), 24),
        draws in prop::collection::vec(draw(), 1..7),
        first_pass in 0..7usize,
        mode in prop::sample::select(&[0, 1, 3][..]),
    ) {
        let (mode, mut frame) = (ALL_MODES[mode], Frame::filled(SIZE.0, SIZE.1, 0.0).unwrap().antialias(ALL_MODES[mode]).unwrap());
        let mesh = |draw: &Draw| Mesh::from_triangles(draw.triangles.iter().map(|&(i, gray)| pool[i].map(|corner| (corner, f32::from(gray)))));
        let meshes: Vec<_> = draws.iter().map(|draw| (draw, mesh(draw))).collect();
        for part in <[_; 2]>::from(meshes.split_at(first_pass.min(meshes.len()))) {
            frame.pass(|pass| for (draw, mesh) in part {
                match draw.kind {
                    Kind::Opaque => pass.draw(mesh, |&v| v, |gray| **gray),
                    Kind::Cutout => pass.draw(mesh, |&v| v, |f| (!is_hole(f.pixel())).then_some(**f)),
                    Kind::Blended => pass.draw_blended(mesh, |&v| v, |gray| **gray, mix),
                    Kind::DepthOnly => pass.draw_depth(mesh, |v| v.0),
                }.depth_test(draw.test).depth_write(draw.write).scissor(draw.scissor);
            });
        }

        let mut oracle = textbook(SIZE, mode);
        for draw in &draws {
            draw.triangles.iter().for_each(|&(i, gray)| draw_in_textbook(&mut oracle, draw, pool[i], gray.into()));
        }
        let depths = frame.depth();
        for (sample, expected) in oracle.colors.iter().enumerate() {
            let (grays, decided) = (frame.samples(sample), || expected.enumerate().filter(|(_, color)| color.g == 0.0));
            prop_assert!(decided().count() > SIZE.0 * SIZE.1 * 97 / 100);
            for (pixel, color) in decided() {
                prop_assert!(grays[pixel] == color.r, "sample {sample} of {pixel:?}");
                prop_assert!(sample > 0 || (depths[pixel] - oracle.depths[0][pixel]).abs() < TOO_CLOSE / 2.0, "{pixel:?}");
            }
        }
    }

    #[test]
    fn a_samples_depth_depends_on_neither_scissor_nor_tile(triangle in sloped_triangle((64, 64)), scissor in scissor(), x in 0..64usize, y in 0..64usize, mode in 0..4usize) {
        // With w = 1, moving the viewport moves the corners by whole pixels and rounds nothing.
        let mesh = Mesh::from_triangles([triangle.map(|corner| corner / corner.w)]);
        let depths = |x, y, scissor| {
            let mut frame = Frame::filled(128, 128, ()).unwrap().antialias(ALL_MODES[mode]).unwrap();
            let viewport = Rect { x, y, width: 64, height: 64 };
            frame.pass(|pass| _ = pass.draw_depth(&mesh, |&corner| corner).viewport(viewport).scissor(scissor));
            frame.depth()
        };
        let plain = depths(0, 0, Rect { x: 0, y: 0, width: 128, height: 128 });
        for (pixel, &depth) in depths(x, y, scissor).enumerate().filter(|(_, depth)| **depth < 1.0) {
            prop_assert_eq!(depth, plain[(pixel.0 - x, pixel.1 - y)]);
        }
    }

    #[test]
    fn an_update_changes_the_samples_inside_its_scissor_and_no_others(scissor in scissor(), mode in 0..4usize) {
        let mut frame = Frame::filled(SIZE.0, SIZE.1, 0.0).unwrap().antialias(ALL_MODES[mode]).unwrap();
        frame.pass(|pass| _ = pass.update(|_, positions| positions.map(|at| 1.0 + at.x.floor() + 100.0 * at.y.floor())).scissor(scissor));
        let Rect { x: left, y: top, width, height } = scissor;
        for sample in 0..ALL_MODES[mode].samples() {
            for ((x, y), &value) in frame.samples(sample).enumerate() {
                let inside = (left..left + width).contains(&x) && (top..top + height).contains(&y);
                prop_assert_eq!(value, if inside { (1 + x + 100 * y) as f32 } else { 0.0 });
            }
        }
    }
}

#[test]
fn what_render_did_not_keep_cannot_be_read() {
    let (mesh, mut frame) = (screen(), Frame::new(8, 8).unwrap());
    frame.draw(&mesh, at_depth(0.5), |_| Rgb::WHITE);
    frame.render(&mut Image::new(8, 8, Rgb::BLACK).unwrap(), |pass| {
        _ = pass.draw(&mesh, at_depth(0.0), |_| Rgb::WHITE)
    });
    let reads: [fn(&Frame); 3] =
        [|frame| _ = frame.depth(), |frame| _ = frame.resolve(), |frame| _ = frame.samples(0)];
    for read in reads {
        let refusal = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&frame))).unwrap_err();
        assert!(refusal.downcast_ref::<&str>().unwrap().contains("`render` keeps no samples"));
    }
    frame.draw(&mesh, at_depth(0.75), |_| Rgb::WHITE);
    assert_eq!(frame.depth()[(4, 4)], 0.75);
}

#[test]
fn a_ball_is_seen_whole_however_far_apart_the_near_and_far_planes_are() {
    let (ball, towards) = (Mesh::sphere(12), vec3(0.3, -0.5, 0.8).normalize());
    let covered = |near: f32, far: f32, distance: f32| {
        let camera = Camera::perspective(degrees(45.0), 1.0, near, far)
            .unwrap()
            .look_at(Vec3::zeros(), towards, Vec3::y())
            .unwrap();
        let mut frame = Frame::filled(64, 64, 0.0).unwrap();
        frame.draw(
            &ball,
            camera.vertex_stage(translation(towards * distance) * scale(distance / 20.0)),
            |_| 1.0,
        );
        frame.samples(0).pixels().iter().sum::<f32>()
    };
    let expected = covered(1.0, 10.0, 5.0);
    assert!(expected > 40.0);
    for (near, far) in [(0.01, 1e6), (0.1, 2e3), (0.1, 1e5), (0.1, 1e6), (1.0, 1.2e7), (1e-6, 1e12)] {
        for share in [0.01, 0.5, 0.94] {
            assert!((covered(near, far, share * far) - expected).abs() <= 1.0, "{near} to {far}, at {share}");
        }
    }
}

#[test]
fn debug_views_of_reversed_z_look_like_those_of_ordinary_depth() {
    let (mesh, place) =
        (Mesh::torus(0.4, 8), camera(1.0, vec3(0.0, 2.0, 2.0)).vertex_stage(Mat4::identity()));
    for show in [raster::Show::Depth, raster::Show::Normals, raster::Show::Overdraw] {
        let [ordinary, reversed] =
            [(1.0, DepthTest::Less), (-1.0, DepthTest::Greater)].map(|(sign, test)| {
                let (mut frame, mut image) =
                    (Frame::new(40, 40).unwrap(), Image::new(1, 1, Rgb::BLACK).unwrap());
                frame.clear_to(Rgb::BLACK, sign);
                let vertex = |v: &Vertex| (place(v).0.component_mul(&vec4(1.0, 1.0, sign, 1.0)), *v);
                frame.show(show, &mut image, |pass| {
                    _ = pass.draw(&mesh, vertex, shaders::normal).depth_test(test)
                });
                image
            });
        assert!(ordinary == reversed && ordinary.pixels().iter().any(|color| color.b > 0.5), "{show:?}");
    }
}
