//! Sharing tiles between threads.

use std::{iter::from_fn, sync::Mutex};

use rayon::prelude::*;

use crate::Stats;

/// Runs `work(worker, index, job)` for each job, with one worker on each thread.
///
/// A worker starts on a run of neighbouring jobs, since neighbouring tiles use the same vertices, texels and rows
/// of the picture. Tiles differ greatly in cost, so it then helps with the other runs. In each run the jobs with
/// most `lightness` come last, so that no thread is left waiting for another's long one.
pub fn share<W: Default + Send, J: Send>(
    workers: &mut Vec<W>,
    jobs: &mut [J],
    lightness: impl Fn(usize) -> usize,
    work: impl Fn(&mut W, usize, &mut J) -> Stats + Sync,
) -> Stats {
    // If a shader panics the workers are dropped, half-finished state and all.
    let mut busy = std::mem::take(workers);
    let length = jobs.len().div_ceil(rayon::current_num_threads()).max(2);
    let mut jobs: Vec<_> =
        jobs.iter_mut().enumerate().map(|(index, job)| (lightness(index), index, job)).collect();
    jobs.chunks_mut(length).for_each(|run| run.sort_by_key(|&(lightness, ..)| lightness));
    let runs: Vec<_> = jobs.chunks_mut(length).map(|run| Mutex::new(run.iter_mut())).collect();
    busy.resize_with(runs.len(), W::default);
    let stats = busy.par_iter_mut().enumerate().with_max_len(1).map(|(own, worker)| {
        let jobs = runs[own..].iter().chain(&runs[..own]).flat_map(|run| from_fn(|| run.lock().ok()?.next()));
        jobs.fold(Stats::default(), |sum, (_, index, job)| sum + work(worker, *index, job))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    *workers = busy;
    stats
}
