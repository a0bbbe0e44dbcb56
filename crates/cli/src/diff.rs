//! `raster diff`: how much two pictures differ, and where.

use std::path::PathBuf;

use raster::{Error, Result, prelude::*};
use raster_viewer::say;

#[derive(clap::Args)]
pub struct Args {
    /// The picture to judge
    #[arg(value_name = "A")]
    picture: PathBuf,
    /// The reference
    #[arg(value_name = "B")]
    reference: PathBuf,
    /// Write a heat map: black where they agree, then blue, red, yellow and white as they differ more
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with status 1 if the PSNR is below this many decibels
    #[arg(long, value_name = "X", value_parser = raster_viewer::finite)]
    min_psnr: Option<f32>,
}

pub fn run(args: Args) -> Result<()> {
    let (picture, reference) = (Picture::open(&args.picture)?, Picture::open(&args.reference)?);
    args.output.as_deref().map(raster::io::check_destination).transpose()?;
    let named = |error| {
        Error::Invalid(format!("{} and {}: {error}", args.picture.display(), args.reference.display()))
    };
    let errors = picture.difference(&reference).map_err(named)?.map(|&[r, g, b]| r.max(g).max(b));
    let psnr = picture.psnr(&reference)?;
    say!("PSNR: {psnr:.2} dB");
    describe(&errors, &picture, &reference);
    if let Some(output) = &args.output {
        let color = |x, y| Encoding::Linear.pack(heat(errors[(x, y)]));
        let packed = Image::from_fn(errors.width(), errors.height(), color)?;
        raster_viewer::save(&Picture { packed, encoding: Encoding::Linear }, output)?;
    }
    match args.min_psnr {
        Some(least) if psnr < f64::from(least) => {
            Err(Error::Invalid(format!("{psnr:.2} dB is below --min-psnr {least}")))
        }
        _ => Ok(()),
    }
}

fn describe(errors: &Image<u8>, picture: &Picture, reference: &Picture) {
    let differing = || errors.enumerate().filter(|&(_, &error)| error > 0);
    let Some(((x, y), worst)) = differing().min_by_key(|&(_, &error)| std::cmp::Reverse(error)) else {
        return say!("the pictures are identical");
    };
    let (count, all) = (differing().count(), errors.pixels().len());
    let Bounds { min, max } = Bounds::of(differing().map(|((x, y), _)| vec3(x as f32, y as f32, 0.0)));
    let percent = 100.0 * count as f64 / all as f64;
    let within = format!("x {} to {} and y {} to {}", min.x, max.x, min.y, max.y);
    say!("{count} of {all} pixels differ ({percent:.2}%), within {within}");
    let (ours, theirs) = (picture.bytes(x, y), reference.bytes(x, y));
    say!("the largest difference is {worst} at {x},{y}: {ours:?} against {theirs:?}");
}

/// The scale is logarithmic, so that a difference of 1 can be seen.
fn heat(error: u8) -> Rgb {
    const SCALE: [Rgb; 5] =
        [Rgb::BLACK, Rgb::new(0.1, 0.2, 0.9), Rgb::new(0.9, 0.1, 0.1), Rgb::new(1.0, 0.9, 0.1), Rgb::WHITE];
    let place = (f32::from(error) + 1.0).log2() / 2.0;
    let below = (place as usize).min(3);
    SCALE[below].lerp(SCALE[below + 1], place - below as f32)
}
