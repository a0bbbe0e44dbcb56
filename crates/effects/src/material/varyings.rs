//! From vertices to [`Surfaces`]. Every varying costs time, so each part carries only those it needs.

use raster::{
    Batch, Channels, LANES, Material, Wide,
    brdf::{Basis, Layers},
    material::MappedLayers,
    prelude::*,
    texture::Footprint,
};

use super::{
    item::{Item, Sides},
    maps::{Lookups, plain_layers},
};
use crate::surface::{SurfaceLayers, SurfacePoint, Surfaces, View, is_missing, side};

/// What a part's vertex shader hands to its fragment shader.
pub(crate) trait Varyings: Channels {
    /// The varyings of vertex number `index`, which is `vertex` in world space.
    fn new(item: &Item, index: usize, vertex: Vertex) -> Self;

    fn vertex(&self) -> Vertex;

    /// The vertex colour's.
    #[inline(always)]
    fn alpha(&self) -> f32 {
        1.0
    }

    /// The tangent and its handedness.
    #[inline(always)]
    fn tangent(&self, item: &Item) -> (Vec3, f32) {
        (item.up, 1.0)
    }

    /// Applies whatever there is besides the vertex.
    fn finish(_: &Batch<Self>, _: &Item, _: &mut Surfaces) {}
}

impl Varyings for Vertex {
    #[inline(always)]
    fn new(_: &Item, _: usize, vertex: Vertex) -> Self {
        vertex
    }

    #[inline(always)]
    fn vertex(&self) -> Vertex {
        *self
    }
}

channels! {
    /// For parts with vertex colours or tangents.
    pub(crate) struct Detailed { vertex: Vertex, tangent: Vec3, handedness: f32, color: Rgba }
}

impl Varyings for Detailed {
    #[inline(always)]
    fn new(item: &Item, index: usize, vertex: Vertex) -> Self {
        let (tangent, handedness) = item.tangent(index);
        Self { vertex, tangent, handedness, color: item.color(index) }
    }

    #[inline(always)]
    fn vertex(&self) -> Vertex {
        self.vertex
    }

    #[inline(always)]
    fn alpha(&self) -> f32 {
        self.color.alpha
    }

    #[inline(always)]
    fn tangent(&self, _: &Item) -> (Vec3, f32) {
        (self.tangent, self.handedness)
    }

    #[inline(never)]
    fn finish(batch: &Batch<Self>, item: &Item, surfaces: &mut Surfaces) {
        if item.part.colors.is_some() {
            surfaces.tint(&batch.map(inline!(|f| f.color)));
        }
        let Surfaces { points, tangent, material, .. } = surfaces;
        if let Some(tangent) = tangent {
            **tangent = batch.map(inline!(|f| f.tangent));
        }
        if item.material.is_bumpy() {
            points.normal =
                batch.map(inline!(|f| tbn(f, item, points).to_world(material.normal.get(f.lane()))));
        }
    }
}

channels! {
    /// For Gouraud shading.
    pub(crate) struct Lit { vertex: Vertex, light: Sides, alpha: f32 }
}

impl Varyings for Lit {
    #[inline(always)]
    fn new(item: &Item, index: usize, vertex: Vertex) -> Self {
        let light = item.lit.as_ref().expect("only lit parts have these varyings")[index];
        Self { vertex, light, alpha: item.color(index).alpha }
    }

    #[inline(always)]
    fn vertex(&self) -> Vertex {
        self.vertex
    }

    #[inline(always)]
    fn alpha(&self) -> f32 {
        self.alpha
    }

    /// The interpolated colour, times the colour map, is passed on as if the surface gave it off.
    #[inline(never)]
    fn finish(batch: &Batch<Self>, _: &Item, Surfaces { points, material, .. }: &mut Surfaces) {
        material.emission = batch.map(inline!(|f| {
            let i = f.lane();
            let behind = 0.5 - 0.5 * side(f.vertex.normal, points.face.get(i));
            material.emission.get(i) + f.light.front.lerp(f.light.back, behind) * material.color.get(i)
        }));
        material.opacity = batch.map(inline!(|f| material.opacity.get(f.lane()) * f.alpha));
    }
}

/// Finds what each fragment shows, and hands that to `shade`.
#[inline(always)]
pub(super) fn with_surfaces<V: Varyings, T>(
    batch: &Batch<V>,
    item: &Item,
    view: &View,
    shade: impl FnOnce(&Surfaces) -> T,
) -> T {
    let uniform = item.filter.is_none().then(|| item.material.values(|_| Rgb::WHITE.into()));
    let (points, material) = (&mut points(batch, item, view), &mut material(batch, item));
    let mut tangent = item.is_ward.then(|| Wide::splat(item.up));
    let Material { is_unlit, alpha_mode, .. } = *item.material;
    let mut surfaces =
        Surfaces { uniform, is_unlit, alpha_mode, ..Surfaces::plain(points, tangent.as_mut(), material) };
    let values;
    if let Some(mapped) = &item.material.layers {
        values = layers(batch, item, surfaces.points, mapped);
        surfaces.layers = Some(SurfaceLayers { values: &values, absorption: mapped.absorption });
    }
    V::finish(batch, item, &mut surfaces);
    shade(&surfaces)
}

