//! Photons sorted into a hash grid, so that those near a point are quick to find.

use arrayvec::ArrayVec;
use raster_scene::{Rgb, fast, math::*};

/// A parcel of light that has landed on a rough surface.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Photon {
    pub position: Vec3,
    /// The way back to where it came from.
    pub to_light: Vec3,
    /// Its flux, as if it were the only photon sent.
    pub power: Rgb,
}

/// Space is cut into cubes as wide as a search, so a search touches eight. Hashing them into a table about
/// as long as the list of photons makes empty space cost nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    /// Sorted by bucket.
    photons: Vec<Photon>,
    /// Where each bucket starts in `photons`, and last where they all end.
    starts: Vec<u32>,
    mask: u32,
    radius: f32,
}

impl Grid {
    /// Replaces the contents with `photons`, for searches of this `radius`. It is a counting sort.
    pub fn fill<'a>(&mut self, photons: impl Iterator<Item = &'a [Photon]> + Clone, radius: f32) {
        let count: usize = photons.clone().map(<[_]>::len).sum();
        (self.radius, self.mask) = (radius, count.next_power_of_two() as u32 - 1);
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

    /// The sum of `light` over the photons near `point`, per unit of area.
    ///
    /// The nearer ones count for more, by Epanechnikov's kernel `2 (1 − d²/r²) / (π r²)`.
    #[inline]
    pub fn density(&self, point: Vec3, light: impl Fn(&Photon) -> Rgb) -> Rgb {
        if self.photons.is_empty() {
            return Rgb::BLACK;
        }
        let ([x, y, z], scale) = (self.cell(point.add_scalar(-self.radius)), self.radius.powi(-2));
        let (mut seen, mut sum) = (ArrayVec::<usize, 8>::new(), Rgb::BLACK);
        for corner in 0..8 {
            let step = |cell: u32, axis: u32| cell.wrapping_add(corner >> axis & 1);
            let bucket = self.bucket([step(x, 0), step(y, 1), step(z, 2)]);
            // Two cells may share a bucket, whose photons must not count twice.
            if seen.contains(&bucket) {
                continue;
            }
            seen.push(bucket);
            for photon in &self.photons[self.starts[bucket] as usize..self.starts[bucket + 1] as usize] {
                let nearness = 1.0 - (photon.position - point).norm_squared() * scale;
                if nearness > 0.0 {
                    sum += light(photon) * nearness;
                }
            }
        }
        sum * (scale * std::f32::consts::FRAC_2_PI)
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
