//! What the benchmarks share.

use std::time::Instant;

use raster::{Result, prelude::*};

/// What `work` returns, and the seconds that it takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

/// The median milliseconds that `draw` takes for this many `frames`. It is given each one's number.
pub fn median(frames: usize, mut draw: impl FnMut(usize) -> Result<()> + Send) -> Result<f64> {
    // Inside a scope the caller is one of the workers, as it is in the examples.
    rayon::scope(|_| {
        let mut times = Vec::new();
        for number in 0..frames {
            let (drawn, seconds) = timed(|| draw(number));
            times.push(drawn.map(|()| seconds * 1e3)?);
        }
        times.sort_by(f64::total_cmp);
        Ok(times[frames / 2])
    })
}

/// Runs `work` on one thread, so that the time that it takes is CPU time.
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start").install(work)
}

/// A camera at `eye` that looks at the origin, with a vertical field of view of `fov` degrees.
pub fn camera(fov: f32, aspect: f32, eye: Vec3) -> Result<Camera> {
    Camera::perspective(degrees(fov), aspect, 0.2, 100.0)?.look_at(eye, Vec3::zeros(), Vec3::y())
}
