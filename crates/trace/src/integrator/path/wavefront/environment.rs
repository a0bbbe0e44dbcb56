//! The environment's light, for a whole wavefront.
//!
//! It is found in two parts. The [even part](even_part) is left to the rays that escape, since nothing suits it better
//! than the BRDF's own samples. What stands out above it is shared between those and next-event estimation, by MIS.

use arrayvec::ArrayVec;
use raster_scene::{Rgb, fast, math::*};

use super::{
    batch_light::BatchLight,
    state::{Stage, Wavefront},
};
use crate::{
    LightSample, Scene,
    batch::{BATCH, Column, Rays, Triples, padded, select},
    light::{Panorama, above, equirectangular, even_part},
    sampling::power_heuristic,
};

/// Past the first bounce, a wavefront's paths share one sample of the panorama in each cell of a grid of this side.
const POOL_SIDE: usize = 8;
const POOL: usize = POOL_SIDE * POOL_SIDE;

/// Collects the light on the rays that have left the scene.
#[inline(always)]
pub(super) fn escape(wave: &Wavefront, scene: &Scene, backdrop: Option<Rgb>, pixels: &mut [Rgb]) {
    let (mut list, mean) = ([0; BATCH], scene.environment().mean());
    let has_escaped = |i: usize| wave.rays.target[i] == Rays::NOTHING;
    if let Some(color) = backdrop {
        let seeing = select(wave.count, &mut list, |i| has_escaped(i) & (wave.sees_backdrop[i] != 0));
        seeing.iter().for_each(|&i| wave.collect(i.into(), color, 0.0, pixels));
    }
    if mean == Rgb::BLACK {
        return;
    }
    let gone = select(wave.count, &mut list, |i| {
        has_escaped(i) & (backdrop.is_none() | (wave.sees_backdrop[i] == 0))
    });
    if gone.is_empty() {
        return;
    }
    let mut collect = |i: u16, radiance: Rgb| {
        wave.collect(i.into(), radiance * wave.occlusion[usize::from(i)], 0.0, pixels)
    };
    let Some(panorama) = &scene.environment().panorama else {
        return gone.iter().for_each(|&i| collect(i, mean));
    };
    // The arithmetic has loops of its own, which are vectorised. `sky` holds each direction, then its uv and sin θ.
    let (mut sky, mut radiances) = (<Triples>::ZERO, Triples::ZERO);
    for (slot, &i) in gone.iter().enumerate() {
        sky.set(slot, wave.rays.direction.get(i.into()));
    }
    for slot in 0..padded(gone.len()) {
        let (uv, sin) = equirectangular(sky.get(slot));
        sky.set(slot, uv.push(sin));
    }
    panorama.radiances([&sky.0[0], &sky.0[1]], gone.len(), &mut radiances);
    let (even, probability) = (even_part(mean), scene.lights.environment_probability());
    for (slot, &i) in gone.iter().enumerate() {
        let (mut radiance, uv, sin) = (radiances.get(slot), sky.get(slot).xy(), sky.get(slot).z);
        let excess = above(radiance, even);
        if probability > 0.0 && excess.max_channel() > 0.0 {
            let light_pdf = probability * panorama.probability(uv) * panorama.per_solid_angle(sin);
            radiance = (radiance - excess) + excess * power_heuristic(wave.pdf[usize::from(i)], light_pdf);
        }
        collect(i, radiance);
    }
}

/// Samples the panorama, for the paths that choose it as their `light`.
///
/// A sample is the same from everywhere, so many paths need only a small pool of them. Each path's own numbers pick a cell of
/// the unit square, and only the place within the cell is common to the tile. Each pixel's samples are then as uniform and
/// as stratified as before. Direct light does without, since there the likeness of a tile's pixels could show.
#[inline(always)]
pub(super) fn sample(wave: &mut Wavefront, stage: Stage, light: BatchLight, panorama: &Panorama) {
    let (mut list, mut is_chosen, mut numbers) = ([0; BATCH], [0; BATCH], [[0.0; BATCH]; 2]);
    for i in 0..padded(wave.count) {
        let (chooses, u) = light.choose(stage.for_light.flipped(wave.key[i]));
        (is_chosen[i], numbers[0][i], numbers[1][i]) =
            (u32::from(chooses & (wave.shadows.far[i] > 0.0)), u.x, u.y);
    }
    let paths = select(wave.count, &mut list, |i| is_chosen[i] != 0);
    let own = |i: u16| vec2(numbers[0][usize::from(i)], numbers[1][usize::from(i)]);
    let mut samples = Samples::ZERO;
    if stage.depth == 0 || paths.len() <= POOL {
        samples.draw(panorama, light.probability, paths.iter().map(|&i| own(i)));
        paths.iter().enumerate().for_each(|(slot, &i)| wave.set_light(i.into(), samples.get(slot)));
    } else {
        let side = POOL_SIDE as f32;
        let within = (stage.for_light.flipped(wave.tile_key) * side).map(fast::fract);
        let cells = (0..POOL).map(|cell| vec2((cell % POOL_SIDE) as f32, (cell / POOL_SIDE) as f32));
        samples.draw(panorama, light.probability, cells.map(|corner| (corner + within) / side));
        for &i in paths {
            let cell = (own(i) * side).map(|x| usize::from(x as u8));
            wave.set_light(i.into(), samples.get(cell.y * POOL_SIDE + cell.x));
        }
    }
}

/// Samples of a panorama, with one array for each number.
struct Samples {
    directions: Triples,
    radiances: Triples<Rgb>,
    pdfs: Column,
}

impl Samples {
    const ZERO: Self = Self { directions: Triples::ZERO, radiances: Triples::ZERO, pdfs: [0.0; BATCH] };

    /// One for each of the `numbers`, of a light that was chosen with this `probability`.
    ///
    /// Each search has a short loop of its own, so that the processor works on several at once.
    #[inline(always)]
    fn draw(
        &mut self,
        panorama: &Panorama,
        probability: f32,
        numbers: impl ExactSizeIterator<Item = Vec2> + Clone,
    ) {
        // `sky` holds each sample's uv and probability, and then its direction.
        let (sky, count) = (&mut self.directions, numbers.len());
        let rows: ArrayVec<_, BATCH> = numbers.clone().map(|u| panorama.pick_row(u.y)).collect();
        for (slot, (u, &row)) in numbers.zip(&rows).enumerate() {
            let (uv, probability) = panorama.pick_in_row(row, u.x);
            sky.set(slot, uv.push(probability));
        }
        panorama.radiances([&sky.0[0], &sky.0[1]], count, &mut self.radiances);
        for (slot, pdf) in self.pdfs[..padded(count)].iter_mut().enumerate() {
            let picked = sky.get(slot);
            let direction;
            (direction, *pdf) = panorama.direction(vec2(picked.x, picked.y), picked.z * probability);
            sky.set(slot, direction);
        }
    }

    #[inline(always)]
    fn get(&self, slot: usize) -> LightSample {
        LightSample::new(self.directions.get(slot), f32::INFINITY, self.radiances.get(slot), self.pdfs[slot])
    }
}

/// Takes the even part out of the samples of the environment.
#[inline(always)]
pub(super) fn keep_excess(wave: &mut Wavefront, scene: &Scene) {
    let even = even_part(scene.environment().mean());
    for i in 0..padded(wave.count) {
        let light = wave.light(i);
        let excess = above(light.weight, even * (1.0 / light.pdf));
        wave.direct.set(i, if light.is_of_environment() { excess } else { light.weight });
    }
}
