//! The course's assignments as functions to fill in. `docs/homework.md` is the student's guide.
//!
//! The blanks are in [`mod@exercises`]. The checker is a crate of its own, so that saving an answer does not
//! build it again.

pub mod exercises;

pub use homework_checker::*;

/// The student's answers.
pub fn mine() -> Answers {
    use exercises::*;
    Answers {
        turn_then_move: task0::turn_then_move,
        model_matrix: task1::model_matrix,
        projection_matrix: task1::projection_matrix,
        axis_rotation: task1::axis_rotation,
        inside_triangle: task2::inside_triangle,
        rasterize_triangle: task2::rasterize_triangle,
        supersample: task2::supersample,
        barycentric: task3::barycentric,
        interpolate: task3::interpolate,
        phong_shader: task3::phong_shader,
        texture_shader: task3::texture_shader,
        bump_shader: task3::bump_shader,
        displacement_shader: task3::displacement_shader,
        bilinear: task3::bilinear,
        de_casteljau: task4::de_casteljau,
        draw_curve: task4::draw_curve,
        draw_smooth_curve: task4::draw_smooth_curve,
        camera_ray: task5::camera_ray,
        ray_triangle: task5::ray_triangle,
        ray_hits_box: task6::ray_hits_box,
        bvh_intersect: task6::bvh_intersect,
        sah_split: task6::sah_split,
        radiance: task7::radiance,
        render_in_parallel: task7::render_in_parallel,
        microfacet: task7::microfacet,
        rope_nodes: task8::rope_nodes,
        spring_force: task8::spring_force,
        acceleration: task8::acceleration,
        explicit_euler: task8::explicit_euler,
        semi_implicit_euler: task8::semi_implicit_euler,
        verlet: task8::verlet,
    }
}
