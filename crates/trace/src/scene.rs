//! Objects and lights, gathered for tracing.

use raster_scene::{Image, Light, Mesh, Model, Part, Rgb, math::*};

use crate::{
    BeamLight, DiscLight, Environment, Hit, Interaction, Material, Ray, RayCone, Shape, Surface,
    batch::Rays,
    bvh::{ShapeBvh, Split},
    light::Emitters,
    sampler::{fraction, mix},
    shape::{Meshes, Simple},
};

/// The contents of a [`Scene`], while they are being listed.
#[derive(Default)]
pub struct SceneBuilder {
    parts: Vec<(Part, Material)>,
    shapes: Vec<(Box<dyn Shape>, Material)>,
    lights: Vec<Light>,
    discs: Vec<DiscLight>,
    beams: Vec<BeamLight>,
    environment: Environment,
}

impl SceneBuilder {
    /// Adds a mesh, given in world space. Where its normals are zero it is shaded flat.
    pub fn mesh(&mut self, mesh: Mesh, material: impl Into<Material>) -> &mut Self {
        self.part(Part { mesh, ..Part::default() }, material)
    }

    /// Adds a mesh with its tangents and vertex colours.
    pub fn part(&mut self, part: Part, material: impl Into<Material>) -> &mut Self {
        self.parts.push((part, material.into()));
        self
    }

    /// Adds a loaded model, placed by the affine `model_to_world`, in its file's materials.
    pub fn model(&mut self, model: &Model, model_to_world: &Mat4) -> &mut Self {
        self.model_with(model, model_to_world, Material::mapped)
    }

    /// Like [`model`](Self::model), but `convert` decides what each of the file's materials becomes.
    pub fn model_with(
        &mut self,
        model: &Model,
        model_to_world: &Mat4,
        convert: impl FnMut(&raster_scene::Material) -> Material,
    ) -> &mut Self {
        let materials: Vec<Material> = model.materials.iter().map(convert).collect();
        let linear = model_to_world.fixed_view::<3, 3>(0, 0);
        let handedness = linear.into_owned().cast::<f64>().determinant().signum() as f32;
        for mut part in model.parts.iter().cloned() {
            part.mesh = part.mesh.transformed(model_to_world);
            for tangent in part.tangents.iter_mut().flatten() {
                *tangent = unit(linear * tangent.xyz()).push(tangent.w * handedness);
            }
            let material = materials[part.material].clone();
            self.part(part, material);
        }
        self
    }

    /// Adds a sphere, or any other shape.
    pub fn shape(&mut self, shape: impl Shape, material: impl Into<Material>) -> &mut Self {
        self.shapes.push((Box::new(shape), material.into()));
        self
    }

    /// Adds point, directional and spot lights. For a lamp with a size, give an object an
    /// [emitting](Material::emitting) material.
    pub fn lights(&mut self, lights: impl IntoIterator<Item = Light>) -> &mut Self {
        self.lights.extend(lights);
        self
    }

    /// Adds a round lamp.
    pub fn disc_light(&mut self, disc: DiscLight) -> &mut Self {
        self.discs.push(disc);
        self
    }

    /// Adds a spot light with a sharp edge.
    pub fn beam_light(&mut self, beam: BeamLight) -> &mut Self {
        self.beams.push(beam);
        self
    }

    /// Sets what surrounds the scene.
    pub fn environment(&mut self, environment: Environment) -> &mut Self {
        self.environment = environment;
        self
    }

    /// Builds the BVHs, on all threads, and leaves the builder empty.
    ///
    /// # Panics
    /// If a triangle names a vertex that its mesh does not have.
    pub fn build(&mut self) -> Scene {
        let Self { parts, shapes, lights, discs, beams, environment } = std::mem::take(self);
        let smooth_parts = parts.iter().filter(|(_, m)| m.is_smooth()).map(|(part, _)| part.mesh.bounds());
        let smooth_shapes = shapes.iter().filter(|(_, m)| m.is_smooth()).map(|(shape, _)| shape.bounds());
        let finite = smooth_parts.chain(smooth_shapes).filter(|bounds| bounds.size().sum().is_finite());
        let smooth_boxes: Vec<_> = finite.collect();
        let smooth_bounds = smooth_boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let (parts, mut materials): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let untextured = shapes
            .iter()
            .map(|(shape, material)| Simple::of(&**shape).filter(|_| material.is_untextured()))
            .collect();
        let (shapes, shape_materials): (Vec<_>, Vec<_>) = shapes.into_iter().unzip();
        materials.extend(shape_materials);
        let mut scene = Scene {
            meshes: Meshes::new(parts),
            shapes: ShapeBvh::new(shapes, Split::Sah),
            untextured,
            has_holes: materials.iter().any(Material::has_holes),
            has_maps: materials.iter().any(Material::has_maps),
            may_be_smooth: materials.iter().any(Material::may_be_smooth),
            smooth_boxes,
            smooth_bounds,
            materials,
            lights,
            discs,
            beams,
            environment,
            emitters: Emitters::default(),
        };
        Emitters::find(&mut scene);
        scene
    }
}

