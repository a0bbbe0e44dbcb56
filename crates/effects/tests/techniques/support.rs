//! Small scenes, and ways to look at them.

use raster::{AlphaMode, Material, Workflow, prelude::*};
use raster_effects::*;

pub fn matt(color: Rgb) -> Material {
    Material { color, specular: Rgb::BLACK, ..Material::default() }
}

pub fn pbr(color: Rgb, metallic: f32, roughness: f32) -> Material {
    Material { workflow: Workflow::MetallicRoughness, color, metallic, roughness, ..Material::default() }
}

pub fn lambert() -> Settings {
    Settings { shading: Shading::Lambert, ..Settings::default() }
}

/// The square `±half` at height `y`, facing up. Seen from above, u runs right and v up.
pub fn level(y: f32, half: f32) -> Mesh {
    Mesh::quad(Vec3::y() * y, Vec3::x() * half, Vec3::z() * -half)
}

pub fn sun(from: Vec3) -> Light {
    Light::directional(direction(-from).unwrap(), Rgb::gray(2.0))
}

/// A scene with no light but this, in front of black.
pub fn lit_by(source: Source, objects: Vec<Object>) -> Scene {
    Scene { objects, sources: vec![source], ambient: Ambient::NONE, background: Some(Rgb::BLACK) }
}

/// Looks straight down on the square `±half`, from `height`. What is higher is not seen.
pub fn from_above(half: f32, height: f32) -> Camera {
    let lens = Camera::orthographic(2.0 * half, 1.0, 0.0, height + half).unwrap();
    lens.look_at(Vec3::y() * height, Vec3::zeros(), -Vec3::z()).unwrap()
}

pub fn render(scene: &Scene, camera: &Camera, settings: Settings, side: usize) -> Image<Rgb> {
    let mut image = Image::new(1, 1, Rgb::BLACK).unwrap();
    Renderer::new(side, side, Antialias::None).unwrap().render(scene, camera, &settings, &mut image).unwrap();
    image
}

/// Each pixel's colour, with the point of the plane y = 0 that it shows.
pub fn on_floor<'a>(image: &'a Image<Rgb>, camera: &'a Camera) -> impl Iterator<Item = (Vec3, Rgb)> {
    image.enumerate().map(|((x, y), &color)| {
        let ndc = vec2(x as f32 + 0.5, y as f32 + 0.5) * (2.0 / image.width() as f32);
        let (origin, direction) = camera.ray(vec2(ndc.x - 1.0, 1.0 - ndc.y));
        (origin - direction * (origin.y / direction.y), color)
    })
}

#[track_caller]
pub fn assert_near(actual: Rgb, expected: Rgb, tolerance: f32) {
    let error = Vec3::from(actual - expected).abs();
    let allowed = tolerance * expected.max_channel().max(1.0);
    assert!(error.iter().all(|&e| e <= allowed), "{actual:?} is not {expected:?}");
}

/// A bit of everything: a checked floor, a red wall, plastic, gold and a pane of glass.
pub fn still_life() -> Scene {
    let checks =
        Image::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { [230; 4] } else { [150; 4] }.into()).unwrap();
    let floor = Material { color_map: Some(Texture::new(checks).into()), ..Material::default() };
    let glass = Material { opacity: 0.4, alpha_mode: AlphaMode::Blend, ..matt(Rgb::new(0.1, 0.8, 0.3)) };
    let plastic = Material {
        color: Rgb::new(0.1, 0.2, 0.7),
        specular: Rgb::WHITE,
        shininess: 60.0,
        ..Material::default()
    };
    let objects = vec![
        Object::of(level(0.0, 3.0), floor).without_shadow(),
        Object::of(
            Mesh::quad(vec3(0.0, 0.8, -1.0), Vec3::x() * 1.8, Vec3::y() * 0.8),
            matt(Rgb::new(0.8, 0.05, 0.05)),
        ),
        Object::of(Mesh::sphere(10), plastic).at(translation(vec3(-0.7, 0.6, 0.2)) * scale(0.6)),
        Object::of(Mesh::torus(0.4, 10), pbr(Rgb::new(1.0, 0.77, 0.34), 1.0, 0.4))
            .at(translation(vec3(0.8, 0.6, 0.3)) * scale(0.5)),
        Object::of(Mesh::quad(vec3(0.2, 0.3, 1.3), Vec3::x() * 0.5, Vec3::y() * 0.3), glass),
    ];
    Scene {
        objects,
        sources: vec![Source::new(sun(vec3(-0.6, 1.0, 0.7))).with_shadow(0.1)],
        ..Scene::default()
    }
}

pub fn photograph(scene: &Scene, settings: Settings, antialias: Antialias) -> Picture {
    let lens = Camera::perspective(degrees(35.0), 4.0 / 3.0, 0.1, 20.0).unwrap();
    let camera = lens.look_at(vec3(1.0, 2.4, 4.2), Vec3::y() * 0.4, Vec3::y()).unwrap();
    let (settings, mut picture) =
        (Settings { shadow_size: 256, ..settings }, Picture::new(1, 1, Encoding::Srgb).unwrap());
    Renderer::new(96, 72, antialias).unwrap().render(scene, &camera, &settings, &mut picture).unwrap();
    picture
}

pub const SHADINGS: [(&str, Shading); 9] = [
    ("lambert", Shading::Lambert),
    ("gouraud", Shading::Gouraud),
    ("phong", Shading::Phong),
    ("blinn_phong", Shading::BlinnPhong),
    ("cook_torrance", Shading::CookTorrance(Facets::Beckmann, Masking::VCavity)),
    ("ward", Shading::Ward),
    ("pbr", Shading::Pbr),
    ("normal", Shading::Normal),
    ("wireframe", Shading::Wireframe),
];
