//! The flags of `raster trace`: its own, and those of the course project that it can stand in for.

use std::path::PathBuf;

use clap::{builder::BoolishValueParser, value_parser};
use raster::Result;
use raster_trace::{PixelFilter, ThinLens};
use raster_viewer::{Flags, finite};

const COURSE: &str = "Flags of the course project, micropt";

/// A way to turn a scene into a picture.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Integrator {
    /// Phong shading with no shadows, as in the course's first assignment
    Raycast,
    /// Direct light, mirrors and glass
    Whitted,
    /// Path tracing
    Path,
    /// Stochastic progressive photon mapping, for caustics
    Sppm,
}

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// The scene file; docs/scene-files.md describes the format
    #[arg(long, value_name = "FILE")]
    pub input: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
    /// How to render [default: raycast for a scene of Phong materials and simple lights, otherwise sppm]
    #[arg(long, ignore_case = true, conflicts_with = "rendermode")]
    integrator: Option<Integrator>,
    /// Samples in each pixel [default: 256 for path, 16 for whitted]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "samples")]
    spp: Option<u32>,
    /// Photons in each pass of sppm [default: one for each pixel, from 10000 to 524288]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "samples")]
    photons: Option<u32>,
    /// Passes of sppm [default: 50]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "depth")]
    passes: Option<u32>,
    /// The radius in which sppm first looks for photons [default: chosen from the scene]
    #[arg(long, value_name = "LENGTH", value_parser = positive)]
    pub radius: Option<f32>,
    /// The most bounces of path or whitted [default: no limit for path, 8 for whitted]
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    max_depth: Option<u32>,
    /// Selects other random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The pixel filter: box, tent or gaussian [default: box]
    #[arg(long, value_name = "NAME")]
    filter: Option<String>,
    /// Brightens the picture by this many doublings [default: 0, or less if nearly all of it would be too bright to see]
    #[arg(long, value_name = "STOPS", allow_negative_numbers = true, value_parser = finite)]
    pub exposure: Option<f32>,

    /// 0 is path tracing, 1 is sppm and 5 is ray casting
    #[arg(long, value_name = "N", help_heading = COURSE, value_parser = render_mode)]
    rendermode: Option<Integrator>,
    /// For path and whitted, samples in each quarter of a pixel; for sppm, photons in each pass
    #[arg(long, value_name = "N", help_heading = COURSE, value_parser = value_parser!(u32).range(1..1 << 30))]
    samples: Option<u32>,
    /// For path, the most bounces, but never fewer than 10; for whitted, the most bounces; for sppm, passes
    #[arg(long, value_name = "N", help_heading = COURSE)]
    depth: Option<u32>,
    /// 1 turns the lens on and 0 off [default: on if the scene's camera has an aperture]
    #[arg(long, value_name = "0|1", help_heading = COURSE, value_parser = BoolishValueParser::new())]
    depth_of_field: Option<bool>,
    /// The lens's radius, in the scene's units [default: the scene's, or 1]
    #[arg(long, value_name = "LENGTH", help_heading = COURSE, value_parser = not_negative)]
    aperture: Option<f32>,
    /// How far from the camera things are sharp [default: the scene's, or 5]
    #[arg(long, value_name = "LENGTH", help_heading = COURSE, value_parser = positive)]
    focus_length: Option<f32>,
    /// 1 gives smooth normals to meshes that have none
    #[arg(long, value_name = "0|1", help_heading = COURSE, value_parser = BoolishValueParser::new())]
    pub smooth: Option<bool>,
    #[command(flatten)]
    idle: Idle,
}

/// Flags that change no picture, here or in the original.
#[derive(clap::Args)]
#[command(next_help_heading = "Accepted without effect, as in micropt")]
struct Idle {
    /// The lens is turned on by --depth-of-field
    #[arg(long, value_name = "0|1", value_parser = BoolishValueParser::new())]
    dof: Option<bool>,
    /// A BVH is always used, and gives the same picture
    #[arg(long, value_name = "0|1", value_parser = BoolishValueParser::new())]
    bvh: Option<bool>,
    /// The size comes from the scene, or from --size
    #[arg(long, value_name = "N")]
    width: Option<String>,
    /// Likewise
    #[arg(long, value_name = "N")]
    height: Option<String>,
    /// Use --spp or --passes
    #[arg(long, value_name = "ANY")]
    quality: Option<String>,
    /// Samples always come from a Sobol sequence
    #[arg(long, value_name = "ANY")]
    sampler: Option<String>,
}

