//! The flags of `raster view`. They are also its state: the keys change the same values.

use std::{ops::RangeInclusive, path::PathBuf};

use raster::prelude::*;
use raster_effects::{Facets, Masking, Parameters, Settings, Shading, Shadows, ToneMap};
use raster_viewer::{RasterFlags, finite, named, vector, within};

/// The names of an option's values, in the order in which its key steps through them.
pub type Names<T> = &'static [(&'static str, T)];

pub const SHADINGS: Names<Shading> = &[
    ("lambert", Shading::Lambert),
    ("gouraud", Shading::Gouraud),
    ("phong", Shading::Phong),
    ("blinn-phong", Shading::BlinnPhong),
    ("cook-torrance", Shading::CookTorrance(Facets::Ggx, Masking::Smith)),
    ("ward", Shading::Ward),
    ("pbr", Shading::Pbr),
    ("normal", Shading::Normal),
    ("wireframe", Shading::Wireframe),
];
pub const FACETS: Names<Facets> =
    &[("blinn-phong", Facets::BlinnPhong), ("beckmann", Facets::Beckmann), ("ggx", Facets::Ggx)];
pub const MASKINGS: Names<Masking> = &[("v-cavity", Masking::VCavity), ("smith", Masking::Smith)];
pub const SHADOWS: Names<Shadows> =
    &[("none", Shadows::None), ("hard", Shadows::Hard), ("pcf", Shadows::Pcf), ("pcss", Shadows::Pcss)];
pub const TONE_MAPS: Names<ToneMap> =
    &[("neutral", ToneMap::Neutral), ("aces", ToneMap::Aces), ("none", ToneMap::Clip)];
pub const LIGHTS: Names<LightKind> = &[
    ("directional", LightKind::Directional),
    ("point", LightKind::Point),
    ("spot", LightKind::Spot),
    ("file", LightKind::File),
];

// How far both a flag and its key may go.
pub const DIFFUSE: RangeInclusive<f32> = 0.0..=4.0;
pub const SHININESS: RangeInclusive<f32> = 1.0..=10_000.0;
pub const UNIT_RANGE: RangeInclusive<f32> = 0.0..=1.0;
pub const WARD_WIDTH: RangeInclusive<f32> = 0.01..=1.0;
pub const LIGHT_PITCH: RangeInclusive<f32> = -90.0..=90.0;
pub const LIGHT_DISTANCE: RangeInclusive<f32> = 0.01..=100.0;
pub const EXPOSURE: RangeInclusive<f32> = -30.0..=30.0;
pub const MOST_LIGHTS: u16 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightKind {
    Directional,
    Point,
    Spot,
    /// The model's own lights.
    File,
}

#[derive(Clone, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// glTF, GLB, OBJ, PLY, STL, Draco or JSON files. Several are shown together, each in its own coordinates
    #[arg(required = true, value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: RasterFlags,
    #[command(flatten)]
    pub surface: Surface,
    #[command(flatten)]
    pub lighting: Lighting,
    #[command(flatten)]
    pub pose: Pose,
    #[command(flatten)]
    pub animation: Animation,
    #[command(flatten)]
    pub effects: Effects,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Shading")]
