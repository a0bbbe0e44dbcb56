//! The course's displacement shader: bump mapping that also moves the point that is lit, to `p + h(u, v) n`.

use super::{Lighting, Relief};
use crate::{Fragment, Rgb, Vertex, inline, math::*, shader};

/// Blinn-Phong at the point that `relief` raises, with the normal that it leans.
///
/// The outline stays where it was. To change that, move the vertices with [`Mesh::displaced`](crate::Mesh::displaced).
pub fn displacement<H, T, const N: usize>(
    relief: Relief<H, T>,
    kd: Rgb,
    lighting: Lighting<N>,
) -> impl Fn(&Fragment<Vertex>) -> Rgb
where
    H: Fn(Vec2) -> f32,
    T: Fn(&Fragment<Vertex>, Vec3) -> [Vec3; 2],
{
    shader(inline!(move |f: &Fragment<Vertex>| {
        let (position, normal) = relief.apply(f);
        lighting.shade(kd, position, normal)
    }))
}
