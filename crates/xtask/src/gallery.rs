//! The README's picture: one tile from each of several programs, run as a user would run them.

use std::{error::Error, path::Path, process::Command};

use image::{RgbImage, imageops};

const SIDE: u32 = 300;
const COLUMNS: u32 = 4;

/// For each tile, the arguments of `cargo run`, and how many times larger than the tile it is drawn.
/// Of a larger picture only the middle is kept.
const TILES: [(&str, u32); 8] = [
    ("--example task3 -- texture --filter trilinear --aa ssaa4x4", 2),
    ("--example shadows --", 1),
    ("--example ibl --", 1),
    ("--example deferred --", 1),
    ("--example task3 -- bump --filter bilinear --aa ssaa4x4", 2),
    ("--example task7 -- --scene spheres --spp 2048", 1),
    ("-p raster-cli -- trace --input assets/scenes/caustic.txt", 1),
    ("-p raster-cli -- trace --input assets/scenes/still-life.txt", 1),
];

pub fn draw(root: &Path) -> Result<RgbImage, Box<dyn Error>> {
    let mut gallery = RgbImage::new(COLUMNS * SIDE, TILES.len() as u32 / COLUMNS * SIDE);
    let file = root.join("output/tile.png");
    for (i, (arguments, zoom)) in (0..).zip(TILES) {
        let mut program = Command::new(env!("CARGO"));
        program.current_dir(root).arg("run").args(arguments.split(' '));
        program.arg(format!("--size={0}x{0}", SIDE * zoom)).arg("--output").arg(&file);
        if !program.status()?.success() {
            return Err(format!("`cargo run {arguments}` failed").into());
        }
        let margin = SIDE * (zoom - 1) / 2;
        let tile = image::open(&file)?.crop_imm(margin, margin, SIDE, SIDE).into_rgb8();
        imageops::replace(&mut gallery, &tile, (i % COLUMNS * SIDE).into(), (i / COLUMNS * SIDE).into());
    }
    Ok(gallery)
}
