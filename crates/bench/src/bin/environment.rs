//! The path tracer's efficiency beside Mitsuba 3's, on a million triangles under a sky with a sun.
//!
//! Install Mitsuba as for `path_tracing`, then:
//! ```sh
//! cargo run -p raster-bench --bin environment -- --python python3
//! ```

#[path = "../../peers/mitsuba.rs"]
mod mitsuba;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Parser;
use raster::{Error, Result, io::write_file, prelude::*};
use raster_trace::{Environment, Material, PathTracer, Scene};

use self::mitsuba::Shot;

const SIDE: usize = 256;

/// Renders the scene twice at 256x256. The error is what the two pictures differ by.
#[derive(Parser)]
struct Args {
    /// A Python that has Mitsuba [default: measure only our own]
    #[arg(long)]
    python: Option<PathBuf>,
    /// Samples in each pixel; Mitsuba's sampler wants a square number
    #[arg(long, default_value_t = 64)]
    spp: u32,
    /// How bright the sun is; 0 leaves an overcast sky
    #[arg(long, default_value_t = 1.0)]
    sun: f32,
}

fn main() -> Result<()> {
    let Args { python, spp, sun } = Args::parse();
    let (meshes, sky) = ([floor(), rings(0), rings(1)], sky(sun)?);
    println!("{} triangles", meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>());
    let gold = Rgb::new(0.9, 0.7, 0.4);
    let metal = raster_scene::brdf::CookTorrance::new(gold, 0.25).grazing(gold);
    let scene = Scene::builder()
        .mesh(meshes[0].clone(), Material::lambert(Rgb::gray(0.5)))
        .mesh(meshes[1].clone(), Material::lambert(Rgb::new(0.7, 0.4, 0.3)))
        .mesh(meshes[2].clone(), raster_trace::Bsdf::Ggx(raster_scene::brdf::Brdf::over(metal, Rgb::BLACK)))
        .environment(Environment::panorama(&sky))
        .build();
    let camera = Camera::perspective(degrees(35.0), 1.0, 0.1, 100.0)?.look_at(
        vec3(3.0, 8.0, 11.0),
        Vec3::zeros(),
        Vec3::y(),
    )?;
    let render = |seed| -> Result<Shot> {
        let (start, mut tracer) = (Instant::now(), PathTracer::new(camera, SIDE, SIDE)?.seed(seed));
        tracer.refine(&scene, spp);
        Ok((tracer.image(), start.elapsed().as_secs_f64()))
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    let shots = [one_thread.install(|| render(0))?, one_thread.install(|| render(1))?];
    let ours = report("raster", &shots);
    if let Some(python) = python {
        let others = mitsuba(&python, &meshes, &sky, spp)?;
        let theirs = report("Mitsuba", &others);
        println!("  between the two renderers: relative MSE {:.2e}", error(&shots[0].0, &others[0].0));
        println!("  raster is {:.2} times as efficient", ours / theirs);
    }
    Ok(())
}

fn floor() -> Mesh {
    Mesh::quad(Vec3::zeros(), Vec3::x() * 20.0, -Vec3::z() * 20.0)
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

fn mitsuba(python: &Path, meshes: &[Mesh], sky: &Image<Rgb>, spp: u32) -> Result<Vec<Shot>> {
    let folder = tempfile::tempdir().map_err(|error| Error::file(python, error))?;
    sky.save(folder.path().join("sky.exr"))?;
    for (number, mesh) in meshes.iter().enumerate() {
        write_file(&folder.path().join(format!("{number}.ply")), &ply(mesh))?;
    }
    let script = include_str!("../../peers/mitsuba_environment.py");
    mitsuba::render(python, script, "", [SIDE as u64, spp.into(), 2], folder.path())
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

/// The relative MSE of each of two independent pictures: half that of their difference.
fn error(a: &Image<Rgb>, b: &Image<Rgb>) -> f64 {
    let channels = |image: &Image<Rgb>| {
        image.pixels().iter().flat_map(|c| [c.r, c.g, c.b]).map(f64::from).collect::<Vec<_>>()
    };
    let squares = channels(a)
        .into_iter()
        .zip(channels(b))
        .map(|(a, b)| 0.5 * (a - b).powi(2) / (0.25 * (a + b).powi(2) + 0.01));
    squares.sum::<f64>() / (3 * SIDE * SIDE) as f64
}

/// Prints and returns the efficiency, 1 / (relative MSE × CPU time).
fn report(name: &str, shots: &[Shot]) -> f64 {
    let [(a, first), (b, second)] = shots else { unreachable!("there are two seeds") };
    let (error, seconds) = (error(a, b), first.min(*second));
    let mean =
        a.pixels().iter().map(|color| f64::from(color.luminance())).sum::<f64>() / (SIDE * SIDE) as f64;
    let efficiency = 1.0 / (error * seconds);
    println!(
        "  {name:8} relative MSE {error:.2e}   {seconds:.3} CPU s   efficiency {efficiency:6.1}   mean {mean:.4}"
    );
    efficiency
}
