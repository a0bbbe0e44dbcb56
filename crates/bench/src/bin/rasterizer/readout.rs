//! What the stencil and each kind of readout cost.

use raster::{Result, prelude::*};
use raster_bench::median;

use crate::scene::Settings;

channels! {
    struct GBuffer { color: Rgb, normal: Vec3, id: u32 }
}

/// Times `draw`, which writes so many `bytes` for each pixel.
fn row(name: &str, bytes: usize, mut draw: impl FnMut() + Send) -> Result<()> {
    let time = median(15, |_| {
        draw();
        Ok(())
    })?;
    println!("| {name} | {time:.2} | {:.1} |", (1920 * 1080 * bytes) as f64 / time / 1e6);
    Ok(())
}

pub fn table() -> Result<()> {
    println!("| work, at 1920x1080 | ms | GB/s written |\n|---|---|---|");
    let (wall, place) = (Mesh::sphere(40).transformed(&scale(3.0)), Settings::of("room").vertex_stage(0)?);
    let scene = draws(|pass| {
        pass.draw(&wall, place, |f| GBuffer {
            color: shaders::normal(f),
            normal: f.normal,
            id: f.primitive_id(),
        });
    });
    let clear = GBuffer { color: Rgb::BLACK, normal: Vec3::zeros(), id: 0 };
    let mut frame = Frame::filled(1920, 1080, clear)?;
    let (mut picture, mut depth) = (Picture::new(1, 1, Encoding::Srgb)?, Image::new(1, 1, 0.0)?);
    let (mut light, mut whole) = (Image::new(1, 1, Rgb::BLACK)?, Image::new(1, 1, clear)?);
    row("a G-buffer of 7 channels, rendered to a picture", 4, || _ = frame.render(&mut picture, scene))?;
    row("to a picture and its depth", 8, || _ = frame.render((&mut picture, &mut depth), scene))?;
    row("to linear light", 12, || _ = frame.render(&mut light, scene))?;
    row("whole", 28, || _ = frame.render(&mut whole, scene))?;
    frame.defaults().stencil(Stencil::write(1));
    row("to a picture, marking the stencil", 4, || _ = frame.render(&mut picture, scene))?;
    frame.pass(scene);
    row("kept, and resolved to a picture", 4, || frame.resolve_to(&mut picture))?;
    row("resolved whole", 28, || frame.resolve_to(&mut whole))?;
    row("read by `samples_to`", 28, || frame.samples_to(0, &mut whole))?;
    row("read by `samples`, into a new image", 28, || _ = frame.samples(0))
}
