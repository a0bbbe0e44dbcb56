//! Why a picture does not show the model.

use raster::prelude::*;
use raster_effects::{Object, Shading};
use raster_viewer::Blank;

use super::args::Args;

/// Below this cosine between its normal and the view, a triangle is edge-on.
const GRAZING: f32 = 1e-4;
/// So many stops of exposure are enough to make a picture black or white.
const EXTREME_EXPOSURE: f32 = 5.0;

/// How near a triangle comes to being seen, from the furthest to the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Visibility {
    Degenerate,
    Clear,
    OutsideFrustum,
    EdgeOn,
    BackFacing,
    Visible,
}

/// A warning with the likely cause, if `picture` is blank or shows only the floor and the environment.
pub fn diagnose(args: &Args, objects: &[Object], camera: &Camera, picture: &Picture) -> Option<String> {
    let blank = Blank::of(picture);
    // A wireframe also shows triangles that cover nothing.
    if blank.is_none() && args.surface.shading == Some(Shading::Wireframe) {
        return None;
    }
    let cause = match best_visibility(objects, camera) {
        Visibility::Degenerate => "none of its faces has any area; export it again",
        Visibility::Clear => "its materials are wholly clear; raise their opacity",
        Visibility::OutsideFrustum => "it is out of view; lower --zoom or --offset, or aim the camera at it",
        Visibility::EdgeOn => "it is flat, and edge-on; change --yaw or --pitch",
        Visibility::BackFacing if is_inside(objects, camera) => {
            "the camera is inside it, and its one-sided faces are all turned away; lower --zoom"
        }
        Visibility::BackFacing => {
            "its one-sided faces are all turned away; change --yaw or --pitch to see their fronts"
        }
        Visibility::Visible => {
            return blank.map(|blank| explain(blank, args, is_inside(objects, camera)).into());
        }
    };
    Some(format!("the model is not seen: {cause}"))
}

/// Why a picture is blank though some triangle faces the camera.
fn explain(blank: Blank, args: &Args, is_inside: bool) -> &'static str {
    let exposure = args.lighting.exposure;
    match blank {
        Blank::Black if exposure <= -EXTREME_EXPOSURE => "the picture is black, as --exposure is very low",
        Blank::Black if is_inside => {
            "the picture is black: the camera is inside the model, where no light reaches; lower --zoom, \
             or put a light there with --light point --light-distance 0.1"
        }
        Blank::Black => {
            "the picture is black: either no light reaches what is seen (check --environment, --light-yaw and \
             --light-pitch), or its materials are black"
        }
        Blank::Uniform if exposure >= EXTREME_EXPOSURE => "the picture is white, as --exposure is very high",
        Blank::Uniform => {
            "the picture is one colour: either one surface fills the view (lower --zoom), or the model is \
             thinner than a pixel or cut out by its textures"
        }
    }
}

fn is_inside(objects: &[Object], camera: &Camera) -> bool {
    objects.iter().any(|object| {
        let Bounds { min, max } = object.clone().at(Mat4::identity()).bounds();
        let world_to_model = object.model_to_world.try_inverse();
        world_to_model.is_some_and(|matrix| (min..=max).contains(&apply(&matrix, camera.eye()).xyz()))
    })
}

/// It stops at the first visible triangle, so an ordinary model costs next to nothing.
fn best_visibility(objects: &[Object], camera: &Camera) -> Visibility {
    let (world_to_clip, mut best) = (camera.world_to_clip(), Visibility::Degenerate);
    let instances =
        || objects.iter().flat_map(|object| object.transforms().map(|transform| (object.model(), transform)));
    for (model, model_to_world) in instances() {
        for position in model.line_and_point_positions() {
            if !is_outside_frustum([apply(&(world_to_clip * model_to_world), position); 3]) {
                return Visibility::Visible;
            }
            best = Visibility::OutsideFrustum;
        }
    }
    for (model, part, model_to_world) in instances()
        .flat_map(|(model, transform)| model.parts.iter().map(move |part| (model, part, transform)))
    {
        let mirror = model_to_world.cast::<f64>().determinant().signum() as f32;
        for &triangle in part.mesh.triangles.iter().filter(|&&triangle| !part.mesh.is_degenerate(triangle)) {
            let corners @ [a, b, c] =
                triangle.map(|i| apply(&model_to_world, part.mesh.vertices[i as usize].position).xyz());
            let cosine = mirror
                * (b - a)
                    .normalize()
                    .cross(&(c - a).normalize())
                    .normalize()
                    .dot(&(camera.eye() - a).normalize());
            best = best.max(match cosine {
                _ if !model.is_visible(part) => Visibility::Clear,
                _ if is_outside_frustum(corners.map(|corner| apply(&world_to_clip, corner))) => {
                    Visibility::OutsideFrustum
                }
                _ if cosine.abs() < GRAZING => Visibility::EdgeOn,
                ..0.0 if !model.materials[part.material].double_sided => Visibility::BackFacing,
                _ => return Visibility::Visible,
            });
        }
    }
    best
}

/// Whether all three corners, in clip space, are beyond one of the six planes.
fn is_outside_frustum(corners: [Vec4; 3]) -> bool {
    (0..3).any(|axis| corners.iter().all(|p| p[axis] > p.w) || corners.iter().all(|p| p[axis] < -p.w))
}
