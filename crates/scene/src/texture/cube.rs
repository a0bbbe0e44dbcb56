//! Textures that are looked up by direction.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    Texel,
    bilinear::{Cell, TexelStore, before},
    mipmap::mean,
};
use crate::{Error, Result, fast, limits, math::*, non_empty::NonEmpty};

/// A value for every direction, kept on the six square faces of a cube, with mipmaps.
///
/// Each face has a border copied from its neighbours, so filtering runs across edges without a seam.
/// Any direction is safe, zero and NaN included.
///
/// ```
/// # use raster_scene::{prelude::*, texture::CubeMap};
/// let height = CubeMap::from_fn(32, |direction| direction.y)?;
/// assert!((height.bilinear(vec3(3.0, 4.0, 0.0)) - 0.8).abs() < 0.01);
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct CubeMap<T> {
    /// By level, then face, then row, borders included.
    texels: NonEmpty<Arc<[T]>>,
    /// Where each level starts in `texels`.
    starts: [i32; 16],
    side: i32,
    coarsest: i32,
}

/// The centre of one texel of a [`CubeMap`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CubeTexel {
    /// The unit direction in which it lies.
    pub direction: Vec3,
    /// How much of the sphere it covers. All the texels of a level add up to 4π.
    pub solid_angle: f32,
}

impl CubeTexel {
    /// Texel number `index` of a level whose faces are `side` wide: there are `6 · side²`, face by face.
    #[inline]
    pub fn new(side: usize, index: usize) -> Self {
        let center = |i: usize| (i % side) as f32 + 0.5;
        let point = on_cube(index / (side * side), vec2(center(index), center(index / side)) / side as f32);
        let nearness = 1.0 / point.norm();
        Self { direction: point * nearness, solid_angle: 4.0 * nearness.powi(3) / (side * side) as f32 }
    }
}

/// The point of the cube from −1 to 1 that is at `place` on `face`. The faces are +x, −x, +y, −y, +z and −z.
#[inline]
fn on_cube(face: usize, place: Vec2) -> Vec3 {
    let (out, s, t) =
        (if face.is_multiple_of(2) { 1.0 } else { -1.0 }, 2.0 * place.x - 1.0, 2.0 * place.y - 1.0);
    [vec3(out, s, t), vec3(t, out, s), vec3(s, t, out)][face / 2]
}

/// The inverse of [`on_cube`]: the largest coordinate picks the face.
#[inline(always)]
fn locate(d: Vec3) -> (i32, Vec2) {
    let (x, y, z) = (d.x, d.y, d.z);
    let (face, out, s, t) = if y.abs() > x.abs() { (2, y, z, x) } else { (0, x, y, z) };
    let (face, out, s, t) = if z.abs() > out.abs() { (4, z, x, y) } else { (face, out, s, t) };
    let scale = 0.5 / out.abs();
    (face + i32::from(out < 0.0), vec2(s * scale + 0.5, t * scale + 0.5))
}

impl<T: Texel> CubeMap<T> {
    /// A cube map of `texel(unit direction)`, with mipmaps.
    ///
    /// # Errors
    /// Here and in the other constructors, unless `side` is a power of two of at most 8,192.
    pub fn from_fn(side: usize, texel: impl Fn(Vec3) -> T + Sync) -> Result<Self> {
        check_side(side)?;
        let texels = (0..6 * side * side).into_par_iter().map(|i| texel(CubeTexel::new(side, i).direction));
        Self::new(side, texels.collect())
    }

    /// A cube map of `texels`, in the order of [`CubeTexel::new`], with mipmaps.
    pub fn new(side: usize, texels: Vec<T>) -> Result<Self> {
        check_level(side, &texels)?;
        let mut levels = vec![texels];
        for level in 0..side.ilog2() as usize {
            levels.push(halve(&levels[level], side >> level));
        }
        Self::from_levels(side, &levels)
    }

