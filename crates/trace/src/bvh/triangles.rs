//! A BVH whose leaves are eight triangles, tested at once and without cracks.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use raster_scene::{Mesh, inline, math::*, pages, vectorized};
use rayon::prelude::*;

use super::{
    brute_force::{self, BruteForce},
    interleaved,
    leaf::{Leaf, ShearedRay},
    node::{Tree, WIDTH},
    packet,
    split::{Item, Split},
};
use crate::{
    Hit, Ray,
    batch::{BATCH, Rays, select},
};

/// How much testing some rays took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Ray-AABB tests.
    pub boxes: u64,
    /// Ray-triangle tests.
    pub triangles: u64,
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let add = |a: Self, b: Self| Self { boxes: a.boxes + b.boxes, triangles: a.triangles + b.triangles };
        parts.fold(Self::default(), add)
    }
}

/// Triangles, arranged for finding what a ray hits. A [`Hit::piece`] is a triangle's index.
///
/// No ray passes between triangles that share an edge or a corner.
pub struct TriangleBvh {
    tree: Tree,
    leaves: Vec<Leaf>,
    /// A batch of rays is tested against some triangles by brute force, and then starts at the node that has the rest.
    brute_force: Option<BruteForce>,
    rest: Option<u32>,
}

impl TriangleBvh {
    /// Builds the tree on all threads. Triangles that are not finite are left out.
    pub fn new(triangles: &[[Vec3; 3]], split: Split) -> Self {
        let finite = triangles.iter().enumerate().filter(|(_, t)| t.iter().flatten().all(|x| x.is_finite()));
        let mut items = pages::with_capacity(triangles.len());
        items.extend(finite.filter_map(|(i, corners)| Item::new(i, Bounds::of(*corners))));
        let is_few = items.len() <= brute_force::MOST;
        let apart = if is_few || split == Split::Median { 0 } else { brute_force::set_apart(&mut items) };
        let tested = if is_few { &items[..] } else { &items[..apart] };
        let brute_force = (!tested.is_empty()).then(|| BruteForce::new(tested, triangles));
        let (mut tree, members) = Tree::build(&mut items, apart, split, WIDTH);
        let mut rest = (!is_few).then_some(0);
        if apart > 0 {
            rest = Some(tree.nodes.len() as u32);
            tree.nodes.push(tree.nodes[0].without_last());
        }
        pages::collapse(&tree.nodes);
        let mut leaves = pages::with_capacity(members.len());
        leaves.par_extend(members.par_iter().map(|items| Leaf::new(items, triangles)));
        Self { tree, leaves, brute_force, rest }
    }

    /// The tree over the triangles of `mesh`.
    pub fn of_mesh(mesh: &Mesh, split: Split) -> Self {
        let positions = |triangle: &[u32; 3]| triangle.map(|i| mesh.vertices[i as usize].position);
        Self::new(&mesh.triangles.par_iter().map(positions).collect::<Vec<_>>(), split)
    }

    /// The AABB round the triangles.
    pub fn bounds(&self) -> Bounds {
        self.tree.bounds
    }

    /// The first triangle on the ray.
    pub fn intersect(&self, ray: &Ray) -> Option<Hit> {
        vectorized!(|simd| self.search::<_, true>(simd, ray, &mut Work::default()))
    }

    /// Whether any triangle is on the ray. This is quicker than finding the first.
    pub fn blocks(&self, ray: &Ray) -> bool {
        vectorized!(|simd| self.search::<_, false>(simd, ray, &mut Work::default()).is_some())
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
        vectorized!(|simd| for (hit, ray) in hits.iter_mut().zip(rays) {
            *hit = self.search::<_, FIRST>(simd, ray, work);
        });
        hits
    }

    /// Calls `visit(hit, far)` for every hit before `far`, which it may lower. They come roughly in order.
    pub(crate) fn for_each_hit(&self, ray: &Ray, visit: &mut dyn FnMut(Hit, &mut f32)) {
        let sheared = ShearedRay::new(ray);
        vectorized!(|simd| {
            let visit_leaf = inline!(|leaf: usize, far: &mut f32| {
                let leaf = &self.leaves[leaf];
                if let (true, hits) = sheared.intersect(simd, leaf, ray.near, *far) {
                    for hit in (0..WIDTH).map(|lane| hits.get(leaf, lane)) {
                        if hit.t < *far {
                            visit(hit, far);
                        }
                    }
                }
                ControlFlow::Continue(())
            });
            self.tree.traverse::<_, true>(simd, ray, visit_leaf)
        });
    }

    /// Records the `FIRST` hit, or else any, of each of `count` new rays. Of any hit, the triangle and the
    /// barycentric coordinates are known only with `in_full`.
    pub(crate) fn trace_all<const FIRST: bool>(&self, rays: &mut Rays, count: usize, in_full: bool) {
        match &self.brute_force {
            Some(large) if FIRST || in_full => vectorized!(|simd| large.trace::<_, true>(simd, rays, count)),
            Some(large) => vectorized!(|simd| large.trace::<_, false>(simd, rays, count)),
            None => {}
        }
        let Some(root) = self.rest else { return };
        let mut list = [0; BATCH];
        let (nodes, leaves) = (&self.tree.nodes, &self.leaves);
        let mut may_hit =
            vectorized!(|_| interleaved::meet_root::<FIRST>(&nodes[root as usize], rays, count));
        vectorized!(|simd| packet::trace::<_, FIRST>(simd, (nodes, leaves, root), rays, count, &mut may_hit));
        let open = select(count, &mut list, |i| may_hit[i] != 0);
        let alone = |ray: &Ray| self.search_each::<FIRST>(&[*ray], &mut Work::default())[0];
        vectorized!(|simd| interleaved::trace::<_, FIRST>(simd, nodes, leaves, root, rays, open, &alone));
    }

