//! A test of its own, since it counts every allocation in the process.

use std::alloc::System;

use raster::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_repeated_frame_allocates_nothing_for_its_triangles_or_pixels() {
    let camera = Camera::perspective(degrees(60.0), 1.0, 0.5, 9.0).unwrap();
    let place = camera.vertex_stage(translation(vec3(0.0, 0.5, -1.2)));
    let (mesh, mut picture) = (Mesh::sphere(100), Picture::new(512, 512, Encoding::Srgb).unwrap());
    let mut frame = Frame::new(512, 512).unwrap();
    let mut draw = || {
        let region = Region::new(ALLOCATOR);
        let stats = frame.render(&mut picture, |pass| _ = pass.draw(&mesh, place, shaders::normal));
        assert!(stats.clipped > 0 && stats.fragments_shaded > 100_000);
        region.change()
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        draw();
        let again = draw();
        assert!(again.allocations + again.reallocations < 10 && again.bytes_allocated < 2000, "{again:?}");
    });
}
