//! A draw as the pipeline sees it, with the user's types erased.

use super::{
    binning::lists::{Entries, TileLists},
    geometry::vertex::{DrawInput, Primitives},
    output::update::StripShader,
    shading::BatchShader,
    tile::Format,
};
use crate::wide::Layout;

pub struct Draw<'a> {
    pub input: DrawInput<'a>,
    /// That of the varyings.
    pub layout: Layout,
    pub fragment: FragmentStage<'a>,
    /// Whether the shader gives each fragment its depth.
    pub shades_depth: bool,
    /// If it is sorted by depth, the last of the consecutive draws that it is sorted with.
    pub sorted_until: Option<usize>,
}

/// What is done with the samples that pass the depth test.
pub enum FragmentStage<'a> {
    DepthOnly,
    Shaded {
        shader: BatchShader<'a>,
        /// Whether what lies behind a fragment still matters, as it does with blending and discarding.
        in_order: bool,
        /// That of the shader's result.
        layout: Layout,
    },
    Update(StripShader<'a>),
}

impl Draw<'_> {
    /// Whether a fragment may leave what is behind it showing, so that the order of shading matters.
    pub fn in_order(&self) -> bool {
        matches!(self.fragment, FragmentStage::Shaded { in_order: true, .. })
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
        matches!(self.fragment, FragmentStage::Shaded { in_order: false, .. })
    }
}

/// Fills in [`Draw::sorted_until`], once the draws' states are final.
pub fn join_sorted(draws: &mut [Draw]) {
    let mut last = None;
    for (index, draw) in draws.iter_mut().enumerate().rev() {
        let is_sorted = draw.input.state.sorted && draw.in_order() && !draw.input.state.depth_write;
        last = is_sorted.then(|| last.unwrap_or(index));
        draw.sorted_until = last;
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

impl BinnedPass<'_> {
    /// The draw that the first of `entries` belongs to.
    pub fn first_draw(&self, entries: Entries) -> Option<usize> {
        entries.codes.first().map(|&code| Primitives::owner(self.primitives, self.lists.id(code)))
    }

    /// Takes from `entries` those of the draws up to and including `last`.
    pub fn take_draws<'e>(&self, entries: &mut Entries<'e>, last: usize) -> Entries<'e> {
        entries
            .take(entries.codes.partition_point(|&code| self.lists.id(code) < self.primitives[last].ids.end))
    }
}
