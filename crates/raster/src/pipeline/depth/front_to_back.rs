//! Drawing a tile's opaque triangles roughly from front to back, so that more of them are plainly hidden.
//!
//! ```text
//!        │ slab 0 │ slab 1 │ slab 2 │     An exact sort would cost more than it saves. Instead the depths are cut into
//! eye →  │  ▲▲ ▲  │     ▲  │ ▲▲  ▲▲ │     slabs, and a counting sort puts each entry of the tile's list in its own.
//! ```
//! The order changes no sample, since the nearest triangle wins whenever it comes, and a tie in depth is settled by the
//! primitives' IDs.

use raster_scene::fast;

use crate::pipeline::binning::lists::Entry;

const MOST_SLABS: usize = 256;

/// `entries`, with the nearer slabs first. They are written into `buffer`.
pub fn sort<'a>(entries: &[Entry], buffer: &'a mut [Entry]) -> &'a [Entry] {
    let (least, most) = entries.iter().fold((f32::MAX, f32::MIN), |(least, most), entry| {
        (fast::min(entry.nearest, least), fast::max(entry.nearest, most))
    });
    let slabs = (4 * entries.len()).min(MOST_SLABS);
    let scale = slabs.saturating_sub(1) as f32 / (most - least);
    let slab = |entry: &Entry| usize::from(((entry.nearest - least) * scale) as u8).min(slabs - 1);

    let mut next = [0u32; MOST_SLABS];
    entries.iter().for_each(|entry| next[slab(entry)] += 1);
    let mut start = 0;
    for next in &mut next[..slabs] {
        start += std::mem::replace(next, start);
    }
    for entry in entries {
        let next = &mut next[slab(entry)];
        buffer[*next as usize] = *entry;
        *next += 1;
    }
    &buffer[..entries.len()]
}
