//! One camera for the rasterizer and the ray tracers.

use crate::{Error, Result, Vertex, math::*, transform::*};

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

    /// A camera at the origin looking down −z, through a projection matrix of your own in OpenGL's conventions.
    /// The frustum may be off centre or skewed, and its near plane oblique.
    ///
    /// # Errors
    /// If the matrix is neither a perspective from the origin nor a parallel projection along −z, if it rolls or
    /// mirrors the picture, or if depth does not grow with distance.
    pub fn from_projection(view_to_clip: Mat4) -> Result<Self> {
        let refuse = |why: &str| Err(Error::Invalid(format!("this projection matrix {why}")));
        // A multiple would be the same projection, but so would a transposed matrix seem to be.
        let m = view_to_clip;
        let projection = match [m.m41, m.m42, m.m43, m.m44] {
            _ if !m.iter().all(|entry| entry.is_finite()) => return refuse("is not finite"),
            [0.0, 0.0, -1.0, 0.0] if [m.m14, m.m24] == [0.0; 2] => Projection::Perspective {
                fov: radians(((1.0 + m.m23) / m.m22).atan() + ((1.0 - m.m23) / m.m22).atan()),
            },
            [0.0, 0.0, 0.0, 1.0] if [m.m13, m.m23] == [0.0; 2] => {
                Projection::Orthographic { height: 2.0 / m.m22 }
            }
            _ => {
                return refuse(
                    "does not look down −z from the origin; its last row must be (0, 0, −1, 0), or (0, 0, 0, 1) \
                     with no shear along z. Transpose it if it is for row vectors, and leave the view matrix out",
                );
            }
        };
        if !(m.m11 > 0.0 && m.m22 > 0.0 && m.m21 == 0.0) {
            return refuse("rolls or mirrors the picture; x must run to the right and y upwards");
        }
        if m.m34 * m.m43 <= m.m33 * m.m44 {
            return refuse(
                "gives far things no greater depth than near ones; for reversed Z, call `reversed_z`",
            );
        }
        Ok(Self::at_origin(projection, m))
    }

    /// A camera with OpenCV's intrinsic matrix `k`, for pictures of this size. As there, pixel (0, 0) has its centre
    /// at (0, 0), and y runs down. There is no lens distortion.
    /// ```text
    ///     ⎡ fx  s   cx ⎤
    /// K = ⎢ 0   fy  cy ⎥
    ///     ⎣ 0   0   1  ⎦
    /// ```
    ///
    /// # Errors
    /// If `k` has another form, or unless 0 < `near` < `far`.
    pub fn from_intrinsics(k: Mat3, (width, height): (usize, usize), near: f32, far: f32) -> Result<Self> {
        crate::limits::check_size(width, height)?;
        if !(k.m11 > 0.0 && k.m22 > 0.0 && [k.m21, k.m31, k.m32, k.m33] == [0.0, 0.0, 0.0, 1.0]) {
            return Err(Error::Invalid(
                "an intrinsic matrix has the rows (fx, s, cx), (0, fy, cy) and (0, 0, 1), with fx and fy positive; \
                 transpose it if cx and cy are in the last row"
                    .into(),
            ));
        }
        let (x, y) = (2.0 / width as f32, 2.0 / height as f32);
        let mut m = perspective(degrees(90.0), 1.0, near, far)?;
        (m.m11, m.m12, m.m13) = (x * k.m11, -x * k.m12, 1.0 - x * (k.m13 + 0.5));
        (m.m22, m.m23) = (y * k.m22, y * (k.m23 + 0.5) - 1.0);
        Self::from_projection(m)
    }

    /// The same lens with *reversed Z* and no far plane, which tells surfaces apart equally well at any distance.
    ///
    /// Floats are densest near 0, so that is where far things go: depth is `−near / distance`. The usual form runs from
    /// 1 to 0. With the sign changed the smaller depth still wins, so frames and draws need no other setting.
    /// An orthographic camera's depth is even already, and stays as it is.
    #[must_use]
    pub fn reversed_z(mut self) -> Self {
        if let Projection::Perspective { .. } = self.projection {
            let m = &mut self.view_to_clip;
            // Scaling z + w keeps the near plane where it is.
            let z = m.row(2) / (1.0 - m.m33).abs();
            m.set_row(2, &z);
            m.m33 = 0.0;
        }
        self
    }

    fn at_origin(projection: Projection, view_to_clip: Mat4) -> Self {
        Self { projection, view_to_clip, world_to_view: Mat4::identity(), eye: Vec3::zeros() }
    }

    /// The same lens, moved to `eye` and aimed at `target`; see [`look_at`].
    pub fn look_at(self, eye: Vec3, target: Vec3, up: Vec3) -> Result<Self> {
        Ok(Self { world_to_view: look_at(eye, target, up)?, eye, ..self })
    }

    /// The same lens, posed by OpenCV's extrinsics: a world point `p` is at `rotation · p + translation` in a frame
    /// with x to the right, y down and z forwards.
    ///
    /// # Errors
    /// If `rotation` is not one, or `translation` is not finite.
    pub fn with_extrinsics(self, rotation: Mat3, translation: Vec3) -> Result<Self> {
        let eye = -rotation.transpose() * translation;
        if !(rotation.is_orthogonal(1e-3) && rotation.determinant() > 0.0 && eye.sum().is_finite()) {
            return Err(Error::Invalid(
                "extrinsics are a rotation matrix, with no scaling or mirroring, and a finite translation"
                    .into(),
            ));
        }
        let world_to_opencv = rotation.to_homogeneous().append_translation(&translation);
        Ok(Self { world_to_view: stretch(vec3(1.0, -1.0, -1.0)) * world_to_opencv, eye, ..self })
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
        // The first two rows of the projection, solved at z = −1.
        let m = &self.view_to_clip;
        let y = (ndc.y + (m.m23 - m.m24)) / m.m22;
        let x = (ndc.x + (m.m13 - m.m14) - m.m12 * y) / m.m11;
        let axes = self.axes();
        match self.projection {
            Projection::Perspective { .. } => (self.eye, unit(axes * vec3(x, y, -1.0))),
            Projection::Orthographic { .. } => (self.eye + axes * vec3(x, y, 0.0), axes * -Vec3::z()),
        }
    }

    /// How far in front of the camera, along its axis, a point of this `depth` is. A depth that no point has, as in the
    /// background where there is no far plane, gives infinity. The near plane must not be oblique.
    #[inline(always)]
    pub fn distance(&self, depth: f32) -> f32 {
        let m = &self.view_to_clip;
        let divisor = m.m33 - depth * m.m43;
        if divisor < 0.0 { (m.m34 - depth * m.m44) / divisor } else { f32::INFINITY }
    }

    /// The frustum test: whether any of the AABB `bounds`, placed by `model_to_world`, may be in view. It is never
    /// false of a box that is seen, but may be true of one just outside an edge of the frustum.
    pub fn sees(&self, bounds: Bounds, model_to_world: Mat4) -> bool {
        let model_to_clip = self.world_to_clip() * model_to_world;
        let corners = bounds.corners().map(|corner| apply(&model_to_clip, corner));
        let is_beyond = |axis: usize, side: f32| corners.iter().all(|clip| side * clip[axis] > clip.w);
        !bounds.is_empty() && !(0..3).any(|axis| is_beyond(axis, -1.0) || is_beyond(axis, 1.0))
    }

    /// The usual vertex shader: places a vertex by `model_to_world`, and returns its clip-space position
    /// and the vertex in **world** space for the fragment shader.
    pub fn vertex_stage(&self, model_to_world: Mat4) -> impl Fn(&Vertex) -> (Vec4, Vertex) + Copy + use<> {
        let model_to_clip = self.world_to_clip() * model_to_world;
        let normals = normal_matrix(&model_to_world);
        move |vertex| (apply(&model_to_clip, vertex.position), vertex.transformed(&model_to_world, &normals))
    }
}
