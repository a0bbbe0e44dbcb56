//! A BVH over shapes of any kind.

use std::ops::ControlFlow;

use fearless_simd::dispatch;
use raster_scene::{fast, math::Bounds};

use super::{Node, SLACK, Split, Tree, split::Item};
use crate::{
    Hit, Ray, Shape,
    batch::{BATCH, Rays, padded, select},
};

/// Shapes, arranged for finding what a ray hits. Infinite ones stay outside the tree, and every ray
/// tests them. Of two shapes hit at the same distance, the earlier in the list wins.
pub struct ShapeBvh {
    shapes: Vec<Box<dyn Shape>>,
    tree: Tree,
    /// The shape in each leaf.
    leaves: Vec<usize>,
    unbounded: Vec<usize>,
}

impl ShapeBvh {
    /// Builds the tree on all threads.
    pub fn new(shapes: Vec<Box<dyn Shape>>, split: Split) -> Self {
        let (mut items, mut unbounded) = (Vec::new(), Vec::new());
        for (index, shape) in shapes.iter().enumerate() {
            match Item::new(index, shape.bounds()) {
                Some(item) => items.push(item),
                None => unbounded.push(index),
            }
        }
        let (tree, leaves) = Tree::build(&mut items, split, 1);
        Self { shapes, tree, leaves: leaves.iter().map(|leaf| leaf[0].index as usize).collect(), unbounded }
    }

    /// The shapes, in the order given.
    pub fn shapes(&self) -> &[Box<dyn Shape>] {
        &self.shapes
    }

    /// The box round the finite shapes.
    pub fn bounds(&self) -> Bounds {
        self.tree.bounds
    }

    /// The index of the first shape on the ray, and the hit.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<(usize, Hit)> {
        if self.shapes.is_empty() { None } else { self.search::<true>(ray) }
    }

    /// Whether any shape is on the ray.
    #[inline]
    pub fn blocks(&self, ray: &Ray) -> bool {
        !self.shapes.is_empty() && self.search::<false>(ray).is_some()
    }

    /// Records the `FIRST` hit, or else any, of each of `count` rays that is nearer than the hit it has.
    pub(crate) fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize) {
        if self.shapes.is_empty() {
            return;
        }
        // Most rays pass all of the root's boxes, which is quicker to see for many rays at once.
        let mut near = [u32::from(!self.unbounded.is_empty()); BATCH];
        if let Some(root) = self.tree.nodes.first() {
            dispatch!(self.tree.level, _ => mark_near(root, rays, count, &mut near));
        }
        for &i in select(count, &mut [0; BATCH], |i| (near[i] != 0) & rays.is_open::<FIRST>(i)) {
            if let Some((index, hit)) = self.search::<FIRST>(&rays.ray(i.into())) {
                rays.record(i.into(), index as u32, hit);
            }
        }
    }

    /// The `FIRST` hit, or else any.
    fn search<const FIRST: bool>(&self, ray: &Ray) -> Option<(usize, Hit)> {
        let mut found: Option<(usize, Hit)> = None;
        let mut test = |index: usize, far: &mut f32| {
            let wins_ties = found.is_some_and(|(other, _)| index < other);
            let rest = Ray { far: if wins_ties { far.next_up() } else { *far }, ..*ray };
            let Some(hit) = self.shapes[index].intersect(&rest) else { return ControlFlow::Continue(()) };
            (found, *far) = (Some((index, hit)), hit.t);
            if FIRST { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut rest = *ray;
        if self.unbounded.iter().try_for_each(|&index| test(index, &mut rest.far)).is_continue() {
            dispatch!(self.tree.level, simd => {
                self.tree.traverse::<_, FIRST>(simd, &rest, |leaf, far| test(self.leaves[leaf], far))
            });
        }
        found
    }
}

/// Marks the rays that may meet one of the boxes of `node`.
#[inline(always)]
fn mark_near(node: &Node, rays: &Rays, count: usize, near: &mut [u32; BATCH]) {
    for child in 0..node.used as usize {
        let planes = node.planes.map(|lanes| lanes[child]);
        for (i, near) in near[..padded(count)].iter_mut().enumerate() {
            let (mut entry, mut exit) = (0.0, rays.far[i]);
            for axis in 0..3 {
                let (origin, pace) = (rays.origin.0[axis][i], 1.0 / rays.direction.0[axis][i]);
                let (a, b) = ((planes[axis] - origin) * pace, (planes[axis + 3] - origin) * pace);
                (entry, exit) = (fast::max(fast::min(a, b), entry), fast::min(fast::max(a, b), exit));
            }
            *near |= u32::from(entry <= exit * SLACK);
        }
    }
}
