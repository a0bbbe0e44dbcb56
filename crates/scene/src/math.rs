//! Short names for nalgebra's types, angles, and AABBs.

use crate::{Error, Result};

/// Two coordinates.
pub type Vec2 = nalgebra::Vector2<f32>;
/// A point or a direction in space.
pub type Vec3 = nalgebra::Vector3<f32>;
/// A point in homogeneous coordinates.
pub type Vec4 = nalgebra::Vector4<f32>;
/// A direction known to have length 1.
pub type UnitVec3 = nalgebra::Unit<Vec3>;
/// A linear map of space, or a homogeneous transform of the plane.
pub type Mat3 = nalgebra::Matrix3<f32>;
/// A homogeneous transform of space. Vectors are columns, so `a * b` applies `b` first.
pub type Mat4 = nalgebra::Matrix4<f32>;

/// Builds a [`Vec2`].
#[inline(always)]
pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

/// Builds a [`Vec3`].
#[inline(always)]
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// Builds a [`Vec4`].
#[inline(always)]
pub const fn vec4(x: f32, y: f32, z: f32, w: f32) -> Vec4 {
    Vec4::new(x, y, z, w)
}

/// The direction of `vector`, however long or short it is.
///
/// # Errors
/// If `vector` is zero or not finite.
pub fn direction(vector: Vec3) -> Result<UnitVec3> {
    // Scaling first keeps the squares from overflowing or vanishing.
    let scaled = vector / vector.amax();
    if scaled.iter().all(|c| c.is_finite()) {
        Ok(UnitVec3::new_normalize(scaled))
    } else {
        Err(Error::NoDirection(vector.into()))
    }
}

/// `vector` scaled to length 1, or zero if it is zero. Unlike `normalize`, this never makes a NaN of zero.
#[inline(always)]
pub fn unit(vector: Vec3) -> Vec3 {
    vector * (1.0 / (vector.dot(&vector) + f32::MIN_POSITIVE).sqrt())
}

/// Mirrors `outgoing`, which points away from a surface, about the unit `normal`.
#[inline(always)]
pub fn reflect(outgoing: Vec3, normal: Vec3) -> Vec3 {
    normal * (2.0 * normal.dot(&outgoing)) - outgoing
}

/// Two unit vectors `(t, b)` that make a right-handed frame `(t, b, normal)` with a unit `normal`.
///
/// This is the branch-free construction of Duff and others (2017).
#[inline(always)]
pub fn perpendiculars(normal: Vec3) -> (Vec3, Vec3) {
    let (x, y, z) = (normal.x, normal.y, normal.z);
    let sign = 1f32.copysign(z);
    let a = -1.0 / (sign + z);
    let b = x * y * a;
    (vec3(1.0 + sign * x * x * a, sign * b, -sign * x), vec3(b, sign + y * y * a, -y))
}

/// An angle. Make one with [`degrees`] or [`radians`], so that the unit is never in doubt.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Angle(f32);

/// An angle given in degrees.
pub const fn degrees(degrees: f32) -> Angle {
    Angle(degrees.to_radians())
}

/// An angle given in radians.
pub const fn radians(radians: f32) -> Angle {
    Angle(radians)
}

impl Angle {
    /// The angle in radians.
    pub const fn to_radians(self) -> f32 {
        self.0
    }

    /// The angle in degrees.
    pub const fn to_degrees(self) -> f32 {
        self.0.to_degrees()
    }

    /// The sine and the cosine.
    pub fn sin_cos(self) -> (f32, f32) {
        self.0.sin_cos()
    }
}

/// An axis-aligned bounding box (AABB). It may be flat, or a single point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the smallest coordinates.
    pub min: Vec3,
    /// The corner with the largest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The AABB that holds nothing. Its union with any AABB is that AABB.
    pub const EMPTY: Self = Self {
        min: vec3(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        max: vec3(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    /// The smallest AABB that holds all of `points`.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, p| bounds.union(Self { min: p, max: p }))
    }

    /// The smallest AABB that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.zip_map(&other.min, |a, b| crate::fast::min(b, a)),
            max: self.max.zip_map(&other.max, |a, b| crate::fast::max(b, a)),
        }
    }

    /// Whether the AABB holds no point at all.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.size().min() < 0.0
    }

    /// The middle of the AABB.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::from_fn(|axis, _| [self.min, self.max][i >> axis & 1][axis]))
    }
}
