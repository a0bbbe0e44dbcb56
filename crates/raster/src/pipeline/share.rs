//! Sharing tiles between threads.

use std::{cmp::Reverse, iter::from_fn, sync::Mutex};

use rayon::prelude::*;

use crate::Stats;

/// A `part` of some work.
pub struct Job<P> {
    /// A guess, which only has to rank the jobs.
    pub cost: usize,
    /// Jobs of one cost are taken in this order.
    pub place: usize,
    pub part: P,
}

/// Runs `work(worker, part)` for each job, with one worker on each thread.
///
/// A worker starts on a run of neighbouring jobs, since neighbouring tiles use the same vertices, texels and rows
/// of the picture. Tiles differ greatly in cost, so it then helps with the other runs. Each run ends with its cheapest
/// jobs, and those of cost 0 wait until all others are taken, so that no thread waits long for another.
pub fn share<W: Default + Send, P: Send>(
    workers: &mut Vec<W>,
    jobs: &mut [Job<P>],
    work: impl Fn(&mut W, &mut P) -> Stats + Sync,
) -> Stats {
    // If a shader panics the workers are dropped, half-finished state and all.
    let mut busy = std::mem::take(workers);
    let length = jobs.len().div_ceil(rayon::current_num_threads()).max(2);
    let runs = jobs.chunks_mut(length).map(|run| {
        run.sort_unstable_by_key(|job| (Reverse(job.cost), job.place));
        Mutex::new(run.iter_mut().peekable())
    });
    let runs: Vec<_> = runs.collect();
    busy.resize_with(runs.len().max(busy.len()), W::default);
    let stats = busy[..runs.len()].par_iter_mut().enumerate().with_max_len(1).map(|(own, worker)| {
        let runs = runs[own..].iter().chain(&runs[..own]);
        let turns = [1, 0].into_iter().flat_map(|least| runs.clone().map(move |run| (least, run)));
        let jobs =
            turns.flat_map(|(least, run)| from_fn(move || run.lock().ok()?.next_if(|job| job.cost >= least)));
        jobs.fold(Stats::default(), |sum, job| sum + work(worker, &mut job.part))
    });
    let stats = stats.reduce(Stats::default, std::ops::Add::add);
    *workers = busy;
    stats
}
