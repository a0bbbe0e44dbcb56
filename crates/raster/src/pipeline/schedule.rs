//! Sharing tiles between threads.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    binning::lists::TileLists,
    memory::{PassError, grow},
    stats::Stats,
    tile::Format,
};

/// A generous bound on the memory that a worker needs whatever it draws.
const WORKER_BYTES: usize = 10 << 20;

/// What one thread does at a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Tile(usize),
    /// Filling in the empty tiles of one row.
    Background {
        row: usize,
    },
}

/// The jobs of a pass, and one worker for each thread.
#[derive(Default)]
pub struct Schedule<W> {
    jobs: Vec<Job>,
    workers: Vec<W>,
}

/// Runs `work(worker, job)` for each job of a pass, with one worker on each thread.
///
/// A worker starts on a run of neighbouring jobs, since neighbouring tiles use the same vertices, texels and rows
/// of the picture. Tiles differ greatly in cost, so it then helps with the other runs. The background is quick to
/// fill and waits until all tiles are taken, so that no thread waits long for another.
pub fn for_each_job<W: Default + Send>(
    format: &Format,
    lists: TileLists,
    Schedule { jobs, workers }: &mut Schedule<W>,
    work: impl Fn(&mut W, Job) -> Result<Stats, PassError> + Sync,
) -> Result<Stats, PassError> {
    jobs.clear();
    jobs.try_reserve_exact(format.tile_count() + format.rows())?;
    for row in 0..format.rows() {
        let tiles = (0..format.columns()).map(|column| format.tile_at(column, row));
        jobs.extend(tiles.filter(|&index| !lists.miss(index)).map(Job::Tile));
        jobs.push(Job::Background { row });
    }
    let length = jobs.len().div_ceil(rayon::current_num_threads()).max(2);
    let runs = jobs.chunks_mut(length).map(|run| {
        run.sort_unstable();
        Mutex::new(run.iter().peekable())
    });
    let runs: Vec<_> = runs.collect();
    if workers.len() < runs.len() {
        // Their small buffers are made as they are needed, where no error can be returned.
        std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(runs.len() * WORKER_BYTES)?;
    }
    let workers = grow(workers, runs.len(), W::default)?;
    let stats = workers.par_iter_mut().enumerate().with_max_len(1).map(|(own, worker)| {
        let runs = runs[own..].iter().chain(&runs[..own]);
        let turns = [false, true].into_iter().flat_map(|any| runs.clone().map(move |run| (any, run)));
        let mut jobs = turns.flat_map(|(any, run)| {
            std::iter::from_fn(move || run.lock().ok()?.next_if(|job| any || matches!(job, Job::Tile(_))))
        });
        jobs.try_fold(Stats::default(), |sum, &job| Ok(sum + work(worker, job)?))
    });
    stats.try_reduce(Stats::default, |a, b| Ok(a + b))
}
