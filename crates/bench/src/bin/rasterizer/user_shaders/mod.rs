//! Wide shaders as a user writes them, with no attribute and no `fast::`, each beside its twin in GLSL.

mod noise;
mod parallax;
mod pbr;
mod post;
mod toon;

use std::path::Path;

use raster::{Result, prelude::*, texture::Linear8};

use crate::{HEADER, llvmpipe::Yardstick, row, scene::Settings};

type Shader = fn(&Batch<Vertex>, &Texture<Linear8>) -> Wide<Rgb>;

pub fn table(yardstick: &Yardstick) -> Result<()> {
    println!("{HEADER}");
    for (count, workload) in [2, 8, 32].into_iter().flat_map(|count| [(count, "spot"), (count, "room")]) {
        let [peer, ours] =
            [true, false].map(|is_peer| move || yardstick.run_lights(workload, count, is_peer));
        row(&format!("{count} lights"), workload, [&peer, &ours])?;
    }
    let shaders: [(&str, Shader, &[&str]); _] = [
        ("noise", |f, _| noise::shade(f), &["spot", "room"]),
        ("toon", |f, texture| toon::shade(f, Some(texture)), &["spot", "room"]),
        ("parallax", parallax::shade, &["spot", "room"]),
        ("pbr", pbr::shade, &["spot", "room"]),
        ("post", post::shade, &["screen"]),
    ];
    for (name, shader, workloads) in shaders {
        let twin = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("src/bin/rasterizer/user_shaders/{name}.frag"));
        for workload in workloads {
            let scene = yardstick.scene(workload)?;
            let settings = Settings { filter: Filter::Bilinear, ..Settings::of(workload) };
            let ours = || {
                settings.time(|pass, frame| {
                    pass.draw_batches(&scene.mesh, settings.vertex_stage(frame)?, |f| {
                        shader(f, &scene.albedo)
                    });
                    Ok(())
                })
            };
            row(name, workload, [&|| yardstick.run_with(twin.as_os_str(), workload, settings), &ours])?;
        }
    }
    Ok(())
}
