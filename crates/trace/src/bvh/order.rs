//! The order in which to visit a node's children, worked out when the tree is built.
//!
//! A hit in a near child rules out the far ones, but sorting them by distance takes as long as testing them. Each node
//! stands for a small binary tree, though, and the signs of a ray's direction tell which half of each fork it comes to
//! first. So a node has one order for each octant (Fuetterling, Lojewski, Pfreundt, Hamann and Ebert, 2017).

use fearless_simd::{prelude::*, u32x8};
use raster_scene::math::Bounds;

use super::node::WIDTH;

/// A bit for each axis along which a ray goes backwards.
#[derive(Clone, Copy)]
pub(super) struct Octant(u8);

impl Octant {
    const COUNT: usize = 8;

    #[inline(always)]
    pub fn new([x, y, z]: [bool; 3]) -> Self {
        Self(u8::from(x) | u8::from(y) << 1 | u8::from(z) << 2)
    }
}

/// For each octant, some of a node's lanes as hexadecimal digits, with the farthest lowest.
#[derive(Clone, Copy)]
pub(super) struct Orders([u32; Octant::COUNT]);

/// The orders of the children that one subtree has become.
#[derive(Clone, Copy)]
pub(super) struct Ordered {
    orders: Orders,
    count: u32,
    bounds: Bounds,
}

impl Ordered {
    /// The child in one `lane`.
    pub fn child(lane: usize, bounds: Bounds) -> Self {
        Self { orders: Orders([lane as u32; _]), count: 1, bounds }
    }

    /// The two halves of a fork, which are told apart along the axis where they overlap least.
    pub fn fork(a: Self, b: Self) -> Self {
        let step = b.bounds.center() - a.bounds.center();
        let axis =
            step.component_div(&(a.bounds.size() + b.bounds.size()).add_scalar(f32::MIN_POSITIVE)).iamax();
        let orders = std::array::from_fn(|octant| {
            let goes_backwards = octant >> axis & 1 == 1;
            let (near, far) = if goes_backwards == (step[axis] < 0.0) { (a, b) } else { (b, a) };
            near.orders.0[octant] << (4 * far.count) | far.orders.0[octant]
        });
        Self { orders: Orders(orders), count: a.count + b.count, bounds: a.bounds.union(b.bounds) }
    }

    /// Those of a whole node. The spare digits name its last lane, which is then empty.
    pub fn of_node(self) -> Orders {
        Orders(self.orders.0.map(|order| order | 0x7777_7777u32.unbounded_shl(4 * self.count)))
    }
}

impl Orders {
    /// The lanes as they come.
    pub const PLAIN: Self = Self([0x7654_3210; _]);

    /// The lanes from the farthest to the nearest.
    #[inline(always)]
    pub fn far_to_near<S: Simd>(&self, simd: S, Octant(octant): Octant) -> u32x8<S> {
        let digits = u32x8::splat(simd, self.0[usize::from(octant) % Octant::COUNT]);
        (digits >> u32x8::from_fn(simd, |place| 4 * place as u32)) & (WIDTH as u32 - 1)
    }
}

#[cfg(test)]
mod tests {
    use raster_scene::{math::*, vectorized};

    use super::*;
    use crate::bvh::{
        node::Tree,
        split::{Item, Split},
    };

    #[test]
    fn a_row_of_children_is_ordered_along_the_ray() {
        for (axis, count) in [(0, 8), (1, 5), (2, 2), (1, 1)] {
            let cube = |i: usize| {
                let corner = Vec3::ith(axis, (i * 3 % 8) as f32 * 2.0);
                Item::new(i, Bounds::of([corner, corner.add_scalar(1.0)]))
            };
            let mut items: Vec<_> = (0..count).filter_map(cube).collect();
            let root = Tree::build(&mut items, 0, Split::Sah, 1).0.nodes[0];
            for bits in 0..Octant::COUNT {
                let backwards = [0, 1, 2].map(|axis| bits >> axis & 1 == 1);
                let lanes =
                    vectorized!(|simd| root.orders.far_to_near(simd, Octant::new(backwards)).to_array());
                let sign = if backwards[axis] { -1.0 } else { 1.0 };
                let along = lanes.map(|lane| root.planes[axis][0][lane as usize] * sign);
                assert!(along[..count].is_sorted_by(|far, near| far > near && far.is_finite()), "{along:?}");
                assert!(along[count..].iter().all(|spare| spare.is_infinite()), "{along:?}");
            }
        }
    }
}
