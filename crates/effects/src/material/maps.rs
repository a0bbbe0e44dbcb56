//! A material's maps, read for 64 fragments. What their texels mean is [`Material`]'s business, as it is for a ray.

use std::sync::LazyLock;

use raster::{
    Map, Material, MaterialPoint, Wide,
    material::{MapSampler, Slot},
    prelude::*,
    texture::{Footprint, Texel},
};

/// How a fragment's opacity is found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opacity {
    /// As the mean over its pixel, which is right for blending.
    Filtered,
    /// At one point of its pixel, which is right for the alpha test. A distant fence's mean is below the cutoff
    /// everywhere, so the fence would vanish, whereas points fall on it as often as it covers the view.
    AtAPoint,
}

static WHITE: LazyLock<Wide<Rgba>> = LazyLock::new(|| Wide::splat(Rgb::WHITE.into()));

/// The texels of a material's maps.
pub(super) struct Texels<'a> {
    footprints: &'a Wide<Footprint>,
    filter: Filter,
    /// Only these slots are read.
    wanted: fn(Slot) -> bool,
    texels: [Option<Wide<Rgba>>; Slot::COUNT],
}

impl MapSampler for Texels<'_> {
    #[inline(never)]
    fn sample<T: Texel<Value = Rgba>>(&mut self, slot: Slot, map: &Map<T>, shift: Vec2) {
        if !(self.wanted)(slot) {
            return;
        }
        let is_moved = map.transform != Mat3::identity() || shift != Vec2::zeros();
        let moved = is_moved.then(|| self.footprints.map(inline!(|at| map.footprint(at, shift))));
        self.texels[slot as usize] =
            Some(moved.as_ref().unwrap_or(self.footprints).sample(&map.texture, self.filter));
    }

    fn share(&mut self, slot: Slot, other: Slot) {
        self.texels[slot as usize] = self.texels[other as usize];
    }
}

impl<'a> Texels<'a> {
    #[inline(always)]
    pub fn new(footprints: &'a Wide<Footprint>, filter: Filter, wanted: fn(Slot) -> bool) -> Self {
        Self { footprints, filter, wanted, texels: [const { None }; _] }
    }

    /// The material at each footprint.
    pub fn points(&mut self, material: &Material) -> Wide<MaterialPoint> {
        material.sample_maps(self);
        let white = &*WHITE;
        let texels = self.texels.each_ref().map(|texels| texels.as_ref().unwrap_or(white));
        let mut points = lanes!(|i| material.values(inline!(|slot| texels[slot as usize].get(i))));
        if self.texels[Slot::Normal as usize].is_some() {
            points.normal = lanes!(|i| material.mapped_normal(texels[Slot::Normal as usize].get(i)));
        } else if let (Some(map), Some(_)) = (&material.height_map, &self.texels[Slot::Left as usize]) {
            points.normal = lanes!(|i| {
                material.bumped_normal(
                    inline!(|slot| texels[slot as usize].get(i)),
                    map.span(self.footprints.get(i)),
                )
            });
        }
        points
    }
}

/// The opacity at one point of each footprint, unless the texture is magnified and so filtering does no harm.
pub(super) fn opacity_at_points(
    material: &Material,
    footprints: &Wide<Footprint>,
    pixels: &Wide<Vec2>,
) -> Option<Wide<f32>> {
    let spans = match (&material.alpha_map, &material.color_map) {
        (Some(map), _) => footprints.map(inline!(|at| map.span(at))),
        (_, Some(map)) if !map.texture.is_opaque() => footprints.map(inline!(|at| map.span(at))),
        _ => return None,
    };
    if spans.largest() <= 1.0 {
        return None;
    }
    let points = lanes!(|i| {
        // Pixel centres could beat with a regular pattern and all miss it, so they are jittered by the R2 sequence.
        let (at, pixel) = (footprints.get(i), pixels.get(i));
        let right = fast::fract(pixel.dot(&vec2(0.754_877_7, 0.569_840_3))) - 0.5;
        let down = fast::fract(pixel.dot(&vec2(0.569_840_3, -0.754_877_7))) - 0.5;
        Footprint { uv: at.uv + (at.ddx * right + at.ddy * down) * fast::saturate(spans.get(i) - 1.0), ..at }
    });
    let is_opacity = |slot| matches!(slot, Slot::Color | Slot::Alpha);
    Some(Texels::new(&points, Filter::Bilinear, is_opacity).points(material).opacity)
}
