//! Times `load` beside bare tobj on generated OBJ files, or on the files named.
//!
//! `cargo run --release -p raster-bench --bin loading -- [--triangles N] [--rounds N] [FILE]...`

use std::{
    error::Error,
    f64::consts::TAU,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use clap::Parser;
use raster_bench::timed;

/// Times the OBJ loader beside bare tobj.
#[derive(Parser)]
struct Arguments {
    /// OBJ files. Without any, a torus is generated with and without normals and uv.
    files: Vec<PathBuf>,
    /// About how many triangles the torus has.
    #[arg(long, default_value_t = 1_000_000)]
    triangles: usize,
    /// The best of this many rounds counts.
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { mut files, triangles, rounds } = Arguments::parse();
    let folder = tempfile::tempdir()?;
    if files.is_empty() {
        for (name, is_full) in [("full.obj", true), ("positions.obj", false)] {
            let path = folder.path().join(name);
            write_torus(&path, (triangles / 2).isqrt().max(3), is_full)?;
            files.push(path);
        }
    }
    files.iter().try_for_each(|file| compare(file, rounds))
}

fn compare(file: &Path, rounds: usize) -> Result<(), Box<dyn Error>> {
    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..rounds {
        let (triangles, seconds) = timed(|| raster::load(file).map(|model| model.triangle_count()));
        let (loaded, bare_seconds) = timed(|| tobj::load_obj(file, &tobj::GPU_LOAD_OPTIONS));
        (ours, theirs) = (ours.min(seconds), theirs.min(bare_seconds));
        let indices: usize = loaded?.0.iter().map(|model| model.mesh.indices.len()).sum();
        assert_eq!(3 * triangles?, indices, "the counts differ");
    }
    let name = file.file_name().unwrap_or_default().display();
    println!("{name}: load {ours:.3} s, tobj {theirs:.3} s, ratio {:.2}", ours / theirs);
    Ok(())
}

/// A torus of `2 · side²` triangles.
fn write_torus(path: &Path, side: usize, is_full: bool) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let grid = || (0..side).flat_map(|i| (0..side).map(move |j| (i, j)));
    for (i, j) in grid() {
        let (u, v) = (i as f64 / side as f64, j as f64 / side as f64);
        let ((y, x), (z, outward)) = ((TAU * u).sin_cos(), (TAU * v).sin_cos());
        writeln!(out, "v {:.6} {:.6} {z:.6}", x * (3.0 + outward), y * (3.0 + outward))?;
        if is_full {
            writeln!(out, "vt {u:.6} {v:.6}\nvn {:.6} {:.6} {z:.6}", x * outward, y * outward)?;
        }
    }
    for (i, j) in grid() {
        let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
            let index = 1 + i % side * side + j % side;
            if is_full { format!("{index}/{index}/{index}") } else { index.to_string() }
        });
        writeln!(out, "f {a} {b} {c}\nf {a} {c} {d}")?;
    }
    out.flush()
}
