//! Image-based lighting by the split sum (Karis, 2013).
//!
//! The light that a surface reflects from its surroundings is an integral over all directions. It is split into
//! two factors, and each is worked out beforehand:
//! ```text
//! ∫ L f cos ≈ (L blurred by the highlight's lobe) · (∫ f cos)  =  prefiltered(r, roughness) · (F₀ A + B)
//! ```
//! `environment.rs` makes the first and `table.rs` the second, which the metallic-roughness BRDF has a fit of its own to.
//! The diffuse part needs only the irradiance.

mod ambient;
mod environment;
mod sky;
mod studio;
mod table;
mod texels;

use raster::{Wide, prelude::*};

pub(crate) use self::table::split_sums;
pub use self::{ambient::Ambient, environment::Environment, sky::sky, studio::studio, table::split_sum};
use crate::surface::{ShadingFrame, Surfaces};

/// What the `surfaces` give off, and what they reflect of the `ambient` light. `response(lane)` is the shares of the
/// irradiance and of the prefiltered light that a point sends to the eye.
#[inline(always)]
pub(crate) fn reflected(
    ambient: &Ambient,
    surfaces: &Surfaces,
    frames: &Wide<ShadingFrame>,
    response: impl Fn(usize) -> (Rgb, Rgb),
) -> Wide<Rgb> {
    let scale = ambient.scale();
    let irradiance = ambient.diffuse(&surfaces.points.normal);
    let prefiltered =
        ambient.prefiltered(&lanes!(|i| frames.get(i).mirrored()), &surfaces.material.roughness);
    lanes!(|i| {
        let (of_irradiance, of_prefiltered) = response(i);
        let ambient = irradiance.get(i) * of_irradiance + prefiltered.get(i) * of_prefiltered;
        surfaces.material.emission.get(i) + ambient * (scale * surfaces.material.occlusion.get(i))
    })
}

/// The skybox: looks up the direction of each pixel that shows nothing else, in a picture of this `size`.
pub(crate) fn draw_skybox<'a, 'p, P: raster::Channels>(
    pass: &'p mut Pass<'a, P>,
    ambient: &'a Ambient,
    (camera, (width, height)): (&Camera, (usize, usize)),
    finish: impl Fn(&Wide<Rgb>) -> Wide<P> + Sync + 'a,
) -> &'p mut raster::DrawState {
    // Directions change evenly over the picture if their ends lie in one plane.
    let backwards = camera.axes() * Vec3::z();
    let [top_left, top_right, bottom_left] = [vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(-1.0, -1.0)].map(|ndc| {
        let direction = camera.ray(ndc).1;
        direction / -direction.dot(&backwards)
    });
    let (across, down) = ((top_right - top_left) / width as f32, (bottom_left - top_left) / height as f32);
    pass.background(move |pixels| {
        let direction = inline!(|i| top_left + across * pixels.x.get(i) + down * pixels.y.get(i));
        finish(&match ambient {
            Ambient::Environment(environment) => environment.wide_radiance(direction),
            Ambient::Gradient { sky, ground } => {
                lanes!(|i| ground.lerp(*sky, 0.5 + 0.5 * unit(direction(i)).y))
            }
        })
    })
}
