//! The scene round the user's model: framing, floor and lights.
//!
//! The model is first moved and scaled into the unit ball, so nothing else depends on its size or origin.

use std::{
    f32::consts::TAU,
    path::Path,
    sync::{Arc, OnceLock},
};

use raster::{Material, Result, Workflow, prelude::*};
use raster_effects::{Ambient, Environment, Object, Scene, Shading, Source};

use super::{
    args::{Args, LightKind, Lighting, Pose},
    subject::Subject,
};

const BACKGROUND: Rgb = Rgb::new(0.040, 0.046, 0.058);
pub const FLOOR_RADIUS: f32 = 2.6;
/// Of a file's lights, only this many get shadow maps.
const SHADOWED_LIGHTS: usize = 4;

pub struct Studio {
    pub subject: Subject,
    /// The model's AABB in its first pose.
    bounds: Bounds,
    floor: Object,
    /// The same floor with enough vertices for Gouraud shading to show light and shadow on.
    fine_floor: Object,
    /// Kept while it is switched off.
    environment: Option<Arc<Environment>>,
    /// What lights PBR models when there is no other environment.
    softboxes: OnceLock<Ambient>,
}

impl Studio {
    pub fn new(subject: Subject, args: &Args) -> Result<Self> {
        let bounds = subject.bounds_after(&turn(&args.pose), args);
        let bounds = if bounds.is_empty() { Bounds::of([Vec3::zeros()]) } else { bounds };
        // A little below the model, which may have a flat base of its own.
        let place = translation(Vec3::y() * (bounds.min.y - 2e-3)) * scale(FLOOR_RADIUS);
        let floor = |mesh| Object::of(mesh, floor_material()).at(place).without_shadow();
        let fine = Mesh::grid(128, 48, |uv| (rim(uv.x) * (1.0 - uv.y), Vec3::y()));
        let mut studio = Self {
            subject,
            bounds,
            floor: floor(disc()),
            fine_floor: floor(fine),
            environment: None,
            softboxes: OnceLock::new(),
        };
        studio.prepare(args)?;
        Ok(studio)
    }

    /// Loads the environment, the first time that one is asked for.
    pub fn prepare(&mut self, args: &Args) -> Result<()> {
        if let (Some(path), None) = (&args.lighting.environment, &self.environment) {
            self.environment = Some(Arc::new(if path == Path::new("sky") {
                Environment::new(&raster_effects::sky(to_light(args), 2048)?)
            } else if path == Path::new("studio") {
                Environment::new(&raster_effects::studio(degrees(args.pose.yaw), 1024)?)
            } else {
                Environment::open(path)?
            }));
        }
        Ok(())
    }

    /// The shading model that the materials were written for.
    pub fn natural_shading(&self) -> Shading {
        let is_pbr = |material: &Material| material.workflow == Workflow::MetallicRoughness;
        if self.subject.materials().any(is_pbr) { Shading::Pbr } else { Shading::BlinnPhong }
    }

    /// The user's models, where the flags put them.
    pub fn models(&self, args: &Args) -> Vec<Object> {
        self.subject.objects.iter().map(|object| object.clone().at(model_to_world(&args.pose))).collect()
    }

    /// What `camera` is to be shown.
    pub fn scene(&self, args: &Args, camera: &Camera) -> Scene {
        let floor =
            if args.surface.shading == Some(Shading::Gouraud) { &self.fine_floor } else { &self.floor };
        let mut objects = self.models(args);
        objects.extend(args.effects.floor.then(|| floor.clone()));

        let strength = if args.lighting.lights > 0 { 0.12 } else { 1.0 };
        let mut sources = Vec::new();
        if args.lighting.light == Some(LightKind::File) {
            sources = self.subject.lights_after(&model_to_world(&args.pose), strength);
            for source in sources.iter_mut().take(SHADOWED_LIGHTS) {
                *source = source.with_shadow(args.lighting.light_size);
            }
        }
        if sources.is_empty() {
            sources.push(main_light(args, strength));
        }
        let (ambient, background) = match args.lighting.environment.as_ref().and(self.environment.clone()) {
            Some(environment) => (Ambient::Environment(environment), None),
            None if has_softboxes(args) => (self.softboxes(args), Some(BACKGROUND)),
            None => {
                // A fill light goes round with the camera, so that no side of the model is dark.
                let forwards = UnitVec3::new_normalize(camera.axes() * vec3(-0.6, 0.0, -1.0));
                sources.push(Source::new(Light::directional(forwards, Rgb::new(0.5, 0.54, 0.6) * strength)));
                let (sky, ground) = (Rgb::new(0.33, 0.36, 0.41), Rgb::new(0.10, 0.09, 0.08));
                (Ambient::Gradient { sky: sky * strength, ground: ground * strength }, Some(BACKGROUND))
            }
        };
        sources.extend((0..args.lighting.lights).map(|number| self.small_light(number, args)));
        Scene { objects, sources, ambient, background }
    }

