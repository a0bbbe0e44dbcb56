//! Seeing a struct as a row of floats, so that the pipeline can interpolate and store any type.

use std::{convert::identity, fmt::Debug};

use raster_scene::{Rgb, Rgba, TangentVertex, Vertex, math::*};

use crate::{
    inline,
    lanes::{Row, Rows},
};

/// A value made of `f32`s: the type of a draw's varyings, or of a frame's pixels.
///
/// Numbers, vectors, colours, arrays of floats, `()` and the library's vertices are all `Channels`.
/// Declare a struct of your own inside [`channels!`](crate::channels!).
pub trait Channels: Copy + Debug + Send + Sync + 'static {
    /// How many floats there are.
    const COUNT: usize = Self::Rows::LEN;

    #[doc(hidden)]
    type Rows: Rows;

    /// Builds the value from the floats that `next` gives, in order.
    fn from_channels(next: &mut impl FnMut() -> f32) -> Self;

    /// Hands each float to `put`, in the same order.
    fn to_channels(self, put: &mut impl FnMut(f32));

    /// The name and length of each innermost field, for the pixel inspector. `name` is the whole value's.
    fn fields(name: &'static str) -> Vec<(&'static str, usize)> {
        (Self::COUNT > 0).then_some((name, Self::COUNT)).into_iter().collect()
    }
}

/// Gives the [`Channels::fields`] of some type.
pub(crate) type Layout = fn() -> Vec<(&'static str, usize)>;

/// Declares a struct that can be used as varyings or as a pixel. Its fields must be [`Channels`].
///
/// ```
/// # use raster::prelude::*;
/// channels! {
///     /// What the vertex shader hands to the fragment shader.
///     struct Painted { color: Rgb, height: f32 }
/// }
/// assert_eq!(<Painted as raster::Channels>::COUNT, 4);
/// ```
#[macro_export]
macro_rules! channels {
    ($(#[$meta:meta])* $vis:vis struct $Name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $Type:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        $vis struct $Name { $($(#[$field_meta])* $field_vis $field: $Type),* }
        $crate::channels!(impl $Name { $($field: $Type),* });
    };
    (impl $Name:ty { $($field:ident: $Type:ty),* }) => {
        impl $crate::Channels for $Name {
            type Rows = [$crate::Row; 0 $(+ <$Type as $crate::Channels>::COUNT)*];

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                Self { $($field: $crate::Channels::from_channels(next)),* }
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                $($crate::Channels::to_channels(self.$field, put);)*
            }

            fn fields(_: &'static str) -> Vec<(&'static str, usize)> {
                [$(<$Type as $crate::Channels>::fields(stringify!($field))),*].concat()
            }
        }
    };
}

channels!(impl Vertex { position: Vec3, normal: Vec3, uv: Vec2 });
channels!(impl TangentVertex { vertex: Vertex, tangent: Vec4 });
channels!(impl raster_scene::Illumination { to_light: Vec3, distance: f32, irradiance: Rgb });
channels!(impl raster_scene::texture::Footprint { uv: Vec2, ddx: Vec2, ddy: Vec2 });
channels!(impl raster_scene::texture::Taps { first: Vec2, step: Vec2, count: f32, level: f32 });

/// Implements [`Channels`] for types that are built from, and taken apart into, so many floats.
macro_rules! floats {
    ($($Type:ty, $count:literal: $new:expr, $parts:pat => $($part:ident)*;)*) => {$(
        #[allow(unused_variables)]
        impl Channels for $Type {
            type Rows = [Row; $count];

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                $(let $part = next();)*
                $new
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                let $parts = self.into();
                $(put($part);)*
            }
        }
    )*};
}
floats! {
    (), 0: {}, () => ;
    Vec2, 2: vec2(x, y), [x, y] => x y;
    Vec3, 3: vec3(x, y, z), [x, y, z] => x y z;
    Vec4, 4: vec4(x, y, z, w), [x, y, z, w] => x y z w;
    Rgb, 3: Rgb::new(r, g, b), [r, g, b] => r g b;
    Rgba, 4: Rgb::new(r, g, b).with_alpha(a), [r, g, b, a] => r g b a;
}

impl Channels for f32 {
    type Rows = [Row; 1];

    #[inline(always)]
    fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
        next()
    }

    #[inline(always)]
    fn to_channels(self, put: &mut impl FnMut(f32)) {
        put(self);
    }
}

impl<const N: usize> Channels for [f32; N] {
    type Rows = [Row; N];

    #[inline(always)]
    fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
        // A long `array::from_fn` is not inlined, and a shader that calls it is not vectorised.
        let mut array = [0.0; N];
        for channel in &mut array {
            *channel = next();
        }
        array
    }

    #[inline(always)]
    fn to_channels(self, put: &mut impl FnMut(f32)) {
        for &channel in &self {
            put(channel);
        }
    }
}

/// The value whose channel number `i` is `channel(i)`.
#[inline(always)]
pub(crate) fn assemble<T: Channels>(channel: impl Fn(usize) -> f32) -> T {
    let mut count = 0;
    T::from_channels(&mut identity(inline!(|| {
        count += 1;
        channel(count - 1)
    })))
}

/// Calls `put(i, channel)` for each channel of `value`.
#[inline(always)]
pub(crate) fn scatter<T: Channels>(value: T, mut put: impl FnMut(usize, f32)) {
    let mut count = 0;
    value.to_channels(&mut identity(inline!(|channel| {
        put(count, channel);
        count += 1;
    })));
}
