//! The rasterizer beside Mesa's llvmpipe and euc: `cargo run -p raster-bench --bin rasterizer`

mod euc_peer;
mod llvmpipe;
mod scene;
mod shaders;
mod straw;
mod user_shaders;

use std::path::PathBuf;

use clap::Parser;
use raster::{
    Result,
    prelude::*,
    simd::{self, Limit},
};

use self::{
    llvmpipe::Yardstick,
    scene::{Mode, Scene, Settings},
};

const WORKLOADS: [&str; 5] = ["spot", "small", "crowd", "dense", "room"];

/// Milliseconds, and the picture that they bought.
type Timed = (f64, Picture);
/// Turns a feature on.
type Change = fn(&mut Settings);

/// Times task 3's textured frame, as median milliseconds. A time counts only if the pictures agree to 45 dB.
#[derive(Parser)]
#[command(after_help = llvmpipe::HOW_TO_INSTALL)]
struct Args {
    /// Which table to print
    #[arg(value_enum, default_value = "workloads")]
    table: Table,
    /// The folder that holds yardstick/ and course/
    #[arg(long, default_value = "../shared")]
    shared: PathBuf,
    /// A Python that has moderngl, numpy and pillow
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The seed of the generated workloads
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// The five workloads beside llvmpipe and euc, also on one thread and held to AVX2
    Workloads,
    /// The same five with MSAA, with trilinear filtering and with blending
    Modes,
    /// SSAA, filters, thin triangles, lines, and odd sizes and angles, beside llvmpipe
    Features,
    /// Each built-in shader beside its own scalar run, and a naive closure
    Shaders,
    /// The `lights` example and five more wide shaders, each beside its twin in GLSL
    UserShaders,
    /// Many small draws, and ten times the triangles or pixels
    Scaling,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let yardstick = || Yardstick::new(&args.python, &args.shared, args.seed);
    println!("{} threads, {}\n", rayon::current_num_threads(), simd::name());
    match args.table {
        Table::Workloads => workloads(&yardstick()?),
        Table::Modes => modes(&yardstick()?),
        Table::Features => features(&yardstick()?),
        Table::Shaders => shaders::table(&yardstick()?),
        Table::UserShaders => user_shaders::table(&yardstick()?),
        Table::Scaling => scaling(),
    }
}

/// Runs each of `timers` three times, and keeps its best. Taking turns keeps a slow spell of the machine out of
/// their ratios.
fn best_in_turn<const N: usize>(timers: [&dyn Fn() -> Result<Timed>; N]) -> Result<[Timed; N]> {
    let mut best: Vec<Timed> = timers.iter().map(|timer| timer()).collect::<Result<_>>()?;
    for _ in 1..3 {
        for (timer, (least, _)) in timers.iter().zip(&mut best) {
            *least = least.min(timer()?.0);
        }
    }
    Ok(best.try_into().expect("there is one for each timer"))
}

