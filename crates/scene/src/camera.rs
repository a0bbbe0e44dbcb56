//! One camera for the rasterizer and the ray tracers.

use crate::{Result, Vertex, math::*, transform::*};

/// How view space is flattened onto the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The full vertical field of view.
        fov: Angle,
    },
    /// Things keep their size.
    Orthographic {
        /// How much of the scene fits from the picture's top to its bottom.
        height: f32,
    },
}

/// A place to look from and a lens to look through. Its constructors refuse what would give NaN.
///
/// ```
/// # use raster_scene::prelude::*;
/// let camera = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?
///     .look_at(vec3(0.0, 0.0, 5.0), Vec3::zeros(), Vec3::y())?;
/// let (origin, direction) = camera.ray(vec2(0.0, 0.0));
/// assert_eq!((origin, direction), (vec3(0.0, 0.0, 5.0), -Vec3::z()));
/// # Ok::<(), raster_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    projection: Projection,
    view_to_clip: Mat4,
    world_to_view: Mat4,
    eye: Vec3,
}

impl Camera {
    /// A camera at the origin looking down −z; see [`perspective`] for the arguments and errors.
    pub fn perspective(fov: Angle, aspect: f32, near: f32, far: f32) -> Result<Self> {
        Ok(Self::at_origin(Projection::Perspective { fov }, perspective(fov, aspect, near, far)?))
    }

    /// A camera at the origin looking down −z that sees a box `height` tall; see [`orthographic`].
    pub fn orthographic(height: f32, aspect: f32, near: f32, far: f32) -> Result<Self> {
        let (x, y) = (aspect * height / 2.0, height / 2.0);
        Ok(Self::at_origin(Projection::Orthographic { height }, orthographic(-x, x, -y, y, near, far)?))
    }

    fn at_origin(projection: Projection, view_to_clip: Mat4) -> Self {
        Self { projection, view_to_clip, world_to_view: Mat4::identity(), eye: Vec3::zeros() }
    }

    /// The same lens, moved to `eye` and aimed at `target`; see [`look_at`].
    pub fn look_at(self, eye: Vec3, target: Vec3, up: Vec3) -> Result<Self> {
        Ok(Self { world_to_view: look_at(eye, target, up)?, eye, ..self })
    }

    /// The kind of lens.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// Where the camera stands, in world space.
    #[inline]
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The picture's right, up and backward directions in world space, as columns.
    #[inline]
    pub fn axes(&self) -> Mat3 {
        self.world_to_view.fixed_view::<3, 3>(0, 0).transpose()
    }

    /// The view matrix.
    pub fn world_to_view(&self) -> Mat4 {
        self.world_to_view
    }

    /// The projection matrix.
    pub fn view_to_clip(&self) -> Mat4 {
        self.view_to_clip
    }

    /// The projection matrix times the view matrix.
    pub fn world_to_clip(&self) -> Mat4 {
        self.view_to_clip * self.world_to_view
    }

    /// The origin and unit direction of the ray seen at `ndc`: x and y from −1 to 1, with y upwards.
    #[inline(always)]
    pub fn ray(&self, ndc: Vec2) -> (Vec3, Vec3) {
        let (x, y) = (ndc.x / self.view_to_clip.m11, ndc.y / self.view_to_clip.m22);
        let axes = self.axes();
        match self.projection {
            Projection::Perspective { .. } => (self.eye, unit(axes * vec3(x, y, -1.0))),
            Projection::Orthographic { .. } => (self.eye + axes * vec3(x, y, 0.0), axes * -Vec3::z()),
        }
    }

    /// The usual vertex shader: places a vertex by `model_to_world`, and returns its clip-space position
    /// and the vertex in **world** space for the fragment shader.
    pub fn vertex_stage(&self, model_to_world: Mat4) -> impl Fn(&Vertex) -> (Vec4, Vertex) + Copy + use<> {
        let model_to_clip = self.world_to_clip() * model_to_world;
        let normals = normal_matrix(&model_to_world);
        move |vertex| (apply(&model_to_clip, vertex.position), vertex.transformed(&model_to_world, &normals))
    }
}
