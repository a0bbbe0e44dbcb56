//! The tracers against the textbook, physics, each other and another renderer's numbers.

mod agreement;
mod bvh;
mod format;
mod layers;
mod lights;
mod materials;
mod mutation;
mod optics;
mod paths;
mod photons;
mod shapes;
mod surfaces;
mod textbook;

use raster_scene::{brdf::warp, prelude::*};
use raster_trace::{PathTracer, PhotonMapper, Scene};

/// A seeded stream of plain random numbers, which shares nothing with the tracers' own.
struct Random(u64);

impl Random {
    fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn within(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.number()
    }

    fn color(&mut self) -> Rgb {
        Vec3::from_fn(|_, _| self.within(0.2, 0.8)).into()
    }

    fn pair(&mut self) -> Vec2 {
        vec2(self.number(), self.number())
    }

    /// A point of the cube from −1 to 1.
    fn point(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| 2.0 * self.number() - 1.0)
    }

    fn direction(&mut self) -> Vec3 {
        warp::cap(self.pair(), 2.0)
    }
}

fn looking(eye: Vec3, target: Vec3, fov: f32) -> Camera {
    Camera::perspective(degrees(fov), 1.0, 0.1, 100.0).unwrap().look_at(eye, target, Vec3::y()).unwrap()
}

fn render(scene: &Scene, camera: Camera, side: usize, samples: u32) -> Image<Rgb> {
    let mut tracer = PathTracer::new(camera, side, side).unwrap();
    tracer.refine(scene, samples);
    tracer.image()
}

fn mapped(scene: &Scene, camera: Camera, side: usize, photons: u32, passes: u32) -> Image<Rgb> {
    let mut mapper = PhotonMapper::new(camera, side, side).unwrap().photons(photons);
    mapper.refine(scene, passes);
    mapper.image()
}

fn mean(pixels: &[Rgb]) -> Rgb {
    pixels.iter().copied().sum::<Rgb>() / pixels.len() as f32
}

/// The mean radiance of a narrow view.
fn radiance(scene: &Scene, eye: Vec3, target: Vec3) -> Rgb {
    mean(render(scene, looking(eye, target, 0.5), 8, 256).pixels())
}

#[track_caller]
fn assert_near(actual: Rgb, expected: Rgb, tolerance: f32) {
    let error = (actual - expected).map(f32::abs).max_channel();
    assert!(error <= tolerance * expected.max_channel(), "{actual:?} is not {expected:?}");
}
