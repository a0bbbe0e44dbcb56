//! Gouraud shading: light each vertex, and let the rasterizer interpolate the colours.
//!
//! It is cheap, but a highlight or a shadow that falls between vertices is lost.

use raster::{Batch, LANES, Lanes, Material, prelude::*};
use rayon::prelude::*;

use crate::{
    item::Item,
    lighting::Lighting,
    maps::Lookup,
    surface::{Place, Surfaces, side},
    varyings::Varyings,
};

channels! {
    /// A vertex's colour on the side that its normal points to, and on the other.
    pub(crate) struct Sides { front: Rgb, back: Rgb }
}

channels! {
    pub(crate) struct Lit { vertex: Vertex, light: Sides, alpha: f32 }
}

/// Lights the vertices of `item`, 64 at a time, with the stages that otherwise light fragments.
pub(crate) fn light_vertices(item: &Item, lighting: &Lighting) -> Vec<Sides> {
    let material = Material { emission: Rgb::BLACK, ..item.material.clone() };
    let mut lit = vec![Sides { front: Rgb::BLACK, back: Rgb::BLACK }; item.part.mesh.vertices.len()];
    lit.par_chunks_mut(LANES).enumerate().for_each(|(chunk, lit)| {
        let indices: [usize; LANES] = std::array::from_fn(|lane| chunk * LANES + lane.min(lit.len() - 1));
        let (vertices, colors) =
            (indices.map(|index| item.vertex(index)), indices.map(|index| item.color(index)));
        let [front, back] = [1.0, -1.0].map(|way: f32| {
            let place = || {
                lanes!(|i| {
                    let normal = unit(vertices[i].normal) * way;
                    Place { position: vertices[i].position, face: normal, normal, pixel: Vec2::zeros() }
                })
            };
            let mut surfaces = Surfaces::plain(place, &material, item.up);
            surfaces.tint(&Lanes::from_fn(|i| colors[i]));
            lighting.radiance(&surfaces)
        });
        for (lane, sides) in lit.iter_mut().enumerate() {
            *sides = Sides { front: front.get(lane), back: back.get(lane) };
        }
    });
    lit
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

    /// The interpolated colour, times the colour map, is passed on as if the surface gave it off.
    fn finish(batch: &Batch<Self>, item: &Item, lookup: Option<&Lookup>, surfaces: &mut Surfaces) {
        let map = lookup.zip(item.material.color_map.as_ref());
        let texels = map.map_or(Lanes::splat(Rgb::WHITE.into()), |(lookup, map)| lookup.sample(map));
        surfaces.emission = batch.map(inline!(|f| {
            let behind = 0.5 - 0.5 * side(f.vertex.normal, surfaces.place.get(f.lane()).face);
            surfaces.emission.get(f.lane())
                + f.light.front.lerp(f.light.back, behind) * texels.get(f.lane()).rgb
        }));
        surfaces.tint(&batch.map(inline!(|f| Rgb::WHITE.with_alpha(f.alpha))));
    }
}
