//! Sharing tiles between threads.

use std::{cmp::Reverse, iter::from_fn, sync::Mutex};

use rayon::prelude::*;

use crate::Stats;

/// Runs `work(worker, job)` for each job, with one worker on each thread. Each job comes with a guess at its cost.
///
/// A worker starts on a run of neighbouring jobs, since neighbouring tiles use the same vertices, texels and rows
/// of the picture. Tiles differ greatly in cost, so it then helps with the other runs. Each run ends with its cheapest
/// jobs, so that no thread waits long for another.
pub fn share<W: Default + Send, J: Send>(
    workers: &mut Vec<W>,
    mut jobs: Vec<(usize, J)>,
    work: impl Fn(&mut W, &mut J) -> Stats + Sync,
) -> Stats {
    // If a shader panics the workers are dropped, half-finished state and all.
    let mut busy = std::mem::take(workers);
    let length = jobs.len().div_ceil(rayon::current_num_threads()).max(2);
    let runs = jobs.chunks_mut(length).map(|run| {
        run.sort_by_key(|&(cost, _)| Reverse(cost));
        Mutex::new(run.iter_mut())
    });
    let runs: Vec<_> = runs.collect();
    busy.resize_with(runs.len().max(busy.len()), W::default);
    let stats = busy[..runs.len()].par_iter_mut().enumerate().with_max_len(1).map(|(own, worker)| {
        let jobs = runs[own..].iter().chain(&runs[..own]).flat_map(|run| from_fn(|| run.lock().ok()?.next()));
        jobs.fold(Stats::default(), |sum, (_, job)| sum + work(worker, job))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    *workers = busy;
    stats
}
