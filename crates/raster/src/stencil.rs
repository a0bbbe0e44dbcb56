//! The stencil test: a byte in each sample, which draws mark and later draws are masked by.

/// What a sample's stencil value must be for it to be drawn. `Less(3)` passes where the *stored* value is below 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum StencilTest {
    Always,
    Equal(u8),
    NotEqual(u8),
    Less(u8),
    Greater(u8),
}

/// What becomes of a sample's stencil value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StencilOp {
    /// Nothing.
    Keep,
    /// It becomes this.
    Replace(u8),
    /// It gains 1, and 255 becomes 0. So counting up and down gives the same in any order.
    Increment,
    /// It loses 1, and 0 becomes 255.
    Decrement,
    /// It gains 1, up to 255.
    IncrementClamp,
    /// It loses 1, down to 0.
    DecrementClamp,
    /// Its bits are flipped.
    Invert,
}

/// A draw's stencil test and operations, for [`DrawState::stencil`](crate::DrawState::stencil).
///
/// Every sample's value is 0 in a clear frame. The stencil test comes before the depth test, and a fragment that its
/// shader discards changes nothing.
///
/// ```
/// # use raster::prelude::*;
/// let mark = Stencil::write(1);
/// let only_where_marked = Stencil::equal(1);
/// let count_hidden = Stencil { depth_fail: StencilOp::Increment, ..Stencil::KEEP };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// Which samples may be drawn.
    pub test: StencilTest,
    /// For samples that fail that test.
    pub fail: StencilOp,
    /// For those that pass it, but fail the depth test.
    pub depth_fail: StencilOp,
    /// For those that pass both.
    pub pass: StencilOp,
    /// The bits that the test compares.
    pub read_mask: u8,
    /// The bits that the operations change.
    pub write_mask: u8,
}

impl Stencil {
    /// Passes everywhere and changes nothing.
    pub const KEEP: Self = Self {
        test: StencilTest::Always,
        fail: StencilOp::Keep,
        depth_fail: StencilOp::Keep,
        pass: StencilOp::Keep,
        read_mask: u8::MAX,
        write_mask: u8::MAX,
    };

    /// Marks with `value` whatever is drawn.
    pub const fn write(value: u8) -> Self {
        Self { pass: StencilOp::Replace(value), ..Self::KEEP }
    }

    /// Draws only where the mark is `value`.
    pub const fn equal(value: u8) -> Self {
        Self { test: StencilTest::Equal(value), ..Self::KEEP }
    }

    /// Draws only where it is not.
    pub const fn not_equal(value: u8) -> Self {
        Self { test: StencilTest::NotEqual(value), ..Self::KEEP }
    }

    /// Whether it changes samples that are not drawn.
    pub(crate) fn writes_hidden(self) -> bool {
        [self.fail, self.depth_fail] != [StencilOp::Keep; 2]
    }

    pub(crate) fn writes(self) -> bool {
        self.writes_hidden() || self.pass != StencilOp::Keep
    }
}