fn workloads(yardstick: &Yardstick) -> Result<()> {
    println!(
        "| workload | llvmpipe | euc | raster | speed-up | dB | AVX2 | speed-up | 1 thread | 2 threads gain |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let mut means = [1.0, 1.0];
    for name in WORKLOADS {
        let (scene, settings) = (yardstick.scene(name)?, Settings::of(name));
        let [(peer, peer_picture), (ours, picture), (avx2, _), (one, _), (two, _)] = best_in_turn([
            &|| yardstick.run(name, settings),
            &|| scene.time(settings),
            &|| {
                simd::limit(Limit::Avx2);
                let timed = scene.time(settings);
                simd::limit(Limit::Widest);
                timed
            },
            &|| scene::on_threads(1, || scene.time(settings)),
            &|| scene::on_threads(2, || scene.time(settings)),
        ])?;
        let (euc, psnr) = (euc_peer::time(&scene, settings)?, picture.psnr(&peer_picture)?);
        means = [means[0] * (peer / ours).powf(0.2), means[1] * (peer / avx2).powf(0.2)];
        println!(
            "| {name} | {peer:.2} | {euc:.0} | {ours:.2} | {:.1}x | {psnr:.0}{} | {avx2:.2} | {:.1}x | {one:.2} | {:.2}x |",
            peer / ours,
            if psnr < 45.0 { " (DISAGREE)" } else { "" },
            peer / avx2,
            one / two,
        );
    }
    println!("\ngeometric mean: {:.1}x, and {:.1}x with AVX2", means[0], means[1]);
    Ok(())
}

fn modes(yardstick: &Yardstick) -> Result<()> {
    println!("| mode | {} | geometric mean |\n|---|---|---|---|---|---|---|", WORKLOADS.join(" | "));
    let rows: [(&str, Change); _] = [
        ("4x MSAA", |s| s.antialias = Antialias::Msaa4),
        ("trilinear", |s| s.filter = Filter::Trilinear),
        ("blending", |s| s.mode = Mode::Blend),
    ];
    for (mode, change) in rows {
        print!("| {mode} |");
        let mut mean = 1.0;
        for name in WORKLOADS {
            let (scene, mut settings) = (yardstick.scene(name)?, Settings::of(name));
            change(&mut settings);
            let [(peer, peer_picture), (ours, picture)] =
                best_in_turn([&|| yardstick.run(name, settings), &|| scene.time(settings)])?;
            mean *= (peer / ours).powf(0.2);
            print!(" {peer:.1} / {ours:.2} = {:.1}x, {:.0} dB |", peer / ours, picture.psnr(&peer_picture)?);
        }
        println!(" {mean:.1}x |");
    }
    Ok(())
}

fn features(yardstick: &Yardstick) -> Result<()> {
    println!(
        "| feature | workload | llvmpipe | raster | speed-up | dB | dB without the feature |\n|---|---|---|---|---|---|---|"
    );
    let rows: [(&str, &str, Change); _] = [
        ("2x2 SSAA", "spot", |s| s.antialias = Antialias::Ssaa2x2),
        ("2x2 SSAA", "room", |s| s.antialias = Antialias::Ssaa2x2),
        ("nearest", "room", |s| s.filter = Filter::Nearest),
        ("bilinear in one closure", "room", |s| s.mode = Mode::OneClosure),
        ("wireframe", "spot", |s| s.mode = Mode::Wireframe),
        ("long, thin triangles", "straw", |_| ()),
        ("long lines", "straw", |s| s.mode = Mode::Wireframe),
        ("blending", "straw", |s| s.mode = Mode::Blend),
        ("64x64", "spot", |s| s.size = (64, 64)),
        ("3840x2160", "spot", |s| s.size = (3840, 2160)),
        ("333x777 at 17 degrees", "spot", |s| (s.size, s.angle) = ((333, 777), 17.0)),
        ("1001x603 at 263 degrees", "room", |s| (s.size, s.angle) = ((1001, 603), 263.0)),
        ("701x499 at 51 degrees", "crowd", |s| (s.size, s.angle) = ((701, 499), 51.0)),
    ];
    for (feature, name, change) in rows {
        let (scene, mut settings) = (yardstick.scene(name)?, Settings::of(name));
        change(&mut settings);
        let [(peer, peer_picture), (ours, picture)] =
            best_in_turn([&|| yardstick.run(name, settings), &|| scene.time(settings)])?;
        let plain = scene
            .time(Settings { size: settings.size, angle: settings.angle, frames: 1, ..Settings::of(name) })?
            .1;
        let (with, without) = (picture.psnr(&peer_picture)?, plain.psnr(&peer_picture)?);
        println!(
            "| {feature} | {name} | {peer:.2} | {ours:.2} | {:.1}x | {with:.1} | {without:.1} |",
            peer / ours
        );
    }
    Ok(())
}

fn scaling() -> Result<()> {
    println!("| work | ms |\n|---|---|");
    let settings = Settings { size: (1280, 720), frames: 15, ..Settings::of("dense") };
    let mut flock = Mesh::default();
    for i in 0..1000 {
        let place = vec3((i % 10) as f32, (i / 10 % 10) as f32, (i / 100) as f32).add_scalar(-4.5) * 0.25;
        flock.append(Mesh::sphere(5).transformed(&(translation(place) * scale(0.08))));
    }
    let one = Scene::of(flock);
    println!("| one draw of 100,000 triangles | {:.2} |", one.time(settings)?.0);
    println!("| its depth alone, as for a shadow map | {:.2} |", one.time_depth(settings)?);
    println!("| 1,000 draws of 100 | {:.2} |", one.in_draws(1000).time(settings)?.0);
    for (rings, size) in [(500, (1920, 1080)), (1581, (1920, 1080)), (40, (1920, 1080)), (40, (6072, 3415))] {
        let scene = Scene::of(Mesh::sphere(rings).transformed(&scale(1.4)));
        let time = scene.time(Settings { size, frames: 5, ..settings })?.0;
        println!("| {} triangles at {}x{} | {time:.2} |", 4 * rings * rings, size.0, size.1);
    }
    let ball = Scene::of(Mesh::sphere(40));
    for antialias in [Antialias::None, Antialias::Msaa4, Antialias::Ssaa2x2, Antialias::Ssaa4x4] {
        println!(
            "| 6400 triangles at 1280x720, {antialias:?} | {:.2} |",
            ball.time(Settings { antialias, ..settings })?.0
        );
    }
    for filter in [Filter::Nearest, Filter::Trilinear, Filter::Anisotropic] {
        println!(
            "| 6400 triangles at 1280x720, {filter:?} | {:.2} |",
            ball.time(Settings { filter, ..settings })?.0
        );
    }
    Ok(())
}
