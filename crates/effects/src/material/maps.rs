//! A material's maps, read for 64 fragments. What their texels mean is [`Material`]'s business, as it is for a ray.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use raster::{
    Map, Material, MaterialPoint, TrilinearCells, Wide,
    brdf::{Basis, Layers},
    material::{LayerMap, MapSampler, MappedLayers, Placement, Slot},
    prelude::*,
    texture::{Footprint, Layout, Texel},
};

static WHITE: LazyLock<Wide<Rgba>> = LazyLock::new(|| Wide::splat(Rgb::WHITE.into()));

/// Where and how maps are read: a wide [`Lookup`](raster::material::Lookup).
pub(super) struct Lookups<'a> {
    pub filter: Filter,
    pub first: &'a mut Wide<Footprint>,
    /// In the part's other sets of uv.
    pub more: Vec<Wide<Footprint>>,
}

impl Lookups<'_> {
    #[inline(always)]
    pub fn footprints<T>(&self, map: &Map<T>) -> &Wide<Footprint> {
        self.more.get(map.uv_set.wrapping_sub(1)).unwrap_or(self.first)
    }

    #[inline(never)]
    fn read<T: Texel<Value = Rgba>>(&self, map: &Map<T>, shift: Vec2) -> Wide<Rgba> {
        self.on_texture(map, shift, |footprints| footprints.sample(&map.texture, self.filter))
    }

    /// Calls `read` with the footprints where [`Map::footprint`] puts them.
    #[inline(always)]
    fn on_texture<T: Texel, R>(&self, map: &Map<T>, shift: Vec2, read: impl Fn(&Wide<Footprint>) -> R) -> R {
        let footprints = self.footprints(map);
        if map.is_plain() && shift == Vec2::zeros() {
            read(footprints)
        } else {
            read(&footprints.map(inline!(|at| map.footprint(at, shift))))
        }
    }

    /// The `layers` at each footprint, with their directions taken to world space along the `tbn` axes.
    pub fn layers(&self, layers: &MappedLayers, tbn: &Wide<Axes>) -> Wide<Layers> {
        let (mut read, white) = (ArrayVec::<_, { LayerMap::COUNT + 1 }>::new(), &*WHITE);
        layers.maps.iter().flatten().for_each(|map| read.push(self.read(map, Vec2::zeros())));
        layers.sheen_map.iter().for_each(|map| read.push(self.read(map, Vec2::zeros())));
        let mut read = read.iter();
        let texels =
            layers.maps.each_ref().map(|map| map.as_ref().and_then(|_| read.next()).unwrap_or(white));
        let sheen = read.next().unwrap_or(white);
        lanes!(|i| layers
            .values(inline!(|map| texels[map as usize].get(i)), sheen.rgb.get(i))
            .to_world(basis(tbn.get(i))))
    }
}

/// A tangent, a bitangent and a normal.
type Axes = (Vec3, Vec3, Vec3);

#[inline(always)]
fn basis((tangent, bitangent, normal): Axes) -> Basis {
    Basis { tangent, bitangent, normal }
}

/// [`Lookups::layers`] for `layers` that have no maps.
pub(super) fn plain_layers(layers: &MappedLayers, tbn: &Wide<Axes>) -> Wide<Layers> {
    lanes!(|i| layers.factors.to_world(basis(tbn.get(i))))
}

/// The lookups that a material makes, worked out once for all its batches.
#[derive(Default)]
pub(crate) struct MapReads(Vec<MapRead>);

struct MapRead {
    map: Box<dyn AnyMap>,
    shift: Vec2,
    /// Those that take its texels.
    slots: Vec<Slot>,
    placement: (Layout, Placement),
    /// Whether it has the cells of the one before. A material's maps are mostly of one size and laid alike.
    shares_cells: bool,
}

/// The texels that each slot has.
type Texels<'a> = [&'a Wide<Rgba>; Slot::COUNT];
/// The rest of a material's work, from some cells on.
type WithCells<'a> = &'a dyn Fn(&TrilinearCells) -> Wide<MaterialPoint>;

/// A [`Map`] of any kind of texel.
trait AnyMap: Send + Sync {
    fn sample(&self, lookups: &Lookups, shift: Vec2) -> Wide<Rgba>;
    /// The two halves of that, for a trilinear lookup with no shift.
    fn locate(&self, lookups: &Lookups, rest: WithCells) -> Wide<MaterialPoint>;
    fn read(&self, cells: &TrilinearCells) -> Wide<Rgba>;
}

