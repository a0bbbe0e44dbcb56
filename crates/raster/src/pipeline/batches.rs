//! Cutting a pass into batches of draws.
//!
//! A pass holds all its shaded vertices at once, and then needs no samples but those of one tile. A thousand
//! instances of a mesh outweigh the frame's samples, so it is cheaper to keep those and draw a few at a time.

use super::{draw::Draw, tile::Format};

/// About what a batch may take.
const BATCH_BYTES: usize = 8 << 20;

/// The number of draws in each batch, if batches would take less memory than one pass.
pub fn lengths(format: &Format, draws: &[Draw]) -> Option<Vec<usize>> {
    let (mut lengths, mut length, mut bytes, mut largest) = (Vec::new(), 0, 0, 0);
    for (index, draw) in draws.iter().enumerate() {
        (length, bytes) = (length + 1, bytes + size(draw));
        // Draws that are sorted together stay together.
        let may_end = draw.sorted_until.is_none_or(|last| last == index);
        if bytes >= BATCH_BYTES && may_end || index + 1 == draws.len() {
            largest = largest.max(std::mem::take(&mut bytes));
            lengths.push(std::mem::take(&mut length));
        }
    }
    let samples = format.width * format.height * format.antialias.samples();
    let kept = samples * size_of::<f32>() * (format.background.len() + 1);
    (draws.iter().map(size).sum::<usize>() > largest + kept + BATCH_BYTES).then_some(lengths)
}

/// A vertex has its position in clip space and on the screen, and its varyings. A primitive has its entries in the bins.
fn size(Draw { input, .. }: &Draw) -> usize {
    input.instances
        * (input.vertex_count * size_of::<f32>() * (8 + input.varyings) + 4 * input.topology.count())
}
