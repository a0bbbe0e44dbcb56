//! The fixed-function settings of one draw.

use crate::Stencil;

/// Which triangles are dropped. A front face runs counter-clockwise on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// Draw both sides.
    #[default]
    None,
    /// Drop those that face away.
    Back,
    /// Drop those that face the camera.
    Front,
}

/// How a new sample's depth must compare with the stored one for it to be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum DepthTest {
    #[default]
    Less,
    LessEqual,
    Equal,
    GreaterEqual,
    Greater,
    Always,
}

impl DepthTest {
    /// 1 if a greater depth is farther under this test, and otherwise −1. A depth times this is a *distance*.
    #[inline(always)]
    pub(crate) fn farther(self) -> f32 {
        if matches!(self, Self::Greater | Self::GreaterEqual) { -1.0 } else { 1.0 }
    }
}

/// A rectangle of pixels, measured from the frame's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// The settings of a draw. Each of [`Pass`](crate::Pass)'s draws returns them for chaining:
/// `pass.draw(…).cull(Cull::Back).depth_write(false);`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawState {
    pub(crate) cull: Cull,
    pub(crate) depth_test: DepthTest,
    pub(crate) depth_write: bool,
    /// For front faces and for back faces.
    pub(crate) stencil: Option<[Stencil; 2]>,
    pub(crate) sorted: bool,
    pub(crate) merges_fragments: bool,
    pub(crate) bias: f32,
    pub(crate) slope_bias: f32,
    pub(crate) viewport: Rect,
    pub(crate) scissor: Rect,
}

impl DrawState {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let whole = Rect { x: 0, y: 0, width, height };
        Self {
            cull: Cull::None,
            depth_test: DepthTest::Less,
            depth_write: true,
            stencil: None,
            sorted: false,
            merges_fragments: false,
            bias: 0.0,
            slope_bias: 0.0,
            viewport: whole,
            scissor: whole,
        }
    }

    /// Whether the depth bias may bring a sample nearer than its triangle's corners.
    pub(crate) fn biases_nearer(&self) -> bool {
        let sign = self.depth_test.farther();
        !(self.bias * sign >= 0.0 && self.slope_bias * sign >= 0.0)
    }

    /// Drops triangles that face one way. By default both sides are drawn.
    pub fn cull(&mut self, cull: Cull) -> &mut Self {
        self.cull = cull;
        self
    }

    /// Sets the depth test, [`DepthTest::Less`] by default.
    pub fn depth_test(&mut self, test: DepthTest) -> &mut Self {
        self.depth_test = test;
        self
    }

    /// Sets whether drawn samples store their depth. By default they do, unless the draw is blended.
    pub fn depth_write(&mut self, write: bool) -> &mut Self {
        self.depth_write = write;
        self
    }

    /// Sets the stencil test and operations. By default there are none.
    pub fn stencil(&mut self, stencil: Stencil) -> &mut Self {
        self.stencil_two_sided(stencil, stencil)
    }

    /// Sets them apart for front and back faces, as shadow volumes need. Lines and points count as front faces.
    pub fn stencil_two_sided(&mut self, front: Stencil, back: Stencil) -> &mut Self {
        self.stencil = Some([front, back]).filter(|&faces| faces != [Stencil::KEEP; 2]);
        self
    }

    /// Blends each sample's fragments from far to near, instead of in the order submitted: order-independent
    /// transparency, for any number of layers. Consecutive draws that are sorted are sorted together, and of two
    /// fragments that are equally deep the later goes on top. This applies only to blended draws that do not write depth.
    pub fn sort_by_depth(&mut self, sorted: bool) -> &mut Self {
        self.sorted = sorted;
        self
    }

    /// Under [MSAA](crate::Antialias::Msaa4), shades a pixel once for all the triangles in it that share an edge by
    /// their indices, rather than once for each. Where many crowd into a few pixels, sharing a corner is enough.
    /// It spares most, about 60% of the shading, with triangles a pixel wide, and nothing with far smaller ones. Outlines
    /// stay smooth, but not the edges at which the shader itself jumps, as it does with flat shading or primitive IDs.
    /// This applies only to opaque draws, and to blended ones that write neither depth nor stencil.
    pub fn merge_fragments(&mut self, merge: bool) -> &mut Self {
        self.merges_fragments = merge;
        self
    }

    /// Adds `constant + slope · m` to each depth, where `m` is the larger of its changes per pixel along
    /// x and y. Depth runs from −1 to 1, and a positive bias pushes away from the camera.
    pub fn depth_bias(&mut self, constant: f32, slope: f32) -> &mut Self {
        (self.bias, self.slope_bias) = (constant, slope);
        self
    }

    /// Fits the camera's view into `viewport` instead of the whole frame.
    pub fn viewport(&mut self, viewport: Rect) -> &mut Self {
        self.viewport = viewport;
        self
    }

    /// Leaves the pixels outside `scissor` untouched.
    pub fn scissor(&mut self, scissor: Rect) -> &mut Self {
        self.scissor = scissor;
        self
    }
}
