//! Reflective shadow maps (Dachsbacher and Stamminger, 2005): one bounce of indirect light.
//!
//! Whatever a light sees, it lights. So draw the scene from the light, keeping each texel's position, normal and
//! reflected flux, and let every texel shine as a small matt lamp. Nothing shadows these lamps.
//!
//! Neighbouring texels of one surface are merged, which leaves a few hundred lamps for all pixels to share.

use std::f32::consts::PI;

use raster::{Lanes, Result, prelude::*};

use crate::{
    Source,
    culling::bounds,
    item::Item,
    lighting::Shining,
    shadow::{Window, windows},
    surface::{Place, Surfaces},
};

/// The lamps come from a grid of this many cells each way, or half as many on each face of a cube.
const CELLS: usize = 20;
/// Texels along a cell's side.
const CELL: usize = 8;

channels! {
    /// A patch of lit surface.
    struct Patch { flux: Rgb, position: Vec3, normal: Vec3, area: f32 }
}

const DARK: Patch =
    Patch { flux: Rgb::BLACK, position: vec3(0.0, 0.0, 0.0), normal: vec3(0.0, 0.0, 0.0), area: 0.0 };

/// The light that has bounced once.
pub(crate) struct Bounce(Vec<Patch>);

impl Bounce {
    /// Finds what the shadow-casting `sources` light, in and round the box of the `casters`' corners.
    pub fn new(sources: &[Source], items: &[Item], casters: &[Vec3]) -> Result<Self> {
        // The floor round an object bounces light too, though it casts no shadow.
        let bounds = Bounds::of(casters.iter().copied());
        let room = Vec3::repeat(0.15 * bounds.size().amax());
        let corners = Bounds { min: bounds.min - room, max: bounds.max + room }.corners();
        let mut patches = Vec::new();
        for source in sources.iter().filter(|source| source.casts_shadow) {
            let is_cube = windows(&source.light, &corners, CELLS * CELL).len() > 1;
            let size = if is_cube { CELLS / 2 } else { CELLS } * CELL;
            for window in windows(&source.light, &corners, size) {
                patches.extend(merge(&draw(&Shining::new(source, None), &window, items)?));
            }
        }
        Ok(Self(patches))
    }

    /// The irradiance at each place. From a disc of area `A` and flux `Φ` at distance `d` it is
    /// ```text
    /// E = Φ · cos(at the disc) · cos(at the point) / (π d² + A)
    /// ```
    /// The `A` keeps it finite near the disc, where a point light would leave a bright spot.
    pub fn irradiance(&self, places: &Lanes<Place>) -> Lanes<Rgb> {
        let (mut sum, around) = (Lanes::splat(Rgb::BLACK), bounds(places));
        let (center, reach) = (around.center(), around.size() * 0.5);
        // A lamp shines only forwards. Most of them lie on a floor or wall, and so cannot light the rest of it.
        let faces_away = |patch: &&Patch| {
            let height = patch.normal.dot(&(center - patch.position)) + patch.normal.abs().dot(&reach);
            height * height.abs() < 1e-7 * patch.area
        };
        for patch in self.0.iter().filter(|patch| !faces_away(patch)) {
            // Lengths are in units of the disc's radius, so that d⁴ fits a float at any scale.
            let (per_radius, radiosity) = ((PI / patch.area).sqrt(), patch.flux / patch.area);
            sum.accumulate(inline!(|i| {
                let Place { position, normal, .. } = places.get(i);
                let d = (position - patch.position) * per_radius;
                let cosines = fast::max(patch.normal.dot(&d), 0.0) * fast::max(-normal.dot(&d), 0.0);
                radiosity * (cosines / ((d.dot(&d) + 1e-6) * (d.dot(&d) + 1.0)))
            }));
        }
        sum
    }
}

/// The reflective shadow map itself.
fn draw(light: &Shining, window: &Window, items: &[Item]) -> Result<Image<Patch>> {
    let axis = window.right.cross(&window.up);
    let shade = |surfaces: &Surfaces| {
        let arriving = light.arriving(surfaces);
        lanes!(|i| {
            let (Place { position, face, .. }, light) = (surfaces.place.get(i), arriving.get(i));
            let (width, own) =
                (window.texel_size(position), f32::from(u8::from(window.serves(position, 0.0))));
            // The texel's beam, measured square to the light.
            let beam = own * width * width * light.to_light.dot(&axis);
            let area = beam / fast::max(face.dot(&light.to_light), 0.1);
            Patch { flux: surfaces.diffuse(i) * light.irradiance * beam, position, normal: face, area }
        })
    };
    let mut frame = Frame::filled(window.size as usize, window.size as usize, DARK)?;
    frame.pass(|pass| items.iter().for_each(|item| _ = item.draw(pass, &window.view, &shade)));
    Ok(frame.samples(0))
}

/// Joins the texels of each cell that lie on roughly one plane. A table top and the floor beyond it stay
/// apart, or their lamp would hang in the air between them.
fn merge(map: &Image<Patch>) -> impl Iterator<Item = Patch> + use<> {
    let across = map.width() / CELL;
    let mut cells: Vec<Vec<Patch>> = vec![Vec::new(); across * across];
    for ((x, y), texel) in map.enumerate().filter(|(_, texel)| texel.flux.max_channel() > 0.0) {
        let (groups, width) = (&mut cells[y / CELL * across + x / CELL], CELL as f32 * texel.area.sqrt());
        let is_level = |group: &&mut Patch| {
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
