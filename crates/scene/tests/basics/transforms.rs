use raster_scene::{nalgebra, prelude::*};

#[test]
fn the_matrices_agree_with_nalgebras() {
    let (axis, eye, target) =
        (direction(vec3(1.0, -2.0, 0.5)).unwrap(), vec3(1.0, 2.0, 3.0), vec3(-2.0, 0.0, 1.0));
    let pairs = [
        (rotation(axis, degrees(70.0)), Mat4::from_axis_angle(&axis, 70f32.to_radians())),
        (look_at(eye, target, Vec3::y()).unwrap(), Mat4::look_at_rh(&eye.into(), &target.into(), &Vec3::y())),
        (perspective(radians(0.8), 1.5, 0.1, 50.0).unwrap(), Mat4::new_perspective(1.5, 0.8, 0.1, 50.0)),
        (
            orthographic(-1.0, 3.0, 2.0, 5.0, 1.0, 9.0).unwrap(),
            nalgebra::Orthographic3::new(-1.0, 3.0, 2.0, 5.0, 1.0, 9.0).into(),
        ),
    ];
    for (ours, theirs) in pairs {
        assert!((ours - theirs).amax() < 1e-5, "{ours} {theirs}");
    }
}

#[test]
fn the_courses_triangle_lands_where_the_hand_out_says() {
    let to_clip = perspective(degrees(45.0), 1.0, 0.1, 50.0).unwrap() * translation(vec3(0.0, 0.0, -5.0));
    let pixel = apply(
        &(viewport(700, 700) * to_clip * rotation(Vec3::z_axis(), degrees(20.0))),
        vec3(2.0, 0.0, -2.0),
    );
    assert!((pixel.xy() / pixel.w - vec2(576.86, 700.0 - 432.57)).norm() < 0.01);
}

#[test]
fn what_would_give_nan_is_refused_or_made_sensible() {
    assert!(direction(Vec3::zeros()).is_err() && direction(vec3(f32::NAN, 1.0, 0.0)).is_err());
    assert!([1e-38, 3e38].iter().all(|&length| *direction(Vec3::y() * length).unwrap() == Vec3::y()));
    for (near, far) in [(0.0, 1.0), (-0.1, -50.0), (2.0, 2.0), (f32::NAN, 1.0)] {
        assert!(
            perspective(degrees(45.0), 1.0, near, far).unwrap_err().to_string().contains("0 < near < far")
        );
    }
    assert!(
        perspective(degrees(180.0), 1.0, 1.0, 2.0).is_err()
            && perspective(degrees(45.0), 0.0, 1.0, 2.0).is_err()
    );
    assert!(
        orthographic(1.0, 1.0, 0.0, 1.0, 0.0, 1.0).is_err()
            && look_at(Vec3::x(), Vec3::x(), Vec3::y()).is_err()
    );
    for up in [Vec3::y(), -Vec3::y(), Vec3::zeros()] {
        let view = look_at(Vec3::y() * 2.0, Vec3::zeros(), up).unwrap();
        assert!((apply(&view, Vec3::zeros()).xyz() - vec3(0.0, 0.0, -2.0)).norm() < 1e-6);
        assert!((view.determinant() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn normals_stay_perpendicular_and_outward() {
    let (normal, tangent) = (vec3(1.0, 1.0, 0.0), vec3(1.0, -1.0, 2.0));
    for factors in [vec3(1.0, 5.0, 0.2), vec3(-2.0, 1.0, 1.0)] {
        let transform = rotation(Vec3::x_axis(), degrees(30.0)) * stretch(factors);
        let moved = normal_matrix(&transform) * normal;
        assert!(moved.dot(&transform.transform_vector(&tangent)).abs() < 1e-5);
        assert!(moved.dot(&transform.transform_vector(&normal)) > 0.0);
    }
    assert!((unit(normal_matrix(&stretch(vec3(1.0, 0.0, 1.0))) * normal) - Vec3::y()).norm() < 1e-6);
}

#[test]
fn a_cameras_rays_project_back_to_their_pixels() {
    for lens in
        [Camera::perspective(degrees(50.0), 1.5, 0.1, 50.0), Camera::orthographic(3.0, 1.5, 0.1, 50.0)]
    {
        let camera = lens.unwrap().look_at(vec3(1.0, 2.0, 3.0), Vec3::x(), Vec3::y()).unwrap();
        let (origin, direction) = camera.ray(vec2(0.3, -0.8));
        let clip = apply(&camera.world_to_clip(), origin + direction * 4.0);
        assert!((clip.xy() / clip.w - vec2(0.3, -0.8)).norm() < 1e-5);
    }
}
