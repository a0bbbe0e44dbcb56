//! Generates `assets/`: `cargo run -p xtask -- assets`.
//!
//! The cow is sculpted from distance fields ([`shape`]), turned into triangles ([`contour`], [`simplify`]),
//! cut into flat charts ([`atlas`]) and painted in space ([`paint`], [`bake`]), so that no seam shows.

mod atlas;
mod bake;
mod contour;
mod field;
mod mesh;
mod model;
mod obj;
mod paint;
mod shape;
mod simplify;
#[cfg(test)]
mod tests;

use clap::Parser;
use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Maintenance tasks.
#[derive(Parser)]
enum Task {
    /// Generate the cow: its mesh, material, texture and height map
    Assets {
        /// The folder to write to
        #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))]
        output: PathBuf,
    },
}

fn main() -> ExitCode {
    let Task::Assets { output } = Task::parse();
    if let Err(error) = write_assets(&output) {
        eprintln!("cannot write the assets to {}: {error}", output.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write_assets(folder: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    let cow = model::Model::cow();
    let (colour, height) = bake::bake(&cow);
    for (name, bytes) in [
        ("cow.obj", obj::to_obj(&cow).into_bytes()),
        ("cow.mtl", obj::MATERIAL.into()),
        ("cow.png", to_png(colour.into())?),
        ("cow_height.png", to_png(height.into())?),
    ] {
        fs::write(folder.join(name), &bytes)?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}

fn to_png(picture: DynamicImage) -> image::ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    picture.write_with_encoder(encoder)?;
    Ok(bytes)
}
