//! Generates `assets/`, the README's pictures and the web page: `cargo run -p xtask -- assets`, `gallery` or `web`.
//!
//! The cow is sculpted from distance fields ([`shape`]), turned into triangles ([`contour`], [`simplify`]),
//! cut into flat charts ([`atlas`]) and painted in space ([`paint`], [`bake`]), so that no seam shows.

mod atlas;
mod bake;
mod contour;
mod field;
mod gallery;
mod mesh;
mod model;
mod obj;
mod paint;
mod shape;
mod simplify;
#[cfg(test)]
mod tests;
mod web;
mod worm;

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
    /// Generate the cow: its mesh, material, texture and height map; and the rigged worm
    Assets {
        /// The folder to write to
        #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))]
        output: PathBuf,
    },
    /// Render the README's pictures, docs/images/gallery.png and turntable.gif
    Gallery,
    /// Build the web page, which is one file. It needs `rustup target add wasm32-unknown-unknown`
    Web {
        /// The file to write
        #[arg(long, value_name = "FILE", default_value = "output/raster.html")]
        output: PathBuf,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Assets { output } => {
            write_assets(&output).map_err(|error| format!("{}: {error}", output.display()))
        }
        Task::Gallery => write_gallery().map_err(|error| error.to_string()),
        Task::Web { output } => web::write(&output).map_err(|error| error.to_string()),
    };
    if let Err(error) = result {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn write_gallery() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    gallery::write_turntable(&root)?;
    Ok(fs::write(root.join("docs/images/gallery.png"), to_png(gallery::draw(&root)?.into())?)?)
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
        ("worm.glb", worm::to_glb()),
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
