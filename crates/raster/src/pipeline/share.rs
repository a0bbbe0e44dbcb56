//! Sharing tiles between threads.

use std::{iter::from_fn, sync::Mutex};

use rayon::prelude::*;

use crate::Stats;

/// Runs `work(worker, index, job)` for each job, with one worker on each thread.
///
/// A worker starts on a run of neighbouring jobs, since neighbouring tiles use the same vertices, texels and rows
/// of the picture. Tiles differ greatly in cost, so it then takes what is left from the ends of the other runs.
pub fn share<W: Default + Send, J: Send>(
    workers: &mut Vec<W>,
    jobs: &mut [J],
    work: impl Fn(&mut W, usize, &mut J) -> Stats + Sync,
) -> Stats {
    // If a shader panics the workers are dropped, half-finished state and all.
    let mut busy = std::mem::take(workers);
    let length = jobs.len().div_ceil(rayon::current_num_threads()).max(2);
    let runs = jobs.chunks_mut(length).enumerate();
    let runs: Vec<_> =
        runs.map(|(i, run)| Mutex::new((i * length..i * length + run.len()).zip(run))).collect();
    busy.resize_with(runs.len(), W::default);
    let stats = busy.par_iter_mut().enumerate().with_max_len(1).map(|(own, worker)| {
        let others = runs[own + 1..].iter().chain(&runs[..own]);
        let left_over = others.flat_map(|run| from_fn(|| run.lock().ok()?.next_back()));
        let jobs = from_fn(|| runs[own].lock().ok()?.next()).chain(left_over);
        jobs.fold(Stats::default(), |sum, (index, job)| sum + work(worker, index, job))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    *workers = busy;
    stats
}
