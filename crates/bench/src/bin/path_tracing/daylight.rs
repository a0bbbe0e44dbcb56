//! Scenes under a panorama, described once for us and for Mitsuba.

use std::path::Path;

use raster::{Result, brdf::*, io::write_file, prelude::*};
use raster_trace::{Bsdf, Environment, Material, Scene};
use serde_json::json;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

/// Meshes, a panorama and a view.
pub struct Daylight {
    objects: Vec<(Mesh, Paint)>,
    sky: Image<Rgb>,
    /// In degrees.
    fov: f32,
    eye: Vec3,
    target: Vec3,
}

/// The materials that both renderers have.
enum Paint {
    Matt(Rgb),
    Gold,
    /// Matt, with the cow's texture.
    Textured,
}

impl Daylight {
    /// A million triangles under a blue dome, with a `sun` this bright.
    pub fn rings(sun: f32) -> Result<Self> {
        let dome = |_, y| Rgb::new(0.2, 0.35, 0.7).lerp(Rgb::gray(0.6), y as f32 / 512.0);
        let objects = vec![
            (ground(20.0), Paint::Matt(Rgb::gray(0.5))),
            (knobbly_rings(0), Paint::Matt(Rgb::new(0.7, 0.4, 0.3))),
            (knobbly_rings(1), Paint::Gold),
        ];
        let sky = with_sun(Image::from_fn(1024, 512, dome)?, sun)?;
        Ok(Self { objects, sky, fov: 35.0, eye: vec3(3.0, 8.0, 11.0), target: Vec3::zeros() })
    }

    /// The textured cow, under clouds and a hazy sun.
    pub fn textured() -> Result<Self> {
        let objects = vec![(cow(Vec3::zeros(), 2.0)?, Paint::Textured), (ground(3.0), Paint::Textured)];
        Ok(Self { objects, sky: clouds()?, fov: 35.0, eye: vec3(2.2, 1.6, 2.8), target: Vec3::y() * 0.7 })
    }

    /// A furnished room, lit only by the sun and the sky through one window.
    pub fn window() -> Result<Self> {
        let block = |low: Vec3, high: Vec3| {
            Mesh::cube().transformed(
                &(translation((low + high) / 2.0) * Mat4::new_nonuniform_scaling(&((high - low) / 2.0))),
            )
        };
        let mut walls = Mesh::default();
        for (low, high) in [
            ([-3.2, 3.0, -3.2], [3.2, 3.2, 3.2]),
            ([-3.2, 0.0, -3.2], [3.2, 3.0, -3.0]),
            ([-3.2, 0.0, 3.0], [3.2, 3.0, 3.2]),
            ([3.0, 0.0, -3.0], [3.2, 3.0, 3.0]),
            // The wall round the window.
            ([-3.2, 0.0, -3.0], [-3.0, 0.9, 3.0]),
            ([-3.2, 2.5, -3.0], [-3.0, 3.0, 3.0]),
            ([-3.2, 0.9, -3.0], [-3.0, 2.5, -1.2]),
            ([-3.2, 0.9, 1.2], [-3.0, 2.5, 3.0]),
        ] {
            walls.append(block(low.into(), high.into()));
        }
        let objects = vec![
            (walls, Paint::Matt(Rgb::new(0.75, 0.73, 0.68))),
            (ground(20.0), Paint::Matt(Rgb::new(0.45, 0.3, 0.18))),
            (block(vec3(0.2, 0.0, -2.8), vec3(2.2, 0.8, -1.8)), Paint::Matt(Rgb::new(0.2, 0.3, 0.5))),
            (cow(vec3(-1.2, 0.0, -1.6), 1.6)?, Paint::Textured),
        ];
        let (eye, target) = (vec3(2.4, 1.5, 2.6), vec3(-1.0, 1.1, -1.0));
        Ok(Self { objects, sky: with_sun(clouds()?, 4.0)?, fov: 60.0, eye, target })
    }

