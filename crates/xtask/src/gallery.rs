//! The README's pictures, from programs that are run as a user would run them.

use std::{env, error::Error, path::Path, process::Command};

use image::{RgbImage, imageops};

const WIDTH: u32 = 320;
const HEIGHT: u32 = 220;
const COLUMNS: u32 = 4;

/// For each tile, the arguments of `cargo run`. A wider picture is scaled down, and of a taller one only a band a
/// little above the middle is kept.
const TILES: [&str; 8] = [
    "--example task3 -- texture --filter trilinear --aa ssaa4x4 --size 320x380",
    "--example toon --",
    "--example ibl -- --size 320x220",
    "--example deferred -- --size 320x220",
    "--example animation --features raster/gltf -- --size 320x220",
    "--example task7 -- --scene spheres --spp 2048 --size 320x220",
    "-p raster-cli -- trace --input assets/scenes/caustic.txt --passes 200 --size 320x220",
    "-p raster-cli -- trace --input assets/scenes/still-life.txt --integrator path --spp 512 --size 320x220",
];

const TURNTABLE: &str = "-p raster-cli -- view assets/cow.obj --shading pbr --roughness 0.35 --floor --shadows pcss \
                         --zoom 1.05 --turntable 60 --size 180x180";

pub fn draw(root: &Path) -> Result<RgbImage, Box<dyn Error>> {
    let mut gallery = RgbImage::new(COLUMNS * WIDTH, TILES.len() as u32 / COLUMNS * HEIGHT);
    let file = root.join("output/tile.png");
    for (i, arguments) in (0..).zip(TILES) {
        run(root, arguments, &file)?;
        let picture = image::open(&file)?;
        let tile = match picture.width() {
            WIDTH => picture.crop_imm(0, (picture.height() - HEIGHT) * 2 / 5, WIDTH, HEIGHT),
            _ => picture.resize_to_fill(WIDTH, HEIGHT, imageops::Lanczos3),
        };
        let (x, y) = (i % COLUMNS * WIDTH, i / COLUMNS * HEIGHT);
        imageops::replace(&mut gallery, &tile.into_rgb8(), x.into(), y.into());
    }
    Ok(gallery)
}

pub fn write_turntable(root: &Path) -> Result<(), Box<dyn Error>> {
    run(root, TURNTABLE, &root.join("docs/images/turntable.gif"))
}

fn run(root: &Path, arguments: &str, output: &Path) -> Result<(), Box<dyn Error>> {
    let mut program = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    program.current_dir(root).arg("run").args(arguments.split(' ')).arg("--output").arg(output);
    if program.status()?.success() { Ok(()) } else { Err(format!("`cargo run {arguments}` failed").into()) }
}
