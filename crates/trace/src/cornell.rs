//! The Cornell box, from the measurements of the real one in millimetres.
//!
//! The camera looks along +z, so +x is to the left.

use raster_scene::{Camera, Mesh, Result, Rgb, Vertex, brdf::*, math::*};

use crate::{Bsdf, Material, Scene, SceneBuilder, Sphere};

const WHITE: Rgb = Rgb::new(0.725, 0.71, 0.68);
const RED: Rgb = Rgb::new(0.63, 0.065, 0.05);
const GREEN: Rgb = Rgb::new(0.14, 0.45, 0.091);
const LIGHT: Rgb = Rgb::new(47.8348, 38.5664, 31.0808);

/// Four corners, counter-clockwise from the front.
type Quad = [[f32; 3]; 4];

/// The view through the open front, for a picture whose width over height is `aspect`.
///
/// # Errors
/// If `aspect` is not positive.
pub fn camera(aspect: f32) -> Result<Camera> {
    let (eye, target) = (vec3(278.0, 273.0, -800.0), vec3(278.0, 273.0, 0.0));
    Camera::perspective(degrees(40.0), aspect, 10.0, 10_000.0)?.look_at(eye, target, Vec3::y())
}

/// The walls, each mesh with its albedo.
pub fn walls() -> Vec<(Mesh, Rgb)> {
    let floor = [[552.8, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 559.2], [549.6, 0.0, 559.2]];
    let ceiling = [[556.0, 548.8, 0.0], [556.0, 548.8, 559.2], [0.0, 548.8, 559.2], [0.0, 548.8, 0.0]];
    let back = [floor[3], floor[2], ceiling[2], ceiling[1]];
    let left = [floor[0], floor[3], ceiling[1], ceiling[0]];
    let right = [floor[2], floor[1], ceiling[3], ceiling[2]];
    vec![(flat([floor, ceiling, back]), WHITE), (flat([left]), RED), (flat([right]), GREEN)]
}

/// The short and the tall block, each with its albedo.
pub fn block_meshes() -> Vec<(Mesh, Rgb)> {
    let short = block([[130.0, 65.0], [82.0, 225.0], [240.0, 272.0], [290.0, 114.0]], 165.0);
    let tall = block([[423.0, 247.0], [265.0, 296.0], [314.0, 456.0], [472.0, 406.0]], 330.0);
    vec![(short, WHITE), (tall, WHITE)]
}

/// The walls and the light, with nothing inside.
pub fn room() -> SceneBuilder {
    let light = [[343.0, 227.0], [343.0, 332.0], [213.0, 332.0], [213.0, 227.0]].map(|[x, z]| [x, 548.7, z]);
    let mut room = Scene::builder();
    for (mesh, albedo) in walls() {
        room.mesh(mesh, Material::lambert(albedo));
    }
    room.mesh(flat([light]), Material::lambert(Rgb::gray(0.65)).emitting(LIGHT));
    room
}

/// The room with its short and its tall block.
pub fn blocks() -> Scene {
    let mut room = room();
    for (mesh, albedo) in block_meshes() {
        room.mesh(mesh, Material::lambert(albedo));
    }
    room.build()
}

/// The room with a ball of rough gold, and one of glass that casts a caustic.
pub fn spheres() -> Scene {
    let gold = Rgb::new(0.9, 0.7, 0.4);
    let metal = Bsdf::Ggx(CookTorrance::new(gold, 0.25).grazing(gold).over(Rgb::BLACK));
    room()
        .shape(Sphere::new(vec3(390.0, 100.0, 350.0), 100.0), metal)
        .shape(Sphere::new(vec3(170.0, 120.0, 190.0), 90.0), Material::glass(1.5))
        .build()
}

/// The top and sides of a block that stands on these (x, z) corners.
fn block(corners: [[f32; 2]; 4], height: f32) -> Mesh {
    let [foot, top] = [0.0, height].map(|y| corners.map(|[x, z]| [x, y, z]));
    let sides = (0..4).map(|i| [foot[i], foot[(i + 1) % 4], top[(i + 1) % 4], top[i]]);
    flat(sides.chain([top]))
}

fn flat(quads: impl IntoIterator<Item = Quad>) -> Mesh {
    let vertex = |corner: [f32; 3]| Vertex { position: corner.into(), ..Vertex::default() };
    Mesh::from_triangles(
        quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c].map(vertex), [a, c, d].map(vertex)]),
    )
}
