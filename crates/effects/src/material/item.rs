//! One part of one object, ready to be drawn from one camera.

use std::{collections::HashMap, ptr, sync::Arc};

use raster::{AlphaMode, Material, Part, Rect, material::LayerMap, prelude::*};

use super::maps::MapReads;
use crate::{Settings, Shading, frustum::Instance};

channels! {
    /// A vertex's colour under Gouraud shading, on the side that its normal points to and on the other.
    pub(crate) struct Sides { pub front: Rgb, pub back: Rgb }
}

#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub part: &'a Part,
    /// Instances share it.
    pub material: Arc<Material>,
    pub reads: Arc<MapReads>,
    pub model_to_world: Mat4,
    /// Its AABB, in its model's space.
    pub bounds: Bounds,
    /// The pixels that it may cover.
    pub pixels: Rect,
    /// Which of its triangles the camera need not draw, which face away, and which [are hidden](Instance::hidden).
    pub cull: Cull,
    pub backs: Cull,
    pub hidden: Cull,
    /// Whether its shading is continuous across the edges that its triangles share.
    pub is_smooth: bool,
    /// `None` if the material has no maps.
    pub filter: Option<Filter>,
    /// One over the object's size.
    pub inverse_size: f32,
    /// The model's y axis, which serves as the tangent where there is none.
    pub up: Vec3,
    /// Whether it is shaded by the one model that has a use for a tangent of its own.
    pub is_ward: bool,
    /// Under Gouraud shading, the light on each vertex.
    pub lit: Option<Arc<Vec<Sides>>>,
    normals: Mat3,
}

impl<'a> Item<'a> {
    /// An item for each of the `instances`.
    pub fn all(instances: &[Instance<'a>], settings: &Settings) -> Vec<Self> {
        let mut materials = HashMap::new();
        let item = |instance: &Instance<'a>| {
            let &Instance { object, part, material, model_to_world, bounds, pixels, .. } = instance;
            let prepare = || {
                let material = settings.material(material.unwrap_or(&Material::default()));
                (Arc::new(MapReads::of(&material)), Arc::new(material))
            };
            let (reads, mut material) =
                materials.entry(material.map(ptr::from_ref)).or_insert_with(prepare).clone();
            if material.transmits() {
                fit_volume(Arc::make_mut(&mut material), &bounds, &model_to_world);
            }
            let normals = normal_matrix(&model_to_world);
            Self {
                part,
                filter: material.has_maps().then_some(settings.filter),
                material,
                reads,
                model_to_world,
                bounds,
                pixels,
                cull: instance.cull(),
                backs: instance.backs(),
                hidden: instance.hidden(),
                is_smooth: instance.is_smooth,
                inverse_size: 1.0 / object.bounds().size().amax(),
                up: normals * Vec3::y(),
                is_ward: settings.shading == Shading::Ward,
                lit: None,
                normals,
            }
        };
        instances.iter().map(item).collect()
    }

    /// The same item, drawn only within `pixels`, if it reaches them.
    pub fn within(&self, pixels: Rect) -> Option<Self> {
        let (own, x, y) = (self.pixels, self.pixels.x.max(pixels.x), self.pixels.y.max(pixels.y));
        let (right, bottom) = (
            (own.x + own.width).min(pixels.x + pixels.width),
            (own.y + own.height).min(pixels.y + pixels.height),
        );
        (x < right && y < bottom)
            .then(|| Self { pixels: Rect { x, y, width: right - x, height: bottom - y }, ..self.clone() })
    }

    /// Whether most light passes through all of it, so that it had better cast no shadow than a full one.
    pub fn is_clear_glass(&self) -> bool {
        self.material.layers.as_ref().is_some_and(|layers| {
            layers.factors.transmission * (1.0 - self.material.metallic) > 0.5
                && !layers.has(LayerMap::Transmission)
        })
    }

    pub fn is_blended(&self) -> bool {
        self.material.alpha_mode == AlphaMode::Blend
    }

    /// Whether its vertices need more than a position, a normal and a uv.
    pub fn is_detailed(&self) -> bool {
        let Part { colors, tangents, .. } = self.part;
        colors.is_some() || tangents.is_some() || (self.material.layers.is_some() && self.material.is_bumpy())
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
            (
                unit(self.model_to_world.fixed_view::<3, 3>(0, 0) * t.xyz()),
                if self.backs == Cull::Front { -t.w } else { t.w },
            )
        })
    }

    /// Its colour.
    #[inline(always)]
    pub fn color(&self, index: usize) -> Rgba {
        self.part.colors.as_ref().and_then(|colors| colors.get(index).copied()).unwrap_or(Rgb::WHITE.into())
    }
}

/// Puts a volume's lengths into world space. One of unknown thickness is as thick as its part's shortest side.
fn fit_volume(material: &mut Material, bounds: &Bounds, model_to_world: &Mat4) {
    if let Some(layers) = material.layers.as_mut().filter(|layers| layers.factors.thickness.is_infinite()) {
        layers.factors.thickness = bounds.size().min();
    }
    material.scale_volume(model_to_world);
}