impl Args {
    /// Makes `integrator` the one to use, unless the flags name another.
    pub fn default_to(&mut self, integrator: Integrator) {
        self.integrator = self.integrator.or(self.rendermode).or(Some(integrator));
    }

    pub fn integrator(&self) -> Integrator {
        self.integrator.or(self.rendermode).unwrap_or(Integrator::Sppm)
    }

    /// Samples in each pixel, or passes.
    pub fn steps(&self) -> u32 {
        let spp = self.spp.or(self.samples.map(|in_quarter| 4 * in_quarter));
        match self.integrator() {
            Integrator::Raycast => 1,
            Integrator::Whitted => spp.unwrap_or(16),
            Integrator::Path => spp.unwrap_or(256),
            // Each pass takes one sample in each pixel.
            Integrator::Sppm => self.passes.or(self.depth).or(self.spp).unwrap_or(50).max(1),
        }
    }

    pub fn photons(&self) -> Option<u32> {
        self.photons.or(self.samples)
    }

    pub fn max_depth(&self) -> u32 {
        match self.integrator() {
            Integrator::Whitted => self.max_depth.or(self.depth).unwrap_or(8),
            _ => self.max_depth.or(self.depth.map(|depth| depth.max(10))).unwrap_or(u32::MAX),
        }
    }

    /// The lens that the flags make of the scene's `own`.
    pub fn lens(&self, own: Option<ThinLens>) -> Option<ThinLens> {
        let ThinLens { radius, focus } = own.unwrap_or(ThinLens { radius: 1.0, focus: 5.0 });
        let lens =
            ThinLens { radius: self.aperture.unwrap_or(radius), focus: self.focus_length.unwrap_or(focus) };
        self.depth_of_field.unwrap_or(own.is_some()).then_some(lens)
    }

    /// The original takes any word here and ignores it, so one that names no filter is not an error.
    pub fn filter(&self) -> Option<PixelFilter> {
        match self.filter.as_deref().unwrap_or("box").to_lowercase().as_str() {
            "box" => Some(PixelFilter::Box),
            "tent" => Some(PixelFilter::Tent),
            "gaussian" => Some(PixelFilter::Gaussian),
            _ => None,
        }
    }

    /// What to tell the user about flags that will not do what they seem to.
    pub fn warnings(&self, has_lens: bool) -> impl Iterator<Item = &'static str> {
        let (integrator, idle) = (self.integrator(), &self.idle);
        let wants_lens = idle.dof == Some(true) || self.aperture.or(self.focus_length).is_some();
        let for_sppm = self.photons.or(self.passes).is_some() || self.radius.is_some();
        let cases = [
            (
                wants_lens && !has_lens && self.depth_of_field.is_none(),
                "the lens is off; add --depth-of-field 1",
            ),
            (
                self.depth_of_field == Some(true) && integrator == Integrator::Raycast,
                "ray casting has no lens",
            ),
            (
                for_sppm && integrator != Integrator::Sppm,
                "--photons, --passes and --radius are only for --integrator sppm",
            ),
            (
                self.spp.or(self.samples).is_some() && integrator == Integrator::Raycast,
                "ray casting takes one sample in each pixel; name another --integrator for more",
            ),
            (
                self.max_depth.is_some() && integrator == Integrator::Sppm,
                "--max-depth is only for path and whitted",
            ),
            (
                idle.width.is_some() || idle.height.is_some(),
                "--width and --height have no effect; use --size WxH",
            ),
            (self.filter().is_none(), "--filter is not box, tent or gaussian, so box is used"),
        ];
        cases.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }
}

fn render_mode(text: &str) -> Result<Integrator, &'static str> {
    match text {
        "0" => Ok(Integrator::Path),
        "1" => Ok(Integrator::Sppm),
        "5" => Ok(Integrator::Raycast),
        "2" | "3" | "4" => Err("VCM, BDPT and MLT are not supported, nor are they in micropt; use 0, 1 or 5"),
        _ => Err("use 0 for path tracing, 1 for photon mapping or 5 for ray casting"),
    }
}

fn not_negative(text: &str) -> Result<f32, String> {
    Some(finite(text)?).filter(|&number| number >= 0.0).ok_or_else(|| "give a number from 0 up".into())
}

fn positive(text: &str) -> Result<f32, String> {
    Some(finite(text)?).filter(|&number| number > 0.0).ok_or_else(|| "give a number above 0".into())
}
