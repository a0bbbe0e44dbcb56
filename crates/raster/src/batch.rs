//! What a wide shader sees: a batch of fragments.

use std::marker::PhantomData;

use raster_scene::{
    Texture,
    math::*,
    texture::{Filter, Texel},
};

use crate::{
    Channels, Fragment, Output, Wide, inline,
    pipeline::shading::interpolate::Interpolants,
    wide::texture::{anisotropic, bilinear, locate, place, trilinear},
};

/// [`LANES`](crate::LANES) fragments of one draw, for a shader that works in stages.
///
/// A loop over a `Vec` of lights, or a choice between filters, stops a fragment closure from being
/// vectorised. With [`Pass::draw_batches`](crate::Pass::draw_batches) such decisions are made once a batch,
/// outside the loops over its fragments.
///
/// ```
/// # use raster::{prelude::*, Wide};
/// # let (mesh, lights) = (Mesh::sphere(4), vec![Light::point(Vec3::z(), Rgb::WHITE)]);
/// # let place = Camera::orthographic(2.0, 1.0, -2.0, 2.0)?.vertex_stage(Mat4::identity());
/// Frame::new(8, 8)?.pass(|pass| {
///     pass.draw_batches(&mesh, place, |batch| {
///         let mut sum = Wide::splat(Rgb::BLACK);
///         for lamp in lights.iter().map(Light::lamp) {
///             sum = batch.map(|f| {
///                 let lit = lamp.illuminate(f.position);
///                 sum.get(f.lane()) + lit.irradiance * fast::max(unit(f.normal).dot(&lit.to_light), 0.0)
///             });
///         }
///         sum
///     });
/// });
/// # Ok::<(), raster::Error>(())
/// ```
pub struct Batch<'a, V> {
    interpolants: &'a Interpolants,
    varyings: PhantomData<V>,
}

impl<'a, V: Channels> Batch<'a, V> {
    pub(crate) fn new(interpolants: &'a Interpolants) -> Self {
        Self { interpolants, varyings: PhantomData }
    }

    /// Runs `stage` on each fragment. Only the varyings that it reads are interpolated.
    #[inline]
    pub fn map<O: Output>(&self, stage: impl Fn(&Fragment<V>) -> O) -> Wide<O> {
        Wide::from_fn(inline!(|lane| stage(&self.fragment(lane))))
    }

    /// [`Self::map`] for a closure that may not have been written with SIMD in mind. The varyings are interpolated in
    /// a loop of their own, which is vectorised even if the closure's is not.
    #[inline(always)]
    pub(crate) fn map_plain<O: Output>(&self, shader: impl Fn(&Fragment<V>) -> O) -> Wide<O> {
        let varyings = self.map(inline!(|f| **f));
        self.map(inline!(|f| shader(&f.with_varyings(varyings.get(f.lane())))))
    }

    #[inline(always)]
    pub(crate) fn fragment(&self, lane: usize) -> Fragment<'a, V> {
        Fragment::new(self.interpolants, 0, lane)
    }

    /// Looks up `texture` for each fragment. With any filter but the nearest texel, this is quicker than
    /// a lookup inside a fragment's closure.
    #[inline]
    pub fn sample<T>(&self, texture: &Texture<T>, filter: Filter, uv: impl Fn(&V) -> Vec2) -> Wide<T::Value>
    where
        T: Texel<Value: Channels>,
    {
        match filter {
            Filter::Nearest => self.map(inline!(|f| texture.nearest(uv(f)))),
            Filter::Bilinear => bilinear(texture, &locate(texture, inline!(|i| (uv(&self.fragment(i)), 0)))),
            Filter::Trilinear => trilinear(texture, &self.map(inline!(|f| place(texture, f.footprint(&uv))))),
            Filter::Anisotropic => anisotropic(texture, &self.map(inline!(|f| f.footprint(&uv)))),
        }
    }
}
