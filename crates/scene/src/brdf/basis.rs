//! Tangent space: the TBN frame in which a surface is shaded.

use crate::math::*;

/// Three perpendicular unit vectors, which become x, y and z in local coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Basis {
    pub tangent: Vec3,
    pub bitangent: Vec3,
    pub normal: Vec3,
}

impl Basis {
    /// Some basis round the unit `normal`, for BRDFs that look the same however they are turned.
    #[inline(always)]
    pub fn new(normal: Vec3) -> Self {
        let (tangent, bitangent) = perpendiculars(normal);
        Self { tangent, bitangent, normal }
    }

    /// The basis round the unit `normal` whose x axis is nearest to `tangent`.
    /// If `tangent` is zero or along the normal, some x axis is chosen.
    #[inline(always)]
    pub fn with_tangent(normal: Vec3, tangent: Vec3) -> Self {
        let across = normal.cross(&tangent);
        let usable = across.dot(&across) > 1e-8 * tangent.dot(&tangent) + 1e-30;
        let bitangent = if usable { unit(across) } else { perpendiculars(normal).1 };
        Self { tangent: bitangent.cross(&normal), bitangent, normal }
    }

    /// A mesh's TBN basis, whose y axis is turned over if the `handedness` of its texture is negative.
    #[inline(always)]
    pub fn tbn(normal: Vec3, tangent: Vec3, handedness: f32) -> Self {
        let basis = Self::with_tangent(normal, tangent);
        Self { bitangent: basis.bitangent * 1f32.copysign(handedness), ..basis }
    }

    /// A world direction in local coordinates.
    #[inline(always)]
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        vec3(self.tangent.dot(&world), self.bitangent.dot(&world), self.normal.dot(&world))
    }

    /// A local direction in world coordinates.
    #[inline(always)]
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.tangent * local.x + self.bitangent * local.y + self.normal * local.z
    }
}
