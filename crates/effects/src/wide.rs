//! A pixel with room for more than a colour.
//!
//! One pass has one pixel type, yet its pixels hold a G-buffer at first and layers of glass later. Both are
//! stored in the same floats. The first three are the colour that is resolved in the end.

use std::convert::identity;

use raster::{Channels, inline};

const WIDTH: usize = 15;

pub(crate) type Wide = [f32; WIDTH];

/// The channels of `value`, followed by zeros.
#[inline(always)]
pub(crate) fn widen<T: Channels>(value: T) -> Wide {
    const { assert!(T::COUNT <= WIDTH) };
    let (mut wide, mut count) = ([0.0; WIDTH], 0);
    value.to_channels(&mut identity(inline!(|channel| {
        wide[count] = channel;
        count += 1;
    })));
    wide
}

/// The inverse of [`widen`].
#[inline(always)]
pub(crate) fn narrow<T: Channels>(wide: Wide) -> T {
    let mut count = 0;
    T::from_channels(&mut identity(inline!(|| {
        count += 1;
        wide[count - 1]
    })))
}
