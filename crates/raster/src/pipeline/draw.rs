//! A draw as the pipeline sees it, with the user's types erased.

use std::ops::Range;

use raster_scene::math::Vec2;

use super::{Format, area::Area, interpolate::Interpolants, target::Target, vertex::Vertices};
use crate::{DrawState, Lanes, channels::Layout, geometry::Topology, lanes::Row};

/// Runs the vertex shader from some vertex onwards, until the records are full.
pub type VertexShader<'a> = Box<dyn Fn(usize, &mut [[f32; 4]]) + Sync + 'a>;
/// Runs the fragment shader on a batch, and stores the results.
pub type BatchShader<'a> = Box<dyn Fn(&Interpolants, &mut Target) + Sync + 'a>;
/// Rewrites one strip of samples, which are at the given positions.
pub type StripShader<'a> = Box<dyn Fn(&mut [Row], &Lanes<Vec2>) + Sync + 'a>;

pub struct Draw<'a> {
    pub topology: Topology<'a>,
    pub vertex_count: usize,
    /// How many floats the varyings have.
    pub varyings: usize,
    pub layout: Layout,
    pub shade_vertices: VertexShader<'a>,
    pub shading: Shading<'a>,
    pub state: DrawState,
}

pub enum Shading<'a> {
    DepthOnly,
    Fragments {
        shade: BatchShader<'a>,
        /// Whether what lies behind a fragment still matters, as it does with blending and discarding.
        in_order: bool,
        /// That of the shader's result.
        layout: Layout,
    },
    Update(StripShader<'a>),
}

/// A draw whose vertices have been shaded.
pub struct Prepared<'a> {
    pub draw: &'a Draw<'a>,
    pub vertices: &'a Vertices,
    /// Primitives are numbered through the whole pass. These are this draw's.
    pub ids: Range<u32>,
    /// The pixels that it may touch.
    pub scissor: Area,
}

impl<'a> Prepared<'a> {
    /// Numbers the primitives of `draws`.
    pub fn number(format: &Format, draws: &'a [Draw], vertices: &'a [Vertices]) -> Vec<Self> {
        let mut next = 0;
        let prepare = |(draw, vertices): (&'a Draw, _)| {
            let first = next;
            next += draw.topology.count();
            assert!(next < 1 << 31, "a pass holds fewer than 2^31 primitives; split it in two");
            let scissor = match draw.topology {
                Topology::Screen => format.area(),
                _ => format.area().intersect(draw.state.scissor.into()).intersect(draw.state.viewport.into()),
            };
            Self { draw, vertices, ids: first as u32..next as u32, scissor }
        };
        draws.iter().zip(vertices).map(prepare).collect()
    }

    /// The index in `draws` of the one that owns primitive `id`.
    pub fn owner(draws: &[Self], id: u32) -> usize {
        draws.partition_point(|draw| draw.ids.end <= id)
    }

    /// The vertices of primitive `id`.
    #[inline(always)]
    pub fn corners(&self, id: u32) -> [usize; 3] {
        self.draw.topology.corners((id - self.ids.start) as usize)
    }

    /// Whether a fragment may leave what is behind it showing, so that the order of shading matters.
    pub fn in_order(&self) -> bool {
        matches!(self.draw.shading, Shading::Fragments { in_order: true, .. })
    }

    /// Whether this draw simply replaces the color of each sample that it wins.
    pub fn is_opaque(&self) -> bool {
        matches!(self.draw.shading, Shading::Fragments { in_order: false, .. })
    }
}
