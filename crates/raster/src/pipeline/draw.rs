//! A draw as the pipeline sees it, with the user's types erased.

use std::mem::discriminant;

use super::{
    binning::{lists::TileLists, splat},
    geometry::vertex::{DrawInput, Primitives},
    output::update::StripShader,
    shading::BatchShader,
    tile::Format,
};
use crate::{DrawState, wide::Layout};

pub struct Draw<'a> {
    pub input: DrawInput<'a>,
    /// That of the varyings.
    pub layout: Layout,
    pub fragment: FragmentStage<'a>,
    /// Whether the shader gives each fragment its depth.
    pub shades_depth: bool,
    /// If it is sorted by depth, the last of the consecutive draws that it is sorted with.
    pub sorted_until: Option<usize>,
    /// The last of the consecutive draws that are like it.
    pub alike_until: usize,
}

/// What is done with the samples that pass the depth test.
pub enum FragmentStage<'a> {
    DepthOnly,
    Shaded {
        shader: BatchShader<'a>,
        merge: Merge,
        /// That of the shader's result.
        layout: Layout,
    },
    /// It has no triangles, and rewrites a tile's samples: all, or only those of the background.
    Update {
        shader: StripShader<'a>,
        only_background: bool,
    },
}

/// How a shader's result meets what is behind it.
#[derive(Clone, Copy, PartialEq)]
pub enum Merge {
    Replace,
    /// It replaces it, unless it is discarded.
    Discard,
    Blend,
}

impl<'a> AsRef<DrawInput<'a>> for Draw<'a> {
    fn as_ref(&self) -> &DrawInput<'a> {
        &self.input
    }
}

impl Draw<'_> {
    /// `None` unless it has a fragment shader.
    pub fn merge(&self) -> Option<Merge> {
        if let FragmentStage::Shaded { merge, .. } = self.fragment { Some(merge) } else { None }
    }

    /// Whether a fragment may leave what is behind it showing, so that the order of shading matters.
    pub fn in_order(&self) -> bool {
        matches!(self.merge(), Some(Merge::Discard | Merge::Blend))
    }

    /// Whether the stencil and depth tests must wait for the shader (late-Z): it gives the depth, or it may discard a
    /// fragment that would change the stencil.
    pub fn tests_late(&self) -> bool {
        let writes_stencil =
            || self.input.state.stencil.is_some_and(|faces| faces.iter().any(|face| face.writes()));
        self.in_order() && (self.shades_depth || writes_stencil())
    }

    /// Whether this draw simply replaces the color of each sample that it wins.
    pub fn is_opaque(&self) -> bool {
        self.merge() == Some(Merge::Replace)
    }

    /// Whether the triangles of this draw and the `next` can go through coverage and depth as if they were one draw's.
    fn is_like(&self, next: &Self) -> bool {
        let kind = |draw: &Self| {
            (
                discriminant(&draw.fragment),
                draw.merge(),
                draw.shades_depth,
                discriminant(&draw.input.topology),
                splat::fit(draw.input.topology),
            )
        };
        // Culling is over by then, and merging is still to come.
        let state @ DrawState { cull, merges_fragments, .. } = self.input.state;
        let next_state = DrawState { cull, merges_fragments, ..next.input.state };
        let may_join =
            !matches!(self.fragment, FragmentStage::Update { .. }) && self.merge() != Some(Merge::Blend);
        may_join && !state.sorted && kind(self) == kind(next) && state == next_state
    }
}

/// Fills in [`Draw::sorted_until`] and [`Draw::alike_until`], once the draws' states are final.
pub fn join_draws(draws: &mut [Draw]) {
    let mut next: Option<&Draw> = None;
    for (index, draw) in draws.iter_mut().enumerate().rev() {
        let is_sorted = draw.input.state.sorted && draw.in_order() && !draw.input.state.depth_write;
        draw.sorted_until = is_sorted.then(|| next.and_then(|next| next.sorted_until).unwrap_or(index));
        draw.alike_until = next.filter(|next| draw.is_like(next)).map_or(index, |next| next.alike_until);
        next = Some(draw);
    }
}

/// A pass after binning: all that its tiles need to know.
#[derive(Clone, Copy)]
pub struct BinnedPass<'a> {
    pub format: &'a Format,
    pub draws: &'a [Draw<'a>],
    /// Those of each draw.
    pub primitives: &'a [Primitives<'a>],
    pub lists: TileLists<'a>,
}
