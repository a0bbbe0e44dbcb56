//! Shadow maps: draw the scene's depth from the light. A point is in shadow if the map holds something nearer.
//!
//! A naive test fails on the lit surface itself ("acne"), since the map knows its depth only at texel centres.
//! A constant bias cures that but detaches shadows from their casters. Instead, each texel is compared with the
//! depth that the point's own *plane* has at that texel, and the point is lifted off its surface by a texel or so.
//! Neither this receiver-plane depth bias nor this normal offset depends on the scene's scale or on the light's angle.

mod blockers;
mod filter;
mod fit;

use raster::{AlphaMode, DepthMap, Result, Wide, prelude::*};

use self::blockers::DepthPyramid;
pub(crate) use self::fit::{LightView, light_views};
use crate::{
    Object, Settings, Shadows, Source, material,
    surface::{SurfacePoint, Surfaces},
};

/// A surface is taken to be at most this slanted to the light: the cosine of 89°.
const GRAZING: f32 = 0.02;

/// The depths that one light sees: through one view, or through the six faces of a cube.
pub(crate) struct ShadowMap {
    light_views: Vec<LightView>,
    /// Kept from frame to frame, so there may be more of these than views.
    depths: Vec<(DepthMap, DepthPyramid)>,
    filter: Shadows,
    light_radius: f32,
}

channels! {
    /// A point as the light sees it.
    struct Receiver {
        /// In texels from the map's top left corner.
        at: Vec2,
        /// In NDC, as the map holds it.
        depth: f32,
        /// How the depth of the point's plane changes from one texel to the next. A plane stays a plane
        /// under perspective, so this holds everywhere.
        slope: Vec2,
        /// How much of that change the lift has already allowed for. Allowing for it twice would detach
        /// shadows under a low light.
        clearance: f32,
    }
}

impl ShadowMap {
    pub const fn new() -> Self {
        Self { light_views: Vec::new(), depths: Vec::new(), filter: Shadows::None, light_radius: 0.0 }
    }

    /// Draws the map of `source`, fitted round the `casters`' corners.
    pub fn draw(
        &mut self,
        frame: &mut Frame<()>,
        source: &Source,
        objects: &[Object],
        casters: &[Vec3],
        settings: &Settings,
    ) -> Result<()> {
        self.light_views = light_views(&source.light, casters, frame.size().0);
        (self.filter, self.light_radius) = (settings.shadows, source.radius);
        self.depths.resize_with(self.depths.len().max(self.light_views.len()), Default::default);
        let nothing = |_: &Surfaces| Wide::splat(());
        for (light_view, (depths, pyramid)) in self.light_views.iter().zip(&mut self.depths) {
            let items = light_view.items(objects.iter().filter(|object| object.casts_shadow), settings);
            frame.try_render_depth_map(depths, |pass| {
                for item in items.iter().filter(|item| !item.is_clear_glass()) {
                    if item.material.alpha_mode == AlphaMode::Opaque {
                        let model_to_clip = light_view.view.world_to_clip * item.model_to_world;
                        pass.draw_depth(&item.part.mesh, move |vertex| {
                            apply(&model_to_clip, vertex.position)
                        })
                        .cull(item.hidden)
                        .scissor(item.pixels);
                    } else {
                        material::draw(item, pass, &light_view.view, &nothing);
                    }
                }
            })?;
            if self.filter != Shadows::Hard {
                pyramid.build(depths);
            }
        }
        Ok(())
    }

    /// The share of the light that reaches each place, from 0 to 1. Only the `wanted` lanes need be right.
    pub fn visibility(&self, points: &Wide<SurfacePoint>, wanted: &Wide<bool>) -> Wide<f32> {
        let mut visibility = Wide::splat(1.0);
        for (light_view, (depths, pyramid)) in self.light_views.iter().zip(&self.depths) {
            let (depths, soft) = (depths.image(), self.filter == Shadows::Pcss);
            let margin = if soft { filter::widest(depths) } else { 0.0 };
            let inside = lanes!(|i| wanted.get(i) & light_view.serves(points.position.get(i), margin));
            if !inside.any() {
                continue;
            }
            // A filter that dipped under the surface would see light in front of the things that stand on it.
            let lift = if self.filter == Shadows::Hard { 1.0 } else { filter::PCF_RADIUS };
            let receivers = lanes!(|i| receiver(light_view, points.get(i), lift));
            let spread = self.light_radius * light_view.focal / light_view.depth_scale;
            let found = match self.filter {
                Shadows::None | Shadows::Hard => filter::hard(depths, &receivers),
                Shadows::Pcf if pyramid.may_block_pcf(&receivers) => filter::pcf(depths, &receivers),
                Shadows::Pcf => Wide::splat(1.0),
                Shadows::Pcss => filter::pcss(
                    depths,
                    &receivers,
                    points,
                    spread,
                    &pyramid.bound(&receivers, &inside, spread, margin),
                ),
            };
            visibility = inside.select(found, visibility);
        }
        visibility
    }
}

#[inline(always)]
fn receiver(light_view: &LightView, point: SurfacePoint, lift: f32) -> Receiver {
    let SurfacePoint { position, face, .. } = point;
    let lifted = position + face * (lift * light_view.texel_size(position));
    let (clip, to_light) =
        (apply(&light_view.view.world_to_clip, lifted), light_view.view.towards_eye(lifted));
    let (inverse_w, half) = (1.0 / clip.w, 0.5 * light_view.size);
    let facing = fast::max(face.dot(&to_light), GRAZING * to_light.dot(&to_light).sqrt());
    // The depth that each texel of lift puts between the point and its surface.
    let gap = light_view.depth_scale / (light_view.focal * facing);
    Receiver {
        at: vec2(half + half * clip.x * inverse_w, half - half * clip.y * inverse_w),
        depth: clip.z * inverse_w,
        slope: vec2(face.dot(&light_view.right), -face.dot(&light_view.up)) * gap,
        clearance: (lift - 0.4) * gap,
    }
}