    fn softboxes(&self, args: &Args) -> Ambient {
        // It is only ever seen in reflections, so a small one does, which is quick to prepare.
        let make = || raster_effects::studio(degrees(args.pose.yaw), 256).expect("that is a valid size");
        self.softboxes.get_or_init(|| Environment::new(&make()).into()).clone()
    }

    /// The lights lie on spirals: round the model, and if there is a floor most of them just above that.
    fn small_light(&self, number: u16, args: &Args) -> Source {
        let count = f32::from(args.lighting.lights);
        let (along, turns) = ((f32::from(number) + 0.5) / count, f32::from(number) * 0.381_966);
        let (position, range) = if args.effects.floor && !number.is_multiple_of(4) {
            let range = (5.0 / count.sqrt()).min(1.5);
            (
                rim(turns) * (0.95 * FLOOR_RADIUS * along.sqrt())
                    + Vec3::y() * (self.bounds.min.y + 0.3 * range),
                range,
            )
        } else {
            let height = 1.0 - 2.0 * along;
            let outwards = rim(turns) * (1.0 - height * height).sqrt() + Vec3::y() * height;
            let range = (5.0 / count.sqrt()).clamp(0.4, 2.0);
            let half = self.bounds.size() * 0.5;
            (self.bounds.center() + outwards.component_mul(&half.add_scalar(0.3 * range)), range)
        };
        let hue = Rgb::new(0.0, 1.0 / 3.0, 2.0 / 3.0)
            .map(|shift| 0.5 + 0.5 * (TAU * (f32::from(number) * 0.137 + shift)).cos());
        Source::new(Light::point(position, hue * hue * (0.45 * range * range))).with_range(range)
    }
}

/// Whether the built-in studio lights the model. Metal and glass need surroundings to reflect.
fn has_softboxes(args: &Args) -> bool {
    args.surface.shading == Some(Shading::Pbr)
        && args.lighting.environment.is_none()
        && args.lighting.lights == 0
}

fn model_to_world(pose: &Pose) -> Mat4 {
    translation(pose.offset) * turn(pose)
}

fn turn(pose: &Pose) -> Mat4 {
    rotation(Vec3::y_axis(), degrees(pose.angle)) * rotation(Vec3::x_axis(), degrees(pose.tilt))
}

fn to_light(args: &Args) -> UnitVec3 {
    let (rise, run) = degrees(args.lighting.light_pitch).sin_cos();
    UnitVec3::new_normalize(
        rim(args.pose.yaw / 360.0 + args.lighting.light_yaw / 360.0) * run + Vec3::y() * rise,
    )
}

/// Whatever its kind and distance, it is equally bright at the model's centre, unless it is inside the model.
fn main_light(args: &Args, strength: f32) -> Source {
    let Lighting { light, light_distance: distance, light_size, .. } = args.lighting;
    // Among softboxes, one of which shines from the same side, it is there for highlights and shadows.
    let color = if has_softboxes(args) { Rgb::gray(1.3) } else { Rgb::new(2.2, 2.1, 1.95) };
    let (to_light, irradiance) = (to_light(args), color * strength);
    let (position, intensity) = (*to_light * distance, irradiance * distance.max(0.5).powi(2));
    let cone = (1.3 / distance).atan();
    match light {
        None | Some(LightKind::Directional | LightKind::File) => {
            Source::new(Light::directional(-to_light, irradiance)).with_shadow(light_size)
        }
        Some(LightKind::Point) => {
            Source::new(Light::point(position, intensity)).with_shadow(light_size * distance)
        }
        Some(LightKind::Spot) => {
            Source::new(Light::spot(position, -to_light, intensity, radians(0.7 * cone), radians(cone)))
                .with_shadow(light_size * distance)
        }
    }
}

/// The unit circle round the y axis, from +z towards +x.
fn rim(turns: f32) -> Vec3 {
    let (sin, cos) = (TAU * turns.fract()).sin_cos();
    vec3(sin, 0.0, cos)
}

/// A disc of a few large triangles and many slivers at the rim, since inner edges cost time under MSAA.
fn disc() -> Mesh {
    const CORNERS: u32 = 128;
    let corner =
        |i| Vertex { position: rim(i as f32 / CORNERS as f32), normal: Vec3::y(), uv: Vec2::zeros() };
    let ring = |step: u32| {
        (0..CORNERS).step_by(2 * step as usize).map(move |i| [i, i + step, (i + 2 * step) % CORNERS])
    };
    Mesh {
        vertices: (0..CORNERS).map(corner).collect(),
        triangles: [1, 2, 4, 8, 16, 32].into_iter().flat_map(ring).collect(),
    }
}

/// Seen from below it is not there, so the camera can go anywhere.
fn floor_material() -> Material {
    let color = Rgb::new(0.42, 0.41, 0.40);
    Material {
        workflow: Workflow::MetallicRoughness,
        color,
        roughness: 0.7,
        double_sided: false,
        ..Material::default()
    }
}
