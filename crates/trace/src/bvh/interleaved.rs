//! Interleaved traversal: many rays go through the tree, each taking one step in turn.
//!
//! In a large scene a lone ray mostly waits: for its next node to come from memory, and on branches that
//! cannot be foreseen. Here no step branches on what it finds, and none needs the step before it, which was
//! another ray's. So the processor works on several at once, and a node has a whole round in which to arrive.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8, u32x16};

use raster_scene::simd::prefetch_many;

use super::{
    leaf::{Leaf, LeafHits, ShearedRay},
    node::{LEAF, Node, SLACK, WIDTH},
    order::Octant,
    traverse::Slabs,
};
use crate::{
    Hit, Ray,
    batch::{BATCH, Column, Rays, padded},
};

/// Rays that walk together. Their stacks fit the nearest cache.
const GROUP: usize = 64;

/// The room on each ray's stack. The rare ray that needs more starts again alone. With 48 a traversal's size
/// would be a power of two, and all would compete for the same cache sets.
const STACK: usize = 56;

/// A tree with no more leaves than this stays in the cache, and prefetching would only cost time.
const CACHED_LEAVES: usize = 2000;

/// The next step of a ray that has none.
const DONE: u32 = u32::MAX;

/// The height of a stack that holds only [`DONE`].
const EMPTY: usize = 1;

/// One ray on its way.
#[repr(C, align(64))]
struct Traversal {
    slabs: Slabs,
    sheared: ShearedRay,
    octant: Octant,
    far: f32,
    /// Its place in the batch.
    ray: u16,
    height: usize,
    /// The children that it has yet to visit, and where it enters them. Below them lies [`DONE`].
    children: [u32; STACK],
    entries: [f32; STACK],
}

impl Traversal {
    #[inline(always)]
    fn new(rays: &Rays, i: u16) -> Self {
        let ray = rays.ray(i.into());
        let slabs = Slabs::new(&ray);
        Self {
            slabs,
            octant: slabs.octant(),
            sheared: ShearedRay::new(&ray),
            far: ray.far,
            ray: i,
            height: EMPTY,
            children: [DONE; STACK],
            entries: [0.0; STACK],
        }
    }

    /// Takes on another ray.
    #[inline(always)]
    fn restart(&mut self, rays: &Rays, i: u16) {
        Self { slabs: self.slabs, sheared: self.sheared, octant: self.octant, far: self.far, .. } =
            Self::new(rays, i);
        (self.ray, self.height) = (i, EMPTY);
    }

    /// Stacks those children of `node` that the ray meets. If they are `SORTED`, the nearest goes on top.
    #[inline(always)]
    fn open<S: Simd, const SORTED: bool>(&mut self, simd: S, node: &Node) {
        let (met, entries) = self.slabs.test(simd, node, self.far);
        let children = u32x8::load_array_ref(simd, &node.children);
        if SORTED {
            let bytes = (node.orders.far_to_near(simd, self.octant) * 0x0404_0404 + 0x0302_0100).to_bytes();
            let entries = met.select(entries, f32x8::splat(simd, f32::INFINITY)).swizzle_dyn(bytes);
            self.push(entries.simd_lt(f32::INFINITY), children.swizzle_dyn(bytes), Some(entries));
        } else {
            self.push(met, children, None);
        }
    }

    /// Stacks the `chosen` ones of eight children.
    #[inline(always)]
    fn push<S: Simd>(&mut self, chosen: mask32x8<S>, children: u32x8<S>, entries: Option<f32x8<S>>) {
        let top = self.height..self.height + WIDTH;
        children.compress(chosen).store_slice(&mut self.children[top.clone()]);
        if let Some(entries) = entries {
            entries.compress(chosen).store_slice(&mut self.entries[top]);
        }
        self.height += chosen.to_bitmask().count_ones() as usize;
    }

    /// Takes the top of the stack.
    #[inline(always)]
    fn pop(&mut self) -> u32 {
        self.height -= 1;
        self.children[self.height]
    }

    /// Ends the ray at a hit, and drops from the stack what lies beyond that.
    #[inline(always)]
    fn shorten<S: Simd>(&mut self, simd: S, far: f32) {
        let height = std::mem::replace(&mut self.height, EMPTY);
        for first in (EMPTY..height).step_by(WIDTH) {
            let children = u32x8::from_slice(simd, &self.children[first..first + WIDTH]);
            let entries = f32x8::from_slice(simd, &self.entries[first..first + WIDTH]);
            let is_stacked = u32x8::from_fn(simd, |lane| lane as u32).simd_lt((height - first) as u32);
            self.push(is_stacked & entries.simd_le(far * SLACK), children, Some(entries));
        }
        self.far = far;
    }
}