pub struct Surface {
    /// The shading model [default: pbr if any material is metallic-roughness, and otherwise blinn-phong]
    #[arg(long, ignore_case = true, value_parser = named(SHADINGS))]
    pub shading: Option<Shading>,
    /// Multiplies the materials' colour
    #[arg(long, value_name = "X", default_value = "1", value_parser = within(DIFFUSE))]
    pub diffuse: f32,
    /// The exponent for gouraud, phong and blinn-phong [default: the material's]
    #[arg(long, value_name = "X", value_parser = within(SHININESS))]
    pub shininess: Option<f32>,
    /// For cook-torrance and pbr [default: the material's]
    #[arg(long, value_name = "X", value_parser = within(UNIT_RANGE))]
    pub roughness: Option<f32>,
    /// The share of light that a highlight reflects head-on, except in pbr [default: the material's]
    #[arg(long, value_name = "X", value_parser = within(UNIT_RANGE))]
    pub reflectance: Option<f32>,
    /// 1 for a metal [default: the material's]
    #[arg(long, value_name = "X", value_parser = within(UNIT_RANGE))]
    pub metallic: Option<f32>,
    /// The width of Ward's highlight along the tangent
    #[arg(long, value_name = "X", default_value_t = Parameters::default().ward.x, value_parser = within(WARD_WIDTH))]
    pub ward_x: f32,
    /// The width of Ward's highlight across the tangent
    #[arg(long, value_name = "X", default_value_t = Parameters::default().ward.y, value_parser = within(WARD_WIDTH))]
    pub ward_y: f32,
    /// Cook-Torrance's distribution of facets
    #[arg(long, ignore_case = true, default_value = "ggx", value_parser = named(FACETS))]
    pub distribution: Facets,
    /// Cook-Torrance's geometry term
    #[arg(long, ignore_case = true, default_value = "smith", value_parser = named(MASKINGS))]
    pub geometry: Masking,
    /// How textures are filtered
    #[arg(long, ignore_case = true, default_value = "trilinear", value_parser = raster_viewer::filter())]
    pub filter: Filter,
    /// Colour the model with this picture, as for an OBJ file that has no MTL
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Light")]
pub struct Lighting {
    /// The kind of the main light [default: the file's own lights if it has any, and otherwise directional]
    #[arg(long, ignore_case = true, value_parser = named(LIGHTS))]
    pub light: Option<LightKind>,
    /// How far round to the right of the first view it stands
    #[arg(long, value_name = "DEG", default_value = "-45", value_parser = finite)]
    pub light_yaw: f32,
    /// How high it stands
    #[arg(long, value_name = "DEG", default_value = "45", value_parser = within(LIGHT_PITCH))]
    pub light_pitch: f32,
    /// How far a point or spot light is from the centre, in model radii
    #[arg(long, value_name = "X", default_value = "3", value_parser = within(LIGHT_DISTANCE))]
    pub light_distance: f32,
    /// Its radius over its distance, which sets how soft pcss shadows are
    #[arg(long, value_name = "X", default_value = "0.08", value_parser = within(UNIT_RANGE))]
    pub light_size: f32,
    /// Add N small coloured lights, and dim the others
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u16).range(..=i64::from(MOST_LIGHTS)))]
    pub lights: u16,
    /// Light and surround the model with an equirectangular HDR or EXR picture, or with the built-in `sky` or `studio`
    #[arg(long, value_name = "FILE")]
    pub environment: Option<PathBuf>,
    /// What is behind the model: `transparent`, or a colour as it is displayed, from 0 to 255 or all from 0 to 1
    #[arg(long, value_name = "transparent|R,G,B", value_parser = super::background::parse)]
    pub background: Option<Rgba>,
    /// Brighten by this many stops
    #[arg(long, value_name = "STOPS", default_value = "0", value_parser = within(EXPOSURE))]
    pub exposure: f32,
    /// The curve that fits bright light into the picture
    #[arg(long, ignore_case = true, default_value = "neutral", value_parser = named(TONE_MAPS))]
    pub tone_map: ToneMap,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Camera and model")]
