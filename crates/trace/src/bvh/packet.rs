//! Packet traversal: 16 rays that run side by side go through the tree as one.
//!
//! Camera rays of neighbouring pixels visit the same nodes, and so do their shadow rays to a small light. So a node is
//! tested once for them all, by interval arithmetic. The children that pass, and their triangles, are then tested with a
//! ray in each SIMD lane. Rays that turn out to part ways are left to `interleaved.rs`.

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, f32x16, mask32x8, mask32x16, prelude::*, u32x16};
use raster_scene::{inline, simd::hints::overwrite};

use super::{
    build::MAX_DEPTH,
    leaf::{Leaf, ShearedRay, intersect_sheared, shear},
    node::{LEAF, Node, WIDTH},
    traverse::{overlap, sink_last, take_lane},
};
use crate::batch::{Column, Rays, SIMD_WIDTH, padded};

/// Fewer rays than this are quicker singly.
const FEWEST: u32 = 6;
/// The most by which any coordinate of their directions may differ.
const MOST_SPREAD: f32 = 0.1;
/// A packet that meets more leaves than this is among triangles so small that its rays share little, and it gives up.
const MOST_LEAVES: u32 = 24;

/// Records the `FIRST` hit, or else any, of those `open` rays that form packets, and closes them.
#[inline(always)]
pub(super) fn trace<S: Simd, const FIRST: bool>(
    simd: S,
    (nodes, leaves, root): (&[Node], &[Leaf], u32),
    rays: &mut Rays,
    count: usize,
    open: &mut Column<u32>,
) {
    // A batch's rays are mostly of one kind. So it stops trying if more vectors fail to form a packet than succeed.
    let mut lead = 0;
    for vector in 0..padded(count) / SIMD_WIDTH {
        let flags = u32x16::load_array(simd, open.as_chunks().0[vector]);
        let counted = u32x16::from_fn(simd, |lane| lane as u32).simd_lt((count - vector * SIMD_WIDTH) as u32);
        let wanted = flags.simd_gt(0) & counted;
        if wanted.to_bitmask().count_ones() < FEWEST {
            continue;
        }
        let Some(mut packet) = Packet::new(rays, vector, wanted) else {
            lead -= 1;
            if lead < -1 { return } else { continue }
        };
        let members = packet.active;
        if !packet.traverse::<FIRST>(nodes, leaves, root) {
            return;
        }
        packet.record(rays, vector);
        members.select(u32x16::splat(simd, 0), flags).store_array(&mut open.as_chunks_mut().0[vector]);
        lead += 1;
    }
}

/// Rays that go the same way along each axis, and fastest along the same one.
struct Packet<S: Simd> {
    origin: [f32x16<S>; 3],
    inverse: [f32x16<S>; 3],
    backwards: [bool; 3],
    /// For each axis, the origin and the inverse direction that give the earliest entry into a slab, and those that
    /// give the latest exit.
    earliest: [(f32, f32); 3],
    latest: [(f32, f32); 3],
    /// See [`ShearedRay`].
    axes: [usize; 3],
    shear: [f32x16<S>; 3],
    /// The lanes that still search.
    active: mask32x16<S>,
    /// Their hits so far.
    is_hit: mask32x16<S>,
    far: f32x16<S>,
    coordinates: [f32x16<S>; 2],
    piece: u32x16<S>,
}

impl<S: Simd> Packet<S> {
    /// Those of the `wanted` rays of one `vector` that are like the first, if they are enough and close enough.
    #[inline(always)]
    fn new(rays: &Rays, vector: usize, wanted: mask32x16<S>) -> Option<Self> {
        let simd = wanted.token();
        let leader =
            rays.ray(vector * SIMD_WIDTH + wanted.to_bitmask().trailing_zeros() as usize % SIMD_WIDTH);
        let origin = each_axis(inline!(|axis| lanes(simd, &rays.origin.0[axis], vector)));
        let direction = each_axis(inline!(|axis| lanes(simd, &rays.direction.0[axis], vector)));
        let (axes @ [x, y, z], mut active) = (ShearedRay::axes(leader.direction), wanted);
        for (own, &leading) in direction.iter().zip(&leader.direction) {
            active &= (*own * leading).simd_gt(0.0) & (*own - leading).abs().simd_lt(MOST_SPREAD);
        }
        active &= direction[z].abs().simd_gt(direction[x].abs().max(direction[y].abs()));
        if active.to_bitmask().count_ones() < FEWEST {
            return None;
        }

        let (inverse, backwards) = (
            each_axis(inline!(|axis| direction[axis].recip())),
            each_axis(|axis| leader.direction[axis] < 0.0),
        );
        // The least and the greatest along the way that the rays go.
        let range = inline!(|values: f32x16<S>, axis: usize| {
            let (low, high) = (least(values, active), -least(-values, active));
            if backwards[axis] { (high, low) } else { (low, high) }
        });
        let (origins, inverses) = (
            each_axis(inline!(|axis| range(origin[axis], axis))),
            each_axis(inline!(|axis| range(inverse[axis], axis))),
        );
        let zero = f32x16::splat(simd, 0.0);
        Some(Self {
            origin,
            inverse,
            backwards,
            earliest: each_axis(|axis| (origins[axis].1, inverses[axis].0)),
            latest: each_axis(|axis| (origins[axis].0, inverses[axis].1)),
            axes,
            shear: [direction[x] * inverse[z], direction[y] * inverse[z], inverse[z]],
            active,
            is_hit: mask32x16::splat(simd, false),
            far: lanes(simd, &rays.far, vector),
            coordinates: [zero; 2],
            piece: zero.bitcast(),
        })
    }

