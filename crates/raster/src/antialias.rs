//! Where in a pixel coverage is tested, and where the shader runs.

use raster_scene::math::Vec2;

/// Positions are snapped to 256ths of a pixel, so that coverage can be decided exactly, in integers.
pub(crate) const SUBPIXEL_BITS: u32 = 8;
/// Steps in one pixel.
pub(crate) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// How edges are smoothed. Every sample has its own colour and depth, so no seam shows between triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Antialias {
    /// One sample, at the pixel's centre.
    #[default]
    None,
    /// Supersampling: four samples in a grid, each shaded.
    Ssaa2x2,
    /// Supersampling with sixteen.
    Ssaa4x4,
    /// Multisampling: four samples in the standard rotated grid, shaded once for each pixel and triangle.
    Msaa4,
}

/// A place in a pixel, in subpixels from its top left corner.
pub(crate) type Offset = [i32; 2];

/// A point at which the shader runs, and the samples that receive its result.
#[derive(Clone, Copy)]
pub(crate) struct ShadingPoint {
    pub at: Offset,
    pub samples: &'static [Offset],
}

impl ShadingPoint {
    /// How far it is from its pixel's top left corner, in pixels.
    pub fn in_pixel(self) -> Vec2 {
        Vec2::from(self.at.map(|offset| offset as f32 / SUBPIXELS as f32))
    }
}

const CENTER: Offset = [128, 128];
const ROTATED_GRID: [Offset; 4] = [[96, 224], [224, 160], [32, 96], [160, 32]];

/// The centres of `N` equal cells, `side` to a row.
const fn grid<const N: usize>(side: i32) -> [Offset; N] {
    let mut cells = [CENTER; N];
    let mut i = 0;
    while i < N as i32 {
        cells[i as usize] = [(2 * (i % side) + 1) * 128 / side, (2 * (i / side) + 1) * 128 / side];
        i += 1;
    }
    cells
}

impl Antialias {
    /// Samples in each pixel.
    pub fn samples(self) -> usize {
        self.offsets().len()
    }

    pub(crate) fn offsets(self) -> &'static [Offset] {
        match self {
            Self::None => &[CENTER],
            Self::Ssaa2x2 => &const { grid::<4>(2) },
            Self::Ssaa4x4 => &const { grid::<16>(4) },
            Self::Msaa4 => &ROTATED_GRID,
        }
    }

    pub(crate) fn samples_per_point(self) -> usize {
        if self == Self::Msaa4 { 4 } else { 1 }
    }

    pub(crate) fn shading_points(self) -> impl ExactSizeIterator<Item = ShadingPoint> {
        let point = |samples: &'static [Offset]| ShadingPoint {
            at: if let [only] = samples { *only } else { CENTER },
            samples,
        };
        self.offsets().chunks(self.samples_per_point()).map(point)
    }
}
