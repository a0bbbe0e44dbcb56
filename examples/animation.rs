//! Keyframes, skinning and morph targets: `cargo run --example animation --features raster/gltf`
//!
//! `docs/animation.md` is the lesson, and `crates/scene/src/animation` the code.

use course::{Showcase, viewer::RasterFlags};
use raster::{SceneGraph, prelude::*};
use raster_effects::{Ambient, Object, Scene, Settings, Shading, Shadows, Source};

/// One rigged worm in each of its three clips. Space plays, A and D scrub, and the key 2 shows the mesh
#[derive(clap::Parser)]
struct Args {
    #[command(flatten)]
    flags: RasterFlags,
}

fn main() -> std::process::ExitCode {
    course::main(|Args { flags }| {
        flags.common.start()?;
        let (worm, stage) = (SceneGraph::open(course::asset("worm.glb"))?, stage()?);
        let choices = &[
            ("shaded", Settings { shadows: Shadows::Pcf, ..Settings::default() }),
            ("wireframe", Settings { shading: Shading::Wireframe, ..Settings::default() }),
        ];
        let showcase =
            Showcase { name: "animation", eye: vec3(2.2, 2.2, 4.8), target: vec3(0.0, 0.9, 0.0), choices };
        showcase.show(&flags, |angle| {
            // The showcase's angle is our clock. It starts halfway through the clips.
            let phase = (0.5 + angle.to_degrees() / 180.0).rem_euclid(1.0);
            let mut scene = stage.clone();
            for (clip, x) in worm.clips.iter().zip([-1.5, 0.0, 1.5]) {
                let pose = worm.pose(clip, phase * clip.duration());
                let place = |model| Object::instanced(model).at(translation(Vec3::x() * x));
                scene.objects.extend(worm.instances(&pose).into_iter().map(place));
            }
            scene
        })
    })
}

fn stage() -> raster::Result<Scene> {
    let floor = Object::new(Mesh::quad(Vec3::zeros(), Vec3::x() * 3.0, Vec3::z() * -1.8)).without_shadow();
    let sun = Light::directional(direction(vec3(0.6, -1.0, -0.7))?, Rgb::gray(2.2));
    Ok(Scene {
        objects: vec![floor],
        sources: vec![Source::new(sun).with_shadow(0.05)],
        ambient: Ambient::Gradient { sky: Rgb::new(0.25, 0.3, 0.4), ground: Rgb::gray(0.15) },
        background: None,
    })
}
