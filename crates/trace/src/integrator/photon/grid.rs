//! Photons sorted into a hash grid, so that those near a point are quick to find.

use arrayvec::ArrayVec;
use raster_scene::{Rgb, fast, math::*};

use crate::sampling::mix;

/// Buckets for each photon, so that a search far from all photons mostly finds its buckets empty.
const BUCKETS: usize = 8;
/// A table larger than this leaves the cache, so it then has only about one bucket for each photon.
const MOST_BUCKETS: usize = 1 << 17;

/// A parcel of light that has landed on a rough surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Photon {
    pub position: Vec3,
    /// The way back to where it came from.
    pub to_light: Vec3,
    /// Its flux, as if it were the only photon sent.
    pub power: Rgb,
    /// The surfaces that it has met before this one.
    pub bounces: u16,
    /// Whether those were all specular, and it came from a delta light.
    pub is_delta_caustic: bool,
}

/// Space is cut into cubes as wide as a search, so a search touches eight. Hashing them into a table
/// whose length follows the number of photons makes empty space cost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    /// Sorted by bucket.
    photons: Vec<Photon>,
    /// Where each bucket starts in `photons`, and last where they all end.
    starts: Vec<u32>,
    mask: u32,
    radius: f32,
    /// A search takes a fair sample of a bucket that holds more than this.
    enough: usize,
}

impl Grid {
    /// Replaces the contents with `photons`, for searches of this `radius`. It is a counting sort.
    pub fn fill<'a>(
        &mut self,
        photons: impl Iterator<Item = &'a [Photon]> + Clone,
        radius: f32,
        enough: usize,
    ) {
        self.enough = enough;
        let count: usize = photons.clone().map(<[_]>::len).sum();
        (self.radius, self.mask) =
            (radius, (count * BUCKETS).min(count.max(MOST_BUCKETS)).next_power_of_two() as u32 - 1);
        self.starts.clear();
        self.starts.resize(self.mask as usize + 2, 0);
        self.photons.resize(count, Photon::default());
        for photon in photons.clone().flatten() {
            let bucket = self.bucket(self.cell(photon.position));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for photon in photons.flatten() {
            let bucket = self.bucket(self.cell(photon.position));
            self.starts[bucket] -= 1;
            self.photons[self.starts[bucket] as usize] = *photon;
        }
    }

    /// The sum of `light` over the photons near `point`, per unit of area. It is given each one's weight, which
    /// may be zero, to multiply by.
    ///
    /// The nearer ones count for more, by Epanechnikov's kernel `2 (1 − d²/r²) / (π r²)`.
    #[inline]
    pub fn estimate(&self, point: Vec3, light: impl Fn(&Photon, f32) -> Rgb) -> Rgb {
        if self.photons.is_empty() {
            return Rgb::BLACK;
        }
        let (mut seen, mut sum, scale) = (ArrayVec::<usize, 8>::new(), Rgb::BLACK, self.radius.powi(-2));
        for bucket in self.buckets_round(point) {
            // Two cells may share a bucket, whose photons must not count twice.
            if seen.contains(&bucket) {
                continue;
            }
            seen.push(bucket);
            let photons = &self.photons[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            let (first, stride) = if photons.len() <= self.enough {
                (0, 1)
            } else {
                let stride = photons.len().div_ceil(self.enough);
                (mix(point.sum().to_bits().into()) as usize % stride, stride)
            };
            for photon in photons[first..].iter().step_by(stride) {
                let nearness = 1.0 - (photon.position - point).norm_squared() * scale;
                sum += light(photon, fast::max(nearness, 0.0) * stride as f32);
            }
        }
        sum * (scale * std::f32::consts::FRAC_2_PI)
    }

    /// Whether the buckets round `point` hold anything.
    #[inline]
    pub fn may_reach(&self, point: Vec3) -> bool {
        let is_filled = |bucket: usize| self.starts[bucket] != self.starts[bucket + 1];
        !self.photons.is_empty()
            && self.buckets_round(point).into_iter().fold(false, |any, b| any | is_filled(b))
    }

    #[inline]
    fn buckets_round(&self, point: Vec3) -> [usize; 8] {
        let [x, y, z] = self.cell(point.add_scalar(-self.radius));
        std::array::from_fn(|corner| {
            let step = |cell: u32, axis: u32| cell.wrapping_add(corner as u32 >> axis & 1);
            self.bucket([step(x, 0), step(y, 1), step(z, 2)])
        })
    }

    #[inline]
    fn cell(&self, point: Vec3) -> [u32; 3] {
        let scale = 0.5 / self.radius;
        [point.x, point.y, point.z].map(|x| fast::floor(x * scale) as i32 as u32)
    }

    /// Neighbours along x get neighbouring buckets, which share cache lines.
    #[inline]
    fn bucket(&self, [x, y, z]: [u32; 3]) -> usize {
        let row = (y.wrapping_mul(0x9e37_79b1) ^ z.wrapping_mul(0x85eb_ca6b)).rotate_left(17);
        (row.wrapping_add(x) & self.mask) as usize
    }
}
