//! One part of one object, ready to be drawn from any camera.

use raster::{AlphaMode, Batch, Channels, DrawState, Lanes, Material, Part, prelude::*};

use crate::{
    Object, Settings,
    gouraud::{Lit, Sides},
    maps::has_maps,
    surface::{Surfaces, View},
    varyings::{Detailed, Varyings, with_surfaces},
};

/// The second half of a fragment shader: what 64 surface points become.
pub(crate) type Shade<'a, T> = &'a (dyn Fn(&Surfaces) -> Lanes<T> + Sync);

pub(crate) struct Item<'a> {
    pub part: &'a Part,
    pub material: Material,
    pub model_to_world: Mat4,
    pub casts_shadow: bool,
    /// `None` if the material has no maps.
    pub filter: Option<Filter>,
    /// One over the object's size.
    pub smallness: f32,
    /// The model's y axis, which serves as the tangent where there is none.
    pub up: Vec3,
    /// Under Gouraud shading, the light on each vertex.
    pub lit: Option<Vec<Sides>>,
    /// 0, 1, 2, … A vertex shader reads from several lists, so its input is the vertex's number.
    numbers: &'a [u32],
    normals: Mat3,
    /// −1 if the object is mirrored, and otherwise 1.
    mirror: f32,
}

impl<'a> Item<'a> {
    /// The parts of `object`. `numbers` must count at least as far as any of them has vertices.
    pub fn parts(
        object: &'a Object,
        settings: &'a Settings,
        numbers: &'a [u32],
    ) -> impl Iterator<Item = Self> {
        let Object { model_to_world, casts_shadow, .. } = *object;
        let (model, normals) = (object.model(), normal_matrix(&model_to_world));
        let smallness = 1.0 / Bounds::of(object.corners()).size().amax();
        let mirror = model_to_world.cast::<f64>().determinant().signum() as f32;
        model.parts.iter().map(move |part| {
            let material =
                settings.material(model.materials.get(part.material).unwrap_or(&Material::default()));
            let (filter, up) = (has_maps(&material).then_some(settings.filter), normals * Vec3::y());
            let numbers = &numbers[..part.mesh.vertices.len()];
            Self {
                part,
                material,
                model_to_world,
                casts_shadow,
                filter,
                smallness,
                up,
                lit: None,
                numbers,
                normals,
                mirror,
            }
        })
    }

    pub fn is_blended(&self) -> bool {
        self.material.alpha_mode == AlphaMode::Blend
    }

    /// Vertex number `index`, in world space.
    #[inline(always)]
    pub fn vertex(&self, index: usize) -> Vertex {
        self.part.mesh.vertices[index].transformed(&self.model_to_world, &self.normals)
    }

    /// Its tangent in world space, and its handedness.
    #[inline(always)]
    pub fn tangent(&self, index: usize) -> (Vec3, f32) {
        let own = self.part.tangents.as_ref().and_then(|tangents| tangents.get(index));
        own.map_or((self.up, 1.0), |t| {
            (unit(self.model_to_world.fixed_view::<3, 3>(0, 0) * t.xyz()), t.w * self.mirror)
        })
    }

    /// Its colour.
    #[inline(always)]
    pub fn color(&self, index: usize) -> Rgba {
        self.part.colors.as_ref().and_then(|colors| colors.get(index).copied()).unwrap_or(Rgb::WHITE.into())
    }

    /// Which of its triangles the camera need not draw.
    pub fn cull(&self) -> Cull {
        match (self.material.double_sided, self.mirror < 0.0) {
            (true, _) => Cull::None,
            (false, false) => Cull::Back,
            (false, true) => Cull::Front,
        }
    }

    /// Draws the part as a solid thing. It has holes where it is cut out, or where it is more clear than not.
    pub fn draw<'p, P: Channels>(
        &'a self,
        pass: &'p mut Pass<'a, P>,
        view: &'a View,
        shade: Shade<'a, P>,
    ) -> &'p mut DrawState {
        let geometry = Geometry::triangles(self.numbers, &self.part.mesh.triangles);
        let least = match self.material.alpha_mode {
            AlphaMode::Opaque => {
                return with_varyings!(self, V => {
                    pass.draw_batches(geometry, self.vertex_stage::<V>(view), self.fragment_stage(view, shade))
                });
            }
            AlphaMode::CutOut(least) => least,
            AlphaMode::Blend => 0.5,
        };
        with_varyings!(self, V => pass.draw_batches(geometry, self.vertex_stage::<V>(view), move |batch| {
            with_surfaces(batch, self, view, |surfaces| cut_out(&shade(surfaces), &surfaces.color, least))
        }))
    }

    pub fn vertex_stage<V: Varyings>(
        &self,
        view: &View,
    ) -> impl Fn(&u32) -> (Vec4, V) + Sync + use<'_, 'a, V> {
        let world_to_clip = view.world_to_clip;
        move |&index| {
            let vertex = self.vertex(index as usize);
            (apply(&world_to_clip, vertex.position), V::new(self, index as usize, vertex))
        }
    }

    pub fn fragment_stage<V: Varyings, T: Channels>(
        &'a self,
        view: &'a View,
        shade: Shade<'a, T>,
    ) -> impl Fn(&Batch<V>) -> Lanes<T> + Sync + 'a {
        move |batch| with_surfaces(batch, self, view, shade)
    }
}

/// Evaluates `$draw` with `$V` as the [`Varyings`] that `$item` needs.
macro_rules! with_varyings {
    ($item:expr, $V:ident => $draw:expr) => {
        if $item.lit.is_some() {
            type $V = Lit;
            $draw
        } else if $item.part.colors.is_some() || $item.part.tangents.is_some() {
            type $V = Detailed;
            $draw
        } else {
            type $V = Vertex;
            $draw
        }
    };
}
pub(crate) use with_varyings;

fn cut_out<P: Channels>(pixels: &Lanes<P>, colors: &Lanes<Rgba>, least: f32) -> Lanes<Option<P>> {
    lanes!(|i| (colors.get(i).alpha >= least).then_some(pixels.get(i)))
}