    /// A cube map with mipmaps of your own, each half as wide as the one before. The list may stop early.
    pub fn from_levels(side: usize, levels: &[Vec<T>]) -> Result<Self> {
        check_level(side, levels.first().map_or(&[][..], Vec::as_slice))?;
        let (mut texels, mut starts) = (Vec::new(), [0; 16]);
        for (level, faces) in levels.iter().enumerate() {
            let side = side >> level;
            check_level(side, faces)?;
            starts[level] = texels.len() as i32;
            let wide = side + 2;
            let bordered = |i: usize| with_border(faces, side, i / (wide * wide), i % wide, i / wide % wide);
            texels.par_extend((0..6 * wide * wide).into_par_iter().map(bordered));
        }
        Ok(Self {
            texels: NonEmpty::new(texels.into()),
            starts,
            side: side as i32,
            coarsest: levels.len() as i32 - 1,
        })
    }

    /// Texels along a face's edge in the full-size level.
    #[inline(always)]
    pub fn side(&self) -> usize {
        self.side as usize
    }

    /// The number of the last mipmap level.
    #[inline(always)]
    pub fn coarsest(&self) -> usize {
        self.coarsest as usize
    }

    /// The four texels round `direction`, which need not have length 1, blended.
    #[inline(always)]
    pub fn bilinear<D: Direction<T>>(&self, direction: D) -> D::Value {
        direction.bilinear(self)
    }

    /// Bilinear lookups in the two mipmap levels round `level`, blended. Level 0 is the full size.
    #[inline(always)]
    pub fn trilinear<D: Direction<T>>(&self, direction: D, level: D::Level) -> D::Value {
        direction.trilinear(self, level)
    }

    /// The mipmap level at or below `level`, and how far `level` is towards the next.
    #[inline(always)]
    pub fn between(&self, level: f32) -> (i32, f32) {
        let level = fast::clamp(level, 0.0, self.coarsest as f32);
        (fast::floor_to_int(level), fast::fract(level))
    }

    /// The first step of a bilinear lookup: finds the cell round `direction` in one mipmap level.
    #[inline(always)]
    pub fn locate(&self, direction: Vec3, level: i32) -> Cell {
        let ((face, place), level) = (locate(direction), level.min(self.coarsest) & 15);
        let (side, start) = (self.side >> level, self.starts[level as usize]);
        let ((left, s), (top, t), wide) = (before(place.x, side, 0.0), before(place.y, side, 0.0), side + 2);
        let first = start + (face * wide + top + 1) * wide + left + 1;
        Cell { rows: [first, first + wide], s, t }
    }

    /// Where its cells are read.
    #[inline(always)]
    pub fn store(&self) -> TexelStore<'_, T> {
        TexelStore { texels: &self.texels, is_opaque: false }
    }
}

/// Where a cube map is looked up: one [`Vec3`], or a wide shader's `Wide<Vec3>`. The methods are [`CubeMap`]'s.
#[allow(missing_docs)]
pub trait Direction<T> {
    /// What a lookup gives: a value for each direction.
    type Value;
    /// A mipmap level for each direction.
    type Level;

    fn bilinear(self, cube: &CubeMap<T>) -> Self::Value;
    fn trilinear(self, cube: &CubeMap<T>, level: Self::Level) -> Self::Value;
}

impl<T: Texel> Direction<T> for Vec3 {
    type Value = T::Value;
    type Level = f32;

    #[inline(always)]
    fn bilinear(self, cube: &CubeMap<T>) -> T::Value {
        T::straight(cube.locate(self, 0).look_up(&cube.texels))
    }

    #[inline(always)]
    fn trilinear(self, cube: &CubeMap<T>, level: f32) -> T::Value {
        let (finer, fraction) = cube.between(level);
        let fine = cube.locate(self, finer).look_up(&cube.texels);
        let coarse = cube.locate(self, finer + 1).look_up(&cube.texels);
        T::straight(fine + (coarse - fine) * fraction)
    }
}

fn check_side(side: usize) -> Result<()> {
    let most = limits::SIDE / 2;
    let message = || format!("a cube map cannot be {side} texels wide; use a power of two up to {most}");
    (side.is_power_of_two() && side <= most).then_some(()).ok_or_else(|| Error::Invalid(message()))
}

fn check_level<T>(side: usize, texels: &[T]) -> Result<()> {
    check_side(side)?;
    let message = || format!("{} texels do not make six faces of {side}x{side}", texels.len());
    (texels.len() == 6 * side * side).then_some(()).ok_or_else(|| Error::Invalid(message()))
}

