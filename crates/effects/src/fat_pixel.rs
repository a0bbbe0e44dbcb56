//! A pixel with room for more than a colour.
//!
//! One pass has one pixel type, yet its pixels hold a G-buffer at first and a lit colour later. Both are
//! stored in the same floats. The first three are the colour that is resolved in the end.

use raster::{Channels, inline};

const WIDTH: usize = 15;

pub(crate) type FatPixel = [f32; WIDTH];

/// The channels of `value`, followed by zeros.
#[inline(always)]
pub(crate) fn widen<T: Channels>(value: T) -> FatPixel {
    const { assert!(T::COUNT <= WIDTH) };
    let (mut fat, mut count) = ([0.0; WIDTH], 0);
    value.to_channels(&mut inline!(|channel| {
        fat[count] = channel;
        count += 1;
    }));
    fat
}

/// The inverse of [`widen`].
#[inline(always)]
pub(crate) fn narrow<T: Channels>(fat: FatPixel) -> T {
    let mut count = 0;
    T::from_channels(&mut inline!(|| {
        count += 1;
        fat[count - 1]
    }))
}

/// Rewrites what the pixel inspector found in fat pixels, whose floats have no names, for a reader.
pub(crate) fn explain(found: &mut raster::Inspection) {
    let is_fat = |(_, values): &&mut (&str, Vec<f32>)| values.len() == WIDTH;
    for (name, values) in
        found.fragments.iter_mut().flat_map(|fragment| &mut fragment.result.0).filter(is_fat)
    {
        *name = "not yet lit, with emission";
        values.truncate(3);
    }
    found.samples.iter_mut().flat_map(|sample| &mut sample.0).for_each(|(_, values)| values.truncate(3));
}
