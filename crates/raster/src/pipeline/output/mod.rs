//! Stage 6, output: merge shaded fragments into a tile's samples (`target.rs`), and those into pixels (`resolve.rs`).

pub mod background;
pub mod bands;
pub mod depth_map;
pub mod late_depths;
pub mod late_tests;
pub mod resolve;
pub mod slot;
pub mod strips;
pub mod target;
pub mod update;

use std::sync::{Mutex, PoisonError};

use self::resolve::Resolver;
use super::{
    memory::{PassError, grow},
    tile::{Format, Tile},
};

/// Where a pass's tiles go.
pub enum Framebuffer<'a> {
    /// They are drawn over the samples that the frame keeps.
    Kept(Vec<Mutex<&'a mut Tile>>),
    /// Each starts clear, and is resolved while it is still in the cache. Its samples are never stored.
    Resolved(&'a Format, Resolver<'a>),
}

impl<'a> Framebuffer<'a> {
    pub fn kept(format: &Format, tiles: &'a mut Vec<Tile>) -> Result<Self, PassError> {
        Ok(Self::Kept(grow(tiles, format.tile_count(), Tile::default)?.iter_mut().map(Mutex::new).collect()))
    }

    /// Lets `draw` fill tile number `index`, for which `spare` stands in unless the samples are kept.
    pub fn with_tile<T>(
        &self,
        index: usize,
        spare: &mut Tile,
        draw: impl FnOnce(&mut Tile) -> Result<T, PassError>,
    ) -> Result<T, PassError> {
        match self {
            Self::Kept(tiles) => draw(&mut tiles[index].lock().unwrap_or_else(PoisonError::into_inner)),
            Self::Resolved(format, resolver) => {
                spare.clear();
                draw(spare).inspect(|_| resolver.resolve(format, index, spare))
            }
        }
    }

    /// Deals with the tiles of one row in which nothing is drawn.
    pub fn fill_background(&self, row: usize, is_empty: impl Fn(usize) -> bool) {
        if let Self::Resolved(format, resolver) = self {
            resolver.fill_background(format, row, &is_empty);
        }
    }
}
