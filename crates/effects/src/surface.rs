//! All that lighting needs to know about 64 points, wherever they came from: fragments, vertices or a G-buffer.

use raster::{Lanes, Material, prelude::*};

channels! {
    /// Where a point is, and how its surface lies.
    pub(crate) struct Place {
        pub position: Vec3,
        /// The unit normal of the flat triangle, on the side that is seen.
        pub face: Vec3,
        /// The unit normal for shading, on the same side.
        pub normal: Vec3,
        /// On the screen.
        pub pixel: Vec2,
    }
}

/// The fields are those of a [`Material`], with its maps applied. Each has lanes of its own, so that a
/// stage that changes one leaves the rest where they are.
pub(crate) struct Surfaces {
    pub place: Lanes<Place>,
    /// The direction of Ward's first width. It need not be perpendicular to the normal.
    pub tangent: Lanes<Vec3>,
    pub color: Lanes<Rgba>,
    pub specular: Lanes<Rgb>,
    pub emission: Lanes<Rgb>,
    pub roughness: Lanes<f32>,
    pub metallic: Lanes<f32>,
    pub occlusion: Lanes<f32>,
}

impl Surfaces {
    /// Points of a `material` whose maps are yet to be applied. The places are worked out where they
    /// will stay, since moving lanes costs as much as a simple stage.
    #[inline(always)]
    pub fn plain(place: impl FnOnce() -> Lanes<Place>, material: &Material, tangent: Vec3) -> Self {
        Self {
            place: place(),
            tangent: Lanes::splat(tangent),
            color: Lanes::splat(material.color.with_alpha(material.opacity)),
            specular: Lanes::splat(material.specular),
            emission: Lanes::splat(material.emission),
            roughness: Lanes::splat(material.roughness),
            metallic: Lanes::splat(material.metallic),
            occlusion: Lanes::splat(1.0),
        }
    }

    /// Multiplies the colour and opacity.
    pub fn tint(&mut self, by: &Lanes<Rgba>) {
        self.color = lanes!(|i| self.color.get(i) * by.get(i));
    }

    /// The colour of the matt part in lane `i`. A metal has none.
    #[inline(always)]
    pub fn diffuse(&self, i: usize) -> Rgb {
        self.color.get(i).rgb * (1.0 - self.metallic.get(i))
    }

    /// What the highlight reflects head-on. A metal's has the metal's colour.
    #[inline(always)]
    pub fn reflectance(&self, i: usize) -> Rgb {
        self.specular.get(i).lerp(self.color.get(i).rgb, self.metallic.get(i))
    }

    /// The Blinn-Phong exponent of the same width as the roughness.
    #[inline(always)]
    pub fn shininess(&self, i: usize) -> f32 {
        raster::Material::shininess_of(self.roughness.get(i))
    }
}

/// A camera, as shaders need it.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub world_to_clip: Mat4,
    /// Homogeneous: an orthographic camera's eye is a direction, with `w = 0`.
    eye: Vec4,
}

impl View {
    pub fn new(camera: &Camera) -> Self {
        let eye = match camera.projection() {
            raster::Projection::Perspective { .. } => camera.eye().push(1.0),
            raster::Projection::Orthographic { .. } => (camera.axes() * Vec3::z()).push(0.0),
        };
        Self { world_to_clip: camera.world_to_clip(), eye }
    }

    /// From `position` towards the eye. It is not of length 1.
    #[inline(always)]
    pub fn towards_eye(&self, position: Vec3) -> Vec3 {
        vec3(self.eye.x, self.eye.y, self.eye.z) - position * self.eye.w
    }
}

/// 1 if the two vectors are on the same side of a surface, and otherwise −1.
#[inline(always)]
pub(crate) fn side(a: Vec3, b: Vec3) -> f32 {
    if a.dot(&b) < 0.0 { -1.0 } else { 1.0 }
}
