//! What instancing, the stencil and each kind of readout cost.

use raster::{Result, prelude::*};
use raster_bench::median;

use crate::scene::Settings;

channels! {
    struct GBuffer { color: Rgb, normal: Vec3, id: u32 }
}

pub fn table() -> Result<()> {
    println!("| work, at 1920x1080 | ms |\n|---|---|");
    readouts().and_then(|()| instances())
}

fn row(name: &str, mut draw: impl FnMut() + Send) -> Result<()> {
    let time = median(15, |_| {
        draw();
        Ok(())
    })?;
    println!("| {name} | {time:.2} |");
    Ok(())
}

fn readouts() -> Result<()> {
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
    row("a G-buffer of 7 channels, rendered to a picture", || _ = frame.render(&mut picture, scene))?;
    row("to a picture and its depth", || _ = frame.render((&mut picture, &mut depth), scene))?;
    row("to linear light", || _ = frame.render(&mut light, scene))?;
    row("whole", || _ = frame.render(&mut whole, scene))?;
    frame.defaults().stencil(Stencil::write(1));
    row("to a picture, marking the stencil", || _ = frame.render(&mut picture, scene))?;
    frame.pass(scene);
    row("kept, and resolved to a picture", || frame.resolve_to(&mut picture))?;
    row("resolved whole", || frame.resolve_to(&mut whole))?;
    row("read by `samples`, into a new image", || _ = frame.samples(0))
}

fn instances() -> Result<()> {
    let (cube, place) = (Mesh::cube().transformed(&scale(0.01)), Settings::of("room").vertex_stage(0)?);
    let offset =
        |i: usize| vec3((i % 50) as f32, (i / 50 % 40) as f32, (i / 2000) as f32).add_scalar(-22.0) * 0.05;
    let (offsets, mut merged): (Vec<_>, _) = ((0..100_000).map(offset).collect(), Mesh::default());
    offsets.iter().for_each(|&offset| merged.append(cube.clone().transformed(&translation(offset))));
    let (mut frame, mut picture) = (Frame::new(1920, 1080)?, Picture::new(1, 1, Encoding::Srgb)?);
    row("100,000 cubes, merged into one mesh", || {
        frame.render(&mut picture, |pass| _ = pass.draw(&merged, place, shaders::normal));
    })?;
    row("instanced", || {
        frame.render(&mut picture, |pass| {
            pass.draw(
                Geometry::instanced(&cube, offsets.len()),
                |v| place(&Vertex { position: v.position + offsets[v.instance_id], ..**v }),
                shaders::normal,
            );
        });
    })
}
