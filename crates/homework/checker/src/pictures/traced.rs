//! The pictures of assignments 5 to 7.

use raster::{Result, prelude::*};
use raster_trace::{Hit, Ray, Sampler, Scene, Shape, Surface, Triangle, pixel_ray};

use super::{Size, paint};
use crate::{
    Answers,
    given::{tree::*, world::*},
};

/// A triangle that rays hit by the student's `ray_triangle`.
pub struct OwnTriangle(pub Triangle, pub Answers);

impl Shape for OwnTriangle {
    fn bounds(&self) -> Bounds {
        // A tight box would hide the hits that a wrong answer finds outside the triangle.
        Bounds::of([Vec3::repeat(f32::NEG_INFINITY), Vec3::repeat(f32::INFINITY)])
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        let (t, u, v) =
            (self.1.ray_triangle)(ray.origin, ray.direction, self.0.0.map(|corner| corner.position))?;
        // Rejecting what is behind the origin is the student's job.
        (t < ray.far).then(|| Hit { coordinates: vec2(u, v), ..Hit::at(t) })
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        self.0.surface(ray, hit)
    }
}

/// Assignment 5: `radiance` along each of the student's camera rays, with a field of view of 90 degrees.
pub fn camera_rays(
    answers: &Answers,
    camera: &Camera,
    size: Size,
    radiance: &(dyn Fn(&Ray) -> Rgb + Sync),
) -> Result<Image<Rgb>> {
    paint(size, &|x, y| {
        radiance(&Ray::new(camera.eye(), camera.axes() * (answers.camera_ray)(x, y, size.0, size.1, 90.0)))
    })
}

/// Assignment 6: a mesh in a tree of boxes.
pub struct Tree {
    triangles: Vec<[Vec3; 3]>,
    root: Node,
    search: fn(&Node, Vec3, Vec3) -> Option<FaceHit>,
}

impl Tree {
    /// Builds the tree by the student's `sah_split` if `sah` is set, or else by halving.
    ///
    /// # Errors
    /// If the mesh is empty, or `sah_split` does not divide.
    pub fn new(answers: &Answers, mesh: &Mesh, sah: bool) -> Result<Self> {
        let triangles: Vec<_> = mesh.corners().map(|corners| corners.map(|corner| corner.position)).collect();
        let root = Node::build(&triangles, if sah { answers.sah_split } else { median_split })?;
        Ok(Self { triangles, root, search: answers.bvh_intersect })
    }

    /// The hand-out's picture, and the number of triangles that were tested for it.
    pub fn draw(&self, camera: &Camera, size: Size) -> Result<(Image<Rgb>, u64)> {
        let total = std::sync::atomic::AtomicU64::new(0);
        let image = paint(size, &|x, y| {
            let (color, tested) =
                counting(|| self.shade(&pixel_ray(camera, size, vec2(x as f32 + 0.5, y as f32 + 0.5))));
            if tested > 0 {
                total.fetch_add(tested, std::sync::atomic::Ordering::Relaxed);
            }
            color
        })?;
        Ok((image, total.into_inner()))
    }

    fn shade(&self, ray: &Ray) -> Rgb {
        let Some(hit) = (self.search)(&self.root, ray.origin, ray.direction) else { return SKY };
        let [a, b, c] = self.triangles[hit.index];
        let normal = unit((b - a).cross(&(c - a)));
        let normal = normal * -normal.dot(&ray.direction).signum();
        let point = ray.at(hit.t) + normal * 1e-4;
        let lit = [vec3(-20.0, 70.0, 20.0), vec3(20.0, 70.0, 20.0)].map(|light| {
            let cosine = normal.dot(&unit(light - point));
            if cosine > 0.0 && (self.search)(&self.root, point, light - point).is_none() {
                cosine
            } else {
                0.0
            }
        });
        Rgb::gray(0.6 * 0.5 * lit.iter().sum::<f32>())
    }
}

pub(super) const SKY: Rgb = Rgb::new(0.235_294, 0.674_51, 0.843_137);

/// One of [`raster_trace::cornell`]'s scenes, with the student's `microfacet` for whatever is not matt.
pub fn cornell_box(answers: &Answers, scene: Scene) -> World {
    let lamp = Bounds::of([vec3(213.0, 548.7, 227.0), vec3(343.0, 548.7, 332.0)]);
    let emission =
        scene.intersect(&Ray::new(lamp.center() - Vec3::y(), Vec3::y())).map_or(Rgb::BLACK, |at| at.emitted);
    World { scene, lamp, emission, metal: answers.microfacet }
}

/// Assignment 7: the student's estimate for `ray`, with random numbers that are seeded from `sampler`.
pub fn path_sample(answers: &Answers, world: &World, ray: &Ray, sampler: &mut Sampler) -> Rgb {
    let [high, low] = sampler.pair().map(f32::to_bits).into();
    (answers.radiance)(
        world,
        ray.origin,
        ray.direction,
        &mut Random::new(u64::from(high) << 32 | u64::from(low)),
    )
}
