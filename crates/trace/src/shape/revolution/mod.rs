//! Surfaces of revolution: what a curve sweeps out as it turns about the y axis.

mod cubic;
mod newton;

use std::f32::consts::TAU;

use raster_scene::{brdf::warp, curve::Curve, fast, math::*};

use self::{
    cubic::{Cubic, Point},
    newton::CylindricalRay,
};
use super::Shape;
use crate::{Hit, Ray, Surface, sampling::Distribution1d};

/// Each piece is cut into this many bands, to pick points by area.
const BANDS: usize = 16;

/// A vase, a glass or a chess piece. Rays meet the curved surface itself, not triangles.
///
/// The front is on the right of the profile as one walks along it, with x to the right and y up.
/// u runs round the axis, and v along the profile by length.
///
/// ```
/// # use raster_scene::{curve::Bezier, prelude::*};
/// # use raster_trace::{Ray, Revolution, Shape};
/// let barrel = Revolution::new(&Bezier::new(vec![vec2(1.0, -1.0), vec2(2.0, 0.0), vec2(1.0, 1.0)])?);
/// let hit = barrel.intersect(&Ray::new(vec3(0.0, 0.0, 5.0), -Vec3::z())).unwrap();
/// assert!((hit.t - 3.5).abs() < 1e-5);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Revolution {
    pieces: Vec<Cubic>,
    /// A binary tree over the pieces. A node is followed by the tree of its first half, then of its second.
    rings: Vec<Ring>,
    /// The profile's length up to the start of each piece, and last its whole length.
    lengths: Vec<f32>,
    bands: Option<Distribution1d>,
    area: f32,
    /// 1, or −1 to swap front and back.
    side: f32,
}

/// A thick-walled tube round the axis, which holds some pieces' surface.
#[derive(Clone, Copy, Debug)]
struct Ring {
    inner: f64,
    outer: f64,
    bottom: f64,
    top: f64,
}

impl Ring {
    fn of(pieces: &[Cubic]) -> Self {
        let points = || pieces.iter().flat_map(|piece| piece.0);
        let low = points().fold(Point::repeat(f64::INFINITY), |low, p| low.inf(&p));
        let high = points().fold(Point::repeat(f64::NEG_INFINITY), |high, p| high.sup(&p));
        Self { inner: low.x.max(-high.x).max(0.0), outer: high.x.max(-low.x), bottom: low.y, top: high.y }
    }

    fn grow_tree(pieces: &[Cubic], tree: &mut Vec<Self>) {
        tree.push(Self::of(pieces));
        if pieces.len() > 1 {
            let (first, second) = pieces.split_at(pieces.len() / 2);
            Self::grow_tree(first, tree);
            Self::grow_tree(second, tree);
        }
    }
}

impl Revolution {
    /// Turns `profile` about the y axis. Its x is the distance from the axis, and may have either sign.
    /// The ends stay open unless they lie on the axis.
    pub fn new(profile: &impl Curve<2>) -> Self {
        let pieces = cubic::pieces(profile);
        let (mut rings, mut lengths) = (Vec::new(), vec![0.0]);
        Ring::grow_tree(&pieces, &mut rings);
        for piece in &pieces {
            lengths.push(lengths[lengths.len() - 1] + piece.chord().norm() as f32);
        }
        let areas = || bands(&pieces).map(|(p, step)| TAU * (p.x.abs() * step.norm()) as f32);
        Self { bands: Distribution1d::new(areas()), area: areas().sum(), pieces, rings, lengths, side: 1.0 }
    }

    /// The same surface with its front outside, whichever way the profile runs. Glass needs that.
    pub fn facing_outwards(self) -> Self {
        let enclosed: f64 = bands(&self.pieces).map(|(p, step)| p.x * step.y).sum();
        Self { side: if enclosed < 0.0 { -1.0 } else { 1.0 }, ..self }
    }

    /// Whether it has an inside: the profile is a loop, or both its ends are on the axis.
    pub fn is_closed(&self) -> bool {
        let (start, end) = (self.pieces[0].0[0], self.pieces[self.pieces.len() - 1].0[3]);
        (start - end).norm().min(start.x.abs().max(end.x.abs())) <= 1e-4 * self.size()
    }

