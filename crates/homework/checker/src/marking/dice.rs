//! Seeded random inputs, and shrinking.
//!
//! A case is made from a list of rolls. To shrink it, make one roll simpler and make the case again, so that no
//! exercise needs a shrinker of its own.

use std::ops::RangeInclusive;

use raster::math::*;

pub struct Dice {
    /// What has been rolled so far.
    pub rolls: Vec<f32>,
    supply: RollSupply,
}

enum RollSupply {
    Random(fastrand::Rng),
    Replay(Vec<f32>),
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rolls: Vec::new(), supply: RollSupply::Random(fastrand::Rng::with_seed(seed)) }
    }

    /// Dice that give these `rolls`, and then zeros.
    pub fn loaded(rolls: &[f32]) -> Self {
        Self { rolls: Vec::new(), supply: RollSupply::Replay(rolls.to_vec()) }
    }

    fn roll(&mut self, low: f32, high: f32, fresh: impl FnOnce(&mut fastrand::Rng) -> f32) -> f32 {
        let roll = match &mut self.supply {
            RollSupply::Random(random) => fresh(random),
            RollSupply::Replay(rolls) => rolls.get(self.rolls.len()).copied().unwrap_or(0.0),
        };
        self.rolls.push(roll.clamp(low, high) + 0.0);
        self.rolls[self.rolls.len() - 1]
    }

    /// A number with two decimals. 0 and 1 come up often: a fault that they hide is thereby located.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        self.roll(low, high, |random| match f32::from(random.u8(..20)) {
            plain @ ..=1.0 if (low..=high).contains(&plain) => plain,
            _ => ((low + random.f32() * (high - low)) * 100.0).round() / 100.0,
        })
    }

    pub fn whole(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.roll(*range.start() as f32, *range.end() as f32, |random| random.i32(range) as f32) as i32
    }

    pub fn count(&mut self, low: usize, high: usize) -> usize {
        self.whole(low as i32..=high as i32) as usize
    }

    /// True once in `times`.
    pub fn one_in(&mut self, times: u8) -> bool {
        self.roll(0.0, 1.0, |random| f32::from(random.u8(..times) == 0)) == 1.0
    }

    /// A power of ten.
    pub fn scale(&mut self, exponents: RangeInclusive<i32>) -> f32 {
        10f32.powi(self.whole(exponents))
    }

    /// Each component is within `size` of zero.
    pub fn vec2(&mut self, size: f32) -> Vec2 {
        vec2(self.number(-size, size), self.number(-size, size))
    }

    pub fn vec3(&mut self, size: f32) -> Vec3 {
        self.vec2(size).push(self.number(-size, size))
    }

    pub fn direction(&mut self) -> Option<Vec3> {
        self.vec3(4.0).try_normalize(0.1)
    }
}

/// Tries simpler and simpler `rolls`, and keeps those with which the case `still_fails`.
pub fn shrink(mut rolls: Vec<f32>, still_fails: &mut dyn FnMut(&mut Dice) -> bool) {
    let complexity = |x: f32| (x.abs().to_string().len(), x.abs(), x < 0.0);
    for _ in 0..3 {
        for i in 0..rolls.len().min(80) {
            let Some(&roll) = rolls.get(i) else { break };
            let rounded = |step: f32| (roll / step).round() * step;
            let simpler =
                [0.0, 1.0, -1.0, 2.0, 0.5, (roll / 2.0).trunc(), rounded(10.0), roll.round(), rounded(0.5)];
            for candidate in simpler.into_iter().filter(|&x| complexity(x) < complexity(roll)) {
                let mut dice = Dice::loaded(&[&rolls[..i], &[candidate], &rolls[i + 1..]].concat());
                if still_fails(&mut dice) && dice.rolls != rolls {
                    rolls = dice.rolls;
                    break;
                }
            }
        }
    }
}
