//! Wide shaders as a user writes them, with no attribute and no `fast::`, each beside its twin in GLSL.
//!
//! `--features inlined` marks their functions `#[inline(always)]`, which is the fastest way to write them.

mod noise;
mod parallax;
mod pbr;
mod post;
mod toon;

use std::path::{Path, PathBuf};

use raster::{Result, prelude::*, texture::Linear8};
use raster_bench::median;

use crate::{HEADER, llvmpipe::Yardstick, row, scene::Settings};

pub fn table(yardstick: &Yardstick) -> Result<()> {
    println!("{HEADER}");
    for (count, workload) in [2, 8, 32].into_iter().flat_map(|count| [(count, "cow"), (count, "room")]) {
        let [peer, ours] =
            [true, false].map(|is_peer| move || yardstick.run_lights(workload, count, is_peer));
        row(&format!("{count} lights"), workload, [&peer, &ours])?;
    }
    rows(yardstick, "noise", |f, _| noise::shade(f))?;
    rows(yardstick, "toon", |f, texture| toon::shade(f, Some(texture)))?;
    rows(yardstick, "parallax", parallax::shade)?;
    rows(yardstick, "pbr", pbr::shade)?;
    post_row(yardstick)
}

/// One shader on a model, and filling the screen.
fn rows(
    yardstick: &Yardstick,
    name: &str,
    shader: impl Fn(&Batch<Vertex>, &Texture<Linear8>) -> Wide<Rgb> + Sync,
) -> Result<()> {
    let twin = twin(name);
    for workload in ["cow", "room"] {
        let scene = yardstick.scene(workload)?;
        let settings = Settings { filter: Filter::Bilinear, ..Settings::of(workload) };
        let ours = || {
            settings.time(|pass, frame| {
                pass.draw_batches(&scene.mesh, settings.vertex_stage(frame)?, |f| shader(f, &scene.albedo));
                Ok(())
            })
        };
        row(name, workload, [&|| yardstick.run_with(twin.as_os_str(), workload, settings), &ours])?;
    }
    Ok(())
}

/// A full-screen pass over the picture of a workload.
pub fn post_row(yardstick: &Yardstick) -> Result<()> {
    let settings = Settings::of("room");
    let input = yardstick.scene("room")?.time(Settings { frames: 1, ..settings })?.1;
    let light = input.decode();
    let ours = || {
        let mut picture = Picture::new(1, 1, Encoding::Linear)?;
        let pass = |_| full_screen(&mut picture, light.size(), |p| post::shade(p, &light));
        Ok((median(settings.frames, pass)?, picture))
    };
    row("post", "room's picture", [&|| yardstick.run_post(&twin("post"), &input), &ours]).map(drop)
}

fn twin(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/bin/rasterizer/user_shaders/{name}.frag"))
}
