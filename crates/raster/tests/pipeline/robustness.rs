use proptest::prelude::*;
use raster::simd::{self, Limit};

use super::*;

fn wild() -> impl Strategy<Value = f32> {
    let odd = [0.0, -0.0, 1.0, -1.0, 1e-40, 1e-30, 1e9, -1e9, 1e30, -1e30, f32::MAX, f32::INFINITY, f32::NAN];
    prop_oneof![3 => -2.0..2f32, 1 => prop::sample::select(odd.to_vec())]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn wild_geometry_never_panics_or_makes_nan(
        corners in prop::collection::vec(prop::array::uniform4(wild()), 8),
        triangles in prop::collection::vec(prop::array::uniform3(0..9u32), 12),
        size in (1..80usize, 1..80usize),
        width in wild(),
        mode in 0..4usize,
    ) {
        // Index 8 is out of range.
        let mesh = Mesh { vertices: corners.into_iter().map(Vec4::from).collect(), triangles };
        let lines: Vec<_> = mesh.triangles.iter().map(|&[a, b, _]| [a, b]).collect();
        let (lines, points) = (Geometry::lines(&mesh.vertices, &lines, width), Geometry::points(&mesh.vertices, width));
        let mut frame = Frame::new(size.0, size.1).unwrap().antialias(ALL_MODES[mode]).unwrap();
        for geometry in [(&mesh).into(), Geometry::wireframe(&mesh, width), lines, points] {
            frame.draw(geometry, |&corner| (corner, Rgb::WHITE), |f| **f * f.barycentric().x);
            prop_assert!(frame.resolve().pixels().iter().all(|pixel| (0.0..1.001).contains(&pixel.r)));
        }
    }
}

#[test]
fn an_enormous_triangle_fills_the_frame() {
    for reach in [1e3, 1e6, 1e12, 1e30] {
        let corners =
            [vec4(-reach, -reach, 0.0, 1.0), vec4(reach, -reach, 0.0, 1.0), vec4(0.0, reach, 0.0, 1.0)];
        let counts = &overdraw((70, 9), Antialias::None, &Mesh::from_triangles([corners]))[0];
        assert!(counts.pixels().iter().all(|&count| count == 1.0), "{reach}");
    }
}

#[test]
fn the_longest_frames_are_covered_to_their_ends() {
    let mesh = screen().map(|v| vec4(3.0 * v.position.x, 3.0 * v.position.y, 0.0, 1.0));
    for size in [(16_384, 2), (2, 16_384)] {
        assert!(overdraw(size, Antialias::None, &mesh)[0].pixels().iter().all(|&count| count == 1.0));
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert!(
        Frame::new(0, 5).is_err()
            && Frame::new(16_385, 5).is_err()
            && Frame::new(usize::MAX, usize::MAX).is_err()
    );
    let largest = Frame::for_render(16_384, 16_384, Rgb::BLACK, Antialias::None).unwrap();
    assert!(largest.antialias(Antialias::Msaa4).unwrap_err().to_string().contains("2^28"));
}

#[test]
fn a_frame_still_works_after_a_shader_panics() {
    let (mut frame, mesh) = (Frame::new(100, 100).unwrap(), screen());
    let broken = std::panic::AssertUnwindSafe(|| {
        frame.draw(&mesh, at_depth(0.0), |_| -> Rgb { panic!("on purpose") })
    });
    assert!(std::panic::catch_unwind(broken).is_err());
    frame.clear();
    assert_eq!(frame.draw(&mesh, at_depth(2.0), |_| Rgb::WHITE).fragments_shaded, 0);
    assert_eq!(frame.draw(&mesh, at_depth(0.0), |_| Rgb::WHITE).fragments_shaded, 10_000);
}

/// Enough triangles for several runs of bins, with coplanar ties, clipping, a texture, a wide shader and blending.
fn busy_scene() -> Image<Rgb> {
    let (torus, floor) =
        (Mesh::torus(0.4, 40), Mesh::quad(-Vec3::y() * 0.2, Vec3::x() * 99.0, -Vec3::z() * 99.0));
    let checks = Texture::new(Image::from_fn(16, 16, |x, y| Rgb::gray(((x ^ y) & 1) as f32)).unwrap());
    let camera = camera(1.5, vec3(0.0, 1.0, 2.5));
    let (place, lighting) = (
        camera.vertex_stage(Mat4::identity()),
        shaders::Lighting::new(camera.eye(), [(vec3(2.0, 3.0, 1.0), Rgb::gray(9.0))]),
    );
    let mut frame = Frame::new(201, 134).unwrap().antialias(Antialias::Msaa4).unwrap();
    frame.pass(|pass| {
        pass.draw(&torus, place, shaders::normal);
        pass.draw(&torus, place, shaders::blinn_phong(Rgb::WHITE, lighting));
        pass.draw(&floor, place, shaders::textured(|f| f.sample(&checks, |v| v.uv * 40.0), lighting));
        // Wide operations run fused in the closure itself, and one by one behind a pointer.
        let ripple: fn(Wide<f32>) -> Wide<f32> = std::hint::black_box(|x| (x * 9.0).sin().abs().powf(2.5));
        pass.draw_batches(&torus, camera.vertex_stage(translation(Vec3::x()) * scale(0.6)), move |f| {
            let glint = f.normal.normalize().dot(&vec3(0.0, 0.6, 0.8)).max(0.0).powf(7.0);
            Wide::rgb(glint, ripple(f.uv.x), (f.uv.y * 9.0).cos().exp().fract())
        });
        pass.draw_blended(
            &torus,
            camera.vertex_stage(scale(1.3)),
            |f| Rgb::from(f.normal).with_alpha(0.3),
            blend::alpha,
        );
    });
    frame.resolve()
}

#[test]
fn the_picture_is_the_same_for_any_thread_count_and_instruction_set() {
    let expected = busy_scene();
    for threads in [1, 2, 3, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(busy_scene) == expected, "{threads} threads");
    }
    for limit in [Limit::Baseline, Limit::Sse4, Limit::Avx2, Limit::Widest] {
        simd::limit(limit);
        assert!(busy_scene() == expected, "{limit:?}");
    }
}
