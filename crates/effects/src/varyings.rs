//! From vertices to [`Surfaces`]. Every varying costs time, so each part carries only those it needs.

use raster::{Batch, Channels, Lanes, prelude::*};

use crate::{
    item::Item,
    maps::Lookup,
    surface::{Place, Surfaces, View, side},
};

/// What a part's vertex shader hands to its fragment shader.
pub(crate) trait Varyings: Channels {
    /// The varyings of vertex number `index`, which is `vertex` in world space.
    fn new(item: &Item, index: usize, vertex: Vertex) -> Self;

    fn vertex(&self) -> Vertex;

    /// Applies whatever there is besides the vertex.
    fn finish(_: &Batch<Self>, _: &Item, _: Option<&Lookup>, _: &mut Surfaces) {}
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
    /// For parts with vertex colours, or with a normal or height map.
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

    fn finish(batch: &Batch<Self>, item: &Item, lookup: Option<&Lookup>, surfaces: &mut Surfaces) {
        surfaces.tint(&batch.map(inline!(|f| f.color)));
        // Seen from behind, the whole tangent frame turns over with the normal.
        let sides = batch.map(inline!(|f| side(f.vertex.normal, surfaces.place.get(f.lane()).face)));
        surfaces.tangent = batch.map(inline!(|f| f.tangent * sides.get(f.lane())));
        if let Some(lookup) = lookup {
            let handedness = batch.map(inline!(|f| sides.get(f.lane()) * 1f32.copysign(f.handedness)));
            lookup.bump(&item.material, &handedness, surfaces);
        }
    }
}

/// A fragment shader: finds what is there, and then lets `shade` light it or store it.
#[inline]
pub(crate) fn with_surfaces<V: Varyings, T>(
    batch: &Batch<V>,
    item: &Item,
    view: &View,
    shade: impl FnOnce(&Surfaces) -> T,
) -> T {
    let mut surfaces = Surfaces::plain(|| places(batch, item, view), &item.material, item.up);
    apply_maps(batch, item, &mut surfaces);
    shade(&surfaces)
}

fn places<V: Varyings>(batch: &Batch<V>, item: &Item, view: &View) -> Lanes<Place> {
    batch.map(inline!(|f| {
        let Vertex { position, normal, .. } = f.vertex();
        let (a, b, c) =
            (f.corner(0).vertex().position, f.corner(1).vertex().position, f.corner(2).vertex().position);
        // Unscaled, the area of a very small or large triangle would not fit a float.
        let face = unit(((b - a) * item.smallness).cross(&((c - a) * item.smallness)));
        // Both sides are lit. Going by the eye, not the winding, also suits files whose windings are mixed.
        let face = face * side(face, view.towards_eye(position));
        // The trace of `face` stands in for a normal of zero.
        let normal = unit(normal * side(normal, face) + face * 1e-6);
        Place { position, face, normal, pixel: f.pixel() }
    }))
}

fn apply_maps<V: Varyings>(batch: &Batch<V>, item: &Item, surfaces: &mut Surfaces) {
    let lookup =
        item.filter.map(|filter| Lookup { footprints: batch.map(inline!(|f| f.footprint(uv))), filter });
    if let Some(lookup) = &lookup {
        lookup.paint(&item.material, surfaces);
    }
    V::finish(batch, item, lookup.as_ref(), surfaces);
}

#[inline(always)]
fn uv(varyings: &impl Varyings) -> Vec2 {
    varyings.vertex().uv
}