/// A function of its own writes its result in place, where a `match` would have it copied.
#[inline(never)]
fn material<V: Varyings>(batch: &Batch<V>, item: &Item) -> Wide<raster::MaterialPoint> {
    let Some(filter) = item.filter else { return Wide::splat(item.material.values(|_| Rgb::WHITE.into())) };
    with_lookups(batch, item, filter, |lookups| item.reads.points(&item.material, lookups))
}

/// With their directions in world space.
#[inline(never)]
fn layers<V: Varyings>(
    batch: &Batch<V>,
    item: &Item,
    points: &Wide<SurfacePoint>,
    mapped: &MappedLayers,
) -> Wide<Layers> {
    let axes = batch.map(inline!(|f| {
        let Basis { tangent, bitangent, normal } = tbn(f, item, points);
        (tangent, bitangent, normal)
    }));
    match item.filter.filter(|_| mapped.has_maps()) {
        Some(filter) => with_lookups(batch, item, filter, |lookups| lookups.layers(mapped, &axes)),
        None => plain_layers(mapped, &axes),
    }
}

/// The TBN basis of a fragment, whose unbumped normal is among the `points`.
#[inline(always)]
fn tbn<V: Varyings>(f: &Fragment<V>, item: &Item, points: &Wide<SurfacePoint>) -> Basis {
    // Seen from behind, the whole basis turns over with the normal.
    let (side, (tangent, handedness)) = (side(f.vertex().normal, points.face.get(f.lane())), f.tangent(item));
    Basis::tbn(points.normal.get(f.lane()), tangent * side, handedness * side)
}

#[inline(never)]
fn points<V: Varyings>(batch: &Batch<V>, item: &Item, view: &View) -> Wide<SurfacePoint> {
    batch.map(inline!(|f| {
        let Vertex { position, normal, .. } = f.vertex();
        let (a, b, c) =
            (f.corner(0).vertex().position, f.corner(1).vertex().position, f.corner(2).vertex().position);
        // Unscaled, the area of a very small or large triangle would not fit a float.
        let face = ((b - a) * item.inverse_size).cross(&((c - a) * item.inverse_size));
        // Both sides are lit. Going by the eye, not the winding, also suits files whose windings are mixed.
        let to_seen_side = side(face, view.towards_eye(position));
        let is_zero = f32::from(u8::from(is_missing(normal)));
        let share = side(normal, face) * to_seen_side * (1.0 - is_zero);
        let face = unit(face) * to_seen_side;
        SurfacePoint { position, face, normal: unit(normal) * share + face * is_zero, pixel: f.pixel() }
    }))
}

#[inline(always)]
pub(super) fn with_lookups<V: Varyings, T>(
    batch: &Batch<V>,
    item: &Item,
    filter: Filter,
    read: impl FnOnce(&mut Lookups) -> T,
) -> T {
    read(&mut Lookups {
        filter,
        more: item.part.more_uvs.iter().map(|uvs| footprints_in(uvs, batch, item)).collect(),
        first: &mut batch.map(inline!(|f| f.footprint(inline!(|v| v.vertex().uv)))),
    })
}

/// The footprints in another set of `uvs`. Few parts have one, so it is no varying: each fragment fetches its corners'.
#[inline(never)]
fn footprints_in<V: Varyings>(uvs: &[Vec2], batch: &Batch<V>, item: &Item) -> Wide<Footprint> {
    let ids = batch.primitive_id();
    let uv = |index: u32| uvs.get(index as usize).copied().unwrap_or_default();
    let corners: [_; LANES] =
        std::array::from_fn(|lane| item.part.mesh.triangles[ids.get(lane) as usize].map(uv));
    batch.map(inline!(|f| {
        let ([a, b, c], origin) = (corners[f.lane()], f.corner(0).vertex().position);
        let edge = inline!(|corner| (f.corner(corner).vertex().position - origin) * item.inverse_size);
        let (first, second) = (edge(1), edge(2));
        let normal = first.cross(&second);
        // The gradients of the barycentric coordinates β and γ turn a step along the triangle into one in uv.
        let per_area = item.inverse_size / fast::max(normal.dot(&normal), f32::MIN_POSITIVE);
        let (beta, gamma) = (second.cross(&normal), normal.cross(&first));
        let step = inline!(|d: Vec3| ((b - a) * beta.dot(&d) + (c - a) * gamma.dot(&d)) * per_area);
        let at = f.barycentric();
        Footprint {
            uv: a + (b - a) * at.y + (c - a) * at.z,
            ddx: step(f.ddx().vertex().position),
            ddy: step(f.ddy().vertex().position),
        }
    }))
}