/// The texel at `(x, y)` of a face with its border, where `(1, 1)` is the face's own first texel.
fn with_border<T: Texel>(faces: &[T], side: usize, face: usize, x: usize, y: usize) -> T {
    let (inner_x, inner_y) = (x.clamp(1, side), y.clamp(1, side));
    let beyond_edge = |x: usize, y: usize| {
        // A point just past the edge lies over the neighbour's outermost texel.
        let center = |i: usize| ((i as f32 - 0.5) / side as f32).clamp(-1e-5, 1.0 + 1e-5);
        let (face, place) = locate(on_cube(face, vec2(center(x), center(y))));
        let [x, y] = [place.x, place.y].map(|t| ((t * side as f32) as usize).min(side - 1));
        faces[(face as usize * side + y) * side + x]
    };
    let own = faces[(face * side + inner_y - 1) * side + inner_x - 1];
    match (x == inner_x, y == inner_y) {
        (true, true) => own,
        // Only three texels meet at a corner of the cube, so the fourth is their mean.
        (false, false) => {
            mean([own, beyond_edge(x, inner_y), beyond_edge(inner_x, y)].map(|texel| (texel, 1.0 / 3.0)))
        }
        _ => beyond_edge(x, y),
    }
}

/// The next smaller level. Weighting by solid angle keeps the total light the same.
fn halve<T: Texel>(faces: &[T], side: usize) -> Vec<T> {
    let merge = |i: usize| {
        let first = 2 * (i / (side / 2) * side + i % (side / 2));
        let four = [first, first + 1, first + side, first + side + 1];
        let four = four.map(|index| (faces[index], CubeTexel::new(side, index).solid_angle));
        let total: f32 = four.iter().map(|(_, solid_angle)| solid_angle).sum();
        mean(four.map(|(texel, solid_angle)| (texel, solid_angle / total)))
    };
    (0..faces.len() / 4).into_par_iter().map(merge).collect()
}

impl<T> std::fmt::Debug for CubeMap<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "CubeMap(6x{0}x{0})", self.side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise() -> CubeMap<f32> {
        CubeMap::new(8, (0..384).map(|i| (i * i * 37 % 101) as f32 / 101.0).collect()).unwrap()
    }

    #[test]
    fn no_level_has_a_seam_at_an_edge_or_a_corner() {
        let cube = noise();
        for (face, step, level) in (0..6 * 41 * 4).map(|i| (i % 6, i / 6 % 41, (i / 246) as f32)) {
            let along = step as f32 / 40.0;
            for place in [vec2(along, 0.0), vec2(along, 1.0), vec2(0.0, along), vec2(1.0, along)] {
                let edge = on_cube(face, place);
                for axis in 0..3 {
                    let nudged = edge + Vec3::ith(axis, edge[axis] * 1e-4);
                    assert!(
                        (cube.trilinear(nudged, level) - cube.trilinear(edge, level)).abs() < 2e-3,
                        "{edge}"
                    );
                }
            }
        }
    }

    #[test]
    fn every_level_holds_the_same_light() {
        let cube = CubeMap::from_fn(32, |d| d.x.max(0.0)).unwrap();
        for level in 0..3 {
            let side = 32 >> level;
            let texels = (0..6 * side * side).map(|i| CubeTexel::new(side, i));
            let total: f32 = texels.map(|t| cube.trilinear(t.direction, level as f32) * t.solid_angle).sum();
            assert!((total - std::f32::consts::PI).abs() < 0.02, "level {level}: {total}");
        }
    }

    #[test]
    fn bad_directions_are_safe_and_bad_sizes_are_refused() {
        for direction in [Vec3::zeros(), Vec3::repeat(f32::NAN), Vec3::repeat(f32::INFINITY)] {
            assert!((0.0..=1.0).contains(&noise().trilinear(direction, f32::NAN)));
        }
        assert!(CubeMap::from_fn(12, |_| 0.0).is_err());
        assert!(CubeMap::new(2, vec![0.0; 23]).is_err());
        assert!(CubeMap::<f32>::from_levels(2, &[]).is_err());
    }
}
