//! From a pixel to a ray: pixel filters, and a lens with depth of field.

use raster_scene::{Camera, Projection, brdf::warp, fast, math::*};

use crate::{Ray, Sampler};

/// The ray through `point`, given in pixels from the top left corner of a picture of this `size`.
/// The centre of pixel (x, y) is at (x + ½, y + ½).
#[inline(always)]
pub fn pixel_ray(camera: &Camera, (width, height): (usize, usize), point: Vec2) -> Ray {
    let ndc = vec2(2.0 * point.x / width as f32 - 1.0, 1.0 - 2.0 * point.y / height as f32);
    let (origin, direction) = camera.ray(ndc);
    Ray::new(origin, direction)
}

/// How the light round a pixel's centre is weighted. Samples are drawn in proportion to the weight, so
/// each counts fully and for one pixel only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PixelFilter {
    /// Evenly over the pixel's square: the sharpest.
    #[default]
    Box,
    /// Falling in a straight line to zero at the centres of the neighbours.
    Tent,
    /// A bell with a standard deviation of half a pixel: the smoothest.
    Gaussian,
}

impl PixelFilter {
    /// Turns `u`, uniform in the unit square, into a point measured from the pixel's top left corner.
    #[inline(always)]
    pub fn sample(self, u: Vec2) -> Vec2 {
        let tent = |u: f32| 0.5 + (1.0 - (1.0 - (2.0 * u - 1.0).abs()).sqrt()).copysign(u - 0.5);
        match self {
            Self::Box => u,
            Self::Tent => vec2(tent(u.x), tent(u.y)),
            Self::Gaussian => {
                let radius = fast::max(-0.5 * fast::ln(1.0 - u.x), 0.0).sqrt();
                (warp::circle(u.y) * radius).add_scalar(0.5)
            }
        }
    }
}

/// A round opening in place of the pinhole. All its rays for one point of the picture meet again at
/// `focus`, and a point at distance `d` spreads over an angle of `2 · radius · |1/focus − 1/d|`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThinLens {
    /// Half the opening's width, in the scene's units.
    pub radius: f32,
    /// How far away things are sharp, measured along each pinhole ray.
    pub focus: f32,
}

/// A camera with its pixel filter and its lens. The tracers take one, or a plain [`Camera`].
///
/// ```
/// # use raster_scene::prelude::*;
/// # use raster_trace::{Optics, PathTracer, PixelFilter, ThinLens};
/// let camera = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?;
/// let lens = Some(ThinLens { radius: 0.05, focus: 3.0 });
/// let tracer = PathTracer::new(Optics { camera, filter: PixelFilter::Tent, lens }, 64, 64)?;
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optics {
    /// Where it stands and what it sees.
    pub camera: Camera,
    /// How pixels overlap.
    pub filter: PixelFilter,
    /// Without one, everything is sharp.
    pub lens: Option<ThinLens>,
}

impl From<Camera> for Optics {
    #[inline(always)]
    fn from(camera: Camera) -> Self {
        Self { camera, filter: PixelFilter::Box, lens: None }
    }
}

impl Optics {
    /// A ray for the pixel with this top left `corner` in a picture of this `size`. It draws two pairs.
    #[inline(always)]
    pub fn ray(&self, size: (usize, usize), corner: Vec2, sampler: &mut Sampler) -> Ray {
        let (in_pixel, on_lens) = (sampler.pair(), sampler.pair());
        let pinhole = pixel_ray(&self.camera, size, corner + self.filter.sample(in_pixel));
        let Some(ThinLens { radius, focus }) = self.lens else { return pinhole };
        let offset = self.camera.axes() * (warp::disc(on_lens) * radius).push(0.0);
        Ray::new(pinhole.origin + offset, unit(pinhole.direction - offset / focus))
    }
}

/// How wide a ray is. Textures are averaged over the patch that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RayCone {
    /// The width at the ray's origin. It is negative past a focus.
    pub width: f32,
    /// How much it grows in a unit of length.
    pub spread: f32,
}

impl RayCone {
    /// The cone that fills one pixel of a picture that is `height` pixels tall.
    pub fn of_pixel(camera: &Camera, height: usize) -> Self {
        let pixel = 2.0 / (camera.view_to_clip().m22 * height as f32);
        match camera.projection() {
            Projection::Perspective { .. } => Self { width: 0.0, spread: pixel },
            Projection::Orthographic { .. } => Self { width: pixel, spread: 0.0 },
        }
    }

    /// The cone for one of many samples of such a pixel. Their scatter does part of the averaging.
    pub fn of_sample(camera: &Camera, height: usize) -> Self {
        Self::of_pixel(camera, 2 * height)
    }

    /// This cone, [of a sample](Self::of_sample), for a pixel's sample number `index`. The more samples, the more of the
    /// averaging they do, so it narrows to an eighth of a pixel. That is sharper, and takes fewer texels.
    #[inline(always)]
    pub(crate) fn narrowed(self, index: u32) -> Self {
        let share = (1.0 / (index as f32 + 1.0).sqrt()).max(0.25);
        Self { width: self.width * share, spread: self.spread * share }
    }

    /// The same cone, `distance` further on.
    #[inline(always)]
    pub fn after(self, distance: f32) -> Self {
        Self { width: self.width + self.spread * distance, ..self }
    }
}
