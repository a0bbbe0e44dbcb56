//! A set of answers as a value, so that the student's, the right ones and known wrong ones all run alike.

use raster::{Image, Rgb, Vertex, math::*};

use crate::{
    given::{Vector, screen::ScreenTriangle, tree::*, world::*},
    key::{self, PixelColor},
};

macro_rules! answers {
    ($($task:ident::$name:ident: fn($($argument:ident: $Argument:ty),*) $(-> $Result:ty)?;)*) => {
        /// One function for each exercise. Their contracts are in `crates/homework/src/exercises`.
        #[derive(Clone, Copy)]
        #[allow(missing_docs)]
        pub struct Answers {
            $(pub $name: fn($($Argument),*) $(-> $Result)?,)*
        }

        /// The [`Answers`] in the modules `task0` to `task8`, which must be in scope.
        #[macro_export]
        macro_rules! answers_in_scope {
            () => { $crate::Answers { $($name: $task::$name,)* } };
        }

        pub(crate) mod rerouted {
            use super::*;

            $(
                #[doc = concat!("Calls the `", stringify!($name), "` that [`route`](crate::calls::route) was given.")]
                pub fn $name($($argument: $Argument),*) $(-> $Result)? {
                    static FIRST_CALL: std::sync::Once = std::sync::Once::new();
                    (crate::calls::callees(stringify!($name), &FIRST_CALL).$name)($($argument),*)
                }
            )*
        }

        impl Answers {
            /// The right ones, which are the textbook's.
            #[inline(never)]
            pub fn key() -> Self {
                Self { $($name: key::$name,)* }
            }

            /// These answers, but with `other`'s to the exercise called `name`.
            pub fn borrowing(mut self, name: &str, other: &Self) -> Self {
                $(if name == stringify!($name) {
                    self.$name = other.$name;
                })*
                self
            }

            /// What the exercises are before a student starts.
            pub fn blank() -> Self {
                Self { $($name: |$(_: $Argument),*| todo!(stringify!($name)),)* }
            }
        }
    };
}

answers! {
    task0::turn_then_move: fn(degrees: f32, offset: Vec2) -> Mat3;
    task1::model_matrix: fn(degrees: f32) -> Mat4;
    task1::projection_matrix: fn(fov_degrees: f32, aspect: f32, near: f32, far: f32) -> Mat4;
    task1::axis_rotation: fn(axis: Vec3, degrees: f32) -> Mat4;
    task2::inside_triangle: fn(point: Vec2, corners: [Vec2; 3]) -> bool;
    task2::rasterize_triangle: fn(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>);
    task2::supersample: fn(triangles: &[ScreenTriangle], image: &mut Image<Rgb>);
    task3::barycentric: fn(point: Vec2, corners: [Vec2; 3]) -> Vec3;
    task3::interpolate: fn(weights: Vec3, w: Vec3, values: [Vec3; 3]) -> Vec3;
    task3::phong_shader: fn(point: &Vertex, kd: Rgb) -> Rgb;
    task3::texture_shader: fn(point: &Vertex, texture: &Image<Rgb>) -> Rgb;
    task3::bump_shader: fn(point: &Vertex, map: &Image<Rgb>) -> Rgb;
    task3::displacement_shader: fn(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb;
    task3::bilinear: fn(texture: &Image<Rgb>, uv: Vec2) -> Rgb;
    task4::de_casteljau: fn(controls: &[Vec2], t: f32) -> Vec2;
    task4::draw_curve: fn(controls: &[Vec2], ink: &mut Image<f32>);
    task4::draw_smooth_curve: fn(controls: &[Vec2], ink: &mut Image<f32>);
    task5::camera_ray: fn(x: usize, y: usize, width: usize, height: usize, fov_degrees: f32) -> Vec3;
    task5::ray_triangle: fn(origin: Vec3, direction: Vec3, corners: [Vec3; 3]) -> Option<(f32, f32, f32)>;
    task6::ray_hits_box: fn(origin: Vec3, direction: Vec3, bounds: Bounds) -> bool;
    task6::bvh_intersect: fn(node: &Node, origin: Vec3, direction: Vec3) -> Option<FaceHit>;
    task6::sah_split: fn(boxes: &[Bounds]) -> Vec<usize>;
    task7::radiance: fn(world: &World, origin: Vec3, direction: Vec3, random: &mut Random) -> Rgb;
    task7::render_in_parallel: fn(width: usize, height: usize, pixel: &PixelColor<'_>) -> Vec<Rgb>;
    task7::microfacet: fn(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb;
    task8::rope_nodes: fn(start: Vector, end: Vector, count: usize) -> Vec<Vector>;
    task8::spring_force: fn(a: Vector, b: Vector, rest_length: f64, stiffness: f64) -> Vector;
    task8::acceleration: fn(force: Vector, v: Vector, mass: f64, gravity: Vector, damping: f64) -> Vector;
    task8::explicit_euler: fn(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector);
    task8::semi_implicit_euler: fn(x: Vector, v: Vector, a: Vector, dt: f64) -> (Vector, Vector);
    task8::verlet: fn(x: Vector, previous: Vector, a: Vector, dt: f64, damping: f64) -> Vector;
}
