//! A BVH whose leaves are eight triangles, tested at once and without cracks.

use std::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};
use raster_scene::{Mesh, math::*};
use rayon::prelude::*;

use super::{Split, Tree, WIDTH, Work, few::Few, split::Item};
use crate::{
    Hit, Ray,
    batch::{BATCH, Rays, select, vectorized},
};

/// Triangles, arranged for finding what a ray hits. A [`Hit::piece`] is a triangle's index.
///
/// No ray passes between triangles that share an edge or a corner.
pub struct TriangleBvh {
    pub(super) tree: Tree,
    pub(super) leaves: Vec<Leaf>,
    few: Option<Few>,
}

/// Eight triangles, one to a SIMD lane. Unused lanes hold NaN, which nothing hits.
#[repr(align(64))]
pub(super) struct Leaf {
    /// By axis, then by corner.
    coordinates: [[[f32; WIDTH]; 3]; 3],
    indices: [u32; WIDTH],
}

impl Leaf {
    const UNUSED: u32 = u32::MAX;

    fn new(items: &[Item], triangles: &[[Vec3; 3]]) -> Self {
        let mut leaf = Self { coordinates: [[[f32::NAN; WIDTH]; 3]; 3], indices: [Self::UNUSED; WIDTH] };
        for (lane, item) in items.iter().enumerate() {
            leaf.indices[lane] = item.index;
            for (corner, position) in triangles[item.index as usize].iter().enumerate() {
                (0..3).for_each(|axis| leaf.coordinates[axis][corner][lane] = position[axis]);
            }
        }
        leaf
    }
}

impl TriangleBvh {
    /// Builds the tree on all threads. Triangles that are not finite are left out.
    pub fn new(triangles: &[[Vec3; 3]], split: Split) -> Self {
        let finite = triangles.iter().enumerate().filter(|(_, t)| t.iter().flatten().all(|x| x.is_finite()));
        let mut items = Vec::with_capacity(triangles.len());
        items.extend(finite.filter_map(|(i, corners)| Item::new(i, Bounds::of(*corners))));
        let (tree, leaves) = Tree::build(&mut items, split, WIDTH);
        let leaves = leaves.par_iter().map(|items| Leaf::new(items, triangles)).collect();
        Self { tree, leaves, few: Few::new(triangles) }
    }

    /// The tree over the triangles of `mesh`.
    pub fn of_mesh(mesh: &Mesh, split: Split) -> Self {
        let positions = |triangle: &[u32; 3]| triangle.map(|i| mesh.vertices[i as usize].position);
        Self::new(&mesh.triangles.par_iter().map(positions).collect::<Vec<_>>(), split)
    }

    /// The box round the triangles.
    pub fn bounds(&self) -> Bounds {
        self.tree.bounds
    }

    /// The first triangle on the ray.
    pub fn intersect(&self, ray: &Ray) -> Option<Hit> {
        vectorized!(simd => self.search::<_, true>(simd, ray, &mut Work::default()))
    }

    /// Whether any triangle is on the ray. This is quicker than finding the first.
    pub fn blocks(&self, ray: &Ray) -> bool {
        vectorized!(simd => self.search::<_, false>(simd, ray, &mut Work::default()).is_some())
    }

    /// [`intersect`](Self::intersect) for many rays, adding the tests that it makes to `work`. In one loop, the
    /// processor starts on each ray before it has finished the last.
    pub fn intersect_each(&self, rays: &[Ray], work: &mut Work) -> Vec<Option<Hit>> {
        self.search_each::<true>(rays, work)
    }

    /// [`blocks`](Self::blocks) for many rays, likewise.
    pub fn blocks_each(&self, rays: &[Ray], work: &mut Work) -> Vec<bool> {
        self.search_each::<false>(rays, work).iter().map(Option::is_some).collect()
    }

    fn search_each<const FIRST: bool>(&self, rays: &[Ray], work: &mut Work) -> Vec<Option<Hit>> {
        let mut hits = vec![None; rays.len()];
        vectorized!(simd => for (hit, ray) in hits.iter_mut().zip(rays) {
            *hit = self.search::<_, FIRST>(simd, ray, work);
        });
        hits
    }

