//! Occlusion culling. The few parts that are large on the screen and cheap to draw are the occluders.
//!
//! What lies wholly behind one of their faces is found by geometry, in `faces.rs`. If much is left, it gets occlusion
//! queries: the occluders are drawn into a depth buffer, and each small part is tested as one rectangle at its nearest
//! depth. If no sample of that passes the z-test, no sample of the part would. The samples are the picture's own, so
//! even a slit thinner than a pixel hides nothing.

mod faces;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use raster::{AlphaMode, Result, prelude::*};

use self::faces::Face;
use crate::frustum::Instance;

/// About how many pixels can be tested in the time that one hidden triangle takes.
const PIXELS_PER_TRIANGLE: usize = 16;
/// A draw itself costs about as much as this many triangles.
const TRIANGLES_PER_DRAW: usize = 100;
/// The faces of at most this many triangles are tested by geometry.
const MOST_FACES: usize = 256;
/// Queries that did not repay their time are left out of so many pictures, since the next is mostly like the last.
const PAUSE: u32 = 15;
/// A rectangle is this much nearer than its AABB, for the rounding of depths.
const SLACK: f32 = 2e-6;

pub(crate) struct OcclusionCulling {
    frame: Frame<()>,
    depth: Image<f32>,
    pause: Pause,
}

/// How many more `pictures` go without queries, if they have so many `parts` in view.
#[derive(Default)]
struct Pause {
    parts: usize,
    pictures: u32,
}

impl OcclusionCulling {
    pub fn new(width: usize, height: usize, antialias: Antialias) -> Result<Self> {
        let frame = Frame::for_render(width, height, (), antialias)?;
        Ok(Self { frame, depth: Image::new(1, 1, 1.0)?, pause: Pause::default() })
    }

    /// Drops the `instances` that others hide.
    pub fn cull(&mut self, instances: &mut Vec<Instance>, world_to_clip: &Mat4) -> Result<()> {
        let size = self.frame.size();
        let occluders: Vec<_> =
            instances.iter().copied().filter(|own| is_large(own, size) && is_solid(own)).collect();
        let mut budget = MOST_FACES;
        for occluder in &occluders {
            let Some(left) = budget.checked_sub(occluder.part.mesh.triangles.len()) else { continue };
            let faces = Face::all(occluder, world_to_clip, size);
            instances.retain(|own| {
                !(may_hide(occluder, own)
                    && faces.iter().any(|face| face.hides(own.pixels, own.nearest - SLACK)))
            });
            budget = left;
        }
        self.query(instances, &occluders, world_to_clip)
    }

    /// Drops the small `instances` of which no sample shows past the `occluders`, if there is enough to be gained.
    fn query(
        &mut self,
        instances: &mut Vec<Instance>,
        occluders: &[Instance],
        world_to_clip: &Mat4,
    ) -> Result<()> {
        let ((width, height), parts) = (self.frame.size(), instances.len());
        if self.pause.parts == parts && self.pause.pictures > 0 {
            self.pause.pictures -= 1;
            return Ok(());
        }
        let may_be_hidden =
            |own| !is_large(own, (width, height)) && occluders.iter().any(|by| may_hide(by, own));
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
            for occluder in occluders {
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
        let saved = queried.iter().filter(|&&index| is_hidden[index].load(Relaxed));
        if saved.map(|&index| cost(&instances[index])).sum::<usize>() < width * height {
            self.pause = Pause { parts, pictures: PAUSE };
        }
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

fn is_large(instance: &Instance, (width, height): (usize, usize)) -> bool {
    instance.pixels.width * instance.pixels.height > cost(instance).max(width * height / 64)
}

fn may_hide(occluder: &Instance, other: &Instance) -> bool {
    let (a, b) = (occluder.pixels, other.pixels);
    let overlap = a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    overlap && occluder.nearest < other.nearest
}
