//! The README's picture: one tile from each of several programs, run as a user would run them.

use std::{error::Error, path::Path, process::Command};

use image::{RgbImage, imageops};

const WIDTH: u32 = 320;
const HEIGHT: u32 = 220;
const COLUMNS: u32 = 4;

/// For each tile, the arguments of `cargo run`, and the height at which it is drawn. Of a taller picture only
/// a band a little above the middle is kept.
const TILES: [(&str, u32); 8] = [
    ("--example task3 -- texture --filter trilinear --aa ssaa4x4", 380),
    ("--example shadows --", HEIGHT),
    ("--example ibl --", HEIGHT),
    ("--example deferred --", HEIGHT),
    ("--example task3 -- bump --filter bilinear --aa ssaa4x4", 380),
    ("--example task7 -- --scene spheres --spp 2048", HEIGHT),
    ("-p raster-cli -- trace --input assets/scenes/caustic.txt --passes 200", HEIGHT),
    ("-p raster-cli -- trace --input assets/scenes/still-life.txt --integrator path --spp 512", HEIGHT),
];

pub fn draw(root: &Path) -> Result<RgbImage, Box<dyn Error>> {
    let mut gallery = RgbImage::new(COLUMNS * WIDTH, TILES.len() as u32 / COLUMNS * HEIGHT);
    let file = root.join("output/tile.png");
    for (i, (arguments, height)) in (0..).zip(TILES) {
        let mut program = Command::new(env!("CARGO"));
        program.current_dir(root).arg("run").args(arguments.split(' '));
        program.arg(format!("--size={WIDTH}x{height}")).arg("--output").arg(&file);
        if !program.status()?.success() {
            return Err(format!("`cargo run {arguments}` failed").into());
        }

        let tile = image::open(&file)?.crop_imm(0, (height - HEIGHT) * 2 / 5, WIDTH, HEIGHT).into_rgb8();
        imageops::replace(&mut gallery, &tile, (i % COLUMNS * WIDTH).into(), (i / COLUMNS * HEIGHT).into());
    }
    Ok(gallery)
}
