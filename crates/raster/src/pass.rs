//! Recording draws. This is where the user's closures meet the pipeline, which itself is not generic.

use std::marker::PhantomData;

use raster_scene::{Rgb, math::*};

use crate::{
    Batch, Channels, DrawState, Drawable, Fragment, Geometry, Instances, LANES, Numbered, Output, Wide,
    geometry::Topology,
    inline,
    pipeline::{
        draw::{Draw, FragmentStage, Merge, join_draws},
        geometry::vertex::{DrawInput, VertexOutput, record_length},
        output::update::StripShader,
    },
    simd::prefetch,
    wide::{Rows, dispatch, scatter},
};

/// How far ahead of the vertex shader its inputs and records are asked for.
const VERTICES_AHEAD: usize = 64;

/// A list of draws into a frame with pixels of type `P`, run together when the closure that was given
/// the pass returns.
///
/// The result is as if each were drawn in turn, but an opaque fragment that a later draw hides is never
/// shaded. Every draw takes geometry and a **vertex shader**, which returns a vertex's clip-space position
/// and its varyings, and returns its [`DrawState`] for further settings.
///
/// ```
/// # use raster::prelude::*;
/// let square = Mesh::quad(Vec3::zeros(), Vec3::x(), Vec3::y());
/// let at_depth = |z| move |v: &Vertex| (vec4(v.position.x, v.position.y, z, 1.0), v.uv);
/// let mut frame = Frame::new(8, 8)?;
/// frame.pass(|pass| {
///     pass.draw(&square, at_depth(0.5), |_| Rgb::WHITE).cull(Cull::Back);
///     pass.draw(&square, at_depth(0.2), |uv| (uv.x < 0.5).then_some(Rgb::BLACK)); // None discards.
///     pass.draw_blended(&square, at_depth(0.0), |_| Rgb::gray(0.5).with_alpha(0.5), blend::alpha);
/// });
/// let image = frame.resolve();
/// assert_eq!((image[(0, 0)].r, image[(7, 0)].r), (0.25, 0.75));
/// # Ok::<(), raster::Error>(())
/// ```
pub struct Pass<'a, P = Rgb> {
    draws: Vec<Draw<'a>>,
    defaults: DrawState,
    pixel: PhantomData<P>,
}

