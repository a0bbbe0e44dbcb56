//! What a wide shader sees: a batch of fragments.

use std::{cell::OnceCell, ops::Deref};

use raster_scene::{
    Texture,
    math::*,
    texture::{Filter, Footprint, Texel},
};

use crate::{
    Channels, Fragment, Output, Wide, inline,
    pipeline::shading::interpolate::Interpolants,
    wide::texture::{anisotropic, bilinear, locate, place, trilinear},
};

/// [`LANES`](crate::LANES) fragments of one draw: the argument of a wide shader.
///
/// It is a [`Fragment`] with every value [`Wide`], so `f.normal` is a `Wide<Vec3>`. Loops, iterators and helper
/// functions round such values cost nothing, since each operation is itself SIMD.
///
/// ```
/// # use raster::prelude::*;
/// # let place = Camera::orthographic(2.0, 1.0, -2.0, 2.0)?.vertex_stage(Mat4::identity());
/// let (ball, lights) = (Mesh::sphere(4), vec![vec3(3.0, 3.0, 3.0), vec3(-3.0, 1.0, 2.0)]);
/// Frame::new(8, 8)?.pass(|pass| {
///     pass.draw_batches(&ball, place, |f| {
///         let n = f.normal.normalize();
///         Wide::gray(lights.iter().map(|light| n.dot(&(light - f.position).normalize()).max(0.0)).sum::<Wide<f32>>())
///     });
/// });
/// # Ok::<(), raster::Error>(())
/// ```
pub struct Batch<'a, V: Channels> {
    interpolants: &'a Interpolants,
    /// Interpolated when they are first read.
    varyings: OnceCell<Wide<V>>,
}

impl<V: Channels> Deref for Batch<'_, V> {
    type Target = Wide<V>;

    #[inline]
    fn deref(&self) -> &Wide<V> {
        self.varyings.get_or_init(|| self.interpolate())
    }
}

impl<'a, V: Channels> Batch<'a, V> {
    #[inline(always)]
    pub(crate) fn new(interpolants: &'a Interpolants) -> Self {
        Self { interpolants, varyings: OnceCell::new() }
    }

    /// Whether each fragment stands for the four samples of [`Antialias::Msaa4`](crate::Antialias::Msaa4), among
    /// which a [`Masked`](crate::Masked) result can choose.
    pub fn is_multisampled(&self) -> bool {
        self.interpolants.multisampled
    }

    /// [`Fragment::pixel`].
    pub fn pixel(&self) -> Wide<Vec2> {
        self.map(inline!(|f| f.pixel()))
    }

    /// [`Fragment::depth`].
    pub fn depth(&self) -> Wide<f32> {
        self.map(inline!(|f| f.depth()))
    }

    /// [`Fragment::barycentric`].
    pub fn barycentric(&self) -> Wide<Vec3> {
        self.map(inline!(|f| f.barycentric()))
    }

    /// [`Fragment::is_front`].
    pub fn is_front(&self) -> Wide<bool> {
        self.map(inline!(|f| f.is_front()))
    }

    /// [`Fragment::primitive_id`].
    pub fn primitive_id(&self) -> Wide<u32> {
        self.map(inline!(|f| f.primitive_id()))
    }

    /// [`Fragment::instance_id`].
    pub fn instance_id(&self) -> Wide<u32> {
        self.map(inline!(|f| f.instance_id()))
    }

    /// [`Fragment::point_offset`].
    pub fn point_offset(&self) -> Wide<Vec2> {
        self.map(inline!(|f| f.point_offset()))
    }

    /// [`Fragment::corner`].
    pub fn corner(&self, corner: usize) -> Wide<V> {
        assert!(corner < 3, "a triangle's corners are 0, 1 and 2");
        self.map(inline!(|f| f.corner(corner.min(2))))
    }

    /// [`Fragment::ddx`].
    pub fn ddx(&self) -> Wide<V> {
        self.map(inline!(|f| f.ddx()))
    }

    /// [`Fragment::ddy`].
    pub fn ddy(&self) -> Wide<V> {
        self.map(inline!(|f| f.ddy()))
    }

    /// [`Fragment::footprint`]. To filter a texture at a uv that the shader has moved, set the result's `uv`, and
    /// [`sample`](Wide::sample) it.
    pub fn footprint(&self, uv: impl Fn(&V) -> Vec2) -> Wide<Footprint> {
        self.map(inline!(|f| f.footprint(&uv)))
    }

    /// Runs a scalar shader on each fragment. Only the varyings that it reads are interpolated.
    #[inline]
    pub fn map<O: Output>(&self, stage: impl Fn(&Fragment<V>) -> O) -> Wide<O> {
        Wide::from_fn(inline!(move |lane| stage(&self.fragment(lane))))
    }

    #[inline(always)]
    fn interpolate(&self) -> Wide<V> {
        self.map(inline!(|f| **f))
    }

    /// [`Self::map`] for a closure that may not have been written with SIMD in mind. The varyings are interpolated in
    /// a loop of their own, which is vectorised even if the closure's is not.
    #[inline(always)]
    pub(crate) fn map_plain<O: Output>(&self, shader: impl Fn(&Fragment<V>) -> O) -> Wide<O> {
        let varyings = &self.interpolate();
        self.map(inline!(move |f| shader(&f.with_varyings(varyings.get(f.lane())))))
    }

    #[inline(always)]
    pub(crate) fn fragment(&self, lane: usize) -> Fragment<'a, V> {
        Fragment::new(self.interpolants, 0, lane)
    }

    /// Looks up `texture` with `filter`, as in `f.sample(&albedo, Filter::Trilinear, |v| v.uv)`.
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
