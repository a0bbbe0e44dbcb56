use raster_scene::prelude::*;

fn ndc(camera: &Camera, point: Vec3) -> Vec3 {
    let clip = apply(&camera.world_to_clip(), point);
    clip.xyz() / clip.w
}

fn calibrated() -> (Camera, impl Fn(Vec3) -> Vec2) {
    let k = Mat3::new(520.0, 3.0, 300.5, 0.0, 480.0, 260.0, 0.0, 0.0, 1.0);
    let (r, t) =
        (Mat3::from(raster_scene::nalgebra::Rotation3::new(vec3(0.2, -0.4, 0.1))), vec3(0.3, -0.2, 4.0));
    let camera = Camera::from_intrinsics(k, (640, 480), 0.1, 50.0).unwrap().with_extrinsics(r, t).unwrap();
    (camera, move |point: Vec3| (k * (r * point + t)).xy() / (r * point + t).z)
}

#[test]
fn points_land_where_opencv_projects_them() {
    let (camera, project) = calibrated();
    for point in [Vec3::zeros(), vec3(1.0, 0.5, -0.3), vec3(-0.7, -1.0, 2.0)] {
        let pixel = apply(&viewport(640, 480), ndc(&camera, point)).xy();
        assert!((pixel.add_scalar(-0.5) - project(point)).amax() < 1e-3);
    }
}

#[test]
fn every_camera_s_rays_and_distances_undo_its_projection() {
    let boxed = Camera::from_projection(orthographic(-1.0, 3.0, 2.0, 5.0, 1.0, 9.0).unwrap()).unwrap();
    let endless = Camera::perspective(degrees(50.0), 1.5, 0.5, f32::INFINITY).unwrap();
    for camera in [
        calibrated().0,
        calibrated().0.reversed_z(),
        boxed,
        boxed.reversed_z(),
        endless,
        endless.reversed_z(),
    ] {
        let (origin, direction) = camera.ray(vec2(0.3, -0.8));
        let point = origin + direction * 4.0;
        let seen = ndc(&camera, point);
        assert!((seen.xy() - vec2(0.3, -0.8)).amax() < 1e-5 && seen.z.abs() < 1.0);
        assert!((camera.distance(seen.z) + apply(&camera.world_to_view(), point).z).abs() < 1e-3);
    }
    for camera in [endless, endless.reversed_z()] {
        assert!((camera.distance(-1.0) - 0.5).abs() < 1e-6 && camera.distance(1.0) == f32::INFINITY);
    }
}

#[test]
fn matrices_that_are_no_camera_are_refused() {
    let lens = perspective(degrees(50.0), 1.5, 0.5, 9.0).unwrap();
    let flipped = |x, y, z| stretch(vec3(x, y, z)) * lens;
    for matrix in [
        lens.transpose(),
        lens * translation(Vec3::x()),
        flipped(1.0, -1.0, 1.0),
        flipped(1.0, 1.0, -1.0),
        lens * 0.0,
        lens * f32::NAN,
    ] {
        assert!(Camera::from_projection(matrix).is_err(), "{matrix}");
    }
    assert!(
        Camera::from_intrinsics(Mat3::new(5.0, 0.0, 0.0, 0.0, 5.0, 0.0, 3.0, 3.0, 1.0), (6, 6), 0.1, 9.0)
            .is_err()
    );
    assert!(calibrated().0.with_extrinsics(Mat3::identity() * 2.0, Vec3::zeros()).is_err());
}

#[test]
fn the_frustum_test_keeps_every_box_that_is_seen_and_drops_most_others() {
    let (camera, cube) = (calibrated().0, Bounds { min: Vec3::repeat(-1.0), max: Vec3::repeat(1.0) });
    let grid = |side: i32| {
        (0..side.pow(3)).map(move |i| {
            Vec3::from(
                [i % side, i / side % side, i / side / side]
                    .map(|c| 2.0 * c as f32 / (side - 1) as f32 - 1.0),
            )
        })
    };
    let (mut seen, mut kept) = (0, 0);
    for center in grid(9).map(|center| center * 9.0) {
        let is_seen = grid(5).any(|point| ndc(&camera, center + point).amax() < 1.0);
        let is_kept = camera.sees(cube, translation(center));
        assert!(is_kept || !is_seen, "{center}");
        (seen, kept) = (seen + i32::from(is_seen), kept + i32::from(is_kept));
    }
    assert!(seen > 50 && kept < seen * 5 / 4, "{seen} {kept}");
    assert!(camera.sees(cube, scale(500.0)) && !camera.sees(Bounds::EMPTY, Mat4::identity()));
}
