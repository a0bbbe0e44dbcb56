//! Text written on one thread and read on another, a few pieces at a time.

use std::{
    io::{self, BufRead, Cursor, Read},
    sync::mpsc::{Receiver, SyncSender, sync_channel},
};

/// How far the writer may run ahead. With only a pipe's 64 KiB, the threads mostly wait for each other.
const PIECES: usize = 64;

pub(super) fn relay() -> (SyncSender<String>, Reader) {
    let (sender, pieces) = sync_channel(PIECES);
    (sender, Reader { pieces, piece: Cursor::default() })
}

/// Ends when the sender is dropped, or at an empty piece.
pub(super) struct Reader {
    pieces: Receiver<String>,
    piece: Cursor<String>,
}

impl BufRead for Reader {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece.fill_buf()?.is_empty() {
            self.piece = Cursor::new(self.pieces.recv().unwrap_or_default());
        }
        self.piece.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.piece.consume(amount);
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.piece.read(buffer)
    }
}
