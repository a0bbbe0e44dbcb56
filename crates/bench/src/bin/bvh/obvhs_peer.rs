//! Both of obvhs's trees, with the triangles in tree order as its examples advise.

use std::time::Duration;

use obvhs::{
    BvhBuildParams,
    bvh2::builder::build_bvh2_from_tris,
    cwbvh::builder::build_cwbvh_from_tris,
    ray::{Ray, RayHit},
    rt_triangle::RtTriangle,
    triangle::Triangle,
};
use raster_scene::math::Vec3;

use crate::Caster;

macro_rules! caster {
    ($name:ident, $build:ident) => {
        pub fn $name(triangles: &[[Vec3; 3]]) -> Caster {
            let point = |p: Vec3| [p.x, p.y, p.z].into();
            let theirs: Vec<_> =
                triangles.iter().map(|t| t.map(point)).map(|[v0, v1, v2]| Triangle { v0, v1, v2 }).collect();
            let bvh = $build(&theirs, BvhBuildParams::medium_build(), &mut Duration::default());
            let ordered = bvh.primitive_indices.iter().map(|&i| theirs[i as usize]);
            let ordered: Vec<_> = ordered.map(|t| RtTriangle::new(t.v0, t.v1, t.v2)).collect();
            Box::new(move |ray| {
                let (ray, mut hit) = (Ray::new_inf(point(ray.origin), point(ray.direction)), RayHit::none());
                bvh.ray_traverse(ray, &mut hit, |ray, i| ordered[i].intersect(ray));
                hit.t
            })
        }
    };
}
caster!(wide, build_cwbvh_from_tris);
caster!(binary, build_bvh2_from_tris);
