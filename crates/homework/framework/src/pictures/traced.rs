//! The pictures of assignments 5 to 7.

use raster::{Error, Result, prelude::*};
use raster_trace::cornell;
use textbook::{
    bvh,
    path_tracer::{AreaLight, Material, Random, World},
    shaders::PointLight,
    whitted::{self, Scene, camera_ray, cast_ray, sphere},
};

use super::{Size, View, paint};
use crate::Answers;

/// The background of assignments 5 and 6.
pub const SKY: Rgb = Rgb::new(0.235_294, 0.674_51, 0.843_137);
/// Where assignment 6's lights are.
pub const BVH_LIGHTS: [Vec3; 2] = [vec3(-20.0, 70.0, 20.0), vec3(20.0, 70.0, 20.0)];

/// Where assignment 6's eye is.
pub const BVH_EYE: Vec3 = vec3(-1.0, 5.0, 10.0);

/// The mesh, placed where the course's bunny sits.
pub fn in_place_of_bunny(mesh: Mesh) -> Mesh {
    mesh.fitted(vec3(BVH_EYE.x, BVH_EYE.y, 0.0), 10.0)
}

/// Assignments 5 and 6: the `scene` along the answers' camera rays, with a field of view of 90 degrees.
pub fn whitted(answers: &Answers, &View { camera, size, .. }: &View, scene: &Scene) -> Result<Image<Rgb>> {
    paint(size, &|x, y| {
        cast_ray(scene, camera.eye(), camera.axes() * (answers.camera_ray)(x, y, size.0, size.1, 90.0), 5)
    })
}

/// Assignment 6: a grey mesh in a BVH, which is built by the answers' `sah_split` if `sah` is set.
///
/// # Errors
/// If the mesh is empty, or `sah_split` does not divide.
pub fn matt_model(answers: &Answers, mesh: &Mesh, sah: bool) -> Result<Scene> {
    let shape =
        bvh::shape(mesh, if sah { answers.sah_split } else { bvh::median_split }, answers.bvh_intersect)
            .ok_or(Error::Invalid(
                "sah_split must return some but not all of the indices of its boxes".into(),
            ))?;
    let gray = whitted::Material::Phong { color: |_| Rgb::gray(0.5), kd: 0.6, ks: 0.0 };
    let lights = BVH_LIGHTS.map(|position| PointLight { position, intensity: Rgb::WHITE }).into();
    Ok(Scene { objects: vec![(shape, gray)], lights, background: SKY })
}

/// What stands in the Cornell box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    /// The short block and the tall one.
    Blocks,
    /// A ball of rough gold, and one of glass.
    Spheres,
    /// Both of gold.
    MetalSpheres,
}

/// Assignment 7: the Cornell box by the answers' `radiance`, as the mean of more and more paths.
pub struct Paths {
    answers: Answers,
    world: World,
    sums: Image<Rgb>,
    spp: u32,
    seed: u64,
}

impl Paths {
    /// No paths yet. Gold has the answers' `microfacet`.
    pub fn new(answers: &Answers, contents: Contents, (width, height): Size, seed: u64) -> Result<Self> {
        let (center, emission) = (vec3(278.0, 548.7, 279.5), Rgb::new(47.8348, 38.5664, 31.0808));
        let lamp =
            AreaLight { center, u: Vec3::x() * 65.0, v: Vec3::z() * 52.5, emission, albedo: Rgb::gray(0.65) };
        let blocks = if contents == Contents::Blocks { cornell::block_meshes() } else { Vec::new() };
        let mut world = World::new(lamp, &[cornell::walls(), blocks].concat());
        if contents != Contents::Blocks {
            let gold = Material::Metal { brdf: answers.microfacet, alpha: 0.25, f0: Rgb::new(0.9, 0.7, 0.4) };
            let second = if contents == Contents::Spheres { Material::Glass { ior: 1.5 } } else { gold };
            world.objects.push((sphere(vec3(390.0, 100.0, 350.0), 100.0), gold));
            world.objects.push((sphere(vec3(170.0, 120.0, 190.0), 90.0), second));
        }
        Ok(Self { answers: *answers, world, sums: Image::new(width, height, Rgb::BLACK)?, spp: 0, seed })
    }

    /// Adds `count` paths to each pixel. Each has random numbers of its own, so threads change nothing.
    pub fn refine(&mut self, count: u32) {
        let size = self.sums.size();
        let path = |x: usize, y: usize, number: u32| {
            let stream = ((y * size.0 + x) as u64) << 32 | u64::from(number);
            let mut random = Random::new(stream ^ self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let d = camera_ray(vec2(x as f32 + random.number(), y as f32 + random.number()), size, 40.0);
            // The box's camera looks along +z.
            (self.answers.radiance)(
                &self.world,
                vec3(278.0, 273.0, -800.0),
                vec3(-d.x, d.y, -d.z),
                &mut random,
            )
        };
        let sums = paint(size, &|x, y| {
            let paths = (self.spp..self.spp + count).map(|number| path(x, y, number));
            paths
                .filter(|light| light.luminance().is_finite())
                .fold(self.sums[(x, y)], |sum, light| sum + light)
        });
        (self.sums, self.spp) = (sums.expect("the picture had this size already"), self.spp + count);
    }

    /// The mean so far.
    pub fn image(&self) -> Image<Rgb> {
        self.sums.map(|&sum| sum / self.spp.max(1) as f32)
    }
}