/// Everything that rays can meet. Its objects are numbered: the meshes first, then the other shapes.
pub struct Scene {
    pub(crate) meshes: Meshes,
    shapes: ShapeBvh,
    /// For each shape, itself again if it is simple and has no use for texture coordinates.
    untextured: Vec<Option<Simple>>,
    /// One for each object.
    pub(crate) materials: Vec<Material>,
    has_holes: bool,
    /// Whether any material has textures, for which rays need a width.
    pub(crate) has_maps: bool,
    /// Whether any surface may be a mirror or glass.
    pub(crate) may_be_smooth: bool,
    /// The box round each mirror and each piece of glass, and round them all.
    pub(crate) smooth_boxes: Vec<Bounds>,
    pub(crate) smooth_bounds: Bounds,
    lights: Vec<Light>,
    pub(crate) discs: Vec<DiscLight>,
    pub(crate) beams: Vec<BeamLight>,
    environment: Environment,
    pub(crate) emitters: Emitters,
}

impl Scene {
    /// An empty scene to add things to.
    pub fn builder() -> SceneBuilder {
        SceneBuilder::default()
    }

    /// A loaded model under `lights`, and under an equirectangular `panorama` if there is one.
    pub fn of_model(model: &Model, lights: &[Light], panorama: Option<&Image<Rgb>>) -> Self {
        let environment = panorama.map(Environment::panorama).unwrap_or_default();
        Self::builder()
            .model(model, &Mat4::identity())
            .lights(lights.iter().copied())
            .environment(environment)
            .build()
    }

    /// The point, directional and spot lights.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// What surrounds the scene.
    #[inline]
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The box round all finite objects.
    pub fn bounds(&self) -> Bounds {
        self.meshes.bvh.bounds().union(self.shapes.bounds())
    }

    /// The first thing on a ray whose direction has length 1.
    ///
    /// Rays pass through cut-outs, and through a half-clear surface half of the time.
    pub fn intersect(&self, ray: &Ray) -> Option<Interaction> {
        self.intersect_cone(ray, RayCone::default())
    }

    /// Like [`intersect`](Self::intersect), but textures are averaged over the patch that `cone` covers.
    pub fn intersect_cone(&self, ray: &Ray, cone: RayCone) -> Option<Interaction> {
        let (target, hit) = self.first_solid(*ray)?;
        Some(self.interact(ray, target, hit, self.surface(ray, target, hit), cone))
    }

    /// Whether anything is on the ray. Glass blocks it too.
    #[inline]
    pub fn blocks(&self, ray: &Ray) -> bool {
        let touches = self.shapes.blocks(ray) || self.meshes.bvh.blocks(ray);
        touches && (!self.has_holes || self.first_solid(*ray).is_some())
    }

    /// The shape that is this `object`, unless it is a mesh.
    #[inline]
    pub(crate) fn shape(&self, object: usize) -> Option<&dyn Shape> {
        Some(&*self.shapes.shapes()[object.checked_sub(self.meshes.part_count())?])
    }