pub struct Pose {
    /// How far round the y axis the camera stands; at 0 it looks along -z
    #[arg(long, value_name = "DEG", default_value = "35", value_parser = finite)]
    pub yaw: f32,
    /// How high the camera stands
    #[arg(long, value_name = "DEG", default_value = "20", value_parser = within(-90.0..=90.0))]
    pub pitch: f32,
    /// Move this many times closer
    #[arg(long, value_name = "X", default_value = "1", value_parser = within(0.25..=1e5))]
    pub zoom: f32,
    /// Turn the model about the y axis
    #[arg(long, value_name = "DEG", default_value = "0", value_parser = finite)]
    pub angle: f32,
    /// Tip the model about the x axis; -90 stands up a model whose z is up
    #[arg(long, value_name = "DEG", default_value = "0", value_parser = finite)]
    pub tilt: f32,
    /// Move the model, in model radii
    #[arg(long, value_name = "X,Y,Z", default_value = "0,0,0", allow_hyphen_values = true, value_parser = offset)]
    pub offset: Vec3,
    /// Put the camera here, in the file's own units
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = vector)]
    pub eye: Option<Vec3>,
    /// Look at this point, in the file's own units [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = vector)]
    pub target: Option<Vec3>,
    /// The vertical field of view [default: 30]
    #[arg(long, value_name = "DEG", value_parser = within(0.1..=179.0))]
    pub fov: Option<f32>,
    /// Look through one of the file's cameras, by its name or its number from 0
    #[arg(long, value_name = "NAME|N", conflicts_with_all = ["eye", "target", "pitch", "zoom"])]
    pub camera: Option<String>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Animation")]
#[group(skip)]
pub struct Animation {
    /// Show this animation, by its name or its number from 0, or `all` of them at once
    #[arg(long, value_name = "NAME|N")]
    pub animation: Option<String>,
    /// Show the pose at this time, of the first animation unless another is chosen
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e9))]
    pub time: Option<f32>,
    /// Write one turn of the model, with its --animation, as an animated .png or .gif
    #[arg(long, value_name = "FRAMES", conflicts_with_all = ["frames", "inspect"], value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub turntable: Option<u32>,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Effects")]
pub struct Effects {
    /// Stand the model on a floor
    #[arg(long)]
    pub floor: bool,
    /// The main light's shadows
    #[arg(long, ignore_case = true, default_value = "none", value_parser = named(SHADOWS))]
    pub shadows: Shadows,
    /// Add one bounce of the main light, from a reflective shadow map
    #[arg(long)]
    pub rsm: bool,
    /// Shade from a G-buffer, with lights culled by tile
    #[arg(long)]
    pub deferred: bool,
    /// Path-trace the same view
    #[arg(long, conflicts_with = "frames")]
    pub trace: bool,
    /// Paths for each pixel when tracing
    #[arg(long, value_name = "N", default_value = "64", value_parser = clap::value_parser!(u32).range(1..))]
    pub spp: u32,
}

impl Args {
    pub fn size(&self) -> (usize, usize) {
        self.flags.common.size.unwrap_or((1280, 720))
    }

    /// Whether a window, if one opens, starts by playing.
    pub fn plays_at_once(&self) -> bool {
        let is_still = self.animation.time.is_some() || self.effects.trace;
        !is_still
            && self.flags.common.output.is_none()
            && self.flags.frames.is_none()
            && self.animation.turntable.is_none()
    }

    pub fn settings(&self) -> Settings {
        let Surface { diffuse, shininess, roughness, reflectance, metallic, ward_x, ward_y, .. } =
            self.surface;
        Settings {
            shading: match self.surface.shading.unwrap_or(Shading::BlinnPhong) {
                Shading::CookTorrance(..) => {
                    Shading::CookTorrance(self.surface.distribution, self.surface.geometry)
                }
                other => other,
            },
            parameters: Parameters {
                diffuse,
                shininess,
                roughness,
                reflectance,
                metallic,
                ward: vec2(ward_x, ward_y),
            },
            filter: self.surface.filter,
            shadows: self.effects.shadows,
            rsm: self.effects.rsm,
            deferred: self.effects.deferred,
            exposure: self.lighting.exposure,
            tone_map: self.lighting.tone_map,
            backdrop: self.lighting.background,
            ..Settings::default()
        }
    }
}

fn offset(text: &str) -> Result<Vec3, String> {
    let near = Some(vector(text)?).filter(|offset| offset.amax() <= 100.0);
    near.ok_or_else(|| "give numbers from -100 to 100; the unit is the model's radius".into())
}
