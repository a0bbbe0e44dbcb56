//! Keyframes and skinning, against closed forms.

use raster_scene::{Part, animation::*, nalgebra::UnitQuaternion, prelude::*};

#[test]
fn slerp_turns_at_a_steady_rate_the_shorter_way() {
    let turn = |angle: f32| UnitQuaternion::from_axis_angle(&Vec3::y_axis(), angle.to_radians());
    for (to, sign) in [(170.0, 1.0), (170.0, -1.0), (0.01, 1.0)] {
        for t in [0.0, 0.1, 0.5, 0.8, 1.0] {
            let got = slerp(*turn(0.0).quaternion(), turn(to).quaternion() * sign, t);
            assert!((got - turn(to * t).quaternion()).norm() < 1e-5, "{to} at {t}");
        }
    }
}

#[test]
fn a_spline_reproduces_a_cubic_and_a_step_holds() {
    let times = vec![1.0, 1.5, 4.0];
    let rates = times.iter().map(|t| [3.0 * t * t; 2]).collect();
    let values = times.iter().map(|t: &f32| t.powi(3)).collect();
    let cubic = Keyframes { times, values, interpolation: Interpolation::Cubic(rates) };
    [1.2f32, 1.5, 3.0].into_iter().for_each(|t| assert!((cubic.at(t) - t.powi(3)).abs() < 1e-4));
    let step = Keyframes { interpolation: Interpolation::Step, ..cubic };
    assert_eq!([0.0, 1.49, 1.5, 9.0].map(|t| step.at(t)), [1.0, 1.0, 3.375, 64.0]);
}

#[test]
fn a_vertex_is_morphed_and_then_pulled_by_its_joints() {
    let vertex = Vertex { position: Vec3::x(), normal: Vec3::x(), uv: Vec2::zeros() };
    let rig = Rig {
        targets: vec![MorphTarget { positions: vec![Vec3::x() * 2.0], ..MorphTarget::default() }],
        influences: [0, 1].map(|joint| vec![Influence { joint, weight: 0.5 }]).into(),
        is_flat: false,
    };
    let part = Part { mesh: Mesh { vertices: vec![vertex], triangles: Vec::new() }, rig, ..Part::default() };
    let joints = [Mat4::identity(), rotation(Vec3::z_axis(), degrees(90.0))];
    let moved = part.deformed(&[0.5], Some(&joints)).mesh.vertices[0];
    assert!((moved.position - vec3(1.0, 1.0, 0.0)).norm() < 1e-6);
    assert!((moved.normal - vec3(1.0, 1.0, 0.0).normalize()).norm() < 1e-6);
}
