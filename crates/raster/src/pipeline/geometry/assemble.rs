//! Primitive assembly: turn each primitive into triangles on the screen.

use fearless_simd::prelude::*;

use super::{
    clip::{UNUSABLE, clip_line, clip_triangle},
    group::{Corner, GROUP, Triangle, TriangleBuffer, TriangleGroup},
    screen::ScreenVertex,
    vertex::Primitives,
};
use crate::{Cull, antialias::SUBPIXELS, geometry::Topology, simd::prefetch_many};

/// The widest line or point, in pixels.
const MAX_WIDTH: f32 = 1024.0;

/// The most [`pieces`] of one primitive: those of a triangle that all six planes cut.
pub const MOST_PIECES: usize = 7;

/// Stands for a vertex whose index is out of range.
const MISSING: ScreenVertex = ScreenVertex { x: 0, y: 0, depth: 0.0, outcode: UNUSABLE };

/// Calls `take(id, corners)` for each of the primitives `ids`.
#[inline(always)]
pub fn assemble(
    primitives: &Primitives,
    ids: impl Iterator<Item = u32>,
    mut take: impl FnMut(u32, [&ScreenVertex; 3]),
) {
    let (screen, first_id, first_index) = (&*primitives.screen, primitives.ids.start, primitives.first_index);
    let number = |id: u32| (id - first_id) as usize;
    match primitives.topology {
        Topology::Triangles(triangles) => {
            for id in ids {
                let [a, b, c] = triangles[number(id)];
                let vertex = |index: u32| screen.get(index.wrapping_sub(first_index) as usize);
                match (vertex(a), vertex(b), vertex(c)) {
                    (Some(a), Some(b), Some(c)) => take(id, [a, b, c]),
                    _ => take(id, [&MISSING; 3]),
                }
            }
        }
        Topology::Points(_, size) => {
            let reach = reach(size);
            for id in ids {
                take(id, [&screen[number(id)], &reach, &reach]);
            }
        }
        Topology::SizedPoints(_, sizes) => {
            for id in ids {
                let reach = reach(sizes[number(id) % sizes.len()]);
                take(id, [&screen[number(id)], &reach, &reach]);
            }
        }
        _ => {
            for id in ids {
                take(id, primitives.corners(id).map(|vertex| screen.get(vertex).unwrap_or(&MISSING)));
            }
        }
    }
}

/// The usual case of [`assemble`], in half the instructions: the 16 triangles from ID `first`. `None` if the draw has
/// fewer, or if an index is out of range.
#[inline(always)]
pub fn assemble_whole_group(primitives: &Primitives, first: u32, buffer: &mut TriangleBuffer) -> Option<()> {
    let Topology::Triangles(triangles) = primitives.topology else { return None };
    let group = triangles[(first - primitives.ids.start) as usize..].first_chunk::<GROUP>()?;
    let vertex = |index: u32| primitives.screen.get(index.wrapping_sub(primitives.first_index) as usize);
    // Vertices mostly lie in the order in which they are first used.
    let newest = group[GROUP - 1].into_iter().fold(0, u32::max).wrapping_sub(primitives.first_index);
    prefetch_many(primitives.screen.as_ptr().wrapping_add(newest as usize).wrapping_add(8 * GROUP), GROUP);
    prefetch_many(group.as_ptr().wrapping_add(16 * GROUP), GROUP);
    for (lane, &[a, b, c]) in group.iter().enumerate() {
        buffer.put(lane, [vertex(a)?, vertex(b)?, vertex(c)?]);
    }
    Some(())
}

/// What is to become of a group of primitives, with a bit for each. The rest are dropped.
#[derive(Clone, Copy)]
pub struct Classified {
    /// The usual case: a point, or a triangle that faces the right way and needs no cutting.
    pub whole: u64,
    /// Those that must go through [`pieces`].
    pub in_pieces: u64,
    /// Those of them that cross a clipping plane.
    pub clipped: u64,
}

impl Classified {
    /// Classifies some `lanes` of an [`assembled`] group.
    #[inline(always)]
    pub fn of<S: Simd>(group: TriangleGroup<S>, lanes: u64, primitives: &Primitives) -> Self {
        let ([a, b, c], cull) = (group.0, primitives.input.state.cull);
        let (any_beyond, all_beyond) = (a.outcode | b.outcode | c.outcode, a.outcode & b.outcode & c.outcode);
        let usable = lanes & (all_beyond | (any_beyond & UNUSABLE as i32)).simd_eq(0).to_bitmask();
        let inside = usable & any_beyond.simd_eq(0).to_bitmask();
        let clipped = usable & !inside;
        match primitives.topology {
            Topology::Wireframe(..) | Topology::Lines(..) => Self { whole: 0, in_pieces: usable, clipped },
            Topology::Triangles(_) if cull != Cull::None => {
                let faces_right = (group.signed_area() * cull.wanted_sign()).simd_ge(0.0).to_bitmask();
                Self { whole: inside & faces_right, in_pieces: clipped, clipped }
            }
            _ => Self { whole: inside, in_pieces: clipped, clipped },
        }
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

/// Emits the triangles that stand for a clipped triangle, a line, or a wireframe triangle.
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
        Topology::Points(..) | Topology::SizedPoints(..) | Topology::Screen => {}
    }
}

fn fan(polygon: &[ScreenVertex], emit: &mut impl FnMut(Triangle)) {
    (2..polygon.len()).for_each(|i| emit([polygon[0], polygon[i - 1], polygon[i]]));
}

/// The step from a point's centre to the corner of its square. It waits in the place of the other corners.
///
/// Inlined, it would be worked out for triangles too, from bits that make a slow subnormal number.
#[inline(never)]
fn reach(size: f32) -> ScreenVertex {
    let half = half_width(size) as i32;
    ScreenVertex { x: half, y: half, depth: 0.0, outcode: if half == 0 { UNUSABLE } else { 0 } }
}

/// The primitives that were [assembled](assemble) as `group`. Each of some `points` becomes three corners of its square,
/// and covers their whole bounding box. By the fill rule, that stops a subpixel short of the square's right and bottom.
#[inline(always)]
pub fn assembled<S: Simd>(group: TriangleGroup<S>, points: bool) -> TriangleGroup<S> {
    let TriangleGroup([center, reach, _]) = group;
    if !points {
        return group;
    }
    let first = Corner {
        x: center.x - reach.x,
        y: center.y - reach.y,
        outcode: center.outcode | reach.outcode,
        ..center
    };
    TriangleGroup([
        first,
        Corner { x: center.x + reach.x - 1, ..first },
        Corner { y: center.y + reach.y - 1, ..first },
    ])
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
#[inline(always)]
fn half_width(width: f32) -> f32 {
    raster_scene::fast::clamp(width, 0.0, MAX_WIDTH) * (SUBPIXELS / 2) as f32
}

fn moved(vertex: ScreenVertex, (dx, dy): (f32, f32)) -> ScreenVertex {
    ScreenVertex { x: vertex.x + dx as i32, y: vertex.y + dy as i32, ..vertex }
}
