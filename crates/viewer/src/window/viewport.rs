//! Fitting a window to the screen, and a picture to the window.

use raster::{Image, Picture};

/// A width and a height in pixels.
pub type Size = (usize, usize);

/// What a 1280x720 desktop leaves beside a frame, a title bar and a taskbar. A 1080p laptop at 150% has no more.
const LARGEST: Size = (1240, 640);

/// The size at which the window for a picture of this `size` opens.
pub fn opening_size(size: Size) -> Size {
    if size.0 <= LARGEST.0 && size.1 <= LARGEST.1 { size } else { Viewport::fit(size, LARGEST).size }
}

/// The part of the window that shows the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewport {
    /// The top left one.
    pub corner: (usize, usize),
    pub size: Size,
}

impl Viewport {
    /// The largest of this `shape` in the middle of `window`.
    pub fn fit(shape: Size, window: Size) -> Self {
        let scaled = |side: usize, from: usize, to: usize| ((side * to + from / 2) / from).max(1);
        let size = (
            scaled(shape.0, shape.1, window.1).min(window.0),
            scaled(shape.1, shape.0, window.0).min(window.1),
        );
        Self { corner: ((window.0 - size.0) / 2, (window.1 - size.1) / 2), size }
    }
}

/// The pixel of a picture of size `to` that lies under the centre of this one, in a picture of size `from`.
pub(crate) fn rescale((x, y): (usize, usize), from: Size, to: Size) -> (usize, usize) {
    let along = |i: usize, from: usize, to: usize| ((2 * i + 1) * to / (2 * from)).min(to - 1);
    (along(x, from.0, to.0), along(y, from.1, to.1))
}

/// `picture`, no larger than `size`. A box filter keeps thin lines from vanishing.
pub(super) fn shrink(picture: &Picture, size: Size) -> Picture {
    let from = picture.packed.size();
    let to = (size.0.min(from.0), size.1.min(from.1));
    // The pixels that pixel `i` of `to` covers, and how much of each.
    let cover = |i: usize, from: usize, to: usize| {
        let (start, end) = (i * from, (i + 1) * from);
        let share = move |j: usize| (end.min((j + 1) * to) - start.max(j * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(move |j| (j, share(j)))
    };
    let mean = |x, y| {
        let mut sums = [0.5; 4];
        for (row, down) in cover(y, from.1, to.1) {
            for (column, across) in cover(x, from.0, to.0) {
                let bytes = picture.packed[(column, row)].to_le_bytes();
                sums = std::array::from_fn(|i| sums[i] + down * across * f32::from(bytes[i]));
            }
        }
        u32::from_le_bytes(sums.map(|sum| sum as u8))
    };
    let shrunk = (to != from).then(|| Image::from_fn(to.0, to.1, mean).ok()).flatten();
    Picture { packed: shrunk.unwrap_or_else(|| picture.packed.clone()), encoding: picture.encoding }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_opens_in_the_pictures_shape_and_fits_a_laptop() {
        let sizes = [(300, 200), (700, 700), (1280, 720), (1280, 960), (16384, 1), (1, 16384)];
        let opened = [(300, 200), (640, 640), (1138, 640), (853, 640), (1240, 1), (1, 640)];
        assert_eq!(sizes.map(opening_size), opened);
        assert_eq!(Viewport::fit((700, 700), (900, 500)), Viewport { corner: (200, 0), size: (500, 500) });
    }

    #[test]
    fn shrinking_keeps_the_light_of_a_thin_line() {
        for column in 0..35 {
            let packed = Image::from_fn(35, 35, |x, _| if x == column { 210 } else { 0 }).unwrap();
            let shrunk = shrink(&Picture { packed, encoding: raster::Encoding::Linear }, (10, 10));
            assert_eq!(shrunk.packed.pixels()[..10].iter().sum::<u32>(), 210 * 10 / 35);
        }
    }
}
