//! Objects and lights, gathered for tracing.

use raster_scene::{Camera, Image, Light, Mesh, Model, Part, Rgb, math::*};

use crate::{
    BeamLight, DiscLight, Environment, Interaction, LightSample, Material, Ray, RayCone, Shape, SharedMesh,
    Transformed,
    light::{Lights, SceneLight},
    objects::{Objects, solids},
};

/// A copy of a mesh is traced sooner than an instance, so instances are copied until they make this many triangles.
const COPIED_TRIANGLES: usize = 20_000;

/// The contents of a [`Scene`], while they are being listed.
#[derive(Default)]
pub struct SceneBuilder {
    parts: Vec<(Part, Material)>,
    shapes: Vec<(Box<dyn Shape>, Material)>,
    lights: Vec<SceneLight>,
    environment: Environment,
    /// The triangles of the instances so far.
    instanced: usize,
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
        self.instances_with(model, &[*model_to_world], convert)
    }

    /// Adds a model at each of `transforms`, as a [`SceneGraph`](raster_scene::SceneGraph) gives them. They share its
    /// triangles and BVH.
    pub fn instances(&mut self, model: &Model, transforms: &[Mat4]) -> &mut Self {
        self.instances_with(model, transforms, Material::mapped)
    }

    /// Like [`instances`](Self::instances), but `convert` decides what each of the file's materials becomes.
    pub fn instances_with(
        &mut self,
        model: &Model,
        transforms: &[Mat4],
        convert: impl FnMut(&raster_scene::Material) -> Material,
    ) -> &mut Self {
        let materials: Vec<Material> = model.materials.iter().map(convert).collect();
        let has_solids = !model.points.is_empty() || !model.lines.is_empty();
        let diagonal = if has_solids { model.bounds().size().norm() } else { 0.0 };
        for part in model.parts.iter().cloned().chain(solids(model, diagonal)) {
            let material = &materials[part.material];
            if let [only] = transforms {
                self.part(part.transformed(only), material.clone().scaled(only));
            } else {
                let mesh = SharedMesh::new(part);
                transforms.iter().for_each(|transform| _ = self.instance(&mesh, transform, material.clone()));
            }
        }
        self
    }

    /// Adds one of many instances of a mesh, placed by the affine `to_world`.
    pub fn instance(
        &mut self,
        mesh: &SharedMesh,
        to_world: &Mat4,
        material: impl Into<Material>,
    ) -> &mut Self {
        let material = material.into().scaled(to_world);
        self.instanced += mesh.part().mesh.triangles.len();
        // An area light needs its faces in world space, and no ray can be moved into a flattened mesh's.
        match Transformed::new(mesh.clone(), to_world) {
            Ok(shape) if self.instanced > COPIED_TRIANGLES && material.max_emission() == 0.0 => {
                self.shape(shape, material)
            }
            _ => self.part(mesh.part().clone().transformed(to_world), material),
        }
    }

    /// Adds a sphere, or any other shape.
    pub fn shape(&mut self, shape: impl Shape, material: impl Into<Material>) -> &mut Self {
        self.shapes.push((Box::new(shape), material.into()));
        self
    }

    /// Adds point, directional and spot lights. For an area light, give an object an
    /// [emitting](Material::emitting) material.
    pub fn lights(&mut self, lights: impl IntoIterator<Item = Light>) -> &mut Self {
        self.lights.extend(lights.into_iter().map(|light| SceneLight::Delta(light, f32::INFINITY)));
        self
    }

    /// Adds a light whose direct light [fades to nothing](raster_scene::Illumination::within) at `range`, unless it is
    /// directional. Its photons and the ray caster take no notice of that.
    pub fn light_within(&mut self, light: Light, range: f32) -> &mut Self {
        let range = if matches!(light, Light::Directional { .. }) { f32::INFINITY } else { range };
        self.lights.push(SceneLight::Delta(light, range));
        self
    }

    /// Adds a round area light.
    pub fn disc_light(&mut self, disc: DiscLight) -> &mut Self {
        self.lights.push(SceneLight::Disc(disc));
        self
    }

    /// Adds a spot light with a sharp edge.
    pub fn beam_light(&mut self, beam: BeamLight) -> &mut Self {
        self.lights.push(SceneLight::Beam(beam));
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
        let Self { parts, shapes, lights, environment, .. } = std::mem::take(self);
        let objects = Objects::new(parts, shapes);
        Scene { lights: Lights::new(lights, environment, &objects), objects }
    }
}

/// Everything that rays can meet.
pub struct Scene {
    pub(crate) objects: Objects,
    pub(crate) lights: Lights,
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

    /// Opens a room whose walls are one-sided, as back-face culling does. The faces through whose backs `camera`
    /// looks are removed for all rays, so that light comes in where they were.
    pub fn cut_away(mut self, camera: &Camera) -> Self {
        self.objects.cut_away(camera);
        self
    }

    /// What surrounds the scene.
    #[inline]
    pub fn environment(&self) -> &Environment {
        &self.lights.environment
    }

    /// Whether anything but the environment gives light.
    pub fn has_lights(&self) -> bool {
        self.lights.has_unsampled()
            || self.lights.all.iter().any(|light| !matches!(light, SceneLight::Environment))
    }

    /// The AABB of all finite objects.
    pub fn bounds(&self) -> Bounds {
        self.objects.bounds()
    }

    /// The first thing on a ray whose direction has length 1.
    ///
    /// Rays pass through cut-outs, and through a half-clear surface half of the time.
    pub fn intersect(&self, ray: &Ray) -> Option<Interaction> {
        self.intersect_cone(ray, RayCone::default())
    }

    /// Like [`intersect`](Self::intersect), but textures are averaged over the patch that `cone` covers.
    pub fn intersect_cone(&self, ray: &Ray, cone: RayCone) -> Option<Interaction> {
        self.objects.intersect(ray, cone, false)
    }

    /// Whether anything is on the ray. Glass blocks it too.
    #[inline]
    pub fn blocks(&self, ray: &Ray) -> bool {
        self.objects.blocks(ray)
    }

    /// Turns `u`, uniform in the unit square, into a choice of a light and of a point on it.
    /// `viewer` is usually an [`Interaction::origin`].
    #[inline(always)]
    pub fn sample_light(&self, viewer: Vec3, u: Vec2) -> LightSample {
        let sample =
            |(index, u)| self.lights.sample(&self.objects, index, self.lights.probability(index), viewer, u);
        self.lights.choose(u).map_or(LightSample::DARK, sample)
    }

    /// The pdf with which [`sample_light`](Self::sample_light), lighting `viewer`, picks the point `seen`.
    pub fn light_pdf(&self, viewer: Vec3, seen: &Interaction) -> f32 {
        let Some((index, light)) = self.lights.of_object(seen.object) else { return 0.0 };
        self.lights.probability(index) * light.pdf(&self.objects, viewer, &seen.surface)
    }

    /// The pdf with which [`sample_light`](Self::sample_light) picks the environment along `direction`.
    #[inline]
    pub fn environment_pdf(&self, direction: Vec3) -> f32 {
        self.lights.environment_probability() * self.environment().pdf(direction)
    }
}
