//! Stage 2: turn each primitive into triangles on the screen.

use super::{
    area::Area,
    clip::{self, UNUSABLE},
    draw::Prepared,
    vertex::{SUBPIXEL_BITS, SUBPIXELS, ScreenVertex},
};
use crate::{Cull, antialias::Offset, geometry::Topology};

/// The widest line or point, in pixels.
const MAX_WIDTH: f32 = 1024.0;

/// A triangle on the screen, inside the guard band.
#[derive(Clone, Copy, Debug)]
pub struct Triangle(pub [ScreenVertex; 3]);

/// The smallest and largest coordinate that any sample has within its pixel.
#[derive(Clone, Copy)]
pub struct Spread(i32, i32);

impl Spread {
    #[inline(always)]
    pub fn of(samples: &[Offset]) -> [Self; 2] {
        [0, 1].map(|axis| {
            samples.iter().fold(Self(SUBPIXELS, 0), |s, at| Self(s.0.min(at[axis]), s.1.max(at[axis])))
        })
    }
}

impl Triangle {
    /// Twice the area in square subpixels; positive if the corners run counter-clockwise, with y down.
    #[inline(always)]
    pub fn signed_area(&self) -> i64 {
        let [a, b, c] = self.0;
        i64::from(c.x - a.x) * i64::from(b.y - a.y) - i64::from(b.x - a.x) * i64::from(c.y - a.y)
    }

    /// The pixels that have a sample in the triangle's bounding box.
    #[inline(always)]
    pub fn pixels(&self, [across, down]: [Spread; 2]) -> Area {
        let [a, b, c] = self.0;
        Area {
            left: (a.x.min(b.x).min(c.x) - across.1 + SUBPIXELS - 1) >> SUBPIXEL_BITS,
            top: (a.y.min(b.y).min(c.y) - down.1 + SUBPIXELS - 1) >> SUBPIXEL_BITS,
            right: (a.x.max(b.x).max(c.x) - across.0 + SUBPIXELS) >> SUBPIXEL_BITS,
            bottom: (a.y.max(b.y).max(c.y) - down.0 + SUBPIXELS) >> SUBPIXEL_BITS,
        }
    }
}

impl Cull {
    #[inline(always)]
    fn drops(self, signed_area: i64) -> bool {
        ((self == Self::Back) & (signed_area <= 0)) | ((self == Self::Front) & (signed_area >= 0))
    }
}

/// What became of a primitive.
pub enum Assembled {
    Dropped,
    /// The usual case: it is a triangle, and needs no cutting.
    Whole(Triangle),
    /// It must go through [`pieces`].
    InPieces {
        clipped: bool,
    },
}

#[inline(always)]
pub fn assemble(prepared: &Prepared, id: u32) -> Assembled {
    let ([a, b, c], screen) = (prepared.corners(id), &prepared.vertices.screen);
    let (Some(&a), Some(&b), Some(&c)) = (screen.get(a), screen.get(b), screen.get(c)) else {
        return Assembled::Dropped;
    };
    let (any_beyond, all_beyond) = (a.outside | b.outside | c.outside, a.outside & b.outside & c.outside);
    if any_beyond == 0 && matches!(prepared.draw.topology, Topology::Triangles(_)) {
        let triangle = Triangle([a, b, c]);
        let dropped = prepared.draw.state.cull.drops(triangle.signed_area());
        if dropped { Assembled::Dropped } else { Assembled::Whole(triangle) }
    } else if all_beyond != 0 || any_beyond & UNUSABLE != 0 {
        Assembled::Dropped
    } else {
        Assembled::InPieces { clipped: any_beyond != 0 }
    }
}

/// Emits the triangles that stand for a clipped triangle, a line, a point, or a wireframe triangle.
pub fn pieces(prepared: &Prepared, id: u32, clipped: bool, emit: &mut impl FnMut(Triangle)) {
    let (vertices, cull, [a, b, c]) = (prepared.vertices, prepared.draw.state.cull, prepared.corners(id));
    let position = |vertex: usize| vertices.position(vertex).map(f64::from);
    let ends = |from: usize, to: usize| {
        if clipped {
            clip::line([from, to].map(position))
        } else {
            Some([from, to].map(|end| vertices.screen[end]))
        }
    };
    // The determinant of the homogeneous corners tells the facing even where they cannot be projected.
    let is_culled = || {
        let [a, b, c] =
            [a, b, c].map(position).map(|[x, y, _, w]| raster_scene::nalgebra::Vector3::new(x, y, w));
        cull.drops(-a.cross(&b).dot(&c).signum() as i64)
    };
    match prepared.draw.topology {
        Topology::Triangles(_) | Topology::Wireframe(..) if cull != Cull::None && is_culled() => {}
        Topology::Triangles(_) => fan(clip::triangle([a, b, c].map(position)).corners(), emit),
        Topology::Wireframe(_, width) => {
            let edges = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| ends(from, to));
            edges.for_each(|edge| fan(&widen(edge, width), emit));
        }
        Topology::Lines(_, width) => ends(a, b).into_iter().for_each(|line| fan(&widen(line, width), emit)),
        Topology::Points(_, size) => {
            let (point, half) = (vertices.screen[a], half_width(size));
            fan(
                &[(-half, -half), (half, -half), (half, half), (-half, half)].map(|step| moved(point, step)),
                emit,
            );
        }
        Topology::Screen => {}
    }
}

fn fan(polygon: &[ScreenVertex], emit: &mut impl FnMut(Triangle)) {
    (2..polygon.len()).for_each(|i| emit(Triangle([polygon[0], polygon[i - 1], polygon[i]])));
}

/// The four corners of a line. It runs half a pixel past each end, so that joined lines leave no gap.
fn widen([a, b]: [ScreenVertex; 2], width: f32) -> [ScreenVertex; 4] {
    let (dx, dy, half) = ((b.x - a.x) as f32, (b.y - a.y) as f32, half_width(width));
    let (dx, dy) = if (dx, dy) == (0.0, 0.0) { (1.0, 0.0) } else { (dx, dy) };
    let (side_x, side_y) = if width > 1.0 {
        let scale = half / (dx * dx + dy * dy).sqrt();
        (-dy * scale, dx * scale)
    } else if dx.abs() >= dy.abs() {
        // Widening straight along an axis lights exactly one pixel in each column.
        (0.0, half)
    } else {
        (half, 0.0)
    };
    let overrun = half_width(1.0) / dx.abs().max(dy.abs());
    let (a, b) = (moved(a, (-dx * overrun, -dy * overrun)), moved(b, (dx * overrun, dy * overrun)));
    let (left, right) = ((side_x, side_y), (-side_x, -side_y));
    [moved(a, left), moved(b, left), moved(b, right), moved(a, right)]
}

/// In subpixels.
fn half_width(width: f32) -> f32 {
    raster_scene::fast::clamp(width, 0.0, MAX_WIDTH) * (SUBPIXELS / 2) as f32
}

fn moved(vertex: ScreenVertex, (dx, dy): (f32, f32)) -> ScreenVertex {
    ScreenVertex { x: vertex.x + dx as i32, y: vertex.y + dy as i32, ..vertex }
}
