//! Every operator of a scalar type works on its wide form too, and gives the same bits in each lane.

use std::{iter::Sum, ops::*};

use raster_scene::{Rgb, math::*};

use super::{
    Channels, Operand, Wide,
    functions::remainder,
    operand::{assign, binary, lanewise, unary},
};
use crate::inline;

/// A wide value on the left, and any [`Operand`] on the right.
macro_rules! wide_on_the_left {
    ($($Op:ident $op:ident $Assign:ident $assign:ident),*) => {$(
        impl<T: Channels + $Op<B::Scalar, Output: Channels>, B: Operand> $Op<B> for Wide<T> {
            type Output = Wide<T::Output>;

            #[inline(always)]
            fn $op(self, other: B) -> Self::Output {
                binary(&self, &other, T::$op)
            }
        }

        impl<T: Channels + $Op<B::Scalar, Output = T>, B: Operand> $Assign<B> for Wide<T> {
            #[inline(always)]
            fn $assign(&mut self, other: B) {
                assign(self, &other, T::$op);
            }
        }
    )*};
}
wide_on_the_left!(
    Add add AddAssign add_assign, Sub sub SubAssign sub_assign, Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign, BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign, BitXor bitxor BitXorAssign bitxor_assign
);

/// A uniform on the left, or a reference to one, as iterating over a list gives. The pairs of types are spelled out
/// because a generic one would send type inference through `Wide<Wide<…>>` for ever.
macro_rules! uniform_on_the_left {
    ($($Uniform:ty, $Right:ty => $Output:ty: $($Op:ident $op:ident),*;)*) => {$($(
        operator!($Uniform, $Right, $Output, $Op $op);
        operator!(&$Uniform, $Right, $Output, $Op $op);
    )*)*};
}
macro_rules! operator {
    ($Left:ty, $Right:ty, $Output:ty, $Op:ident $op:ident) => {
        impl $Op<Wide<$Right>> for $Left {
            type Output = Wide<$Output>;

            #[inline(always)]
            fn $op(self, other: Wide<$Right>) -> Self::Output {
                binary(&self.lane(0), &other, $Op::$op)
            }
        }
    };
}
uniform_on_the_left! {
    f32, f32 => f32: Add add, Sub sub, Mul mul, Div div;
    Rgb, Rgb => Rgb: Add add, Sub sub, Mul mul, Div div;
    Rgb, f32 => Rgb: Add add, Sub sub, Mul mul, Div div;
    Vec2, Vec2 => Vec2: Add add, Sub sub;
    Vec3, Vec3 => Vec3: Add add, Sub sub;
    Vec4, Vec4 => Vec4: Add add, Sub sub;
    Vec2, f32 => Vec2: Mul mul, Div div;
    Vec3, f32 => Vec3: Mul mul, Div div;
    Vec4, f32 => Vec4: Mul mul, Div div;
    f32, Vec2 => Vec2: Mul mul;
    f32, Vec3 => Vec3: Mul mul;
    f32, Vec4 => Vec4: Mul mul;
    f32, Rgb => Rgb: Mul mul;
}

impl<T: Channels + Neg<Output = T>> Neg for Wide<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        unary(&self, T::neg)
    }
}

impl<T: Channels + Not<Output = T>> Not for Wide<T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        unary(&self, T::not)
    }
}

impl<T: Channels + Shl<u32, Output = T>, B: Operand<Scalar = u32>> Shl<B> for Wide<T> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: B) -> Self {
        binary(&self, &bits, T::shl)
    }
}

impl<T: Channels + Shr<u32, Output = T>, B: Operand<Scalar = u32>> Shr<B> for Wide<T> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: B) -> Self {
        binary(&self, &bits, T::shr)
    }
}

macro_rules! remainders {
    ($($Type:ty = $remainder:expr;)*) => {$(
        impl<B: Operand<Scalar = $Type>> Rem<B> for Wide<$Type> {
            type Output = Self;

            #[inline(always)]
            fn rem(self, other: B) -> Self {
                binary(&self, &other, $remainder)
            }
        }
    )*};
}
remainders! {
    f32 = inline!(|x, period| remainder(x, period, f64::trunc));
    u32 = u32::rem;
    i32 = i32::rem;
}

impl<T: Channels + Add<Output = T>> Sum for Wide<T> {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        let mut sum = Self::ZERO;
        terms.for_each(|term| sum += term);
        sum
    }
}

impl Mul<Wide<Vec3>> for Mat3 {
    type Output = Wide<Vec3>;

    #[inline(always)]
    fn mul(self, vectors: Wide<Vec3>) -> Wide<Vec3> {
        let columns: [Vec3; 3] = self.data.0.map(Vec3::from);
        lanewise(
            &columns,
            &vectors,
            inline!(|[a, b, c], v, i| a * v.x.get(i) + b * v.y.get(i) + c * v.z.get(i)),
        )
    }
}

impl Mul<Wide<Vec4>> for Mat4 {
    type Output = Wide<Vec4>;

    #[inline(always)]
    fn mul(self, vectors: Wide<Vec4>) -> Wide<Vec4> {
        let columns: [Vec4; 4] = self.data.0.map(Vec4::from);
        lanewise(
            &columns,
            &vectors,
            inline!(|[a, b, c, d], v, i| a * v.x.get(i) + b * v.y.get(i) + c * v.z.get(i) + d * v.w.get(i)),
        )
    }
}
