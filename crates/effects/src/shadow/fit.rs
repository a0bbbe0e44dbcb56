//! Cameras at the light, aimed so that a shadow map's texels are spent on the things that cast shadows.

use raster::{Projection, Result, prelude::*};

use crate::{Object, Settings, frustum, material::Item, surface::View};

/// The tangent of the widest half angle that one map covers. Past it, a cube of six is sharper.
const WIDEST: f32 = 1.5;
/// A cube's faces overlap by this much, so that a filter near an edge has texels to read.
const OVERLAP: f32 = 1.15;

/// A square view from a light.
pub(crate) struct LightView {
    pub view: View,
    /// The map's axes in the world.
    pub right: Vec3,
    pub up: Vec3,
    /// Texels along a side.
    pub size: f32,
    /// Texels for one unit of length, at distance 1 if there is perspective.
    pub focal: f32,
    /// How fast depth changes with distance, or under perspective with one over distance.
    pub depth_scale: f32,
    /// For a face of a cube, how much of its width is its own.
    own_share: Option<f32>,
}

impl LightView {
    fn new(camera: &Camera, size: usize, own_share: Option<f32>) -> Self {
        let (lens, axes, size) = (camera.view_to_clip(), camera.axes(), size as f32);
        let depth_scale = match camera.projection() {
            Projection::Perspective { .. } => -lens.m34,
            Projection::Orthographic { .. } => -lens.m33,
        };
        let (right, up, focal) = (axes * Vec3::x(), axes * Vec3::y(), 0.5 * size * lens.m11);
        Self { view: View::new(camera), right, up, size, focal, depth_scale, own_share }
    }

    /// The parts of `objects` that it may show.
    pub fn items<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a Object>,
        settings: &Settings,
    ) -> Vec<Item<'a>> {
        let side = self.size as usize;
        Item::all(&frustum::in_view(objects, &self.view.world_to_clip, (side, side)), settings)
    }

    /// Whether `position` is to be looked up here. A lone view also serves `margin` texels round it.
    #[inline(always)]
    pub fn serves(&self, position: Vec3, margin: f32) -> bool {
        let clip = apply(&self.view.world_to_clip, position);
        fast::max(clip.x.abs(), clip.y.abs())
            < clip.w * self.own_share.unwrap_or(1.0 + 2.0 * margin / self.size)
    }

    /// The width of a texel at `position`.
    #[inline(always)]
    pub fn texel_size(&self, position: Vec3) -> f32 {
        apply(&self.view.world_to_clip, position).w * (1.0 / self.focal)
    }
}

/// The views, `size` texels wide, through which `light` sees all of the `points` that it shines on.
pub(crate) fn light_views(light: &Light, points: &[Vec3], size: usize) -> Vec<LightView> {
    // Lookups beyond the map read its outermost texels, so those are left empty.
    let margin = 1.0 + 6.0 / size as f32;
    let cameras = match *light {
        Light::Directional { direction, .. } => {
            parallel(*direction, points, margin).map(|camera| vec![camera])
        }
        Light::Point { position, .. } => radial(position, None, points, margin),
        Light::Spot { position, direction, cos_outer, .. } => {
            let tangent = (1.0 - cos_outer * cos_outer).sqrt() / cos_outer.max(1e-6);
            radial(position, Some((*direction, tangent)), points, margin)
        }
    };
    // A camera is refused only if the points have no extent, and then they cast no shadow.
    let cameras = cameras.unwrap_or_default();
    let own_share = (cameras.len() > 1).then_some(1.001 / OVERLAP);
    cameras.iter().map(|camera| LightView::new(camera, size, own_share)).collect()
}

fn parallel(forwards: Vec3, points: &[Vec3], margin: f32) -> Result<Camera> {
    let axes = look_at(Vec3::zeros(), forwards, Vec3::y())?;
    let seen = Bounds::of(points.iter().map(|&point| apply(&axes, point).xyz()));
    let (center, reach) = (apply(&axes.transpose(), seen.center()).xyz(), seen.size().amax());
    let camera = Camera::orthographic(seen.size().xy().amax() * margin, 1.0, 0.45 * reach, 1.55 * reach)?;
    camera.look_at(center - forwards * reach, center, Vec3::y())
}

/// `cone` is a spot light's axis and the tangent of its half angle.
fn radial(eye: Vec3, cone: Option<(Vec3, f32)>, points: &[Vec3], margin: f32) -> Result<Vec<Camera>> {
    let far = 1.01 * points.iter().map(|point| (point - eye).norm()).fold(0.0, f32::max);
    let camera = |axis: Vec3, tangent: f32| {
        let nearest = points.iter().map(|point| (point - eye).dot(&axis)).fold(far, f32::min);
        Camera::perspective(radians(2.0 * tangent.atan()), 1.0, (0.95 * nearest).max(1e-3 * far), far)?
            .look_at(eye, eye + axis * far, Vec3::y())
    };
    let center = Bounds::of(points.iter().copied()).center();
    let round_points = look_at(eye, center, Vec3::y()).ok().map(|view| {
        let tangent = |p: Vec4| p.xy().amax() / (-p.z).max(1e-9 * far);
        let widest = points.iter().map(|&point| tangent(apply(&view, point))).fold(0.0, f32::max);
        (-view.row(2).transpose().xyz(), widest)
    });
    match round_points.into_iter().chain(cone).min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((axis, tangent)) if tangent < WIDEST => Ok(vec![camera(axis, tangent * margin)?]),
        _ => (0..6).map(|face| camera(Vec3::ith(face / 2, [1.0, -1.0][face % 2]), OVERLAP)).collect(),
    }
}
