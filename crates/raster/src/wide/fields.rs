//! The types that are [`Channels`], and the fields by which their wide forms are reached.

#![allow(unsafe_code, reason = "each `OnlyRows` here is `repr(C)`, and made of wide values alone")]

use raster_scene::{
    Illumination, MaterialPoint, Rgb, Rgba, TangentVertex, Vertex,
    brdf::{AlbedoCurve, Albedos, Layers, PbrLobes},
    math::*,
    texture::{Footprint, Taps},
};

use super::{Channels, OnlyRows, Row, Wide};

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
        const _: () = { $crate::channels!(impl $Name as __WideFields { $($field_vis $field: $Type),* }); };
    };
    (color_of $($First:ty $(, $Rest:ty)*)?) => { <($($First)?) as $crate::Channels>::Color };
    (is_flat $channel:ident in $($Type:ty),*) => {{
        let mut next = 0;
        $(
            next += <$Type as $crate::Channels>::COUNT;
            if $channel < next {
                return <$Type as $crate::Channels>::is_flat($channel + <$Type as $crate::Channels>::COUNT - next);
            }
        )*
        false
    }};
    (impl $Name:ty as $Fields:ident { $($vis:vis $field:ident: $Type:ty),* }) => {
        #[repr(C, align(64))]
        #[allow(missing_docs, dead_code)]
        pub struct $Fields { $($vis $field: $crate::Wide<$Type>),* }

        // SAFETY: it is `repr(C)`, and made of wide values alone.
        unsafe impl $crate::OnlyRows for $Fields {}

        impl $crate::Channels for $Name {
            type Rows = [$crate::Row; 0 $(+ <$Type as $crate::Channels>::COUNT)*];
            type Fields = $Fields;
            #[allow(unused_parens)]
            type Color = $crate::channels!(color_of $($Type),*);

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                Self { $($field: $crate::Channels::from_channels(next)),* }
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                $($crate::Channels::to_channels(self.$field, put);)*
            }

            #[inline(always)]
            fn is_flat(channel: usize) -> bool {
                $crate::channels!(is_flat channel in $($Type),*)
            }

            fn fields(_: &'static str) -> Vec<(&'static str, usize)> {
                [$(<$Type as $crate::Channels>::fields(stringify!($field))),*].concat()
            }
        }
    };
}

channels!(impl Vertex as VertexFields { pub position: Vec3, pub normal: Vec3, pub uv: Vec2 });
channels!(impl TangentVertex as TangentVertexFields { pub vertex: Vertex, pub tangent: Vec4 });
channels!(impl Illumination as IlluminationFields { pub to_light: Vec3, pub distance: f32, pub irradiance: Rgb });
channels!(impl Footprint as FootprintFields { pub uv: Vec2, pub ddx: Vec2, pub ddy: Vec2 });
channels!(impl Taps as TapsFields { pub first: Vec2, pub step: Vec2, pub count: f32, pub level: f32 });
channels!(impl MaterialPoint as MaterialPointFields {
    pub color: Rgb, pub opacity: f32, pub specular: Rgb, pub shininess: f32, pub roughness: f32, pub metallic: f32,
    pub emission: Rgb, pub occlusion: f32, pub normal: Vec3
});

channels!(impl Layers as LayersFields {
    pub specular: f32, pub anisotropy: f32, pub grain: Vec3, pub iridescence: f32, pub film_ior: f32,
    pub film_thickness: f32, pub sheen: Rgb, pub sheen_roughness: f32, pub coat: f32, pub coat_roughness: f32,
    pub coat_normal: Vec3, pub transmission: f32, pub thickness: f32, pub ior: f32
});
channels!(impl AlbedoCurve as AlbedoCurveFields { pub alpha: f32, pub loss: [f32; 5], pub tilt: [f32; 3] });
channels!(impl PbrLobes as PbrLobesFields {
    pub wo: Vec3, pub specular: Rgb, pub multiple: Rgb, pub diffuse: Rgb, pub f0: Rgb, pub curve: AlbedoCurve,
    pub dielectric_f0: f32, pub dielectric_tint: f32, pub per_loss: f32, pub per_transmittance: f32
});
channels!(impl Albedos as AlbedosFields {
    pub coat: f32, pub sheen: Rgb, pub specular: Rgb, pub multiple: Rgb, pub diffuse: Rgb, pub transmitted: Rgb
});

/// Implements [`Channels`] for types that the inspector shows as one value, and that convert to and from arrays.
macro_rules! floats {
    ($($Type:ty, $count:literal, $Color:ty, $Fields:ident { $($field:ident: $Field:ty),* };)*) => {$(
        #[repr(C)]
        pub struct $Fields { $(pub $field: Wide<$Field>),* }
        unsafe impl OnlyRows for $Fields {}

        impl Channels for $Type {
            type Rows = [Row; $count];
            type Color = $Color;
            type Fields = $Fields;

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                <[f32; $count]>::from_channels(next).into()
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                $(self.$field.to_channels(put);)*
            }
        }
    )*};
}
floats! {
    Vec2, 2, Rgb, Xy { x: f32, y: f32 };
    Vec3, 3, Rgb, Xyz { x: f32, y: f32, z: f32 };
    Vec4, 4, Rgb, Xyzw { x: f32, y: f32, z: f32, w: f32 };
    Rgb, 3, Rgb, RgbFields { r: f32, g: f32, b: f32 };
    Rgba, 4, Rgba, RgbaFields { rgb: Rgb, alpha: f32 };
}

unsafe impl OnlyRows for Row {}
unsafe impl<T: Channels, const N: usize> OnlyRows for [Wide<T>; N] {}

impl Channels for () {
    type Rows = [Row; 0];
    type Fields = [Wide<f32>; 0];
    type Color = Rgb;

    #[inline(always)]
    fn from_channels(_: &mut impl FnMut() -> f32) {}

    #[inline(always)]
    fn to_channels(self, _: &mut impl FnMut(f32)) {}
}

impl Channels for f32 {
    type Rows = [Row; 1];
    type Fields = Row;
    type Color = Rgb;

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
    type Fields = [Wide<f32>; N];
    type Color = Rgb;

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

/// Implements [`Channels`] for types that are kept as their bits. As varyings they are flat.
macro_rules! integers {
    ($($Type:ty, |$bits:ident| $from_bits:expr;)*) => {$(
        impl Channels for $Type {
            type Rows = [Row; 1];
            type Fields = Row;
            type Color = Rgb;

            #[inline(always)]
            fn from_channels(next: &mut impl FnMut() -> f32) -> Self {
                let $bits = next().to_bits();
                $from_bits
            }

            #[inline(always)]
            fn to_channels(self, put: &mut impl FnMut(f32)) {
                put(f32::from_bits(self as u32));
            }

            #[inline(always)]
            fn is_flat(_: usize) -> bool {
                true
            }
        }
    )*};
}
integers! {
    u32, |bits| bits;
    i32, |bits| bits as i32;
    bool, |bits| bits != 0;
}
