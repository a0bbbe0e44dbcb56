//! Ways of drawing that are easily slow, each beside llvmpipe and beside the plain way that it should keep up with.

use raster::{Result, prelude::*};
use raster_bench::median;

use crate::{
    Timed, best_of_three, herd,
    llvmpipe::Yardstick,
    scene::{Mode, Scene, Settings},
    verdict,
};

/// What a case is measured against.
#[derive(Clone, Copy)]
enum Plain {
    Opaque,
    NaiveLoop,
    Merged,
}

const CASES: [(&str, &str, Mode, Plain); 9] = [
    ("200 index ranges", "dense", Mode::Ranges, Plain::Opaque),
    ("a million points", "cloud", Mode::Points, Plain::NaiveLoop),
    ("100,000 draws", "cube", Mode::Draws, Plain::Merged),
    ("100,000 instances", "cube", Mode::Instanced, Plain::Merged),
    ("cut-outs", "foliage", Mode::Cutout, Plain::Opaque),
    ("cut-outs", "crowd", Mode::Cutout, Plain::Opaque),
    ("LessEqual", "foliage", Mode::LessEqual, Plain::Opaque),
    ("LessEqual", "crowd", Mode::LessEqual, Plain::Opaque),
    ("back faces culled", "dense", Mode::Culled, Plain::Opaque),
];

pub fn table(yardstick: &Yardstick) -> Result<()> {
    println!("| case | workload | llvmpipe | raster | speed-up | dB | the plain way | raster over that |");
    println!("|---|---|---|---|---|---|---|---|");
    for (case, workload, mode, plain) in CASES {
        let (scene, settings) = (yardstick.scene(workload)?, Settings { mode, ..Settings::of(workload) });
        let plain = || match plain {
            Plain::Opaque => scene.time(Settings { mode: Mode::Opaque, ..settings }),
            Plain::NaiveLoop => naive_points(&scene, settings),
            Plain::Merged => scene.time_merged(settings),
        };
        let peer = || yardstick.run(workload, Settings { frames: 5, ..settings });
        let [(peer, expected), (ours, picture), (plain, _)] =
            best_of_three([&peer, &|| scene.time(settings), &plain])?;
        print!("| {case} | {workload} | {peer:.1} | {ours:.2} | {:.1}x ", peer / ours);
        println!("| {} | {plain:.2} | {:.2}x |", verdict(&picture, &expected)?, ours / plain);
    }

    // The `effects` benchmark times such a scene beside one that is culled by hand.
    println!("\n{}", crate::HEADER);
    let (ball, settings) = (yardstick.scene("ball")?, Settings { angle: 0.0, ..Settings::of("ball") });
    let peer = || yardstick.run_herd("ball", settings);
    crate::row("5,000 objects in `effects`", "ball", [&peer, &|| herd::time(&ball.mesh, settings)]).map(drop)
}

/// Points without a pipeline: one thread projects each, tests its pixel's depth, and stores its color.
fn naive_points(scene: &Scene, settings: Settings) -> Result<Timed> {
    let (width, height) = settings.size;
    let mut picture = Picture::new(width, height, Encoding::Linear)?;
    let mut depths = vec![1.0; width * height];
    let time = median(settings.frames, |frame| {
        let (place, pixels) = (settings.vertex_stage(frame)?, picture.packed.pixels_mut());
        pixels.fill(0);
        depths.fill(1.0);
        for (clip, vertex) in scene.mesh.vertices.iter().map(place) {
            let ndc = vec3(clip.x, clip.y, clip.z) * (1.0 / clip.w);
            if clip.w > 0.0 && ndc.x.abs() < 1.0 && ndc.y.abs() < 1.0 && ndc.z > -1.0 {
                let (x, y) = ((1.0 + ndc.x) / 2.0 * width as f32, (1.0 - ndc.y) / 2.0 * height as f32);
                let at = (y as usize).min(height - 1) * width + (x as usize).min(width - 1);
                if ndc.z < depths[at] {
                    let color = (Rgb::from(vertex.normal.normalize()) + 1.0) * 0.5;
                    (depths[at], pixels[at]) = (ndc.z, Encoding::Linear.pack(color));
                }
            }
        }
        Ok(())
    })?;
    Ok((time, picture))
}