    /// Records the `FIRST` hit, or else any, of each of `count` new rays.
    pub(crate) fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize) {
        if let Some(few) = &self.few {
            return vectorized!(simd => few.trace::<_, FIRST>(simd, rays, count));
        }
        if self.tree.nodes.is_empty() {
            return;
        }
        let mut list = [0; BATCH];
        let open = select(count, &mut list, |i| rays.is_open::<FIRST>(i) & rays.ray(i).is_valid());
        vectorized!(simd => self.trace_many::<_, FIRST>(simd, rays, open));
    }

    /// The `FIRST` hit, or else any.
    #[inline(always)]
    fn search<S: Simd, const FIRST: bool>(&self, simd: S, ray: &Ray, work: &mut Work) -> Option<Hit> {
        // Most rays reach no leaf, and so need no view.
        let (mut view, mut found, mut triangles) = (None, None, 0);
        work.boxes += self.tree.traverse::<S, FIRST>(
            simd,
            ray,
            #[inline(always)]
            |leaf, far| {
                let leaf = &self.leaves[leaf];
                let view = match &mut view {
                    Some(view) => view,
                    none => none.insert(RayView::new(ray)),
                };
                triangles += leaf.indices.iter().filter(|&&index| index != Leaf::UNUSED).count() as u64;
                let (true, crossings) = view.cross(simd, leaf, ray.near, *far) else {
                    return ControlFlow::Continue(());
                };
                let hit = crossings.first(leaf);
                (found, *far) = (Some(hit), hit.t);
                if FIRST { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        work.triangles += triangles;
        found
    }
}

/// Space as the ray sees it: moved and sheared so that the ray runs from the origin along z.
///
/// A triangle is then hit if it covers the point (0, 0), which is the rasterizer's test of three edge
/// functions. Neighbours compute the function of a shared edge from the same numbers, so no ray is
/// outside both (Woop, Benthin and Wald, 2013). Möller-Trumbore cannot promise that.
#[derive(Clone, Copy)]
pub(super) struct RayView {
    /// The axes that serve as x, y and z. The ray moves fastest along the last.
    axes: [Axis; 3],
    origin: [f32; 3],
    shear: [f32; 3],
}

/// As an index, it needs no check.
#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    const ENDING_WITH: &[[Self; 3]; 3] =
        &[[Self::Y, Self::Z, Self::X], [Self::Z, Self::X, Self::Y], [Self::X, Self::Y, Self::Z]];
}

impl RayView {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        let (o, d, speed) = (ray.origin, ray.direction, ray.direction.abs());
        let faster = usize::from(speed.y > speed.x);
        let z = std::hint::select_unpredictable(speed.z > speed[faster], 2, faster);
        let axes = Axis::ENDING_WITH[z];
        let (x, y) = (axes[0] as usize, axes[1] as usize);
        let pace = 1.0 / d[z];
        Self { axes, origin: [o[x], o[y], o[z]], shear: [d[x] * pace, d[y] * pace, pace] }
    }

    /// One corner of all eight triangles.
    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, leaf: &Leaf, corner: usize) -> [f32x8<S>; 3] {
        let x =
            f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[0] as usize][corner]) - self.origin[0];
        let y =
            f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[1] as usize][corner]) - self.origin[1];
        let z =
            f32x8::load_array_ref(simd, &leaf.coordinates[self.axes[2] as usize][corner]) - self.origin[2];
        [x - z * self.shear[0], y - z * self.shear[1], z * self.shear[2]]
    }

    /// Whether the ray hits any triangle of `leaf` between `near` and `far`, and where.
    #[inline(always)]
    pub fn cross<S: Simd>(&self, simd: S, leaf: &Leaf, near: f32, far: f32) -> (bool, Crossings<S>) {
        let (inside, t, u, v) =
            cover(self.corner(simd, leaf, 0), self.corner(simd, leaf, 1), self.corner(simd, leaf, 2));
        let hits = inside & t.simd_gt(near) & t.simd_lt(far);
        (hits.to_bitmask() != 0, Crossings { t: hits.select(t, f32x8::splat(simd, f32::INFINITY)), u, v })
    }
}

/// Where a ray hits each triangle of a leaf. `t` is infinite for a miss.
#[derive(Clone, Copy)]
pub(super) struct Crossings<S: Simd> {
    t: f32x8<S>,
    u: f32x8<S>,
    v: f32x8<S>,
}

impl<S: Simd> Crossings<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let t = f32x8::splat(simd, f32::INFINITY);
        Self { t, u: t, v: t }
    }

    /// The nearest of them.
    #[inline(always)]
    pub fn first(&self, leaf: &Leaf) -> Hit {
        let t = self.t.reduce_min();
        let lane = self.t.simd_eq(t).to_bitmask().trailing_zeros() as usize % WIDTH;
        Hit { t, coordinates: vec2(self.u[lane], self.v[lane]), piece: leaf.indices[lane] }
    }
}

/// Whether triangles with these sheared corners cover (0, 0); the distance there; and the weights of
/// their second and third corners.
#[inline(always)]
pub(super) fn cover<S: Simd, V: SimdFloat<S, Element = f32>>(
    [ax, ay, az]: [V; 3],
    [bx, by, bz]: [V; 3],
    [cx, cy, cz]: [V; 3],
) -> (V::Mask, V, V, V) {
    let (a, b, c) = (bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx);
    let inside = a.min(b).min(c).simd_ge(0.0) | a.max(b).max(c).simd_le(0.0);
    let scale = (a + b + c).recip();
    let (u, v) = (b * scale, c * scale);
    (inside, az * (a * scale) + bz * u + cz * v, u, v)
}