    /// Returns false if it gives up.
    #[inline(always)]
    fn traverse<const FIRST: bool>(&mut self, nodes: &[Node], leaves: &[Leaf], root: u32) -> bool {
        // Each waits as `node · WIDTH + lane`, by which its AABB is found again.
        let mut waiting = ArrayVec::<(u32, f32), { MAX_DEPTH * WIDTH }>::new();
        let (mut current, mut far) = (root, -least(-self.far, self.active));
        let mut budget = MOST_LEAVES;
        loop {
            let (met, entries) = self.may_meet(&nodes[current as usize], far);
            let (mut lanes, entries, base) = (met.to_bitmask() as u32, entries.to_array(), waiting.len());
            while lanes != 0 {
                let lane = take_lane(&mut lanes);
                waiting.push((current * WIDTH as u32 + lane as u32, entries[lane]));
                if FIRST {
                    sink_last(&mut waiting[base..]);
                }
            }
            current = loop {
                let Some((place, _)) = waiting.pop() else { return true };
                let (node, lane) = (&nodes[place as usize / WIDTH], place as usize % WIDTH);
                let child = node.children[lane];
                if self.meet(node, lane).all_false() {
                    continue;
                } else if child & LEAF == 0 {
                    break child;
                } else if budget == 0 {
                    return false;
                }
                budget -= 1;
                self.intersect(&leaves[(child & !LEAF) as usize]);
                if !FIRST {
                    self.active &= !self.is_hit;
                    if self.active.all_false() {
                        return true;
                    }
                }
                far = -least(-self.far, self.active);
            };
        }
    }

    /// The children that some ray may meet before `far`, and a distance before which none enters them.
    #[inline(always)]
    fn may_meet(&self, node: &Node, far: f32) -> (mask32x8<S>, f32x8<S>) {
        let simd = self.far.simd;
        let slab = inline!(|axis: usize| {
            let (planes, first) = (&node.planes[axis], usize::from(self.backwards[axis]));
            let reach = inline!(|plane, (origin, inverse): (f32, f32)| {
                (f32x8::load_array_ref(simd, plane) - origin) * inverse
            });
            (reach(&planes[first], self.earliest[axis]), reach(&planes[first ^ 1], self.latest[axis]))
        });
        overlap((f32x8::splat(simd, 0.0), f32x8::splat(simd, far)), slab)
    }

    /// The rays that do meet one `child`.
    #[inline(always)]
    fn meet(&self, node: &Node, child: usize) -> mask32x16<S> {
        let simd = self.far.simd;
        let slab = inline!(|axis: usize| {
            let (planes, first) = (&node.planes[axis], usize::from(self.backwards[axis]));
            let reach =
                inline!(|plane| (f32x16::splat(simd, plane) - self.origin[axis]) * self.inverse[axis]);
            (reach(planes[first][child]), reach(planes[first ^ 1][child]))
        });
        overlap((f32x16::splat(simd, 0.0), self.far), slab).0 & self.active
    }

    /// Tests all the rays against each triangle of `leaf` in turn.
    #[inline(always)]
    fn intersect(&mut self, leaf: &Leaf) {
        let (simd, origin) = (self.far.simd, each_axis(inline!(|axis| self.origin[self.axes[axis]])));
        for lane in 0..leaf.count() as usize {
            let corner = inline!(|corner| {
                let coordinate =
                    inline!(|axis| f32x16::splat(simd, leaf.coordinate(self.axes[axis], corner, lane)));
                shear(each_axis(inline!(|axis| coordinate(axis) - origin[axis])), self.shear)
            });
            let (inside, t, u, v) = intersect_sheared(corner(0), corner(1), corner(2));
            let hit = inside & t.simd_gt(0.0) & t.simd_lt(self.far) & self.active;
            (self.is_hit, self.far) = (self.is_hit | hit, hit.select(t, self.far));
            self.coordinates = [hit.select(u, self.coordinates[0]), hit.select(v, self.coordinates[1])];
            self.piece = hit.select(u32x16::splat(simd, leaf.index(lane)), self.piece);
        }
    }

    #[inline(always)]
    fn record(&self, rays: &mut Rays, vector: usize) {
        let (simd, [u, v]) = (self.far.simd, &mut rays.coordinates);
        for (column, new) in [(&mut rays.far, self.far), (u, self.coordinates[0]), (v, self.coordinates[1])] {
            overwrite(&mut column.as_chunks_mut().0[vector], self.is_hit, new);
        }
        for (column, new) in
            [(&mut rays.piece, self.piece), (&mut rays.target, u32x16::splat(simd, Rays::MESH))]
        {
            let stored = &mut column.as_chunks_mut().0[vector];
            self.is_hit.select(new, u32x16::load_array(simd, *stored)).store_array(stored);
        }
    }
}

#[inline(always)]
fn each_axis<T>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, column: &Column, vector: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, &column.as_chunks().0[vector])
}

/// The least of the `chosen` values.
#[inline(always)]
fn least<S: Simd>(values: f32x16<S>, chosen: mask32x16<S>) -> f32 {
    chosen.select(values, f32x16::splat(values.simd, f32::INFINITY)).reduce_min()
}
