//! A BVH over shapes of any kind.

use std::{hint::select_unpredictable, ops::ControlFlow};

use raster_scene::{fast, math::Bounds, vectorized};

use super::{
    node::{Node, SLACK, Tree},
    split::{Item, Split},
};
use crate::{
    Hit, Plane, Ray, Shape,
    batch::{BATCH, Rays, padded, select},
    shape::Simple,
};

/// The most spheres for which a batch of rays is quicker testing them all than walking the tree.
const FEW_SPHERES: usize = 48;

/// Shapes, arranged for finding what a ray hits. Infinite ones stay outside the tree, and every ray
/// tests them. Of two shapes hit at the same distance, the earlier in the list wins.
pub struct ShapeBvh {
    shapes: Vec<Box<dyn Shape>>,
    all: ShapeTree,
    /// Those that a batch of rays tests with one ray in each SIMD lane, by their indices.
    simple: Vec<(usize, Simple)>,
    /// The others, if those are any.
    rest: Option<ShapeTree>,
}

/// A tree over some of the shapes.
struct ShapeTree {
    tree: Tree,
    /// The shape in each leaf.
    leaves: Vec<usize>,
    /// The infinite ones. If all are planes they are in the second list, which needs no dynamic dispatch.
    unbounded: Vec<usize>,
    planes: Vec<(usize, Plane)>,
}

impl ShapeBvh {
    /// Builds the tree on all threads.
    pub fn new(shapes: Vec<Box<dyn Shape>>, split: Split) -> Self {
        let all = ShapeTree::new(&shapes, split, |_| true);
        let known = shapes.iter().enumerate().filter_map(|(i, shape)| Some((i, Simple::of(&**shape)?)));
        let mut simple: Vec<_> = known.collect();
        let is_plane = |(_, shape): &(usize, Simple)| matches!(shape, Simple::Plane(_));
        let with_spheres = simple.iter().filter(|shape| !is_plane(shape)).count() <= FEW_SPHERES;
        simple.retain(|shape| if is_plane(shape) { all.unbounded.is_empty() } else { with_spheres });
        let is_other = |index| simple.binary_search_by_key(&index, |shape| shape.0).is_err();
        let rest = (!simple.is_empty()).then(|| ShapeTree::new(&shapes, split, is_other));
        Self { shapes, all, simple, rest }
    }

    /// The shapes, in the order given.
    pub fn shapes(&self) -> &[Box<dyn Shape>] {
        &self.shapes
    }

    /// The AABB round the finite shapes.
    pub fn bounds(&self) -> Bounds {
        self.all.tree.bounds
    }

    /// The index of the first shape on the ray, and the hit.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<(usize, Hit)> {
        if self.shapes.is_empty() { None } else { self.all.search::<true>(&self.shapes, ray) }
    }

    /// Whether any shape is on the ray.
    #[inline]
    pub fn blocks(&self, ray: &Ray) -> bool {
        !self.shapes.is_empty() && self.all.search::<false>(&self.shapes, ray).is_some()
    }

    /// Records the `FIRST` hit, or else any, of each of `count` rays that is nearer than the hit it has.
    pub(crate) fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize) {
        if self.rest.is_some() {
            vectorized!(|_| self.trace_simple(rays, count));
        }
        let group = self.rest.as_ref().unwrap_or(&self.all);
        if group.leaves.is_empty() && group.unbounded.is_empty() {
            return;
        }
        // Most rays pass all of the root's AABBs, which is quicker to see for many rays at once.
        let mut near = [u32::from(!group.unbounded.is_empty()); BATCH];
        if let Some(root) = group.tree.nodes.first() {
            vectorized!(|_| mark_near(root, rays, count, &mut near));
        }
        for &i in select(count, &mut [0; BATCH], |i| (near[i] != 0) & rays.is_open::<FIRST>(i)) {
            if let Some((index, hit)) = group.search::<FIRST>(&self.shapes, &rays.ray(i.into())) {
                rays.record(i.into(), index as u32, hit);
            }
        }
    }

    #[inline(always)]
    fn trace_simple(&self, rays: &mut Rays, count: usize) {
        for &(index, shape) in &self.simple {
            let (target, lanes) = (index as u32, 0..padded(count));
            match shape {
                Simple::Plane(plane) => {
                    for i in lanes {
                        rays.shorten(i, target, plane.distance(&rays.ray(i)));
                    }
                }
                Simple::Sphere(sphere) => {
                    for i in lanes {
                        rays.shorten(i, target, sphere.distance(&rays.ray(i)));
                    }
                }
            }
        }
    }
}