    /// Records the `FIRST` hit, or else any, of each of `count` new rays.
    pub(crate) fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize) {
        let ends = self.has_holes.then_some(rays.far);
        self.meshes.bvh.trace_all::<FIRST>(rays, count);
        self.shapes.trace_all::<FIRST>(rays, count);
        if FIRST {
            self.meshes.prefetch(rays, count);
        }
        for (i, &far) in ends.iter().flat_map(|ends| &ends[..count]).enumerate() {
            let (ray, target, hit) = (Ray { far, ..rays.ray(i) }, rays.target[i], rays.hit(i));
            if target != Rays::NOTHING && !(FIRST && self.stops(&ray, target, hit)) {
                let solid = self.first_solid(Ray { near: if FIRST { hit.t } else { 0.0 }, ..ray });
                let (target, hit) = solid.unwrap_or((Rays::NOTHING, Hit::at(far)));
                rays.record(i, target, hit);
            }
        }
    }

    /// What one of a batch of traced rays has hit. It must have hit something.
    #[inline(always)]
    pub(crate) fn interaction(&self, rays: &Rays, i: usize, cone: RayCone) -> Interaction {
        let (ray, target, hit) = (Ray { far: f32::INFINITY, ..rays.ray(i) }, rays.target[i], rays.hit(i));
        let place = match self.untextured.get(target as usize) {
            Some(Some(shape)) => (self.meshes.part_count() + target as usize, shape.bare(&ray, hit.t)),
            _ => self.surface(&ray, target, hit),
        };
        self.interact(&ray, target, hit, place, cone)
    }

    /// The same, if that is a mesh, a plane or a sphere of one rough material. Knowing so, the compiler drops
    /// most of the work.
    #[inline(always)]
    pub(crate) fn plain_interaction(&self, rays: &Rays, i: usize) -> Option<Interaction> {
        let (ray, target, hit) = (rays.ray(i), rays.target[i], rays.hit(i));
        let (object, bsdf, surface);
        if target == Rays::MESH {
            object = self.meshes.part_of(hit.piece);
            bsdf = self.materials[object].as_plain()?;
            surface = self.meshes.surface(hit.piece, hit.coordinates);
        } else {
            object = self.meshes.part_count() + target as usize;
            bsdf = self.materials[object].as_plain()?;
            surface = self.untextured[target as usize].as_ref()?.bare(&ray, hit.t);
        }
        Some(Interaction::new(&ray, hit.t, surface, object, (*bsdf, surface.shading_normal), Rgb::BLACK))
    }

    #[inline(always)]
    fn interact(
        &self,
        ray: &Ray,
        target: u32,
        hit: Hit,
        (object, mut surface): (usize, Surface),
        cone: RayCone,
    ) -> Interaction {
        let (material, cone) = (&self.materials[object], cone.after(hit.t));
        let width = cone.width.abs();
        if target == Rays::MESH && material.needs_gradients(&surface, width) {
            surface.uv_gradients = self.meshes.triangle(hit.piece).uv_gradients();
        }
        let look = material.at(&surface, ray.direction, width);
        if target == Rays::MESH && width > 0.0 && self.has_maps && look.0.is_smooth() {
            surface.curvature = self.meshes.triangle(hit.piece).curvature();
        }
        let emitted = material.emitted(&surface, -ray.direction);
        Interaction { cone, ..Interaction::new(ray, hit.t, surface, object, look, emitted) }
    }

    /// The object and the geometry at a hit on a [`Rays::target`].
    #[inline(always)]
    fn surface(&self, ray: &Ray, target: u32, hit: Hit) -> (usize, Surface) {
        match target {
            Rays::MESH => (self.meshes.part_of(hit.piece), self.meshes.surface(hit.piece, hit.coordinates)),
            shape => (
                self.meshes.part_count() + shape as usize,
                self.shapes.shapes()[shape as usize].surface(ray, hit),
            ),
        }
    }

    /// Whether the ray stops at this hit, rather than passing through a hole.
    fn stops(&self, ray: &Ray, target: u32, hit: Hit) -> bool {
        let (object, surface) = self.surface(ray, target, hit);
        dice(ray, hit.t) < self.materials[object].opacity(&surface)
    }

    fn first_solid(&self, mut ray: Ray) -> Option<(u32, Hit)> {
        loop {
            let on_mesh = self.meshes.bvh.intersect(&ray).map(|hit| (Rays::MESH, hit));
            let nearer = Ray { far: on_mesh.map_or(ray.far, |(_, hit)| hit.t), ..ray };
            let (target, hit) =
                self.shapes.intersect(&nearer).map(|(shape, hit)| (shape as u32, hit)).or(on_mesh)?;
            if !self.has_holes || self.stops(&ray, target, hit) {
                return Some((target, hit));
            }
            ray.near = hit.t;
        }
    }
}

/// A number in `0..1` that looks random, but is always the same for one place on one ray.
fn dice(ray: &Ray, t: f32) -> f32 {
    let numbers = ray.origin.iter().chain(&ray.direction).chain([&t]);
    fraction(numbers.fold(0, |hash, number| mix(hash ^ u64::from(number.to_bits()))) as u32)
}
