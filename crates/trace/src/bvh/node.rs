//! The tree in memory.

use raster_scene::math::Bounds;

use super::order::Orders;

/// Children in a node, and triangles in a leaf.
pub(super) const WIDTH: usize = 8;

/// Marks a child as the number of a leaf rather than of a node.
pub(super) const LEAF: u32 = 1 << 31;

/// A ray's exit from an AABB is moved this much later, which is more than rounding can have moved it earlier.
pub(super) const SLACK: f32 = 1.0 + 8.0 * f32::EPSILON;

/// The AABBs of eight children, one to a SIMD lane. Unused lanes hold empty AABBs.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Node {
    /// For each axis, the smallest and the largest coordinate.
    pub planes: [[[f32; WIDTH]; 2]; 3],
    pub children: [u32; WIDTH],
    pub orders: Orders,
}

/// The AABBs alone; what the leaves hold is kept by whoever owns the tree. Node 0 is the root.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub bounds: Bounds,
}

impl Node {
    pub const EMPTY: Self = {
        let (low, high) = ([f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]);
        Self { planes: [[low, high]; 3], children: [LEAF; WIDTH], orders: Orders::PLAIN }
    };

    /// How many children it has.
    #[inline(always)]
    pub fn used(&self) -> usize {
        self.planes[0][0].iter().filter(|&&low| low < f32::INFINITY).count()
    }

    pub fn push(&mut self, bounds: Bounds, child: u32) {
        // A little room, so that rounding never loses a ray that runs along a face or a flat AABB.
        let room = 4.0 * f32::EPSILON * bounds.size().max();
        let lane = self.used();
        for axis in 0..3 {
            self.planes[axis][0][lane] = (bounds.min[axis] - room).next_down();
            self.planes[axis][1][lane] = (bounds.max[axis] + room).next_up();
        }
        self.children[lane] = child;
    }

    /// The same node without its last child.
    pub fn without_last(mut self) -> Self {
        let last = self.used() - 1;
        for [low, high] in &mut self.planes {
            (low[last], high[last]) = (f32::INFINITY, f32::NEG_INFINITY);
        }
        self
    }
}
