//! A set of answers as a value, so that the student's, the right ones and known wrong ones all run alike.

use raster::{Image, Rgb, Vertex, math::*};

use crate::{
    given::{Vector, screen::ScreenTriangle, tree::*, world::*},
    key::{self, PixelColor},
};

macro_rules! answers {
    ($($task:ident::$name:ident: fn($($Argument:ty),*) $(-> $Result:ty)?;)*) => {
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
    task0::turn_then_move: fn(f32, Vec2) -> Mat3;
    task1::model_matrix: fn(f32) -> Mat4;
    task1::projection_matrix: fn(f32, f32, f32, f32) -> Mat4;
    task1::axis_rotation: fn(Vec3, f32) -> Mat4;
    task2::inside_triangle: fn(Vec2, [Vec2; 3]) -> bool;
    task2::rasterize_triangle: fn(&ScreenTriangle, &mut Image<Rgb>, &mut Image<f32>);
    task2::supersample: fn(&[ScreenTriangle], &mut Image<Rgb>);
    task3::barycentric: fn(Vec2, [Vec2; 3]) -> Vec3;
    task3::interpolate: fn(Vec3, Vec3, [Vec3; 3]) -> Vec3;
    task3::phong_shader: fn(&Vertex, Rgb) -> Rgb;
    task3::texture_shader: fn(&Vertex, &Image<Rgb>) -> Rgb;
    task3::bump_shader: fn(&Vertex, &Image<Rgb>) -> Rgb;
    task3::displacement_shader: fn(&Vertex, Rgb, &Image<Rgb>) -> Rgb;
    task3::bilinear: fn(&Image<Rgb>, Vec2) -> Rgb;
    task4::de_casteljau: fn(&[Vec2], f32) -> Vec2;
    task4::draw_curve: fn(&[Vec2], &mut Image<f32>);
    task4::draw_smooth_curve: fn(&[Vec2], &mut Image<f32>);
    task5::camera_ray: fn(usize, usize, usize, usize, f32) -> Vec3;
    task5::ray_triangle: fn(Vec3, Vec3, [Vec3; 3]) -> Option<(f32, f32, f32)>;
    task6::ray_hits_box: fn(Vec3, Vec3, Bounds) -> bool;
    task6::bvh_intersect: fn(&Node, Vec3, Vec3) -> Option<FaceHit>;
    task6::sah_split: fn(&[Bounds]) -> Vec<usize>;
    task7::radiance: fn(&World, Vec3, Vec3, &mut Random) -> Rgb;
    task7::render_in_parallel: fn(usize, usize, &PixelColor<'_>) -> Vec<Rgb>;
    task7::microfacet: fn(Vec3, Vec3, Vec3, f32, Rgb) -> Rgb;
    task8::rope_nodes: fn(Vector, Vector, usize) -> Vec<Vector>;
    task8::spring_force: fn(Vector, Vector, f64, f64) -> Vector;
    task8::acceleration: fn(Vector, Vector, f64, Vector, f64) -> Vector;
    task8::explicit_euler: fn(Vector, Vector, Vector, f64) -> (Vector, Vector);
    task8::semi_implicit_euler: fn(Vector, Vector, Vector, f64) -> (Vector, Vector);
    task8::verlet: fn(Vector, Vector, Vector, f64, f64) -> Vector;
}
