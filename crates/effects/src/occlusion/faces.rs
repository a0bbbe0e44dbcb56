//! Whether one face of an occluder hides a rectangle of the screen.
//!
//! A triangle's edge functions and its depth are linear on the screen, so each has its extremes at the rectangle's
//! corners. Taken from homogeneous corners, they hold also for a floor or a wall that passes behind the eye.

use raster::{
    Rect,
    nalgebra::{Matrix3, Vector3},
    prelude::*,
};

use crate::frustum::Instance;

/// `(a, b, c)` of `a x + b y + c`, for `x` and `y` in pixels.
type Linear = Vector3<f64>;

/// A triangle, or two that share an edge, since a wall's diagonal should not count as a gap.
pub(super) struct Face {
    /// All are positive inside.
    edges: Vec<Linear>,
    depths: Vec<Linear>,
}

struct Triangle {
    corners: [u32; 3],
    /// Each is that of the edge opposite its corner.
    edges: [Linear; 3],
    depth: Linear,
    is_front: bool,
}

impl Face {
    /// The faces of `occluder` that are drawn, in a picture of this size.
    pub fn all(occluder: &Instance, world_to_clip: &Mat4, (width, height): (usize, usize)) -> Vec<Self> {
        let (mesh, model_to_clip) = (&occluder.part.mesh, world_to_clip * occluder.model_to_world);
        let triangle = |&corners: &[u32; 3]| {
            let (mut screen, mut depths) = (Matrix3::zeros(), Vector3::zeros());
            for (i, index) in corners.into_iter().enumerate() {
                let clip = apply(&model_to_clip, mesh.vertices.get(index as usize)?.position).cast::<f64>();
                let (x, y) =
                    (0.5 * width as f64 * (clip.w + clip.x), 0.5 * height as f64 * (clip.w - clip.y));
                screen.set_column(i, &Vector3::new(x, y, clip.w));
                depths[i] = clip.z;
            }
            // y runs down, so a front has a negative determinant.
            let (inverse, is_front) = (screen.try_inverse()?.transpose(), screen.determinant() < 0.0);
            let is_culled = occluder.cull() == if is_front { Cull::Front } else { Cull::Back };
            let edges = [0, 1, 2].map(|i| inverse.column(i).into_owned());
            (!is_culled).then(|| Triangle { corners, edges, depth: inverse * depths, is_front })
        };
        let mut triangles = mesh.triangles.iter().filter_map(triangle).peekable();
        let mut faces = Vec::new();
        while let Some(first) = triangles.next() {
            faces.push(match triangles.next_if(|next| first.edge_shared_with(next).is_some()) {
                Some(second) => Self {
                    edges: first.edges_without(&second).chain(second.edges_without(&first)).collect(),
                    depths: vec![first.depth, second.depth],
                },
                None => Self { edges: first.edges.into(), depths: vec![first.depth] },
            });
        }
        faces
    }

    /// Whether it covers all the `pixels`, beyond the near plane and in front of `depth`.
    pub fn hides(&self, pixels: Rect, depth: f32) -> bool {
        let (half_x, half_y) = (0.5 * pixels.width as f64, 0.5 * pixels.height as f64);
        let range = |f: &Linear| {
            let center = f.x * (pixels.x as f64 + half_x) + f.y * (pixels.y as f64 + half_y) + f.z;
            let reach = f.x.abs() * half_x + f.y.abs() * half_y;
            (center - reach, center + reach)
        };
        self.depths.iter().map(range).all(|(least, most)| least > -1.0 && most < depth.into())
            && self.edges.iter().all(|edge| range(edge).0 > 0.0)
    }
}

impl Triangle {
    /// The edge that has `other` on its far side.
    fn edge_shared_with(&self, other: &Self) -> Option<usize> {
        let ends = |corners: [u32; 3], edge: usize| (corners[(edge + 1) % 3], corners[(edge + 2) % 3]);
        let is_shared = |&edge: &usize| {
            let (from, to) = ends(self.corners, edge);
            (0..3).any(|edge| ends(other.corners, edge) == (to, from))
        };
        (0..3).find(is_shared).filter(|_| self.is_front == other.is_front)
    }

    fn edges_without(&self, other: &Self) -> impl Iterator<Item = Linear> {
        let shared = self.edge_shared_with(other);
        (0..3).filter(move |&edge| Some(edge) != shared).map(|edge| self.edges[edge])
    }
}
