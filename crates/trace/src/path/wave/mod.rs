//! Following a few hundred paths together, one bounce at a time.
//!
//! One path alone keeps a processor waiting: each step needs the one before, and each branch is a coin
//! toss. Here each stage is a short loop over all the paths, and most of the loops are vectorised.
//! [`Wave::trace`] lists the stages.

mod arrive;
mod lamps;
mod scatter;

use fearless_simd::Simd;
use raster_scene::{Rgb, math::*};

use self::scatter::Outcome;
use super::bounce::Lens;
use crate::{
    Bsdf, Optics, RayCone, SamplePoint, Scene,
    batch::{BATCH, Column, Rays, Selection, Triples, padded, vectorized},
    film::Run,
    photon::PhotonMap,
    sampler::Pair,
};

/// The paths that are still going, and the working space of one bounce.
#[repr(C)]
pub(super) struct Wave {
    rays: Rays,
    /// What multiplies the light on each ray before it reaches the pixel.
    throughput: Triples<Rgb>,
    /// See [`Step::pdf`](super::bounce::Step::pdf).
    pdf: Column,
    /// The part of the throughput that comes from having crossed into glass. Roulette ignores it.
    compression: Column,
    /// The width and spread of each [`RayCone`], if the scene has textures.
    cone: [Column; 2],
    /// Each path's pixel in the run, and the key of its random numbers.
    pixel: Column<u32>,
    key: Column<u32>,

    /// Where each ray arrived; see [`Bounce`](super::bounce::Bounce).
    origin: Triples,
    normal: Triples,
    shading_normal: Triples,
    /// Only at glossy surfaces.
    tangent: Triples,
    /// Black if the surface is not Lambertian, or there is none.
    albedo: Triples<Rgb>,

    /// The rays towards the lamps, and the light that each brings if it is clear.
    shadows: Rays,
    lamp_light: Triples<Rgb>,
    lamp_pdf: Column,
    /// Places on the panorama, each with a factor of its pdf.
    sky: Triples,

    /// The paths at rough surfaces that are not Lambertian.
    glossy: Vec<(usize, Bsdf)>,
    outcomes: Vec<Outcome>,
    count: usize,
}

/// What all the paths of a picture share.
pub(super) struct Shot<'a> {
    pub scene: &'a Scene,
    pub max_depth: u32,
    /// That of the camera's rays.
    pub cone: RayCone,
    /// What those see in place of the environment.
    pub backdrop: Option<Rgb>,
    /// The light that paths cannot find.
    pub caustics: Option<&'a PhotonMap>,
}

/// What all the paths share during one bounce.
#[derive(Clone, Copy)]
struct Round<'a> {
    scene: &'a Scene,
    lens: Lens,
    depth: u32,
    for_lamp: Pair,
    for_step: Pair,
    for_roulette: Pair,
}

impl Wave {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            rays: Rays::OFF,
            throughput: Triples::ZERO,
            pdf: [0.0; BATCH],
            compression: [0.0; BATCH],
            cone: [[0.0; BATCH]; 2],
            pixel: [0; BATCH],
            key: [0; BATCH],
            origin: Triples::ZERO,
            normal: Triples::ZERO,
            shading_normal: Triples::ZERO,
            tangent: Triples::ZERO,
            albedo: Triples::ZERO,
            shadows: Rays::OFF,
            lamp_light: Triples::ZERO,
            lamp_pdf: [0.0; BATCH],
            sky: Triples::ZERO,
            outcomes: Vec::new(),
            glossy: Vec::new(),
            count: 0,
        })
    }

    /// Starts a path for each of the first `count` pixels of `run`, in a picture of this `size`.
    #[inline(always)]
    pub fn start(
        &mut self,
        point: &SamplePoint,
        run: &Run,
        count: usize,
        optics: Optics,
        size: (usize, usize),
    ) {
        self.count = count;
        for i in 0..padded(count) {
            let pixel = run.pixel[i];
            let ray = optics.ray(size, vec2(run.x[i], run.y[i]), &mut point.sampler(pixel));
            self.rays.set(i, ray.origin, ray.direction, f32::INFINITY);
            self.throughput.set(i, Rgb::WHITE);
            (self.pdf[i], self.compression[i]) = (f32::INFINITY, 1.0);
            (self.pixel[i], self.key[i]) = (i as u32, point.key(pixel));
        }
    }

    /// Follows the paths to their ends, and adds what each one finds to its pixel's `light`.
    pub fn trace(&mut self, shot: &Shot, point: &SamplePoint, light: &mut [Rgb]) {
        let (&Shot { scene, max_depth, .. }, lens) = (shot, Lens::of(shot.scene));
        if scene.has_maps {
            self.cone = [[shot.cone.width; BATCH], [shot.cone.spread; BATCH]];
        }
        for depth in 0..=max_depth {
            let [for_lamp, for_step, for_roulette] = [2, 3, 4].map(|n| point.pair(3 * depth + n));
            let round = Round { scene, lens, depth, for_lamp, for_step, for_roulette };
            scene.trace_all::<true>(&mut self.rays, self.count);
            if depth > 0 && !scene.discs.is_empty() {
                vectorized!(_ => self.cross_discs(scene, light));
            }
            vectorized!(_ => self.escape(scene, shot.backdrop.filter(|_| depth == 0), light));
            if let Some(caustics) = shot.caustics {
                self.gather_caustics(scene, caustics, max_depth - depth, light);
            }
            vectorized!(_ => self.arrive(&round, light));
            if depth == max_depth {
                break;
            }
            vectorized!(_ => self.aim_at_lamps(&round));
            self.scatter(&round);
            if !scene.emitters.list.is_empty() {
                vectorized!(_ => self.cancel_dark_shadows());
                scene.trace_all::<false>(&mut self.shadows, self.count);
                self.gather_lamp_light(light);
            }
            vectorized!(simd => self.keep_survivors(simd, scene.has_maps));
            if self.count == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn cone(&self, i: usize) -> RayCone {
        RayCone { width: self.cone[0][i], spread: self.cone[1][i] }
    }

    #[inline(always)]
    fn set_cone(&mut self, i: usize, cone: RayCone) {
        (self.cone[0][i], self.cone[1][i]) = (cone.width, cone.spread);
    }

    /// Moves the paths that go on to the front.
    #[inline(always)]
    fn keep_survivors<S: Simd>(&mut self, simd: S, with_cones: bool) {
        let survivors = Selection::of_bright(simd, &self.throughput, self.count);
        let triples = [&mut self.rays.origin.0, &mut self.rays.direction.0, &mut self.throughput.0];
        for column in triples.into_iter().flatten().chain([&mut self.pdf, &mut self.compression]) {
            survivors.pack::<S::f32s>(column);
        }
        if with_cones {
            for column in &mut self.cone {
                survivors.pack::<S::f32s>(column);
            }
        }
        survivors.pack::<S::u32s>(&mut self.pixel);
        self.count = survivors.pack::<S::u32s>(&mut self.key);
    }
}
