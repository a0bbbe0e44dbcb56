//! Tangents.

use raster_scene::prelude::*;

#[track_caller]
fn assert_near(got: Vec3, want: Vec3) {
    assert!((got - want).amax() < 5e-3, "got {got:?}, want {want:?}");
}

#[test]
fn a_mirrored_texture_splits_the_seam_and_keeps_v_upwards() {
    let corner = |x: f32, y| Vertex { position: vec3(x, y, 0.0), normal: Vec3::z(), uv: vec2(x.abs(), y) };
    let vertices = vec![corner(0.0, 0.0), corner(0.0, 1.0), corner(1.0, 0.0), corner(-1.0, 0.0)];
    let mesh = Mesh { vertices, triangles: vec![[0, 2, 1], [0, 1, 3]] }.with_tangents();
    assert_eq!(mesh.vertices.len(), 6);
    for (corners, along_u) in mesh.corners().zip([Vec3::x(), -Vec3::x()]) {
        for corner in corners {
            assert_near(corner.tangent.xyz(), along_u);
            assert_near(corner.vertex.normal.cross(&corner.tangent.xyz()) * corner.tangent.w, Vec3::y());
        }
    }
}

#[test]
fn any_mesh_gets_unit_tangents() {
    let mut seed = 2u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    let values = [0.0, 0.0, 1.0, -1.0, 0.5, 1e30, 1e-30, f32::NAN, f32::INFINITY];
    for _ in 0..300 {
        let mut any = || values[below(values.len())];
        let vertex = |_| Vertex {
            position: vec3(any(), any(), any()),
            normal: vec3(any(), any(), 1.0),
            uv: vec2(any(), any()),
        };
        let vertices = (0..6).map(vertex).collect();
        let triangles = (0..below(12)).map(|_| [(); 3].map(|()| below(6) as u32)).collect();
        for vertex in (Mesh { vertices, triangles }).with_tangents().vertices {
            assert!(
                (vertex.tangent.xyz().norm() - 1.0).abs() < 1e-4 && vertex.tangent.w.abs() == 1.0,
                "{vertex:?}"
            );
        }
    }
}

#[test]
fn the_hub_of_a_huge_fan_gets_right_tangents() {
    let corner = |p: Vec2| Vertex { position: p.push(0.0), normal: Vec3::z(), uv: vec2(p.y, p.x) };
    let rim = |i: u16| corner(vec2(1.0, f32::from(i)));
    let fan = Mesh::from_triangles((0..50_000).map(|i| [corner(Vec2::zeros()), rim(i), rim(i + 1)]));
    assert!(fan.with_tangents().vertices.iter().all(|v| v.tangent == vec4(0.0, 1.0, 0.0, -1.0)));
}

#[test]
fn tangents_do_not_depend_on_the_number_of_threads() {
    let torus = Mesh::torus(0.3, 48);
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| torus.with_tangents())
    });
    assert!(torus.triangles.len() > 5000 && one == five);
}
