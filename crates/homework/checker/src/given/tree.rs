//! Assignment 6's tree of boxes, with two children to a node and one triangle to a leaf.

use std::cell::Cell;

use raster::{Error, Result, math::*};
use raster_trace::{Ray, moller_trumbore};

/// A box, and what is in it.
#[derive(Debug)]
pub struct Node {
    /// The box round every triangle under this node.
    pub bounds: Bounds,
    /// One triangle, or two more nodes.
    pub contents: Contents,
}

/// What a [`Node`] holds.
#[derive(Debug)]
pub enum Contents {
    /// One triangle.
    Leaf(Face),
    /// The left child and the right one.
    Children(Box<Node>, Box<Node>),
}

/// One triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    corners: [Vec3; 3],
    index: usize,
}

/// Where a ray meets a [`Face`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceHit {
    /// The point is `origin + t · direction`.
    pub t: f32,
    /// Which triangle of the mesh it is on.
    pub index: usize,
}

thread_local!(static TESTED: Cell<u64> = const { Cell::new(0) });

impl Face {
    /// Where the ray hits this triangle, if it does.
    pub fn intersect(&self, origin: Vec3, direction: Vec3) -> Option<FaceHit> {
        TESTED.set(TESTED.get() + 1);
        let hit = moller_trumbore(&Ray::new(origin, direction), self.corners)?;
        Some(FaceHit { t: hit.t, index: self.index })
    }
}

/// What `work` returns, and how many triangles it tested.
pub(crate) fn counting<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = TESTED.get();
    (work(), TESTED.get() - before)
}

/// Chooses the boxes that go to a node's left child.
pub(crate) type Divide = fn(&[Bounds]) -> Vec<usize>;

/// The lower half, along the axis on which the centres are most spread out.
pub(crate) fn median_split(boxes: &[Bounds]) -> Vec<usize> {
    let axis = Bounds::of(boxes.iter().map(Bounds::center)).size().imax();
    sorted_along(axis, boxes)[..boxes.len() / 2].to_vec()
}

/// The indices of `boxes`, in the order of their centres.
pub(crate) fn sorted_along(axis: usize, boxes: &[Bounds]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by(|&a, &b| boxes[a].center()[axis].total_cmp(&boxes[b].center()[axis]));
    order
}

/// The indices below `count` that are in `left`, and the others; `None` unless that is a proper division.
pub(crate) fn sides(count: usize, left: &[usize]) -> Option<[Vec<usize>; 2]> {
    let mut is_left = vec![false; count];
    let distinct =
        left.iter().all(|&i| is_left.get_mut(i).is_some_and(|seen| !std::mem::replace(seen, true)));
    let right: Vec<usize> = (0..count).filter(|&i| !is_left[i]).collect();
    (distinct && !left.is_empty() && !right.is_empty()).then(|| [left.to_vec(), right])
}

impl Node {
    pub(crate) fn build(triangles: &[[Vec3; 3]], divide: Divide) -> Result<Self> {
        if triangles.is_empty() {
            return Err(Error::Invalid("a tree needs at least one triangle".into()));
        }
        Self::over(
            triangles.iter().zip(0..).map(|(&corners, index)| Face { corners, index }).collect(),
            divide,
            0,
        )
    }

    fn over(faces: Vec<Face>, divide: Divide, depth: usize) -> Result<Self> {
        let boxes: Vec<Bounds> = faces.iter().map(|face| Bounds::of(face.corners)).collect();
        let bounds = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        if let [face] = faces[..] {
            return Ok(Self { bounds, contents: Contents::Leaf(face) });
        }
        // Peeling off one triangle at a time, as is cheapest among identical ones, would overflow the stack.
        let left = if depth < 48 { divide(&boxes) } else { median_split(&boxes) };
        let [left, right] = sides(faces.len(), &left).ok_or_else(|| {
            let count = faces.len();
            Error::Invalid(format!(
                "sah_split must return some but not all of the indices below {count}, each once"
            ))
        })?;
        let child =
            |side: Vec<usize>| Self::over(side.iter().map(|&i| faces[i]).collect(), divide, depth + 1);
        Ok(Self { bounds, contents: Contents::Children(Box::new(child(left)?), Box::new(child(right)?)) })
    }
}
