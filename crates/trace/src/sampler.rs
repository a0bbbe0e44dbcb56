//! Random numbers that are spread more evenly than chance would spread them.
//!
//! Sample `i` of every pixel starts from point `i` of one Owen-scrambled Sobol sequence. Each pixel then
//! flips its own random choice of the bits. That makes every number exactly uniform and the pixels
//! independent, yet keeps one pixel's samples evenly spread. Nothing depends on which thread asks.

use std::ops::Range;

use raster_scene::math::*;

/// Pairs of numbers that come from the sequence. Those after them matter little, and are plain random.
const PAIRS: usize = 24;

/// Some consecutive points of the sequence, worked out once for all pixels.
pub struct Sequence {
    seed: u64,
    first: u32,
    points: Vec<[[u32; 2]; PAIRS]>,
}

impl Sequence {
    /// The points with these `indices`, in the sequence that `seed` selects.
    pub fn new(seed: u64, indices: Range<u32>) -> Self {
        let seed = mix(seed);
        let point = |index: u32| {
            // Each pair is Sobol's first and best two dimensions, in an order of its own.
            // One scrambling has 2¹⁶ points, and then another takes over.
            std::array::from_fn(|pair| {
                let scrambling = mix(seed ^ (u64::from(index >> 16) << 32 | pair as u64)) as u32;
                let [x, y, ..] = sobol_burley::sample_4d(index & 0xffff, 0, scrambling);
                [x, y].map(|value| (f64::from(value) * 2f64.powi(32)) as u32)
            })
        };
        Self { seed, first: indices.start, points: indices.map(point).collect() }
    }

    /// One sampler for each point, for the pixel or other `stream` with this number.
    #[inline]
    pub fn samplers(&self, stream: u64) -> impl Iterator<Item = Sampler<'_>> {
        let state = mix(self.seed ^ stream);
        self.points.iter().zip(self.first..).map(move |(point, index)| Sampler {
            pairs: point.iter(),
            state,
            index,
        })
    }
}

/// The random numbers of one path. Ask for them in the same order on every path, as far as possible.
pub struct Sampler<'a> {
    pairs: std::slice::Iter<'a, [u32; 2]>,
    state: u64,
    index: u32,
}

impl Sampler<'_> {
    /// A uniform point of the unit square, with both coordinates below 1.
    #[inline]
    pub fn pair(&mut self) -> Vec2 {
        self.state = self.state.wrapping_add(GOLDEN);
        let (flips, [x, y]) = match self.pairs.next() {
            Some(&pair) => (mix(self.state), pair),
            None => (mix(self.state ^ mix(self.index.into())), [0, 0]),
        };
        vec2(fraction(x ^ flips as u32), fraction(y ^ (flips >> 32) as u32))
    }

    /// A uniform number in `0..1`.
    #[inline]
    pub fn number(&mut self) -> f32 {
        self.pair().x
    }
}

/// 2⁶⁴ over the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 hash: each bit of `x` changes about half the bits of the result.
#[inline]
pub(crate) fn mix(x: u64) -> u64 {
    let x = x.wrapping_add(GOLDEN);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// The bits as a binary fraction, cut to what a float holds.
#[inline]
pub(crate) fn fraction(bits: u32) -> f32 {
    (bits >> 8) as f32 * (1.0 / (1 << 24) as f32)
}
