//! One part of one object, ready to be drawn from any camera.

use raster::{AlphaMode, Material, Part, material::LayerMap, prelude::*};

use crate::{Object, Settings};

channels! {
    /// A vertex's colour under Gouraud shading, on the side that its normal points to and on the other.
    pub(crate) struct Sides { pub front: Rgb, pub back: Rgb }
}

pub(crate) struct Item<'a> {
    pub part: &'a Part,
    pub material: Material,
    pub model_to_world: Mat4,
    pub casts_shadow: bool,
    /// `None` if the material has no maps.
    pub filter: Option<Filter>,
    /// One over the object's size.
    pub inverse_size: f32,
    /// The model's y axis, which serves as the tangent where there is none.
    pub up: Vec3,
    /// Under Gouraud shading, the light on each vertex.
    pub lit: Option<Vec<Sides>>,
    /// 0, 1, 2, … A vertex shader reads from several lists, so its input is the vertex's number.
    pub numbers: &'a [u32],
    normals: Mat3,
    /// −1 if the object is mirrored, and otherwise 1.
    mirror: f32,
}

impl<'a> Item<'a> {
    /// The parts of each instance of `object`. `numbers` must count at least as far as any of them has vertices.
    pub fn parts(
        object: &'a Object,
        settings: &'a Settings,
        numbers: &'a [u32],
    ) -> impl Iterator<Item = Self> {
        let (model, casts_shadow) = (object.model(), object.casts_shadow);
        let inverse_size = 1.0 / object.bounds().size().amax();
        let parts =
            object.transforms().flat_map(|transform| model.parts.iter().map(move |part| (part, transform)));
        parts.map(move |(part, model_to_world)| {
            let normals = normal_matrix(&model_to_world);
            let mirror = model_to_world.cast::<f64>().determinant().signum() as f32;
            let mut material =
                settings.material(model.materials.get(part.material).unwrap_or(&Material::default()));
            fit_volume(&mut material, part, &model_to_world);
            let casts_shadow = casts_shadow && !is_clear_glass(&material);
            let (filter, up) = (material.has_maps().then_some(settings.filter), normals * Vec3::y());
            let numbers = &numbers[..part.mesh.vertices.len()];
            Self {
                part,
                material,
                model_to_world,
                casts_shadow,
                filter,
                inverse_size,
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

    /// Whether its vertices need more than a position, a normal and a uv.
    pub fn is_detailed(&self) -> bool {
        let Part { colors, tangents, second_uvs, .. } = self.part;
        colors.is_some() || tangents.is_some() || second_uvs.is_some() || self.material.layers.is_some()
    }

    /// Whether a G-buffer has room for its material.
    pub fn fits_g_buffer(&self) -> bool {
        self.material.layers.is_none() && !self.material.is_unlit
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
}

/// Puts a volume's lengths into world space. One of unknown thickness is as thick as its part's shortest side.
fn fit_volume(material: &mut Material, part: &Part, model_to_world: &Mat4) {
    if let Some(layers) = material.layers.as_mut().filter(|layers| layers.factors.thickness.is_infinite()) {
        layers.factors.thickness = part.mesh.bounds().size().min();
    }
    material.scale_volume(model_to_world);
}

/// Whether most light passes through all of it, so that it had better cast no shadow than a full one.
fn is_clear_glass(material: &Material) -> bool {
    material.layers.as_ref().is_some_and(|layers| {
        layers.factors.transmission * (1.0 - material.metallic) > 0.5 && !layers.has(LayerMap::Transmission)
    })
}
