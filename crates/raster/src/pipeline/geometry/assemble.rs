//! Primitive assembly: turn each primitive into triangles on the screen.

use super::{
    clip::{UNUSABLE, clip_line, clip_triangle},
    group::Triangle,
    screen::ScreenVertex,
    vertex::Primitives,
};
use crate::{Cull, antialias::SUBPIXELS, geometry::Topology};

/// The widest line or point, in pixels.
const MAX_WIDTH: f32 = 1024.0;

/// The most [`pieces`] of one primitive: those of a triangle that all six planes cut.
pub const MOST_PIECES: usize = 7;

/// What became of a primitive.
pub enum Assembled<'a> {
    Dropped,
    /// The usual case: it is a triangle, and needs no cutting.
    Whole([&'a ScreenVertex; 3]),
    /// It must go through [`pieces`].
    InPieces {
        clipped: bool,
    },
}

#[inline(always)]
pub fn classify<'a>(topology: Topology, screen: &'a [ScreenVertex], primitive: usize) -> Assembled<'a> {
    let [a, b, c] = topology.corners(primitive);
    let (Some(a), Some(b), Some(c)) = (screen.get(a), screen.get(b), screen.get(c)) else {
        return Assembled::Dropped;
    };
    let any_beyond = a.outcode | b.outcode | c.outcode;
    if any_beyond == 0 && matches!(topology, Topology::Triangles(_)) {
        Assembled::Whole([a, b, c])
    } else if a.outcode & b.outcode & c.outcode != 0 || any_beyond & UNUSABLE != 0 {
        Assembled::Dropped
    } else {
        Assembled::InPieces { clipped: any_beyond != 0 }
    }
}

impl Cull {
    /// Multiplied by a triangle's signed area, this is negative if the triangle is to be dropped.
    pub fn wanted_sign(self) -> f32 {
        match self {
            Self::None => 0.0,
            Self::Back => 1.0,
            Self::Front => -1.0,
        }
    }
}

/// Emits the triangles that stand for a clipped triangle, a line, a point, or a wireframe triangle.
pub fn pieces(primitives: &Primitives, id: u32, clipped: bool, emit: &mut impl FnMut(Triangle)) {
    let (cull, [a, b, c]) = (primitives.input.state.cull, primitives.corners(id));
    let position = |vertex: usize| primitives.position(vertex).map(f64::from);
    let ends = |from: usize, to: usize| {
        if clipped {
            clip_line([from, to].map(position))
        } else {
            Some([from, to].map(|end| primitives.screen[end]))
        }
    };
    // The determinant of the homogeneous corners tells the facing even where they cannot be projected.
    let is_culled = || {
        let [a, b, c] =
            [a, b, c].map(position).map(|[x, y, _, w]| raster_scene::nalgebra::Vector3::new(x, y, w));
        -a.cross(&b).dot(&c) * f64::from(cull.wanted_sign()) < 0.0
    };
    match primitives.topology {
        Topology::Triangles(_) | Topology::Wireframe(..) if cull != Cull::None && is_culled() => {}
        Topology::Triangles(_) => fan(clip_triangle([a, b, c].map(position)).corners(), emit),
        Topology::Wireframe(_, width) => {
            let edges = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| ends(from, to));
            edges.for_each(|edge| fan(&widen(edge, width), emit));
        }
        Topology::Lines(_, width) => ends(a, b).into_iter().for_each(|line| fan(&widen(line, width), emit)),
        Topology::Points(_, size) => fan(&square(primitives.screen[a], size), emit),
        Topology::SizedPoints(_, sizes) => fan(&square(primitives.screen[a], sizes[a % sizes.len()]), emit),
        Topology::Screen => {}
    }
}

fn fan(polygon: &[ScreenVertex], emit: &mut impl FnMut(Triangle)) {
    (2..polygon.len()).for_each(|i| emit([polygon[0], polygon[i - 1], polygon[i]]));
}

/// The four corners of a point.
fn square(point: ScreenVertex, size: f32) -> [ScreenVertex; 4] {
    let half = half_width(size);
    [(-half, -half), (half, -half), (half, half), (-half, half)].map(|step| moved(point, step))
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
