//! Walking many rays through the tree, each taking one step in turn.
//!
//! In a large scene a lone ray mostly waits: for its next node to come from memory, and on branches that
//! cannot be foreseen. Here no step branches on what it finds, and none needs the step before it, which was
//! another ray's. So the processor works on several at once.

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::{
    LEAF, Node, SLACK, WIDTH,
    traverse::Slabs,
    triangles::{RayView, TriangleBvh},
};
use crate::{Hit, batch::Rays};

/// Rays that walk together. Their stacks fit the nearest cache.
const GROUP: usize = 64;

/// The room on each ray's stack. The rare ray that needs more starts again alone.
const STACK: usize = 64;

/// Lies at the bottom of each stack.
const DONE: u32 = u32::MAX;

/// One ray on its way.
struct Walker {
    slabs: Slabs,
    view: RayView,
    far: f32,
    /// The leaf or node that it visits next.
    next: u32,
    /// The children that it has yet to visit, and where it enters them.
    height: usize,
    children: [u32; STACK],
    entries: [f32; STACK],
}

impl Walker {
    /// Stacks those children of `node` that the ray meets. With `SORTED`, the nearest is on top.
    #[inline(always)]
    fn open<S: Simd, const SORTED: bool>(&mut self, simd: S, node: &Node) {
        let (met, entries) = self.slabs.test(simd, node, self.far);
        let (children, top) = (u32x8::load_array_ref(simd, &node.children), self.height);
        let count = met.to_bitmask().count_ones() as usize;
        if SORTED {
            let entries = met.select(entries, f32x8::splat(simd, f32::INFINITY));
            let nearest =
                (entries.simd_eq(entries.reduce_min()) & met).to_bitmask().trailing_zeros() % WIDTH as u32;
            let others = met & !u32x8::from_fn(simd, |lane| lane as u32).simd_eq(nearest);
            children.compress(others).store_slice(&mut self.children[top..top + WIDTH]);
            entries.compress(others).store_slice(&mut self.entries[top..top + WIDTH]);
            self.children[top + count.saturating_sub(1)] = node.children[nearest as usize];
        } else {
            children.compress(met).store_slice(&mut self.children[top..top + WIDTH]);
        }
        self.height += count;
    }

    /// Ends the ray at `far`, and drops the children beyond.
    #[inline(always)]
    fn shorten(&mut self, far: f32) {
        let mut kept = 1;
        for i in 1..self.height {
            (self.children[kept], self.entries[kept]) = (self.children[i], self.entries[i]);
            kept += usize::from(self.entries[i] <= far * SLACK);
        }
        (self.far, self.height) = (far, kept);
    }
}

impl Node {
    /// Reads a little from each of its cache lines.
    #[inline(always)]
    fn touch(&self) -> u32 {
        let [a, _, b, _, c, _] = &self.planes;
        a[0].to_bits() ^ b[0].to_bits() ^ c[0].to_bits() ^ self.used
    }
}

/// Which walkers visit a node next, and which a leaf.
#[derive(Clone, Copy)]
struct Turns {
    lists: [[u8; GROUP]; 2],
    counts: [usize; 2],
}

impl Turns {
    const NONE: Self = Self { lists: [[0; GROUP]; 2], counts: [0; 2] };

    /// Takes the top of a walker's stack, and gives it a turn for that unless it is done.
    #[inline(always)]
    fn add(&mut self, number: u8, walker: &mut Walker) {
        walker.height -= 1;
        walker.next = walker.children[walker.height % STACK];
        let wanted = [walker.next & LEAF == 0, (walker.next & LEAF != 0) & (walker.next != DONE)];
        for (kind, wanted) in wanted.into_iter().enumerate() {
            self.lists[kind][self.counts[kind] % GROUP] = number;
            self.counts[kind] += usize::from(wanted);
        }
    }

    #[inline(always)]
    fn of(&self, kind: usize) -> &[u8] {
        &self.lists[kind][..self.counts[kind]]
    }
}

impl TriangleBvh {
    /// Records the `FIRST` hit, or else any, of the `open` rays.
    #[inline(always)]
    pub(super) fn trace_many<S: Simd, const FIRST: bool>(&self, simd: S, rays: &mut Rays, open: &[u16]) {
        let mut walkers = Vec::<Walker>::with_capacity(GROUP);
        for group in open.chunks(GROUP).filter(|_| !self.tree.nodes.is_empty()) {
            let mut turns = Turns::NONE;
            for (number, &i) in group.iter().enumerate() {
                let ray = rays.ray(i.into());
                let (slabs, view, far) = (Slabs::new(&ray), RayView::new(&ray), ray.far);
                if number == walkers.len() {
                    walkers.push(Walker {
                        slabs,
                        view,
                        far,
                        next: 0,
                        height: 0,
                        children: [DONE; STACK],
                        entries: [0.0; STACK],
                    });
                }
                let walker = &mut walkers[number];
                let height = if (ray.origin + ray.direction).sum().is_nan() { 1 } else { 2 };
                (walker.slabs, walker.view, walker.far, walker.height, walker.children[1]) =
                    (slabs, view, far, height, 0);
                turns.add(number as u8, walker);
            }
            while turns.counts != [0, 0] {
                turns = self.step::<S, FIRST>(simd, &turns, &mut walkers, rays, group);
            }
        }
    }

    /// Lets each walker have its turn, and returns the next turns.
    #[inline(always)]
    fn step<S: Simd, const FIRST: bool>(
        &self,
        simd: S,
        turns: &Turns,
        walkers: &mut [Walker],
        rays: &mut Rays,
        group: &[u16],
    ) -> Turns {
        let mut next = Turns::NONE;
        // Asking for all the nodes and leaves first has them fetched side by side.
        let place = |&number: &u8| (walkers[usize::from(number)].next & !LEAF) as usize;
        let nodes = turns.of(0).iter().map(|number| self.tree.nodes[place(number)].touch());
        let leaves = turns.of(1).iter().map(|number| self.leaves[place(number)].touch());
        std::hint::black_box(nodes.chain(leaves).fold(0, |all, bits| all ^ bits));
        for &number in turns.of(0) {
            let walker = &mut walkers[usize::from(number)];
            if walker.height > STACK - WIDTH {
                self.trace_one::<FIRST>(rays, group[usize::from(number)].into());
                continue;
            }
            walker.open::<S, FIRST>(simd, &self.tree.nodes[walker.next as usize]);
            next.add(number, walker);
        }
        for &number in turns.of(1) {
            let walker = &mut walkers[usize::from(number)];
            if let Some(hit) =
                walker.view.intersect(simd, &self.leaves[(walker.next & !LEAF) as usize], 0.0, walker.far)
            {
                rays.record(group[usize::from(number)].into(), Rays::MESH, hit);
                if !FIRST {
                    continue;
                }
                walker.shorten(hit.t);
            }
            next.add(number, walker);
        }
        next
    }

    #[cold]
    fn trace_one<const FIRST: bool>(&self, rays: &mut Rays, i: usize) {
        let ray = rays.ray(i);
        let hit = if FIRST { self.intersect(&ray) } else { self.blocks(&ray).then(|| Hit::at(ray.far)) };
        hit.into_iter().for_each(|hit| rays.record(i, Rays::MESH, hit));
    }
}