    /// Our scene and its camera. Mitsuba's are written into `folder`.
    pub fn build(self, folder: &Path) -> Result<(Scene, Camera)> {
        let Self { objects, sky, fov, eye, target } = self;
        let (mut scene, mut paints) = (Scene::builder(), Vec::new());
        for (number, (mesh, paint)) in objects.into_iter().enumerate() {
            write_file(&folder.join(format!("{number}.ply")), &ply(&mesh))?;
            let (ours, theirs) = paint.materials()?;
            scene.mesh(mesh, ours);
            paints.push(theirs);
        }
        sky.save(folder.join("sky.exr"))?;
        let view = json!({ "fov": fov, "eye": eye.as_slice(), "target": target.as_slice() });
        write_file(
            &folder.join("scene.json"),
            json!({ "paints": paints, "view": view }).to_string().as_bytes(),
        )?;
        let camera = Camera::perspective(degrees(fov), 1.0, 0.2, 100.0)?.look_at(eye, target, Vec3::y())?;
        Ok((scene.environment(Environment::panorama(&sky)).build(), camera))
    }
}

impl Paint {
    /// Ours, and Mitsuba's diffuse reflectance, if it has one.
    fn materials(self) -> Result<(Material, serde_json::Value)> {
        let (gold, texture) = (Rgb::new(0.9, 0.7, 0.4), format!("{ASSETS}/cow.png"));
        Ok(match self {
            Self::Matt(c) => (Material::lambert(c), json!({ "type": "rgb", "value": [c.r, c.g, c.b] })),
            Self::Gold => {
                (Bsdf::Ggx(CookTorrance::new(gold, 0.25).grazing(gold).over(Rgb::BLACK)).into(), json!(null))
            }
            Self::Textured => {
                let color_map = Some(Texture::open(&texture)?.into());
                let matt = raster::Material {
                    color: Rgb::WHITE,
                    specular: Rgb::BLACK,
                    color_map,
                    ..Default::default()
                };
                (Material::mapped(&matt), json!({ "type": "bitmap", "filename": texture }))
            }
        })
    }
}

fn ground(reach: f32) -> Mesh {
    Mesh::quad(Vec3::zeros(), Vec3::x() * reach, -Vec3::z() * reach)
}

/// The cow, `size` long, standing at `place`.
fn cow(place: Vec3, size: f32) -> Result<Mesh> {
    let cow = Mesh::open(format!("{ASSETS}/cow.obj"))?.fitted(place, size);
    let lift = place.y - cow.bounds().min.y;
    Ok(cow.transformed(&translation(Vec3::y() * lift)))
}

fn clouds() -> Result<Image<Rgb>> {
    raster_effects::sky(UnitVec3::new_normalize(vec3(-0.66, 0.7, 0.24)), 1024)
}

/// The knobbly rings on the black or else the white squares of a four by four board.
fn knobbly_rings(parity: usize) -> Mesh {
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

/// `sky` with a small sun, which is this `bright`.
fn with_sun(sky: Image<Rgb>, bright: f32) -> Result<Image<Rgb>> {
    Image::from_fn(sky.width(), sky.height(), |x, y| {
        let from_sun = (x as f32 - 200.0).hypot(y as f32 - 130.0);
        sky[(x, y)] + Rgb::new(900.0, 800.0, 600.0) * bright * (-from_sun * from_sun / 30.0).exp()
    })
}

fn ply(mesh: &Mesh) -> Vec<u8> {
    let properties =
        ["x", "y", "z", "nx", "ny", "nz", "u", "v"].map(|name| format!("property float {name}\n")).concat();
    let mut bytes = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{properties}element face {}\n\
         property list uchar uint vertex_indices\nend_header\n",
        mesh.vertices.len(),
        mesh.triangles.len()
    )
    .into_bytes();
    let numbers = mesh.vertices.iter().flat_map(|&Vertex { position: p, normal: n, uv }| {
        // Mitsuba's v grows downwards.
        [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, 1.0 - uv.y]
    });
    bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
    for triangle in &mesh.triangles {
        bytes.push(3);
        bytes.extend(triangle.iter().flat_map(|index| index.to_le_bytes()));
    }
    bytes
}
