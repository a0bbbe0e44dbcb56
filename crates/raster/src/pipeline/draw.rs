//! A draw as the pipeline sees it, with the user's types erased.

use super::{geometry::vertex::DrawInput, output::update::StripShader, shading::BatchShader};
use crate::channels::Layout;

pub struct Draw<'a> {
    pub input: DrawInput<'a>,
    /// That of the varyings.
    pub layout: Layout,
    pub fragment: FragmentStage<'a>,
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

    /// Whether this draw simply replaces the color of each sample that it wins.
    pub fn is_opaque(&self) -> bool {
        matches!(self.fragment, FragmentStage::Shaded { in_order: false, .. })
    }
}