    fn size(&self) -> f64 {
        let Ring { outer, bottom, top, .. } = self.rings[0];
        outer.max(top.abs()).max(bottom.abs())
    }

    /// Looks for hits among `count` pieces from `first` on, which the ring `node` holds.
    fn search(&self, ray: &mut CylindricalRay, node: usize, first: usize, count: usize) {
        if !ray.enters(&self.rings[node]) {
            return;
        }
        if count == 1 {
            return ray.intersect(&self.pieces[first], first);
        }
        let half = count / 2;
        self.search(ray, node + 1, first, half);
        self.search(ray, node + 2 * half, first + half, count - half);
    }

    /// The point at `s` along a piece, turned to lie along the horizontal unit vector `outwards`.
    fn point(&self, piece: usize, s: f32, outwards: Vec3) -> Surface {
        let (place, velocity) = self.pieces[piece].at(s.into());
        // Where control points coincide the curve stands still, and the chord gives the direction.
        let tangent = (velocity + self.pieces[piece].chord() * 1e-5).normalize().cast::<f32>();
        let (place, sign) = (place.cast::<f32>(), 1f32.copysign(place.x as f32));
        let (radius, x_axis) = (place.x.abs(), outwards * sign);
        let normal = (x_axis * tangent.y - Vec3::y() * tangent.x) * self.side;
        let (around, along) =
            (vec3(outwards.z, 0.0, -outwards.x), x_axis * tangent.x + Vec3::y() * tangent.y);
        let (lengths, length) = (&self.lengths[piece..], self.lengths[self.pieces.len()]);
        let v = (lengths[0] + (lengths[1] - lengths[0]) * s) / length;
        let off_axis = radius.max(1e-6 * length);
        let curvatures = [self.pieces[piece].curvature(s.into()) as f32, sign * tangent.y / off_axis];
        Surface {
            curvature: 0.5 * (curvatures[0] + curvatures[1]) * self.side,
            uv: vec2(0.5 + fast::atan2(outwards.x, outwards.z) / TAU, v),
            uv_gradients: [around / (TAU * off_axis), along / length],
            tangent: around.push(sign * self.side),
            ..Surface::new(outwards * radius + Vec3::y() * place.y, normal, 4.0 * self.size() as f32)
        }
    }
}

/// The middle of each band of each piece, and the step across it.
fn bands(pieces: &[Cubic]) -> impl Iterator<Item = (Point, Point)> {
    let middles =
        pieces.iter().flat_map(|piece| (0..BANDS).map(|i| piece.at((i as f64 + 0.5) / BANDS as f64)));
    middles.map(|(point, velocity)| (point, velocity / BANDS as f64))
}

impl Shape for Revolution {
    fn bounds(&self) -> Bounds {
        let Ring { outer, bottom, top, .. } = self.rings[0];
        let [outer, bottom, top, slack] = [outer, bottom, top, 1e-6 * self.size()].map(|x| x as f32);
        Bounds {
            min: vec3(-outer, bottom, -outer).add_scalar(-slack),
            max: vec3(outer, top, outer).add_scalar(slack),
        }
    }

    fn intersect(&self, ray: &Ray) -> Option<Hit> {
        let mut ray = CylindricalRay::new(ray, self.size());
        self.search(&mut ray, 0, 0, self.pieces.len());
        ray.hit
    }

    fn surface(&self, ray: &Ray, hit: Hit) -> Surface {
        let point = ray.at(hit.t);
        let outwards = direction(vec3(point.x, 0.0, point.z)).map_or(Vec3::z(), UnitVec3::into_inner);
        self.point(hit.piece as usize, hit.coordinates.x, outwards)
    }

    fn area(&self) -> f32 {
        self.area
    }

    fn sample(&self, u: Vec2) -> Option<Surface> {
        let ((band, within), turn) = (self.bands.as_ref()?.sample(u.x), warp::circle(u.y));
        let s = ((band % BANDS) as f32 + within) / BANDS as f32;
        Some(self.point(band / BANDS, s, unit(vec3(turn.x, 0.0, turn.y))))
    }
}
