//! Rewriting a tile's samples in place, for [`Pass::update`](crate::Pass::update).

use fearless_simd::{f32x16, prelude::*, u32x16};
use raster_scene::math::*;

use super::{
    draw::StripShader,
    paint::Painter,
    tile::{BLOCK, STRIPS, block_origin},
};
use crate::{Lanes, inline, lanes::Row, simd::vectorized};

impl Painter<'_> {
    /// Runs `update` on each strip of the plane.
    pub fn update(&mut self, update: &StripShader) {
        let (width, height) = (self.area.columns().len(), self.area.rows().len());
        let (samples, channels) = (self.plane.samples, self.plane.channels);
        for strip in (0..STRIPS).filter(|strip| strip % 4 * 16 < width && strip / 4 * BLOCK < height) {
            let positions = self.positions(strip);
            let alike: [bool; 4] = std::array::from_fn(|sample| {
                (1..samples).contains(&sample)
                    && same_bits(self.plane.strip(strip, sample), self.plane.strip(strip, 0))
            });
            for (sample, &like_first) in alike[..samples].iter().enumerate() {
                if like_first {
                    let first = strip * samples * channels;
                    self.plane.colors.copy_within(first..first + channels, first + sample * channels);
                } else {
                    update(self.plane.strip_mut(strip, sample), &positions);
                }
            }
        }
    }

    /// The sites in a strip's pixels. Those past the frame's edge repeat the last.
    fn positions(&self, strip: usize) -> Lanes<Vec2> {
        let (area, (left, top), offset) = (self.area, block_origin(4 * strip), self.site.in_pixel());
        Lanes::from_fn(inline!(move |lane| {
            let (x, y) = (left + lane / 16 * BLOCK + lane % BLOCK, top + lane / BLOCK % BLOCK);
            let (x, y) =
                ((area.left + x as i32).min(area.right - 1), (area.top + y as i32).min(area.bottom - 1));
            vec2(x as f32, y as f32) + offset
        }))
    }
}

fn same_bits(a: &[Row], b: &[Row]) -> bool {
    vectorized!(simd => a.iter().zip(b).all(inline!(|(a, b)| {
        let mut differences = u32x16::splat(simd, 0);
        for quarter in 0..4 {
            let (a, b) = (f32x16::load_array_ref(simd, a.quarter(quarter)), f32x16::load_array_ref(simd, b.quarter(quarter)));
            differences |= a.bitcast::<u32x16<_>>() ^ b.bitcast::<u32x16<_>>();
        }
        differences.simd_eq(0).all_true()
    })))
}
