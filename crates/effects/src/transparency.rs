//! Transparency. Blending is right only from far to near, and two steps see to that.
//!
//! 1. The triangles of all transparent parts are sorted by their centres. That is nearly right, but not
//!    where triangles cross, or where a large one lies close to another.
//! 2. Each sample holds back its two nearest layers, and blends only what is behind them. Any three layers
//!    come out in order, and so do more, unless the first step put one of them three points late.

use raster::{Wide, prelude::*};
use rayon::prelude::*;

use crate::{
    fat_pixel::{FatPixel, narrow, widen},
    lighting::Lighting,
    material::{Item, Shade, fragment_stage, vertex_stage, with_varyings},
    surface::{Surfaces, View},
};

/// The transparent triangles of a frame, from far to near.
pub(crate) struct Sorted {
    /// The vertex numbers of each triangle, within its own part.
    corners: Vec<[u32; 3]>,
    /// The item and length of each run of triangles that can be drawn together.
    runs: Vec<(usize, usize)>,
    /// `[0, 1, 2]`, `[3, 4, 5]`, … as far as the longest run needs.
    separate: Vec<[u32; 3]>,
}

impl Sorted {
    pub fn new(items: &[Item], camera: &Camera) -> Self {
        let mut order = Vec::new();
        for (index, item) in items.iter().enumerate().filter(|(_, item)| item.is_blended()) {
            let mesh = &item.part.mesh;
            let to_z = (camera.world_to_view() * item.model_to_world).row(2).transpose();
            order.par_extend(mesh.triangles.par_iter().map(|&corners| {
                let vertices = corners.iter().filter_map(|&i| mesh.vertices.get(i as usize));
                (vertices.map(|vertex| to_z.dot(&vertex.position.push(1.0))).sum::<f32>(), index, corners)
            }));
        }
        order.retain(|(_, index, corners)| {
            corners.iter().all(|&i| (i as usize) < items[*index].part.mesh.vertices.len())
        });
        order.par_sort_by(|a, b| a.0.total_cmp(&b.0));
        let runs: Vec<_> = order.chunk_by(|a, b| a.1 == b.1).map(|run| (run[0].1, run.len())).collect();
        let longest = runs.iter().map(|&(_, length)| length as u32).max().unwrap_or(0);
        let separate = (0..longest).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        Self { corners: order.into_iter().map(|(.., corners)| corners).collect(), runs, separate }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Draws them over pixels that hold a colour and no layers yet.
    pub fn draw<'a>(
        &'a self,
        pass: &mut Pass<'a, FatPixel>,
        items: &'a [Item],
        view: &'a View,
        shade: Shade<'a, Layer>,
    ) {
        let mut rest = self.corners.as_slice();
        for &(index, length) in &self.runs {
            let (item, (run, later)) = (&items[index], rest.split_at(length));
            let geometry = Geometry::triangles(run.as_flattened(), &self.separate[..length]);
            with_varyings!(item, |V| {
                pass.draw_batches_blended(
                    geometry,
                    vertex_stage::<V>(item, view),
                    fragment_stage(item, view, shade),
                    insert,
                )
            })
            .cull(item.cull());
            rest = later;
        }
    }
}

channels! {
    /// One transparent fragment. A layer of zeros is clear, and infinitely far away.
    pub(crate) struct Layer { color: Rgba, nearness: f32 }
}

channels! {
    struct Layers { behind: Rgb, far: Layer, near: Layer }
}

/// The fragment shader of transparent parts.
pub(crate) fn layer(lighting: &Lighting, camera: &Camera, surfaces: &Surfaces) -> Wide<Layer> {
    let colors = lighting.shade(surfaces);
    // Distances are from the near plane, since an orthographic camera may see behind its eye.
    let (eye, forwards) = (nearest_point(camera), camera.axes() * -Vec3::z());
    lanes!(|i| {
        let alpha = fast::saturate(surfaces.material.opacity.get(i));
        let nearness = 1.0 / (surfaces.points.get(i).position - eye).dot(&forwards).abs();
        // What is wholly clear should not take the place of a layer that matters.
        Layer { color: colors.get(i).with_alpha(alpha), nearness: if alpha > 0.0 { nearness } else { 0.0 } }
    })
}

/// The middle of the camera's near plane.
fn nearest_point(camera: &Camera) -> Vec3 {
    let m = camera.view_to_clip();
    camera.eye() - camera.axes() * Vec3::z() * ((m.m34 + m.m44) / (m.m33 + m.m43))
}

/// The blend function: of the new layer and the two held back, the farthest is blended.
#[inline(always)]
fn insert(new: Layer, pixel: FatPixel) -> FatPixel {
    let Layers { behind, far, near } = narrow(pixel);
    let (farthest, other) = in_order(far, new);
    let (far, near) = in_order(near, other);
    widen(Layers { behind: blend::alpha(farthest.color, behind), far, near })
}

/// The farther and the nearer. Of two at one distance, the second is in front.
#[inline(always)]
fn in_order(a: Layer, b: Layer) -> (Layer, Layer) {
    #[inline(always)]
    fn pick(first: bool, a: Layer, b: Layer) -> Layer {
        let share = f32::from(u8::from(first));
        Layer {
            color: a.color * share + b.color * (1.0 - share),
            nearness: if first { a.nearness } else { b.nearness },
        }
    }
    (pick(a.nearness <= b.nearness, a, b), pick(a.nearness > b.nearness, a, b))
}

/// Blends the layers that were held back.
pub(crate) fn flatten(pixels: &Wide<FatPixel>) -> Wide<Rgb> {
    lanes!(|i| {
        let Layers { behind, far, near } = narrow(pixels.get(i));
        blend::alpha(near.color, blend::alpha(far.color, behind))
    })
}