impl ShapeTree {
    fn new(shapes: &[Box<dyn Shape>], split: Split, holds: impl Fn(usize) -> bool) -> Self {
        let (mut items, mut unbounded) = (Vec::new(), Vec::new());
        for (index, shape) in shapes.iter().enumerate().filter(|&(index, _)| holds(index)) {
            match Item::new(index, shape.bounds()) {
                Some(item) => items.push(item),
                None => unbounded.push(index),
            }
        }
        let (tree, leaves) = Tree::build(&mut items, 0, split, 1);
        let leaves = leaves.iter().map(|leaf| leaf[0].index as usize).collect();
        let plane = |&i: &usize| {
            if let Simple::Plane(plane) = Simple::of(&*shapes[i])? { Some((i, plane)) } else { None }
        };
        // A tie between infinite shapes is settled by testing them in order, so they stay in one list.
        match unbounded.iter().map(plane).collect() {
            Some(planes) => Self { tree, leaves, unbounded: Vec::new(), planes },
            None => Self { tree, leaves, unbounded, planes: Vec::new() },
        }
    }

    /// The `FIRST` hit, or else any.
    fn search<const FIRST: bool>(&self, shapes: &[Box<dyn Shape>], ray: &Ray) -> Option<(usize, Hit)> {
        let (mut rest, mut nearest) = (*ray, None);
        for &(index, plane) in &self.planes {
            let t = plane.distance(ray);
            let is_nearer = (ray.near < t) & (t < rest.far);
            (rest.far, nearest) = select_unpredictable(is_nearer, (t, Some(index)), (rest.far, nearest));
        }
        let mut found = nearest.map(|index| (index, Hit::at(rest.far)));
        if !FIRST && found.is_some() {
            return found;
        }
        let mut test = |index: usize, far: &mut f32| {
            let wins_ties = found.is_some_and(|(other, _)| index < other);
            let rest = Ray { far: if wins_ties { far.next_up() } else { *far }, ..*ray };
            let Some(hit) = shapes[index].intersect(&rest) else { return ControlFlow::Continue(()) };
            (found, *far) = (Some((index, hit)), hit.t);
            if FIRST { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if self.unbounded.iter().try_for_each(|&index| test(index, &mut rest.far)).is_continue() {
            let visit = |leaf: usize, far: &mut f32| test(self.leaves[leaf], far);
            vectorized!(|simd| self.tree.traverse::<_, FIRST>(simd, &rest, visit));
        }
        found
    }
}

/// Marks the rays that may meet one of the AABBs of `node`.
#[inline(always)]
fn mark_near(node: &Node, rays: &Rays, count: usize, near: &mut [u32; BATCH]) {
    for child in 0..node.used() {
        let planes = node.planes.map(|[low, high]| [low[child], high[child]]);
        for (i, near) in near[..padded(count)].iter_mut().enumerate() {
            let (mut entry, mut exit) = (0.0, rays.far[i]);
            for (axis, [low, high]) in planes.into_iter().enumerate() {
                let (origin, inverse) = (rays.origin.0[axis][i], 1.0 / rays.direction.0[axis][i]);
                let (a, b) = ((low - origin) * inverse, (high - origin) * inverse);
                (entry, exit) = (fast::max(fast::min(a, b), entry), fast::min(fast::max(a, b), exit));
            }
            *near |= u32::from(entry <= exit * SLACK);
        }
    }
}
