//! A mesh that many instances share. Each ray is moved into the mesh's space, and walks its one BVH.

use std::sync::{Arc, OnceLock};

use raster_scene::{Part, math::*};

use super::{Shape, Triangle};
use crate::{
    Hit, Ray, Surface,
    bvh::{Split, TriangleBvh},
};

/// A mesh for [`SceneBuilder::instance`](crate::SceneBuilder::instance). Clones share it.
#[derive(Clone)]
pub struct SharedMesh(Arc<(Part, OnceLock<TriangleBvh>)>);

impl SharedMesh {
    /// The BVH is built when the first instance needs it.
    pub fn new(part: Part) -> Self {
        Self(Arc::new((part, OnceLock::new())))
    }

    /// The triangles.
    pub fn part(&self) -> &Part {
        &self.0.0
    }

    fn bvh(&self) -> &TriangleBvh {
        self.0.1.get_or_init(|| TriangleBvh::of_mesh(&self.part().mesh, Split::Sah))
    }
}

impl Shape for SharedMesh {
    fn bounds(&self) -> Bounds {
        self.bvh().bounds()
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        self.bvh().intersect(ray)
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        let (part, corners) = (self.part(), self.part().mesh.triangles[hit.piece as usize]);
        let triangle = Triangle(corners.map(|i| part.mesh.vertices[i as usize]));
        let (uv_gradients, curvature) = (triangle.uv_gradients(), triangle.curvature());
        with_attributes(
            Surface { uv_gradients, curvature, ..triangle.surface(ray, hit) },
            part,
            corners,
            hit.coordinates,
        )
    }
}

/// `surface`, with all that `part` has at the `corners` besides its vertices.
#[inline(always)]
pub(crate) fn with_attributes(
    mut surface: Surface,
    part: &Part,
    corners: [u32; 3],
    barycentric: Vec2,
) -> Surface {
    let [a, b, c] = corners.map(|i| i as usize);
    let (u, v, w) = (barycentric.x, barycentric.y, 1.0 - barycentric.x - barycentric.y);
    if let Some(tangents) = &part.tangents {
        surface.tangent = tangents[a] * w + tangents[b] * u + tangents[c] * v;
    }
    if let Some(colors) = &part.colors {
        surface.color = colors[a] * w + colors[b] * u + colors[c] * v;
    }
    if !part.more_uvs.is_empty() {
        let uv = |set: usize| {
            part.more_uvs.get(set).map_or(surface.uv, |uvs| uvs[a] * w + uvs[b] * u + uvs[c] * v)
        };
        surface.more_uvs = Some(std::array::from_fn(uv));
    }
    surface
}
