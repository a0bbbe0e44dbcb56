//! Building the tree: grow a binary one from the top down, and then collapse it into nodes of eight.
//!
//! A ray opens a node with a probability in proportion to its area. So the best collapse is the one whose nodes have the
//! least area in all, which dynamic programming finds (Ylitie, Karras and Laine, 2017).

use arrayvec::ArrayVec;
use raster_scene::math::*;

use super::{
    node::{LEAF, Node, Tree, WIDTH},
    order::Ordered,
    split::{Cluster, Item, Split},
};

/// From this depth on, splits are at the median, so that no scene can make the tree much deeper.
const FREE_DEPTH: usize = 48;

/// Each median level divides the items by two, and there are fewer than 2³² of them.
pub(super) const MAX_DEPTH: usize = FREE_DEPTH + 32;

/// Subtrees with fewer items than this are not worth sharing between threads.
const PARALLEL: usize = 2048;

/// A part of the binary tree.
struct Subtree<'a> {
    bounds: Bounds,
    contents: Contents<'a>,
}

enum Contents<'a> {
    Leaf(&'a [Item]),
    Fork(Box<Fork<'a>>),
}

struct Fork<'a> {
    halves: [Subtree<'a>; 2],
    /// [`Subtree::cost`] for 1, 2, … lanes.
    costs: [f64; WIDTH - 1],
}

/// The subtrees that are the children of one node.
type Children<'t, 'a> = ArrayVec<&'t Subtree<'a>, WIDTH>;

impl Tree {
    /// The tree over `items`, and the items of each leaf. `leaf_size` is a power of two.
    ///
    /// The first `apart` items, which must not be all, have the root's last child to themselves.
    pub(super) fn build(
        items: &mut [Item],
        apart: usize,
        split: Split,
        leaf_size: usize,
    ) -> (Self, Vec<&[Item]>) {
        let (first, rest) = items.split_at_mut(apart);
        let (first, rest) = (Cluster::new(first), Cluster::new(rest));
        let mut tree = Self { nodes: Vec::new(), bounds: first.aabb.union(rest.aabb).bounds() };
        let mut leaves = Vec::new();
        if !rest.items.is_empty() {
            let last = (apart > 0).then(|| Subtree::grow(first, split, leaf_size, 0));
            let (rest, mut children) = (Subtree::grow(rest, split, leaf_size, 0), Children::new());
            let ordered = rest.open(WIDTH - usize::from(apart > 0), &mut children);
            let ordered =
                last.as_ref().map_or(ordered, |last| Ordered::fork(ordered, last.add_to(&mut children)));
            tree.flatten(children, ordered, &mut leaves);
        }
        (tree, leaves)
    }

    /// Lays out a node with these `children` depth first, and returns its number.
    fn flatten<'a>(
        &mut self,
        children: Children<'_, 'a>,
        ordered: Ordered,
        leaves: &mut Vec<&'a [Item]>,
    ) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node { orders: ordered.of_node(), ..Node::EMPTY });
        for child in children {
            let number = if let Contents::Leaf(items) = child.contents {
                leaves.push(items);
                LEAF | (leaves.len() - 1) as u32
            } else {
                let mut grandchildren = Children::new();
                let ordered = child.open(WIDTH, &mut grandchildren);
                self.flatten(grandchildren, ordered, leaves)
            };
            self.nodes[index].push(child.bounds, number);
        }
        index as u32
    }
}

impl<'a> Subtree<'a> {
    fn grow(cluster: Cluster<'a>, split: Split, leaf_size: usize, depth: usize) -> Self {
        let (bounds, area, count) = (cluster.aabb.bounds(), cluster.aabb.area(), cluster.items.len());
        if count <= leaf_size {
            return Self { bounds, contents: Contents::Leaf(cluster.items) };
        }
        let split = if depth < FREE_DEPTH { split } else { Split::Median };
        let [left, right] =
            cluster.split(split, leaf_size).map(|half| move || Self::grow(half, split, leaf_size, depth + 1));
        let halves = if count >= PARALLEL { rayon::join(left, right).into() } else { [left(), right()] };
        // It is either a node of its own, or its halves share the lanes of one above.
        let as_node = area + share(&halves, WIDTH).1;
        let costs = std::array::from_fn(|i| share(&halves, i + 1).1.min(as_node));
        Self { bounds, contents: Contents::Fork(Box::new(Fork { halves, costs })) }
    }

    /// The least area of its nodes in all, if it may take so many `lanes` of the node above it.
    fn cost(&self, lanes: usize) -> f64 {
        match &self.contents {
            Contents::Leaf(_) => 0.0,
            Contents::Fork(fork) => fork.costs[lanes - 1],
        }
    }

    /// Adds its parts to the `children` of a node, in which they may take two or more `lanes`.
    fn open<'t>(&'t self, lanes: usize, children: &mut Children<'t, 'a>) -> Ordered {
        let Contents::Fork(fork) = &self.contents else { return self.add_to(children) };
        let (left, _) = share(&fork.halves, lanes);
        let mut add = |half: &'t Self, lanes| {
            if half.cost(lanes) < half.cost(1) { half.open(lanes, children) } else { half.add_to(children) }
        };
        Ordered::fork(add(&fork.halves[0], left), add(&fork.halves[1], lanes - left))
    }

    /// Adds it to them whole.
    fn add_to<'t>(&'t self, children: &mut Children<'t, 'a>) -> Ordered {
        children.push(self);
        Ordered::child(children.len() - 1, self.bounds)
    }
}

/// The best way for two subtrees to share some `lanes`: how many the first takes, and the cost of both.
fn share([left, right]: &[Subtree; 2], lanes: usize) -> (usize, f64) {
    let ways = (1..lanes).map(|first| (first, left.cost(first) + right.cost(lanes - first)));
    ways.fold((lanes / 2, f64::INFINITY), |best, way| if way.1 < best.1 { way } else { best })
}
