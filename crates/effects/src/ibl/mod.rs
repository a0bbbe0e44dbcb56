//! Image-based lighting by the split sum (Karis, 2013).
//!
//! The light that a surface reflects from its surroundings is an integral over all directions. It is split into
//! two factors, and each is worked out beforehand:
//! ```text
//! ∫ L f cos ≈ (L blurred by the highlight's lobe) · (∫ f cos)  =  prefiltered(r, roughness) · (F₀ A + B)
//! ```
//! `environment.rs` makes the first and `table.rs` the second. The diffuse part needs only the irradiance.

mod ambient;
mod environment;
mod sky;
mod studio;
mod table;
mod texels;

use raster::{Wide, prelude::*};

pub use self::{ambient::Ambient, environment::Environment, sky::sky, studio::studio, table::split_sum};
use crate::{
    Shading,
    surface::{ShadingFrame, Surfaces},
};

channels! {
    /// The shares of the two kinds of ambient light that a point sends to the eye.
    struct Response { of_irradiance: Rgb, of_prefiltered: Rgb }
}

/// What the `surfaces` give off, and what they reflect of the `ambient` light.
pub(crate) fn reflected(
    ambient: &Ambient,
    shading: Shading,
    surfaces: &Surfaces,
    frames: &Wide<ShadingFrame>,
) -> Wide<Rgb> {
    let response = response(shading, surfaces, frames);
    let irradiance = ambient.diffuse(&surfaces.points.normal);
    let prefiltered = ambient.prefiltered(inline!(|i| mirrored(frames.get(i))), &surfaces.material.roughness);
    lanes!(|i| {
        let Response { of_irradiance, of_prefiltered } = response.get(i);
        let ambient = irradiance.get(i) * of_irradiance + prefiltered.get(i) * of_prefiltered;
        surfaces.material.emission.get(i) + ambient * surfaces.material.occlusion.get(i)
    })
}

#[inline(always)]
fn mirrored(frame: ShadingFrame) -> Vec3 {
    frame.basis().to_world(vec3(-frame.wo.x, -frame.wo.y, frame.wo.z))
}

fn response(shading: Shading, s: &Surfaces, frames: &Wide<ShadingFrame>) -> Wide<Response> {
    let scale_and_bias = || {
        let table = table::table();
        lanes!(|i| table::look_up(table, frames.get(i).wo.z, s.material.roughness.get(i)))
    };
    match shading {
        Shading::Lambert => {
            lanes!(|i| Response { of_irradiance: frames.albedo.get(i), of_prefiltered: Rgb::BLACK })
        }
        Shading::CookTorrance(..) => {
            let ab = scale_and_bias();
            lanes!(|i| Response {
                of_irradiance: frames.diffuse.get(i),
                of_prefiltered: frames.reflectance.get(i) * ab.get(i).x + ab.get(i).y
            })
        }
        Shading::Pbr => {
            let ab = scale_and_bias();
            lanes!(|i| {
                let (albedo, metallic) = (frames.albedo.get(i), s.material.metallic.get(i));
                let specular = s.material.specular.get(i).map(fast::saturate);
                let (metal, dielectric) = (reflections(albedo, ab.get(i)), reflections(specular, ab.get(i)));
                let diffuse = albedo * (1.0 - (dielectric.0 + dielectric.1).max_channel());
                Response {
                    of_irradiance: (dielectric.1 + diffuse).lerp(metal.1, metallic),
                    of_prefiltered: dielectric.0.lerp(metal.0, metallic),
                }
            })
        }
        // These highlights have no Fresnel term, and borrow the blur of a GGX lobe as wide as theirs.
        _ => lanes!(|i| Response {
            of_irradiance: frames.diffuse.get(i),
            of_prefiltered: frames.reflectance.get(i)
        }),
    }
}

/// The split sum counts light that meets one facet. What it misses meets more, and leaves in all directions; what
/// is left after that reaches the diffuse base (Fdez-Agüera, 2019). So a white surface loses no light at all.
#[inline(always)]
fn reflections(f0: Rgb, ab: Vec2) -> (Rgb, Rgb) {
    let (once, missed) = (f0 * ab.x + ab.y, 1.0 - ab.x - ab.y);
    let each_bounce = f0.lerp(Rgb::WHITE, 1.0 / 21.0) * missed;
    (once, once * each_bounce / (Rgb::WHITE - each_bounce))
}

/// The skybox: one triangle over the whole screen, behind everything, that looks up each pixel's direction.
pub(crate) fn draw_skybox<'a, P: raster::Channels>(
    pass: &mut Pass<'a, P>,
    ambient: &'a Ambient,
    camera: &'a Camera,
    finish: impl Fn(&Wide<Rgb>) -> Wide<P> + Sync + 'a,
) {
    const CORNERS: &[Vec2] = &[vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];
    let backwards = camera.axes() * Vec3::z();
    let vertex = move |&ndc: &Vec2| {
        // Directions interpolate rightly if their ends lie in one plane.
        let direction = camera.ray(ndc).1;
        (vec4(ndc.x, ndc.y, 1.0 - 2.0 * f32::EPSILON, 1.0), direction / -direction.dot(&backwards))
    };
    let geometry = Geometry::triangles(CORNERS, &[[0, 1, 2]]);
    pass.draw_batches(geometry, vertex, move |batch| finish(&seen(ambient, batch))).depth_write(false);
}

fn seen(ambient: &Ambient, batch: &raster::Batch<Vec3>) -> Wide<Rgb> {
    match ambient {
        Ambient::Environment(environment) => batch.map(inline!(|f| environment.radiance(**f))),
        Ambient::Gradient { sky, ground } => {
            batch.map(inline!(|f| ground.lerp(*sky, 0.5 + 0.5 * unit(**f).y)))
        }
    }
}
