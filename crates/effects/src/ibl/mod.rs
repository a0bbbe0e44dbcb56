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

/// The skybox: one triangle over the whole screen, behind everything, that looks up each pixel's direction.
pub(crate) fn draw_skybox<'a, 'p, P: raster::Channels>(
    pass: &'p mut Pass<'a, P>,
    ambient: &'a Ambient,
    camera: &'a Camera,
    finish: impl Fn(&Wide<Rgb>) -> Wide<P> + Sync + 'a,
) -> &'p mut raster::DrawState {
    const CORNERS: &[Vec2] = &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];
    let backwards = camera.axes() * Vec3::z();
    let vertex = move |&ndc: &Vec2| {
        // Directions interpolate rightly if their ends lie in one plane.
        let direction = camera.ray(ndc).1;
        (vec4(ndc.x, ndc.y, 1.0 - 2.0 * f32::EPSILON, 1.0), direction / -direction.dot(&backwards))
    };
    let geometry = Geometry::triangles(CORNERS, &[[0, 1, 2]]);
    pass.draw_batches(geometry, vertex, move |batch| finish(&seen(ambient, batch))).depth_write(false)
}

fn seen(ambient: &Ambient, batch: &raster::Batch<Vec3>) -> Wide<Rgb> {
    match ambient {
        Ambient::Environment(environment) => environment.wide_radiance(batch),
        Ambient::Gradient { sky, ground } => {
            batch.map(inline!(|f| ground.lerp(*sky, 0.5 + 0.5 * unit(**f).y)))
        }
    }
}
