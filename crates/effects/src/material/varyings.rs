//! From vertices to [`Surfaces`]. Every varying costs time, so each part carries only those it needs.

use raster::{Batch, Channels, Wide, brdf::Basis, prelude::*};

use super::{
    item::{Item, Sides},
    maps::Texels,
};
use crate::surface::{SurfacePoint, Surfaces, View, side};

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

    #[inline(always)]
    fn alpha(&self) -> f32 {
        self.color.alpha
    }

    fn finish(batch: &Batch<Self>, item: &Item, surfaces: &mut Surfaces) {
        if item.part.colors.is_some() {
            surfaces.tint(&batch.map(inline!(|f| f.color)));
        }
        let Surfaces { points, tangent, material } = surfaces;
        // Seen from behind, the whole TBN basis turns over with the normal.
        let sides = batch.map(inline!(|f| side(f.vertex.normal, points.face.get(f.lane()))));
        *tangent = batch.map(inline!(|f| f.tangent * sides.get(f.lane())));
        if item.material.is_bumpy() {
            points.normal = batch.map(inline!(|f| {
                let (i, n) = (f.lane(), material.normal.get(f.lane()));
                let handedness = sides.get(i) * 1f32.copysign(f.handedness);
                Basis::with_tangent(points.normal.get(i), tangent.get(i)).to_world(vec3(
                    n.x,
                    n.y * handedness,
                    n.z,
                ))
            }));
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
    fn finish(batch: &Batch<Self>, _: &Item, Surfaces { points, material, .. }: &mut Surfaces) {
        material.emission = batch.map(inline!(|f| {
            let i = f.lane();
            let behind = 0.5 - 0.5 * side(f.vertex.normal, points.face.get(i));
            material.emission.get(i) + f.light.front.lerp(f.light.back, behind) * material.color.get(i)
        }));
        material.opacity = batch.map(inline!(|f| material.opacity.get(f.lane()) * f.alpha));
    }
}

/// Finds what each fragment shows.
#[inline]
pub(super) fn surfaces<V: Varyings>(batch: &Batch<V>, item: &Item, view: &View) -> Surfaces {
    let mut surfaces = Surfaces {
        points: points(batch, item, view),
        tangent: Wide::splat(item.up),
        material: match item.filter {
            None => Wide::splat(item.material.values(|_| Rgb::WHITE.into())),
            Some(filter) => Texels::new(&footprints(batch), filter, |_| true).points(&item.material),
        },
    };
    V::finish(batch, item, &mut surfaces);
    surfaces
}

fn points<V: Varyings>(batch: &Batch<V>, item: &Item, view: &View) -> Wide<SurfacePoint> {
    batch.map(inline!(|f| {
        let Vertex { position, normal, .. } = f.vertex();
        let (a, b, c) =
            (f.corner(0).vertex().position, f.corner(1).vertex().position, f.corner(2).vertex().position);
        // Unscaled, the area of a very small or large triangle would not fit a float.
        let face = unit(((b - a) * item.inverse_size).cross(&((c - a) * item.inverse_size)));
        // Both sides are lit. Going by the eye, not the winding, also suits files whose windings are mixed.
        let face = face * side(face, view.towards_eye(position));
        // The trace of `face` stands in for a normal of zero.
        let normal = unit(normal * side(normal, face) + face * 1e-6);
        SurfacePoint { position, face, normal, pixel: f.pixel() }
    }))
}

pub(super) fn footprints<V: Varyings>(batch: &Batch<V>) -> Wide<raster::texture::Footprint> {
    batch.map(inline!(|f| f.footprint(inline!(|v| v.vertex().uv))))
}
