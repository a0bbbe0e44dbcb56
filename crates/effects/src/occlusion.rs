//! Occlusion culling, by occlusion queries.
//!
//! The few parts that are large on the screen and cheap to draw are the occluders, and are drawn into a depth buffer.
//! Each small part is then tested as one rectangle at its nearest depth. If no sample of that passes the z-test, no
//! sample of the part would. The samples are the picture's own, so even a slit thinner than a pixel hides nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use raster::{AlphaMode, Rect, Result, prelude::*};

use crate::frustum::Instance;

/// About how many pixels can be tested in the time that one hidden triangle takes.
const PIXELS_PER_TRIANGLE: usize = 16;
/// A draw itself costs about as much as this many triangles.
const TRIANGLES_PER_DRAW: usize = 100;
/// A rectangle is this much nearer than its AABB, for the rounding of depths.
const SLACK: f32 = 2e-6;

pub(crate) struct OcclusionCulling {
    frame: Frame<()>,
    depth: Image<f32>,
}

impl OcclusionCulling {
    pub fn new(width: usize, height: usize, antialias: Antialias) -> Result<Self> {
        Ok(Self { frame: Frame::for_render(width, height, (), antialias)?, depth: Image::new(1, 1, 1.0)? })
    }

    /// Drops the `instances` that others hide, if there is enough to be gained.
    pub fn cull(&mut self, instances: &mut Vec<Instance>, world_to_clip: &Mat4) -> Result<()> {
        let (width, height) = self.frame.size();
        let is_large = |own: &Instance| area(own.pixels) > cost(own).max(width * height / 64);
        let occluders: Vec<_> = instances.iter().filter(|own| is_large(own) && is_solid(own)).collect();
        let may_be_hidden = |own: &Instance| {
            let hides = |by: &&Instance| by.nearest < own.nearest && overlap(by.pixels, own.pixels);
            !is_large(own) && occluders.iter().any(hides)
        };
        let queried: Vec<_> =
            (0..instances.len()).filter(|&index| may_be_hidden(&instances[index])).collect();
        if queried.iter().map(|&index| cost(&instances[index])).sum::<usize>() < 3 * width * height {
            return Ok(());
        }

        let corner = |x: usize, y: usize, depth| {
            vec4(2.0 * x as f32 / width as f32 - 1.0, 1.0 - 2.0 * y as f32 / height as f32, depth, 1.0)
        };
        let mut rectangles = Mesh { vertices: Vec::new(), triangles: Vec::new() };
        let is_hidden: Vec<_> = instances.iter().map(|_| AtomicBool::new(false)).collect();
        for &index in &queried {
            let (Instance { pixels, nearest, .. }, first) =
                (&instances[index], rectangles.vertices.len() as u32);
            let (xs, ys) = ([pixels.x, pixels.x + pixels.width], [pixels.y, pixels.y + pixels.height]);
            let depth = (nearest - SLACK).clamp(-1.0, 1.0 - SLACK);
            rectangles
                .vertices
                .extend(ys.map(|y| xs.map(|x| (corner(x, y, depth), index as u32))).as_flattened());
            rectangles.triangles.extend([[first, first + 1, first + 2], [first + 2, first + 1, first + 3]]);
            is_hidden[index].store(true, Relaxed);
        }
        self.frame.try_render_depth(&mut self.depth, |pass| {
            for occluder in &occluders {
                let model_to_clip = world_to_clip * occluder.model_to_world;
                let place = move |vertex: &Vertex| apply(&model_to_clip, vertex.position);
                pass.draw_depth(&occluder.part.mesh, place).cull(occluder.cull());
            }
            // Since it discards, the shader runs on every fragment that passes, and they hide nothing from each other.
            let note = |indices: &Batch<u32>| {
                let flags = indices.iter().map(|index| &is_hidden[index as usize]);
                flags.filter(|flag| flag.load(Relaxed)).for_each(|flag| flag.store(false, Relaxed));
                lanes!(|_lane| None::<()>)
            };
            pass.draw_batches(&rectangles, |&corner: &(Vec4, u32)| corner, note).depth_write(false);
        })?;
        let mut is_hidden = is_hidden.into_iter().map(AtomicBool::into_inner);
        instances.retain(|_| is_hidden.next() != Some(true));
        Ok(())
    }
}

/// What drawing it takes even if it is hidden, in pixels tested.
fn cost(instance: &Instance) -> usize {
    (instance.part.mesh.triangles.len() + TRIANGLES_PER_DRAW) * PIXELS_PER_TRIANGLE
}

fn is_solid(instance: &Instance) -> bool {
    instance.alpha_mode() == AlphaMode::Opaque
        && instance.material.is_none_or(|material| !material.transmits())
}

fn area(pixels: Rect) -> usize {
    pixels.width * pixels.height
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}
