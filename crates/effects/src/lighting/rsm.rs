//! Reflective shadow maps (Dachsbacher and Stamminger, 2005): one bounce of indirect light.
//!
//! Whatever a light sees, it lights. So draw the scene from the light, keeping each texel's position, normal and
//! reflected flux, and let every texel shine as a virtual point light (VPL). Nothing shadows these.
//!
//! Neighbouring texels of one surface are merged, which leaves a few hundred VPLs for all pixels to share.

use std::f32::consts::PI;

use raster::{Result, Wide, prelude::*};

use super::{culling::bounds, direct::SceneLight};
use crate::{
    Scene, Settings,
    material::{self, Item},
    shadow::{LightView, light_views},
    surface::{SurfacePoint, Surfaces},
};

/// The VPLs come from a grid of this many cells each way, or half as many on each face of a cube.
const CELLS: usize = 20;
/// Texels along a cell's side.
const CELL: usize = 8;

channels! {
    /// A virtual point light: a small disc of lit surface.
    #[derive(Default)]
    struct Vpl { flux: Rgb, position: Vec3, normal: Vec3, area: f32 }
}

/// The light that has bounced once.
pub(crate) struct VirtualLights(Vec<Vpl>);

impl VirtualLights {
    /// Finds what the shadow-casting sources light, in and round the AABB of the `casters`' corners.
    pub fn new(scene: &Scene, settings: &Settings, casters: &[Vec3]) -> Result<Self> {
        // The floor round an object bounces light too, though it casts no shadow.
        let bounds = Bounds::of(casters.iter().copied());
        let margin = Vec3::repeat(0.15 * bounds.size().amax());
        let corners = Bounds { min: bounds.min - margin, max: bounds.max + margin }.corners();
        let mut vpls = Vec::new();
        for source in scene.sources.iter().filter(|source| source.casts_shadow) {
            let is_cube = light_views(&source.light, &corners, CELLS * CELL).len() > 1;
            let size = if is_cube { CELLS / 2 } else { CELLS } * CELL;
            for light_view in light_views(&source.light, &corners, size) {
                let items = light_view.items(&scene.objects, settings);
                vpls.extend(merge(&draw(&SceneLight::new(source, None), &light_view, &items)?));
            }
        }
        Ok(Self(vpls))
    }

    /// The irradiance at each place. From a disc of area `A` and flux `Φ` at distance `d` it is
    /// ```text
    /// E = Φ · cos(at the disc) · cos(at the point) / (π d² + A)
    /// ```
    /// The `A` keeps it finite near the disc, where a point light would leave a bright spot.
    pub fn irradiance(&self, points: &Wide<SurfacePoint>) -> Wide<Rgb> {
        let (mut sum, around) = (Wide::splat(Rgb::BLACK), bounds(points));
        let (center, reach) = (around.center(), around.size() * 0.5);
        // A VPL shines only forwards. Most of them lie on a floor or wall, and so cannot light the rest of it.
        let faces_away = |vpl: &&Vpl| {
            let height = vpl.normal.dot(&(center - vpl.position)) + vpl.normal.abs().dot(&reach);
            height * height.abs() < 1e-7 * vpl.area
        };
        for vpl in self.0.iter().filter(|vpl| !faces_away(vpl)) {
            // Lengths are in units of the disc's radius, so that d⁴ fits a float at any scale.
            let (per_radius, radiosity) = ((PI / vpl.area).sqrt(), vpl.flux / vpl.area);
            sum.accumulate(inline!(|i| {
                let SurfacePoint { position, normal, .. } = points.get(i);
                let d = (position - vpl.position) * per_radius;
                let cosines = fast::max(vpl.normal.dot(&d), 0.0) * fast::max(-normal.dot(&d), 0.0);
                radiosity * (cosines / ((d.dot(&d) + 1e-6) * (d.dot(&d) + 1.0)))
            }));
        }
        sum
    }
}

/// The reflective shadow map itself.
fn draw(light: &SceneLight, light_view: &LightView, items: &[Item]) -> Result<Image<Vpl>> {
    let axis = light_view.right.cross(&light_view.up);
    let shade = |surfaces: &Surfaces| {
        lanes!(|i| {
            let SurfacePoint { position, face, .. } = surfaces.points.get(i);
            let light = light.unshadowed(position);
            let (width, own) =
                (light_view.texel_size(position), f32::from(u8::from(light_view.serves(position, 0.0))));
            // The texel's beam, measured square to the light.
            let beam = own * width * width * light.to_light.dot(&axis);
            let area = beam / fast::max(face.dot(&light.to_light), 0.1);
            let flux = surfaces.material.get(i).diffuse() * light.irradiance * beam;
            Vpl { flux, position, normal: face, area }
        })
    };
    let mut frame =
        Frame::filled(light_view.size as usize, light_view.size as usize, Vpl::default())?.in_batches();
    frame.try_pass(|pass| {
        items.iter().for_each(|item| _ = material::draw(item, pass, &light_view.view, &shade))
    })?;
    Ok(frame.samples(0))
}

/// Joins the texels of each cell that lie on roughly one plane. A table top and the floor beyond it stay
/// apart, or their VPL would hang in the air between them.
fn merge(map: &Image<Vpl>) -> impl Iterator<Item = Vpl> + use<> {
    let across = map.width() / CELL;
    let mut cells: Vec<Vec<Vpl>> = vec![Vec::new(); across * across];
    for ((x, y), texel) in map.enumerate().filter(|(_, texel)| texel.flux.max_channel() > 0.0) {
        let (groups, width) = (&mut cells[y / CELL * across + x / CELL], CELL as f32 * texel.area.sqrt());
        let is_level = |group: &&mut Vpl| {
            group.normal.dot(&texel.normal) > 0.5
                && (group.position - texel.position).dot(&group.normal).abs() < 0.5 * width
        };
        let Some(group) = groups.iter_mut().find(is_level) else {
            groups.push(*texel);
            continue;
        };
        group.area += texel.area;
        group.flux += texel.flux;
        group.position = group.position.lerp(&texel.position, texel.area / group.area);
        group.normal = unit(group.normal.lerp(&texel.normal, texel.area / group.area));
    }
    cells.into_iter().flatten().filter(|group| group.area > 0.0)
}
