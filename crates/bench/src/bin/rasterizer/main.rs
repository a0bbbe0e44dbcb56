//! The rasterizer beside Mesa's llvmpipe: `cargo run -p raster-bench --bin rasterizer`

mod cliffs;
mod herd;
mod llvmpipe;
mod readout;
mod scene;
mod shaders;
mod straw;
mod user_shaders;

use std::path::PathBuf;

use clap::Parser;
use raster::{Result, prelude::*, simd};

use self::{
    llvmpipe::Yardstick,
    scene::{Mode, Settings},
};

const WORKLOADS: [&str; 5] = ["cow", "small", "crowd", "dense", "room"];

const HEADER: &str = "| case | workload | llvmpipe | raster | speed-up | dB |\n|---|---|---|---|---|---|";

/// Milliseconds, and the picture that they bought.
type Timed = (f64, Picture);
/// Turns a feature on.
type Change = fn(&mut Settings);

const MODES: [(&str, Change); 3] = [
    ("4x MSAA", |s| s.antialias = Antialias::Msaa4),
    ("trilinear", |s| s.filter = Filter::Trilinear),
    ("blending", |s| s.mode = Mode::Blend),
];

/// Times task 3's textured frame, as median milliseconds. A time counts only if the pictures agree to 45 dB.
///
/// RASTER_SIMD=avx2 holds raster to AVX2, and RAYON_NUM_THREADS=1 to one thread.
#[derive(Parser)]
#[command(after_help = llvmpipe::HOW_TO_INSTALL)]
struct Args {
    /// Which table to print
    #[arg(value_enum, default_value = "workloads")]
    table: Table,
    /// A Python that has moderngl, numpy and pillow
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The seed of the generated workloads
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// The five workloads beside llvmpipe
    Workloads,
    /// The same five with MSAA, with trilinear filtering and with blending
    Modes,
    /// SSAA, filters, thin triangles, lines, and odd sizes and angles, beside llvmpipe
    Features,
    /// Index ranges, points, small draws, cut-outs, `LessEqual` and hidden objects, beside llvmpipe and beside a plain draw
    Cliffs,
    /// Each built-in shader beside its own scalar run, and a naive closure
    Shaders,
    /// The `lights` example and five more wide shaders, each beside its twin in GLSL
    UserShaders,
    /// Only the last of those, a full-screen pass
    Post,
    /// Depth and G-buffers read out, and the stencil
    Readout,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let yardstick = Yardstick::new(&args.python, args.seed)?;
    println!("{} threads, {}\n", rayon::current_num_threads(), simd::name());
    match args.table {
        Table::Workloads => modes(&yardstick, &[("opaque", |_| ())]),
        Table::Modes => modes(&yardstick, &MODES),
        Table::Features => features(&yardstick),
        Table::Cliffs => cliffs::table(&yardstick),
        Table::Shaders => shaders::table(&yardstick),
        Table::UserShaders => user_shaders::table(&yardstick),
        Table::Post => user_shaders::post_row(&yardstick),
        Table::Readout => readout::table(),
    }
}

/// Each timer's best time and first picture. Taking turns keeps a slow spell of the machine out of their ratios.
fn best_of_three<const N: usize>(timers: [&dyn Fn() -> Result<Timed>; N]) -> Result<[Timed; N]> {
    let mut best = timers.iter().map(|timer| timer()).collect::<Result<Vec<_>>>()?;
    for turn in (0..N).cycle().take(2 * N) {
        best[turn].0 = best[turn].0.min(timers[turn]()?.0);
    }
    Ok(best.try_into().expect("there is one for each timer"))
}

/// How well two pictures agree, in dB.
fn verdict(picture: &Picture, expected: &Picture) -> Result<String> {
    let psnr = picture.psnr(expected)?;
    Ok(format!("{psnr:.0}{}", if psnr < 45.0 { " (DISAGREE)" } else { "" }))
}

/// Times llvmpipe and raster, prints a row of the table, and returns the speed-up.
fn row(case: &str, workload: &str, timers: [&dyn Fn() -> Result<Timed>; 2]) -> Result<f64> {
    let [(peer, expected), (ours, picture)] = best_of_three(timers)?;
    let verdict = verdict(&picture, &expected)?;
    println!("| {case} | {workload} | {peer:.2} | {ours:.2} | {:.1}x | {verdict} |", peer / ours);
    Ok(peer / ours)
}

/// The [`row`] of task 3's frame after a `change`.
fn compare(yardstick: &Yardstick, case: &str, workload: &str, change: Change) -> Result<f64> {
    let (scene, mut settings) = (yardstick.scene(workload)?, Settings::of(workload));
    change(&mut settings);
    row(case, workload, [&|| yardstick.run(workload, settings), &|| scene.time(settings)])
}

fn modes(yardstick: &Yardstick, modes: &[(&str, Change)]) -> Result<()> {
    println!("{HEADER}");
    for &(mode, change) in modes {
        let speed_ups = WORKLOADS.iter().map(|workload| compare(yardstick, mode, workload, change));
        let mean = speed_ups.product::<Result<f64>>()?.powf(1.0 / WORKLOADS.len() as f64);
        println!("| {mode} | geometric mean | | | {mean:.1}x | |");
    }
    Ok(())
}

fn features(yardstick: &Yardstick) -> Result<()> {
    println!("{HEADER}");
    let rows: [(&str, &str, Change); _] = [
        ("2x2 SSAA", "cow", |s| s.antialias = Antialias::Ssaa2x2),
        ("2x2 SSAA", "room", |s| s.antialias = Antialias::Ssaa2x2),
        ("nearest", "room", |s| s.filter = Filter::Nearest),
        ("bilinear in one closure", "room", |s| s.mode = Mode::OneClosure),
        ("wireframe", "cow", |s| s.mode = Mode::Wireframe),
        ("long, thin triangles", "straw", |_| ()),
        ("long lines", "straw", |s| s.mode = Mode::Wireframe),
        ("blending", "straw", |s| s.mode = Mode::Blend),
        ("64x64", "cow", |s| s.size = (64, 64)),
        ("3840x2160", "cow", |s| s.size = (3840, 2160)),
        ("333x777 at 17 degrees", "cow", |s| (s.size, s.angle) = ((333, 777), 17.0)),
        ("1001x603 at 263 degrees", "room", |s| (s.size, s.angle) = ((1001, 603), 263.0)),
        ("701x499 at 51 degrees", "crowd", |s| (s.size, s.angle) = ((701, 499), 51.0)),
    ];
    rows.into_iter()
        .try_for_each(|(case, workload, change)| compare(yardstick, case, workload, change).map(drop))
}