impl<T: Texel<Value = Rgba>> AnyMap for Map<T> {
    fn sample(&self, lookups: &Lookups, shift: Vec2) -> Wide<Rgba> {
        lookups.read(self, shift)
    }

    fn locate(&self, lookups: &Lookups, rest: WithCells) -> Wide<MaterialPoint> {
        lookups.on_texture(self, Vec2::zeros(), |footprints| footprints.locate(&self.texture, rest))
    }

    fn read(&self, cells: &TrilinearCells) -> Wide<Rgba> {
        cells.read(&self.texture)
    }
}

impl MapSampler for MapReads {
    fn sample<T: Texel<Value = Rgba>>(&mut self, slot: Slot, map: &Map<T>, shift: Vec2) {
        let placement = (map.texture.layout(), map.placement());
        let shares_cells = self.0.last().is_some_and(|last| last.placement == placement);
        self.0.push(MapRead {
            map: Box::new(map.clone()),
            shift,
            slots: vec![slot],
            placement,
            shares_cells,
        });
    }

    fn share(&mut self, slot: Slot, other: Slot) {
        self.0.iter_mut().filter(|read| read.slots.contains(&other)).for_each(|read| read.slots.push(slot));
    }
}

impl MapReads {
    pub fn of(material: &Material) -> Self {
        let mut reads = Self::default();
        material.sample_maps(&mut reads);
        reads
    }

    /// The `material` at each footprint.
    pub(super) fn points(&self, material: &Material, lookups: &Lookups) -> Wide<MaterialPoint> {
        read(&self.0, lookups, None, [&WHITE; _], &|texels| points(material, lookups, texels))
    }

    /// Its opacity alone.
    pub(super) fn opacity(&self, material: &Material, lookups: &Lookups) -> Wide<f32> {
        let [color, alpha] = [Slot::Color, Slot::Alpha].map(|slot| {
            let read = self.0.iter().find(|read| read.slots.contains(&slot));
            read.map_or(*WHITE, |read| read.map.sample(lookups, read.shift))
        });
        lanes!(|i| material
            .values(inline!(|slot| if slot == Slot::Color { color.get(i) } else { alpha.get(i) }))
            .opacity)
    }
}

/// Adds the first of the `reads` to the `texels`, goes on to the rest, and hands them all to `finish`. Each map's texels
/// then stay on the stack where they were written, and a list would have them copied.
fn read(
    reads: &[MapRead],
    lookups: &Lookups,
    cells: Option<&TrilinearCells>,
    texels: Texels,
    finish: &dyn Fn(&Texels) -> Wide<MaterialPoint>,
) -> Wide<MaterialPoint> {
    let Some((MapRead { map, shift, slots, .. }, rest)) = reads.split_first() else { return finish(&texels) };
    let go_on = |own: &Wide<Rgba>| {
        let mut texels = texels;
        slots.iter().for_each(|&slot| texels[slot as usize] = own);
        read(
            rest,
            lookups,
            cells.filter(|_| rest.first().is_some_and(|next| next.shares_cells)),
            texels,
            finish,
        )
    };
    match (lookups.filter == Filter::Trilinear && *shift == Vec2::zeros(), cells) {
        (true, Some(cells)) => go_on(&map.read(cells)),
        (true, None) => map.locate(lookups, &|cells| read(reads, lookups, Some(cells), texels, finish)),
        (false, _) => go_on(&map.sample(lookups, *shift)),
    }
}

/// What the `texels` make of a `material`.
fn points(material: &Material, lookups: &Lookups, texels: &Texels) -> Wide<MaterialPoint> {
    let texel = inline!(|i| inline!(move |slot| texels[slot as usize].get(i)));
    let point = inline!(|i, normal| {
        // An item's shininess always follows its roughness. Asking whether it does would keep the loop from AVX2.
        let values = material.values(texel(i));
        MaterialPoint { normal, shininess: Material::shininess_of(values.roughness), ..values }
    });
    if material.normal_map.is_some() {
        lanes!(|i| point(i, material.mapped_normal(texel(i)(Slot::Normal))))
    } else if let Some(map) = &material.height_map {
        let footprints = lookups.footprints(map);
        let normals = lanes!(|i| material.bumped_normal(texel(i), map.span(footprints.get(i))));
        lanes!(|i| point(i, normals.get(i)))
    } else {
        lanes!(|i| point(i, Vec3::z()))
    }
}
