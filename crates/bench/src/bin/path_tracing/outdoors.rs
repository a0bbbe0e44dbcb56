//! A million triangles under a sky.

use std::path::Path;

use raster::{Result, brdf::*, io::write_file, prelude::*};
use raster_trace::{Bsdf, Environment, Material, Scene};

/// The scene under a `sun` this bright. Its meshes and its sky are also written into `folder`, for Mitsuba.
pub fn scene(sun: f32, folder: &Path) -> Result<Scene> {
    let (sky, gold, mut scene) = (sky(sun)?, Rgb::new(0.9, 0.7, 0.4), Scene::builder());
    let objects = [
        (Mesh::quad(Vec3::zeros(), Vec3::x() * 20.0, -Vec3::z() * 20.0), Material::lambert(Rgb::gray(0.5))),
        (rings(0), Material::lambert(Rgb::new(0.7, 0.4, 0.3))),
        (rings(1), Bsdf::Ggx(CookTorrance::new(gold, 0.25).grazing(gold).over(Rgb::BLACK)).into()),
    ];
    for (number, (mesh, material)) in objects.into_iter().enumerate() {
        write_file(&folder.join(format!("{number}.ply")), &ply(&mesh))?;
        scene.mesh(mesh, material);
    }
    sky.save(folder.join("sky.exr"))?;
    Ok(scene.environment(Environment::panorama(&sky)).build())
}

/// The knobbly rings on the black or else the white squares of a four by four board.
fn rings(parity: usize) -> Mesh {
    let ring = Mesh::grid(256, 128, |uv| {
        let ((sin, cos), (up, out)) = (degrees(360.0 * uv.x).sin_cos(), degrees(360.0 * uv.y).sin_cos());
        let (spoke, knob) =
            (vec3(sin, 0.0, cos), degrees(5040.0 * uv.x).sin_cos().0 * degrees(2160.0 * uv.y).sin_cos().0);
        (spoke * 0.7 + (spoke * out + Vec3::y() * up) * (0.26 + 0.04 * knob), Vec3::zeros())
    });
    let mut all = Mesh::default();
    for (x, z) in (0..16).map(|i| (i % 4, i / 4)).filter(|(x, z)| (x + z) % 2 == parity) {
        let place = translation(vec3(2.0 * x as f32 - 3.0, 1.0, 2.0 * z as f32 - 3.0));
        let turn = rotation(Vec3::y_axis(), degrees(47.0 * (x + 4 * z) as f32))
            * rotation(Vec3::x_axis(), degrees(60.0));
        all.append(ring.clone().transformed(&(place * turn)));
    }
    all.smooth_normals();
    all
}

/// A blue dome with a small, bright sun.
fn sky(sun: f32) -> Result<Image<Rgb>> {
    Image::from_fn(1024, 512, |x, y| {
        let from_sun = (x as f32 - 200.0).hypot(y as f32 - 130.0);
        let dome = Rgb::new(0.2, 0.35, 0.7).lerp(Rgb::gray(0.6), y as f32 / 512.0);
        dome + Rgb::new(900.0, 800.0, 600.0) * sun * (-from_sun * from_sun / 30.0).exp()
    })
}

fn ply(mesh: &Mesh) -> Vec<u8> {
    let properties =
        ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let mut bytes = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{properties}element face {}\n\
         property list uchar uint vertex_indices\nend_header\n",
        mesh.vertices.len(),
        mesh.triangles.len()
    )
    .into_bytes();
    let numbers = mesh.vertices.iter().flat_map(|vertex| vertex.position.iter().chain(&vertex.normal));
    bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
    for triangle in &mesh.triangles {
        bytes.push(3);
        bytes.extend(triangle.iter().flat_map(|index| index.to_le_bytes()));
    }
    bytes
}
