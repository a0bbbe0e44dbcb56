//! Checking the indices of faces. tobj takes 0 for no index, can panic on one out of range, and names no line.

use raster_scene::{Error, Result};

use crate::{loader::Loader, warnings::quote};

/// The three kinds of element that a corner indexes, in its order.
pub(super) const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];

/// For each of the [`KEYWORDS`], what has been defined and what has been used so far.
#[derive(Default)]
pub(super) struct Indices {
    pub counts: [usize; 3],
    /// The largest index that a face has used, and its line. It may point ahead.
    largest: [(usize, usize); 3],
}

impl Indices {
    /// Checks `v`, `v/vt`, `v//vn` or `v/vt/vn`. Returns `v` counted from 0, and whether the others are there.
    pub(super) fn corner(&mut self, word: &str, line: usize) -> Result<(u32, bool, bool), String> {
        let malformed = || format!("{} is not a face's corner; write v, v/vt, v//vn or v/vt/vn", quote(word));
        let mut corner = [None; 3];
        for (kind, part) in word.split(['/']).enumerate().filter(|(_, part)| !part.is_empty()) {
            let (slot, index) = corner.get_mut(kind).zip(part.parse().ok()).ok_or_else(malformed)?;
            *slot = Some(self.resolve(kind, index, line)?);
        }
        let [position, uv, normal] = corner;
        Ok((position.ok_or_else(malformed)?, uv.is_some(), normal.is_some()))
    }

    /// An index from 0. A negative one counts back from the latest element.
    fn resolve(&mut self, kind: usize, index: i32, line: usize) -> Result<u32, String> {
        let (count, size) = (self.counts[kind], index.unsigned_abs() as usize);
        match index {
            0 => Err(format!("a face uses `{}` number 0, but OBJ counts from 1", KEYWORDS[kind])),
            ..0 if size > count => Err(self.out_of_range(kind, index)),
            ..0 => Ok((count - size) as u32),
            _ => {
                if size > self.largest[kind].0 {
                    self.largest[kind] = (size, line);
                }
                Ok(size as u32 - 1)
            }
        }
    }

    /// Whether a face has used an element that is yet to be defined.
    pub(super) fn points_ahead(&self) -> bool {
        self.largest.iter().zip(self.counts).any(|(&(index, _), count)| index > count)
    }

    /// At the end of the file, checks the indices that pointed ahead.
    pub(super) fn finish(&self, loader: &mut Loader) -> Result<()> {
        for (kind, (index, line)) in self.largest.into_iter().enumerate() {
            if index > self.counts[kind] {
                let error = Error::at_line(loader.path, line, self.out_of_range(kind, index as i32));
                // Some programs write all three indices even when there are no uv or no normals at all.
                if kind == 0 || self.counts[kind] > 0 {
                    return Err(error);
                }
                loader.warnings.add(error);
            }
        }
        Ok(())
    }

    fn out_of_range(&self, kind: usize, index: i32) -> String {
        let (keyword, count) = (KEYWORDS[kind], self.counts[kind]);
        format!("a face uses `{keyword}` number {index}, but there are {count}; export the model again")
    }
}
