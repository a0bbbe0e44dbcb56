//! A guard against shaders silently turning scalar: each beside a run that cannot be vectorised.

use std::hint::black_box;

use raster::{Result, prelude::*};

use crate::{
    llvmpipe::Yardstick,
    scene::{LIGHTING, Scene, Settings},
};

pub fn table(yardstick: &Yardstick) -> Result<()> {
    let cow = yardstick.scene("cow")?;
    let (albedo, brown) = (&cow.albedo, Rgb::new(0.58, 0.47, 0.36));
    let relief =
        || shaders::relief(inline!(|uv| 0.01 * albedo.nearest(uv).rgb.g), Vec2::repeat(1.0 / 1024.0));
    println!("| shader on the cow | ms | scalar | gain |\n|---|---|---|---|");
    row("normal", &cow, shaders::normal)?;
    row("Blinn-Phong", &cow, shaders::blinn_phong(brown, LIGHTING))?;
    row("texture, nearest", &cow, shaders::textured(|f| albedo.nearest(f.uv).rgb, LIGHTING))?;
    row("texture, trilinear", &cow, shaders::textured(|f| f.sample(albedo, |v| v.uv).rgb, LIGHTING))?;
    row("bump", &cow, shaders::bump(relief(), |_, normal| normal.into()))?;
    row("displacement", &cow, shaders::displacement(relief(), brown, LIGHTING))?;

    // As a student first writes it: no attribute, a Vec of lights, and powf.
    let (lights, settings) = (&black_box(LIGHTING.lights.to_vec()), Settings::of("cow"));
    let naive = shader(move |f: &Fragment<Vertex>| {
        let (normal, to_eye) = (f.normal.normalize(), (LIGHTING.eye - f.position).normalize());
        let mut color = Rgb::BLACK;
        for (place, intensity) in lights {
            let offset = place - f.position;
            let half = (offset.normalize() + to_eye).normalize();
            let diffuse = albedo.nearest(f.uv).rgb * normal.dot(&offset.normalize()).max(0.0);
            color += (diffuse + 0.7937 * normal.dot(&half).max(0.0).powf(150.0)) * *intensity
                / offset.norm_squared()
                + 0.05;
        }
        color
    });
    let ours = || {
        settings.time(|pass, frame| {
            pass.draw(&cow.mesh, settings.vertex_stage(frame)?, naive);
            Ok(())
        })
    };
    println!("\n{}", crate::HEADER);
    crate::row("a naive closure", "cow", [&|| yardstick.run("cow", settings), &ours]).map(drop)
}

fn row(name: &str, scene: &Scene, shader: impl Fn(&Fragment<Vertex>) -> Rgb + Sync) -> Result<()> {
    let (settings, mesh, shader) = (Settings::of("cow"), &scene.mesh, &shader);
    let opaque: &(dyn Fn(&Fragment<Vertex>) -> Rgb + Sync) = black_box(shader);
    let (inlined, _) = settings.time(|pass, frame| {
        pass.draw(mesh, settings.vertex_stage(frame)?, inline!(|f| (*shader)(f)));
        Ok(())
    })?;
    let (scalar, _) = settings.time(|pass, frame| {
        pass.draw(mesh, settings.vertex_stage(frame)?, opaque);
        Ok(())
    })?;
    println!("| {name} | {inlined:.2} | {scalar:.2} | {:.1}x |", scalar / inlined);
    Ok(())
}
