//! Colours in linear light.

use std::{iter::Sum, ops};

use crate::{
    fast,
    math::{Vec3, vec3},
};

/// Red, green and blue in linear light. 1 is the display's white, but values may go above it.
///
/// Colours multiply channel by channel.
///
/// ```
/// # use raster_scene::Rgb;
/// let (paint, lamp) = (Rgb::new(1.0, 0.5, 0.0), Rgb::gray(4.0));
/// assert_eq!(paint * lamp * 0.5, Rgb::new(2.0, 1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Rgb {
    pub r: f32,
    pub g: f32,
    pub b: f32,
}

/// A colour and its opacity, from 0 (clear) to 1. The colour is not multiplied by the opacity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Rgba {
    pub rgb: Rgb,
    pub alpha: f32,
}

impl Rgb {
    /// No light.
    pub const BLACK: Self = Self::gray(0.0);
    /// The display's white.
    pub const WHITE: Self = Self::gray(1.0);

    /// A colour from its channels.
    #[inline(always)]
    pub const fn new(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b }
    }

    /// The same value in each channel.
    #[inline(always)]
    pub const fn gray(value: f32) -> Self {
        Self::new(value, value, value)
    }

    /// Applies `f` to each channel.
    #[inline(always)]
    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        Self::new(f(self.r), f(self.g), f(self.b))
    }

    /// How bright the colour looks (Rec. 709 weights).
    #[inline(always)]
    pub fn luminance(self) -> f32 {
        0.2126 * self.r + 0.7152 * self.g + 0.0722 * self.b
    }

    /// The largest channel.
    #[inline(always)]
    pub fn max_channel(self) -> f32 {
        fast::max(fast::max(self.r, self.g), self.b)
    }

    /// This colour at `t = 0`, `other` at `t = 1`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        self + (other - self) * t
    }

    /// This colour with an opacity.
    #[inline(always)]
    pub const fn with_alpha(self, alpha: f32) -> Rgba {
        Rgba { rgb: self, alpha }
    }
}

impl Rgba {
    /// Nothing at all: a transparent background.
    pub const CLEAR: Self = Rgb::BLACK.with_alpha(0.0);

    /// The colour *premultiplied* by its opacity. Only such colours can be averaged.
    #[inline(always)]
    pub fn over_black(self) -> Rgb {
        self.rgb * self.alpha
    }

    /// The inverse of [`over_black`](Self::over_black). With no opacity it is [`CLEAR`](Self::CLEAR).
    #[inline(always)]
    pub fn from_premultiplied(color: Rgb, alpha: f32) -> Self {
        (color * if alpha > f32::MIN_POSITIVE { 1.0 / alpha } else { 0.0 }).with_alpha(alpha)
    }

    /// This colour at `t = 0`, `other` at `t = 1`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        self + (other - self) * t
    }
}

/// Implements an operator channel by channel, with another colour or a number on the right.
macro_rules! channelwise {
    ($($Op:ident $op:ident $Assign:ident $assign:ident,)*) => {$(
        channelwise!(Rgb, Rgb, $Op $op $Assign $assign, |a, b| Rgb::new(a.r.$op(b.r), a.g.$op(b.g), a.b.$op(b.b)));
        channelwise!(Rgb, f32, $Op $op $Assign $assign, |a, b| a.$op(Rgb::gray(b)));
        channelwise!(Rgba, Rgba, $Op $op $Assign $assign, |a, b| a.rgb.$op(b.rgb).with_alpha(a.alpha.$op(b.alpha)));
        channelwise!(Rgba, f32, $Op $op $Assign $assign, |a, b| a.rgb.$op(b).with_alpha(a.alpha.$op(b)));
    )*};
    ($Left:ty, $Right:ty, $Op:ident $op:ident $Assign:ident $assign:ident, |$a:ident, $b:ident| $result:expr) => {
        impl ops::$Op<$Right> for $Left {
            type Output = Self;
            #[inline(always)]
            fn $op(self, $b: $Right) -> Self {
                let $a = self;
                $result
            }
        }
        impl ops::$Assign<$Right> for $Left {
            #[inline(always)]
            fn $assign(&mut self, other: $Right) {
                *self = ops::$Op::$op(*self, other);
            }
        }
    };
}
channelwise! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
}

impl ops::Mul<Rgb> for f32 {
    type Output = Rgb;
    #[inline(always)]
    fn mul(self, color: Rgb) -> Rgb {
        color * self
    }
}

impl Sum for Rgb {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(colors: I) -> Self {
        colors.fold(Self::BLACK, ops::Add::add)
    }
}

macro_rules! conversions {
    ($($From:ty => $To:ty, |$x:pat_param| $result:expr;)*) => {$(
        impl From<$From> for $To {
            #[inline(always)]
            fn from($x: $From) -> Self {
                $result
            }
        }
    )*};
}
conversions! {
    Vec3 => Rgb, |v| Rgb::new(v.x, v.y, v.z);
    Rgb => Vec3, |c| vec3(c.r, c.g, c.b);
    [f32; 3] => Rgb, |[r, g, b]| Rgb::new(r, g, b);
    Rgb => [f32; 3], |c| [c.r, c.g, c.b];
    [f32; 4] => Rgba, |[r, g, b, a]| Rgb::new(r, g, b).with_alpha(a);
    Rgba => [f32; 4], |c| [c.rgb.r, c.rgb.g, c.rgb.b, c.alpha];
    Rgb => Rgba, |c| c.with_alpha(1.0);
}
