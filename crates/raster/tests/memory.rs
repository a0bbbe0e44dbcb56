//! A test of its own, since it measures and limits the memory of the whole process.

use std::alloc::System;

use cap::Cap;
use raster::prelude::*;

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, usize::MAX);

const MIB: usize = 1 << 20;

#[test]
fn memory_stays_bounded_and_running_out_of_it_is_an_error() {
    let (large, camera) = (Mesh::sphere(200), Camera::orthographic(2.0, 1.0, -2.0, 2.0).unwrap());
    a_mesh_that_moves_among_the_draws_and_tiles_leaves_nothing_behind(&large, &camera);
    a_frame_too_large_for_memory_is_refused();
    a_pass_too_large_for_memory_fails_and_leaves_the_frame_usable(&large, &camera);
}

fn a_mesh_that_moves_among_the_draws_and_tiles_leaves_nothing_behind(large: &Mesh, camera: &Camera) {
    let (cube, mut frame) = (Mesh::cube(), Frame::new(640, 640).unwrap());
    let (mut picture, mut first) = (Picture::new(640, 640, Encoding::Srgb).unwrap(), None);
    let empty = MEMORY.allocated();
    for turn in (0..100).step_by(3) {
        frame.render(&mut picture, |pass| {
            for slot in 0..100 {
                let offset = vec3((slot % 10) as f32 - 4.5, (slot / 10) as f32 - 4.5, 0.0) / 5.0;
                let place = camera.vertex_stage(translation(offset) * scale(0.09));
                pass.draw(if slot == turn { large } else { &cube }, place, shaders::normal);
            }
        });
        let used = MEMORY.allocated() - empty;
        assert!(used < 3 * *first.get_or_insert(used), "{used} bytes after {turn} frames, from {first:?}");
    }
}

fn a_frame_too_large_for_memory_is_refused() {
    // There is room for the picture, but not for the samples too.
    MEMORY.set_limit(MEMORY.allocated() + 60 * MIB).unwrap();
    assert!(Frame::new(2048, 2048).unwrap_err().to_string().contains("not enough memory"));
    assert!(Frame::new(1024, 1024).unwrap().antialias(Antialias::Msaa4).is_err());
    let mut frame = Frame::for_render(2048, 2048, Rgb::BLACK, Antialias::Msaa4).unwrap();
    frame
        .try_render(&mut Picture::new(1, 1, Encoding::Srgb).unwrap(), |pass| {
            _ = pass.update(|pixels, _| *pixels)
        })
        .unwrap();
    assert!(frame.try_pass(|pass| _ = pass.update(|pixels, _| *pixels)).is_err());
    MEMORY.set_limit(usize::MAX).unwrap();
}

fn a_pass_too_large_for_memory_fails_and_leaves_the_frame_usable(large: &Mesh, camera: &Camera) {
    let (mut frame, place) = (Frame::new(300, 300).unwrap(), camera.vertex_stage(Mat4::identity()));
    let mut draw =
        || frame.try_pass(|pass| _ = pass.draw(Geometry::wireframe(large, 1.0), place, shaders::normal));
    // Each stage runs short in turn.
    let enough = (1..).step_by(3).find(|mebibytes| {
        MEMORY.set_limit(MEMORY.allocated() + mebibytes * MIB).unwrap();
        let drawn = draw();
        MEMORY.set_limit(usize::MAX).unwrap();
        drawn.inspect_err(|error| assert!(error.to_string().contains("not enough memory"))).is_ok()
    });
    assert!(enough > Some(30));
    let mut fresh = Frame::new(300, 300).unwrap();
    fresh.draw(Geometry::wireframe(large, 1.0), place, shaders::normal);
    assert!(frame.resolve() == fresh.resolve());
}