impl<'a, P: Channels> Pass<'a, P> {
    pub(crate) fn record(defaults: DrawState, record: impl FnOnce(&mut Self)) -> Vec<Draw<'a>> {
        let mut pass = Self { draws: Vec::new(), defaults, pixel: PhantomData };
        record(&mut pass);
        join_draws(&mut pass.draws);
        pass.draws
    }

    /// The settings with which later draws in this pass start.
    pub fn defaults(&mut self) -> &mut DrawState {
        &mut self.defaults
    }

    /// Draws with a **fragment shader** that returns the pixel, or an `Option` of it where `None` discards.
    pub fn draw<In, V: Channels, O: Output<Value = P>>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> O + Sync + 'a,
    ) -> &mut DrawState {
        self.draw_batches(geometry, vertex, move |batch| batch.map_plain(inline!(|f| fragment(f))))
    }

    /// Draws with each fragment mixed into the pixel behind it by `blend(new, behind)`, in the order
    /// submitted or [by depth](DrawState::sort_by_depth). See [`blend`](crate::blend) for the usual functions.
    /// Depth is tested but not written.
    pub fn draw_blended<In, V: Channels, O: Output>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> O + Sync + 'a,
        blend: impl Fn(O::Value, P) -> P + Sync + 'a,
    ) -> &mut DrawState {
        self.draw_batches_blended(
            geometry,
            vertex,
            move |batch| batch.map_plain(inline!(|f| fragment(f))),
            blend,
        )
    }

    /// Like [`draw`](Self::draw), with a **wide shader**, which takes a whole [`Batch`] of fragments.
    pub fn draw_batches<In, V: Channels, O: Output<Value = P>>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        shader: impl Fn(&Batch<V>) -> Wide<O> + Sync + 'a,
    ) -> &mut DrawState {
        let stage = FragmentStage::Shaded {
            merge: if O::Kept::LEN > 0 { Merge::Discard } else { Merge::Replace },
            layout: || O::Value::fields(""),
            shader: Box::new(move |interpolants, target| {
                let shaded = dispatch::run(&shader, &Batch::new(interpolants));
                target.receive(shaded.rows.as_ref(), shaded.kept.as_ref());
                target.write(&shaded.rows);
            }),
        };
        self.push(geometry, vertex, stage, O::Kept::LEN > 1)
    }

    /// Like [`draw_blended`](Self::draw_blended), with a **wide shader**, which takes a whole [`Batch`] of fragments.
    pub fn draw_batches_blended<In, V: Channels, O: Output>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        shader: impl Fn(&Batch<V>) -> Wide<O> + Sync + 'a,
        blend: impl Fn(O::Value, P) -> P + Sync + 'a,
    ) -> &mut DrawState {
        let stage = FragmentStage::Shaded {
            merge: Merge::Blend,
            layout: || O::Value::fields(""),
            shader: Box::new(move |interpolants, target| {
                let shaded = dispatch::run(&shader, &Batch::new(interpolants));
                target.receive(shaded.rows.as_ref(), shaded.kept.as_ref());
                target.blend(&shaded.rows, inline!(|(new, behind)| blend(new, behind)));
            }),
        };
        self.push(geometry, vertex, stage, O::Kept::LEN > 1).depth_write(false)
    }

    /// Draws depth and stencil alone, as for a shadow map. `position` returns a vertex's clip-space position.
    pub fn draw_depth<In>(
        &mut self,
        geometry: impl Drawable<'a, In>,
        position: impl Fn(&In) -> Vec4 + Sync + 'a,
    ) -> &mut DrawState {
        self.push(geometry, move |vertex| (position(vertex), ()), FragmentStage::DepthOnly, false)
    }

    /// Rewrites every sample drawn so far, and the background, while its tile is still in the cache:
    /// the lighting step of deferred shading, or tone mapping.
    ///
    /// `update` gets samples from one patch of 16x4 pixels, and their [positions](Fragment::pixel). Under MSAA, the
    /// samples of a pixel that agree are updated only once. Of the draw's state only the scissor applies.
    pub fn update(
        &mut self,
        update: impl Fn(&Wide<P>, &Wide<Vec2>) -> Wide<P> + Sync + 'a,
    ) -> &mut DrawState {
        self.push_update(update, false)
    }

    /// Colours the samples that no draw so far has given a depth: a sky, or any other background that is not plain.
    /// Call it after the draws that write depth, and before those that do not, which it would cover.
    ///
    /// `shader` gets the [positions](Fragment::pixel) of a patch of 16x4 pixels; [`Camera::ray`](crate::Camera::ray) has the
    /// direction in which a point of the picture looks. Of the draw's state only the scissor applies.
    ///
    /// ```
    /// # use raster::prelude::*;
    /// let left_half = Mesh::quad(Vec3::x() * -0.5, Vec3::x() * 0.5, Vec3::y());
    /// let mut frame = Frame::new(8, 8)?;
    /// frame.pass(|pass| {
    ///     pass.draw(&left_half, |v| (v.position.push(1.0), ()), |_| Rgb::WHITE);
    ///     pass.background(|pixel| Wide::gray(pixel.y / 8.0));
    /// });
    /// let image = frame.resolve();
    /// assert_eq!((image[(0, 0)].r, image[(7, 0)].r), (1.0, 0.0625));
    /// # Ok::<(), raster::Error>(())
    /// ```
    pub fn background(&mut self, shader: impl Fn(&Wide<Vec2>) -> Wide<P> + Sync + 'a) -> &mut DrawState {
        self.push_update(move |_, positions| shader(positions), true)
    }

    fn push_update(
        &mut self,
        update: impl Fn(&Wide<P>, &Wide<Vec2>) -> Wide<P> + Sync + 'a,
        only_background: bool,
    ) -> &mut DrawState {
        let shader: StripShader = Box::new(move |rows, positions, written| {
            let updated = update(Wide::of_rows(rows), positions);
            if written == u64::MAX {
                return rows.copy_from_slice(updated.rows.as_ref());
            }
            for (row, new) in rows.iter_mut().zip(updated.rows.as_ref()) {
                (0..LANES).filter(|lane| written >> lane & 1 == 1).for_each(|lane| row.0[lane] = new.0[lane]);
            }
        });
        self.push(
            Geometry { vertices: &[], topology: Topology::Screen },
            |(): &()| (Vec4::zeros(), ()),
            FragmentStage::Update { shader, only_background },
            false,
        )
    }

    fn push<In, V: Channels, G: Drawable<'a, In>>(
        &mut self,
        geometry: G,
        vertex: impl Fn(&In) -> (Vec4, V) + Sync + 'a,
        stage: FragmentStage<'a>,
        shades_depth: bool,
    ) -> &mut DrawState {
        let Instances { geometry: Geometry { vertices, topology }, count: instances } = geometry.instances();
        let vertex_shader = Box::new(move |instance_id: usize, first: usize, output: VertexOutput| {
            let (viewport, records) =
                (*output.viewport, output.records.chunks_exact_mut(record_length(V::COUNT)));
            for (i, ((input, record), copy)) in
                vertices[first..].iter().zip(records).zip(output.positions).enumerate()
            {
                prefetch(std::ptr::from_ref(input).wrapping_add(VERTICES_AHEAD));
                prefetch(record.as_ptr().wrapping_add(VERTICES_AHEAD * record.len()));
                let input = Numbered { vertex: input, vertex_id: first + i, instance_id };
                let (position, varyings) = G::with_input(input, inline!(|input| vertex(input)));
                record[0] = viewport.apply(position);
                *copy = record[0];
                scatter(varyings, |i, channel| record[1 + i / 4][i % 4] = channel);
            }
        });
        let (state, index) = (self.defaults, self.draws.len());
        let input = DrawInput {
            topology,
            vertex_count: vertices.len(),
            instances,
            varyings: V::COUNT,
            vertex_shader,
            state,
        };
        self.draws.push(Draw {
            input,
            layout: || V::fields(""),
            fragment: stage,
            shades_depth,
            sorted_until: None,
            alike_until: index,
        });
        &mut self.draws[index].input.state
    }
}

/// Lets a list of draws be stored, to be drawn more than once. Rust infers a closure's argument only where it is passed
/// to a function.
///
/// ```
/// # use raster::prelude::*;
/// let (ball, camera) = (Mesh::sphere(8), Camera::orthographic(2.0, 1.0, -2.0, 2.0)?);
/// let scene = draws(|pass| _ = pass.draw(&ball, camera.vertex_stage(Mat4::identity()), shaders::normal));
/// Frame::new(8, 8)?.pass(scene);
/// Frame::new(64, 64)?.pass(scene);
/// # Ok::<(), raster::Error>(())
/// ```
pub fn draws<'a, P, F: Fn(&mut Pass<'a, P>)>(closure: F) -> F {
    closure
}
