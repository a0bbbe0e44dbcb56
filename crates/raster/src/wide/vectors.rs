//! Wide vectors and colours: making them, and their geometry.

use raster_scene::{Rgb, Rgba, brdf::fresnel::refract, math::*, nalgebra::SVector};

use super::{
    Channels, Operand, Wide,
    operand::{binary, ternary, unary},
};
use crate::inline;

impl<const N: usize> Wide<SVector<f32, N>>
where
    SVector<f32, N>: Channels,
{
    /// The dot product.
    #[inline(always)]
    pub fn dot(&self, other: &impl Operand<Scalar = SVector<f32, N>>) -> Wide<f32> {
        binary(self, other, inline!(|a, b| a.dot(&b)))
    }

    /// The squared length.
    #[inline(always)]
    pub fn norm_squared(&self) -> Wide<f32> {
        unary(self, inline!(|v| v.dot(&v)))
    }

    /// The length.
    #[inline(always)]
    pub fn norm(&self) -> Wide<f32> {
        unary(self, inline!(|v| v.dot(&v).sqrt()))
    }

    /// Scaled to length 1. Zero stays zero, as under [`unit`](fn@unit).
    #[inline(always)]
    pub fn normalize(&self) -> Self {
        unary(self, inline!(|v| v * (1.0 / (v.dot(&v) + f32::MIN_POSITIVE).sqrt())))
    }

    /// The product of each pair of coordinates.
    #[inline(always)]
    pub fn component_mul(&self, other: &impl Operand<Scalar = SVector<f32, N>>) -> Self {
        binary(self, other, inline!(|a, b| a.component_mul(&b)))
    }

    /// The quotient of each pair of coordinates.
    #[inline(always)]
    pub fn component_div(&self, other: &impl Operand<Scalar = SVector<f32, N>>) -> Self {
        binary(self, other, inline!(|a, b| a.component_div(&b)))
    }

    /// With `amount` added to each coordinate.
    #[inline(always)]
    pub fn add_scalar(&self, amount: impl Operand<Scalar = f32>) -> Self {
        binary(self, &amount, inline!(|v, amount| v.add_scalar(amount)))
    }

    /// The first two coordinates.
    #[inline(always)]
    pub fn xy(&self) -> Wide<Vec2> {
        unary(self, inline!(|v| vec2(v[0], v[1])))
    }
}

impl Wide<Vec2> {
    /// From its coordinates, each uniform or wide.
    #[inline(always)]
    pub fn vec2(x: impl Operand<Scalar = f32>, y: impl Operand<Scalar = f32>) -> Self {
        binary(&x, &y, vec2)
    }
}

impl Wide<Vec3> {
    /// From its coordinates, each uniform or wide.
    #[inline(always)]
    pub fn vec3(
        x: impl Operand<Scalar = f32>,
        y: impl Operand<Scalar = f32>,
        z: impl Operand<Scalar = f32>,
    ) -> Self {
        ternary(&x, (&y, &z), vec3)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(&self, other: &impl Operand<Scalar = Vec3>) -> Self {
        binary(self, other, inline!(|a, b| a.cross(&b)))
    }

    /// This direction, which points away from a surface, [mirrored](reflect) about the unit `normal`.
    #[inline(always)]
    pub fn reflect(&self, normal: &impl Operand<Scalar = Vec3>) -> Self {
        binary(self, normal, reflect)
    }

    /// This unit direction, which points away from a surface, [refracted](refract) into it. Zero under total internal
    /// reflection.
    #[inline(always)]
    pub fn refract(&self, normal: &impl Operand<Scalar = Vec3>, eta: impl Operand<Scalar = f32>) -> Self {
        ternary(self, (normal, &eta), inline!(|wo, n, eta| refract(wo, n, eta).unwrap_or(Vec3::zeros())))
    }

    /// The two coordinates along the ground.
    #[inline(always)]
    pub fn xz(&self) -> Wide<Vec2> {
        Wide::vec2(self.x, self.z)
    }

    /// In homogeneous coordinates: `w` is 1 for a point and 0 for a direction.
    #[inline(always)]
    pub fn push(&self, w: impl Operand<Scalar = f32>) -> Wide<Vec4> {
        binary(self, &w, inline!(|v, w| vec4(v.x, v.y, v.z, w)))
    }
}

impl Wide<Vec4> {
    /// The first three coordinates.
    #[inline(always)]
    pub fn xyz(&self) -> Wide<Vec3> {
        Wide::vec3(self.x, self.y, self.z)
    }
}

impl Wide<Rgb> {
    /// From its channels, each uniform or wide.
    #[inline(always)]
    pub fn rgb(
        r: impl Operand<Scalar = f32>,
        g: impl Operand<Scalar = f32>,
        b: impl Operand<Scalar = f32>,
    ) -> Self {
        ternary(&r, (&g, &b), Rgb::new)
    }

    /// The same value in each channel.
    #[inline(always)]
    pub fn gray(value: impl Operand<Scalar = f32>) -> Self {
        binary(&value, &(), inline!(|value, ()| Rgb::gray(value)))
    }

    /// [`Rgb::luminance`].
    #[inline(always)]
    pub fn luminance(&self) -> Wide<f32> {
        unary(self, Rgb::luminance)
    }

    /// The largest channel.
    #[inline(always)]
    pub fn max_channel(&self) -> Wide<f32> {
        unary(self, Rgb::max_channel)
    }

    /// This colour with an opacity.
    #[inline(always)]
    pub fn with_alpha(&self, alpha: impl Operand<Scalar = f32>) -> Wide<Rgba> {
        binary(self, &alpha, Rgb::with_alpha)
    }
}

impl From<Wide<Vec3>> for Wide<Rgb> {
    #[inline(always)]
    fn from(vectors: Wide<Vec3>) -> Self {
        Self { rows: vectors.rows, kept: [] }
    }
}

impl From<Wide<Rgb>> for Wide<Vec3> {
    #[inline(always)]
    fn from(colors: Wide<Rgb>) -> Self {
        Self { rows: colors.rows, kept: [] }
    }
}
