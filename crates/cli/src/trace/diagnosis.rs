//! Why a traced picture shows nothing.

use raster::prelude::*;
use raster_trace::{Interaction, format::SceneFile, pixel_ray};
use raster_viewer::Blank;

use super::{args::Integrator, exposure};

/// Rays along each side of the picture, to see what is in it.
const PROBES: usize = 64;

/// A picture that lacks more stops than this holds only stray light, which no exposure would make a picture of.
const MOST_STOPS: f32 = 12.0;

/// A warning, with the likely cause, if the `light` that `integrator` found is `blank` or too dark to see.
pub fn diagnose(
    file: &SceneFile,
    camera: &Camera,
    integrator: Integrator,
    light: &Image<Rgb>,
    blank: Option<Blank>,
) -> Option<String> {
    let (scene, stops) = (&file.scene, exposure::lacking(light));
    let probe = |i: usize| {
        let point = vec2((i % PROBES) as f32 + 0.5, (i / PROBES) as f32 + 0.5);
        scene.intersect(&pixel_ray(camera, (PROBES, PROBES), point))
    };
    let seen: Vec<Interaction> = (0..PROBES * PROBES).filter_map(probe).collect();
    let has_sky = scene.environment().mean() != Rgb::BLACK;
    let is_lit_by_sky = has_sky
        && match integrator {
            Integrator::Raycast => false,
            Integrator::Whitted => {
                !scene.environment().is_uniform() || seen.iter().any(|at| at.bsdf.is_specular())
            }
            Integrator::Path | Integrator::Sppm => true,
        };
    let is_unlit = !seen.is_empty() && !scene.has_lights() && !is_lit_by_sky;
    let is_dark = integrator != Integrator::Raycast && (4.0..=MOST_STOPS).contains(&stops);
    let state = match blank {
        Some(Blank::Black) => "the picture is black",
        Some(Blank::Uniform) => "the picture is one colour",
        None if is_unlit => "every object is black",
        None if is_dark => "the picture is very dark",
        None => return None,
    };
    let cause = if seen.is_empty() {
        "the camera sees no object; check its `center` and `direction`, and the `Group`".into()
    } else if is_unlit && file.has_hidden_lights {
        "a wall hides all light: the camera is inside a sphere, or the lights are behind a plane".into()
    } else if is_unlit && has_sky {
        "nothing gives light but the `Background`, which only --integrator path and sppm count; add `Lights`"
            .into()
    } else if is_unlit {
        "nothing gives light; add `Lights`, an `emissionColor` or a `Background` that is not black".into()
    } else if is_dark {
        format!(
            "the lights are weak or far; try --exposure {stops}, or --integrator raycast, whose lights do not fade"
        )
    } else if blank == Some(Blank::Uniform) {
        "one surface fills the view, or everything has the background's colour".into()
    } else if seen.iter().all(|at| !at.front) {
        "the camera sees only backs: it is inside something unlit, or all faces are turned away".into()
    } else {
        "no light reaches what the camera sees: the lights are hidden, turned away or far too weak, or the materials are black".into()
    };
    Some(format!("{state}; {cause}"))
}
