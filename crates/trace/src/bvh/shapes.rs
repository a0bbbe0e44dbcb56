//! A BVH over shapes of any kind.

use std::ops::ControlFlow;

use fearless_simd::dispatch;
use raster_scene::math::Bounds;

use super::{Split, Tree, split::Item};
use crate::{Hit, Ray, Shape};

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
