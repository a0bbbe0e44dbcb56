//! A material's maps, read for 64 fragments. What their texels mean is [`Material`]'s business, as it is for a ray.

use std::sync::LazyLock;

use raster::{
    Map, Material, MaterialPoint, Wide,
    material::{MapSampler, Slot},
    prelude::*,
    texture::{Footprint, Texel},
};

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