/// Some of the traversals, as one bit for each.
#[derive(Clone, Copy, PartialEq)]
struct BitSet(u64);

impl BitSet {
    const NONE: Self = Self(0);

    /// Those whose `values` are at least `least`.
    #[inline(always)]
    fn at_least<S: Simd>(simd: S, values: &[u32; GROUP], least: u32) -> Self {
        let mut bits = 0;
        for (vector, values) in values.as_chunks().0.iter().enumerate() {
            bits |= u32x16::load_array_ref(simd, values).simd_ge(least).to_bitmask() << (16 * vector);
        }
        Self(bits)
    }

    #[inline(always)]
    fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Adds `number` if it is `wanted`, without a branch.
    #[inline(always)]
    fn add_if(&mut self, wanted: bool, number: usize) {
        self.0 |= u64::from(wanted) << number;
    }
}

impl Iterator for BitSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// 1 for each open ray that meets a child of the `root`. Outdoors most do not, and with a ray in each SIMD lane they
/// are ruled out far sooner than a traversal could start.
#[inline(always)]
pub(super) fn meet_root<const FIRST: bool>(root: &Node, rays: &Rays, count: usize) -> Column<u32> {
    let mut meets = [0; BATCH];
    for (i, meets) in meets[..padded(count)].iter_mut().enumerate() {
        let ray = rays.ray(i);
        let (slabs, mut is_met) = (Slabs::new(&ray), false);
        for child in 0..WIDTH {
            is_met |= slabs.meets(root, child, ray.far);
        }
        *meets = u32::from(is_met & rays.is_open::<FIRST>(i) & ray.is_valid());
    }
    meets
}

/// Records the `FIRST` hit, or else any, of the `open` rays below the node `root`. One whose stack is full is searched `alone`.
#[inline(always)]
pub(super) fn trace<S: Simd, const FIRST: bool>(
    simd: S,
    nodes: &[Node],
    leaves: &[Leaf],
    root: u32,
    rays: &mut Rays,
    open: &[u16],
    alone: &dyn Fn(&Ray) -> Option<Hit>,
) {
    let leaf = |child: u32| &leaves[(child & !LEAF) as usize];
    let mut waiting = open.iter();
    let mut traversals = ArrayVec::<_, GROUP>::new();
    for &i in waiting.by_ref().take(GROUP) {
        traversals.push(Traversal::new(rays, i));
    }
    // The leaf or node that each visits next.
    let mut next = [root; GROUP];
    let mut leaf_hits = [LeafHits::none(simd); GROUP];
    let (mut busy, mut at_leaves) = (BitSet::NONE, BitSet::NONE);
    (0..traversals.len()).for_each(|number| busy.add_if(true, number));
    // Each loop is kept short, so that the processor sees several of its turns at once.
    while busy != BitSet::NONE {
        for number in busy.without(at_leaves) {
            let traversal = &mut traversals[number];
            // There must be room for its children, and for `shorten` to read a whole vector past those.
            if traversal.height <= STACK - 2 * WIDTH {
                traversal.open::<S, FIRST>(simd, &nodes[next[number] as usize]);
            } else {
                let i = traversal.ray.into();
                alone(&rays.ray(i)).into_iter().for_each(|hit| rays.record(i, Rays::MESH, hit));
                traversal.height = EMPTY;
            }
        }
        let mut with_hits = BitSet::NONE;
        for number in at_leaves {
            let traversal = &traversals[number];
            let is_hit;
            (is_hit, leaf_hits[number]) =
                traversal.sheared.intersect(simd, leaf(next[number]), 0.0, traversal.far);
            with_hits.add_if(is_hit, number);
        }
        for number in with_hits {
            let traversal = &mut traversals[number];
            let hit = leaf_hits[number].first(leaf(next[number]));
            rays.record(traversal.ray.into(), Rays::MESH, hit);
            if FIRST {
                traversal.shorten(simd, hit.t);
            } else {
                traversal.height = EMPTY;
            }
        }
        for number in busy {
            next[number] = traversals[number].pop();
            if leaves.len() > CACHED_LEAVES {
                let node = select_unpredictable(next[number] < LEAF, next[number], root);
                prefetch_many(nodes.as_ptr().wrapping_add(node as usize), 1);
            }
        }
        let done = BitSet(busy.0 & BitSet::at_least(simd, &next, DONE).0);
        busy = busy.without(done);
        at_leaves = BitSet(busy.0 & BitSet::at_least(simd, &next, LEAF).0);
        if leaves.len() > CACHED_LEAVES {
            at_leaves.for_each(|number| prefetch_many(leaf(next[number]), 1));
        }
        for (number, &i) in done.zip(&mut waiting) {
            traversals[number].restart(rays, i);
            next[number] = root;
            busy.add_if(true, number);
        }
    }
}
