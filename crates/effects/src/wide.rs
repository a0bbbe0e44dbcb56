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

/// Rewrites what the pixel inspector found in wide pixels, whose floats have no names, for a reader.
pub(crate) fn explain(found: &mut raster::Inspection, deferred: bool) {
    let wide = |(_, values): &&mut (&str, Vec<f32>)| values.len() == WIDTH;
    for (name, values) in found.fragments.iter_mut().flat_map(|hit| &mut hit.result.0).filter(wide) {
        *name = if deferred { "not yet lit, with emission" } else { "color" };
        values.truncate(3);
    }
    found.samples.iter_mut().flat_map(|sample| &mut sample.0).for_each(|(_, values)| values.truncate(3));
}
