//! What the exercises may take for granted: the counterpart of the course's framework.
//!
//! Most of it is the textbook's, less the functions that are the exercises.

pub use textbook::rope::Vector;

/// Assignment 2's triangles.
pub mod screen {
    use raster::{Rgb, math::*};

    /// A triangle of one colour, after projection.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct ScreenTriangle {
        /// In pixels from the image's top left corner.
        pub corners: [Vec2; 3],
        /// The depth of each corner. Smaller is nearer.
        pub depths: Vec3,
        /// Its colour.
        pub color: Rgb,
    }

    impl ScreenTriangle {
        /// The depth at `point`. Depth after projection is linear on the screen.
        pub fn depth_at(&self, point: Vec2) -> f32 {
            textbook::rasterizer::barycentric(point, self.corners).dot(&self.depths)
        }
    }
}

/// Assignment 3's lights, material and textures, with the hand-out's numbers.
pub mod shading {
    use raster::{Image, Rgb, math::*};
    pub use textbook::shaders::{
        AMBIENT, BROWN, EYE, KA, KH, KN, KS, LIGHTS, PointLight, SHININESS, normal_shader,
    };

    /// The texel under `uv`, or the nearest one if that is outside. `(0, 0)` is the bottom left corner.
    pub fn nearest(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
        textbook::shaders::nearest(texture, uv.map(|x| x.clamp(1e-6, 1.0 - 1e-6)))
    }

    /// The hand-out's height: the length of the texel's RGB, counted in bytes.
    pub fn height(map: &Image<Rgb>, uv: Vec2) -> f32 {
        textbook::shaders::height(nearest(map, uv))
    }
}

/// Assignment 6's BVH, with two children to a node and one triangle to a leaf.
///
/// | Type | What it has |
/// |---|---|
/// | `Node` | `bounds`, and `contents`: a `Contents::Leaf(face)` or `Contents::Children(left, right)` |
/// | `Face` | `intersect(origin, direction)`, which gives an `Option<FaceHit>` |
/// | `FaceHit` | `t`, and the triangle's `index` |
pub mod tree {
    pub use textbook::bvh::{Contents, Face, FaceHit, Node};
}

/// Assignment 7's scene, as a path tracer sees it. `SURVIVAL` is the probability that a path goes on.
///
/// | Type | What it has |
/// |---|---|
/// | `World` | `intersect(origin, direction)`, which gives an `Option<Point>`; `is_visible(from, to)`; `sample_lamp(random)` |
/// | `Point` | `position`, just clear of the surface; `normal`, on the ray's side; `emission`; `brdf(to_light)`, without the cosine; `sample_direction(random)`, which gives a direction and its pdf |
/// | `LampPoint` | `position`, `normal`, `emission`, and the `pdf` per unit of area |
/// | `Random` | `number()`, uniform from 0 up to 1 |
pub mod world {
    pub use textbook::path_tracer::{LampPoint, Point, Random, SURVIVAL, World};
}