    /// The `FIRST` hit, or else any.
    #[inline(always)]
    fn search<S: Simd, const FIRST: bool>(&self, simd: S, ray: &Ray, work: &mut Work) -> Option<Hit> {
        // Most rays reach no leaf, and so need no shear.
        let (mut sheared, mut found, mut triangles) = (None, None, 0);
        let visit_leaf = inline!(|leaf: usize, far: &mut f32| {
            let leaf = &self.leaves[leaf];
            let sheared = sheared.get_or_insert_with(inline!(|| ShearedRay::new(ray)));
            triangles += leaf.count();
            let (true, leaf_hits) = sheared.intersect(simd, leaf, ray.near, *far) else {
                return ControlFlow::Continue(());
            };
            let hit = leaf_hits.first(leaf);
            (found, *far) = (Some(hit), hit.t);
            if FIRST { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        work.boxes += self.tree.traverse::<S, FIRST>(simd, ray, visit_leaf);
        work.triangles += triangles;
        found
    }
}

#[cfg(test)]
mod tests {
    use raster_scene::transform::translation;

    use super::*;
    use crate::SamplePoint;

    #[test]
    fn a_batch_finds_what_single_rays_find_when_a_floor_is_set_apart() {
        let mut mesh = Mesh::grid(12, 12, |uv| (vec3(uv.x, 0.3 + uv.x * uv.y, uv.y), Vec3::y()));
        mesh.append(Mesh::quad(Vec3::zeros(), Vec3::x() * 9.0, -Vec3::z() * 9.0));
        let (bvh, plain) =
            (TriangleBvh::of_mesh(&mesh, Split::Sah), TriangleBvh::of_mesh(&mesh, Split::Median));
        assert!(bvh.brute_force.is_some() && plain.brute_force.is_none());

        let (point, mut first, mut any) = (SamplePoint::new(1, 0), Rays::boxed(), Rays::boxed());
        for i in 0..BATCH {
            let mut sampler = point.sampler(i as u32);
            let mut place = || sampler.pair().push(sampler.number()) * 2.0 - Vec3::repeat(0.5);
            let (from, to) = (place(), place());
            [&mut first, &mut any].into_iter().for_each(|rays| rays.set(i, from, unit(to - from), 5.0));
        }
        let rays: Vec<_> = (0..BATCH).map(|i| first.ray(i)).collect();
        bvh.trace_all::<true>(&mut first, BATCH, false);
        bvh.trace_all::<false>(&mut any, BATCH, false);
        for (i, ray) in rays.iter().enumerate() {
            let expected = plain.intersect(ray).map(|hit| hit.piece);
            assert_eq!(bvh.intersect(ray).map(|hit| hit.piece), expected);
            assert_eq!((first.target[i] == Rays::MESH).then_some(first.piece[i]), expected);
            assert_eq!(any.target[i] == Rays::MESH, expected.is_some());
        }
    }

    #[test]
    fn packets_find_what_single_rays_find() {
        let mut mesh = Mesh::sphere(12);
        mesh.append(Mesh::sphere(8).transformed(&translation(vec3(0.7, 0.4, -1.5))));
        let (bvh, point) = (TriangleBvh::of_mesh(&mesh, Split::Median), SamplePoint::new(2, 0));
        let (mut in_packets, mut hits) = (0, 0);
        for trial in 0..200 {
            let mut sampler = point.sampler(trial);
            let mut place = || sampler.pair().push(sampler.number()) * 2.0 - Vec3::repeat(1.0);
            // Beams from inside and outside, of which some run along an axis and some end early.
            let (from, far) = (place() * 3.0, if trial % 3 == 0 { 2.5 } else { f32::INFINITY });
            let along = if trial % 5 == 0 { -Vec3::z() } else { unit(place() - from) };
            let (count, mut first, mut any) = (10 + trial as usize % 50, Rays::boxed(), Rays::boxed());
            for i in 0..count {
                let (origin, direction) =
                    (from + place() * 0.05, unit(along + place() * (trial % 4) as f32 * 0.02));
                [&mut first, &mut any].into_iter().for_each(|rays| rays.set(i, origin, direction, far));
            }
            let expected: Vec<_> = (0..count).map(|i| bvh.intersect(&first.ray(i))).collect();
            let (tree, mut open) = ((&bvh.tree.nodes[..], &bvh.leaves[..], 0), [[1; BATCH]; 2]);
            vectorized!(|simd| packet::trace::<_, true>(simd, tree, &mut first, count, &mut open[0]));
            vectorized!(|simd| packet::trace::<_, false>(simd, tree, &mut any, count, &mut open[1]));
            for (i, expected) in expected.into_iter().enumerate() {
                let found = (first.target[i] == Rays::MESH).then(|| first.hit(i));
                assert_eq!(found, expected.filter(|_| open[0][i] == 0), "trial {trial}");
                assert_eq!(
                    any.target[i] == Rays::MESH,
                    expected.is_some() && open[1][i] == 0,
                    "trial {trial}"
                );
                (in_packets, hits) = (in_packets + 1 - open[0][i], hits + u32::from(found.is_some()));
            }
        }
        assert!(in_packets > 3000 && hits > 1000, "{in_packets} rays in packets, {hits} hits");
    }
}
