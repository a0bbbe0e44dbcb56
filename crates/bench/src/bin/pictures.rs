//! Saving and opening PNG files beside the bare `image` crate: `cargo run -p raster-bench --bin pictures`

use std::{error::Error, time::Instant};

use raster::{prelude::*, texture::Srgb8};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("picture.png");
    println!("| size | save, ms | image's | open as a texture | image's |\n|---|---|---|---|---|");
    for (width, height) in [(64, 64), (700, 700), (3840, 2160)] {
        let wave = |x: usize, y: usize| ((x * x + y * y) as f32 * 1e-4).sin() * 0.5 + 0.5;
        let ripples = Image::from_fn(width, height, |x, y| Rgb::new(wave(x, y), wave(x, 0), wave(0, y)))?;
        let picture = ripples.encode(Encoding::Srgb);
        let bytes = image::RgbImage::from(&picture);
        println!(
            "| {width}x{height} | {:.2} | {:.2} | {:.2} | {:.2} |",
            best(|| Ok(picture.save(&file)?))?,
            best(|| Ok(bytes.save(&file)?))?,
            best(|| Ok(Texture::<Srgb8>::open(&file)?))?,
            best(|| Ok(image::open(&file)?.into_rgba8()))?,
        );
    }
    Ok(())
}

/// The least milliseconds of five runs.
fn best<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    (0..5).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        work()?;
        Ok(least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}
