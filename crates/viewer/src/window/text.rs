//! Boxes of text that fit any window: long lines wrap, and what is left over scrolls.

use super::{
    font::{CELL, glyph},
    viewport::Size,
};

/// A line of the panel: a key, what it does, and the present value if there is one.
pub type Row = [String; 3];

const WHITE: u32 = 0xffffff;
pub(super) const AMBER: u32 = 0xffc860;
/// The width in letters and the colour of each part of a [`Row`].
const COLUMNS: [(usize, u32); 3] = [(9, AMBER), (15, 0xc8d0dc), (0, WHITE)];
const MARGIN: usize = 6;
/// How far a wrapped line goes on to the right of where it began.
const INDENT: usize = 2;

/// Letters and their colours.
type Line = Vec<(char, u32)>;

/// `a`, with `share` 256ths of `b` in its place.
pub(super) fn mix(a: u32, b: u32, share: u32) -> u32 {
    let channels = |mask: u32| (((a & mask) * (256 - share) + (b & mask) * share) >> 8) & mask;
    channels(0xff00ff) | channels(0x00ff00)
}

/// Text, laid out for the room that it has.
pub(super) struct TextBox {
    lines: Vec<Line>,
    /// How many of the lines are out of sight.
    pub hidden: usize,
    /// In pixels.
    pub size: Size,
    /// Pixels of the window along one of the font's.
    scale: usize,
}

impl TextBox {
    /// The rows in columns, or run together if there is no room for that.
    pub fn of_rows(rows: &[Row], room: Size, scale: usize) -> Self {
        let line = |row: &Row, is_aligned: bool| {
            let parts = row.iter().zip(COLUMNS).flat_map(|(text, (width, color))| {
                let width = if is_aligned { width.saturating_sub(1) } else { 0 };
                Line::from_iter(format!("{text:width$} ").chars().map(|letter| (letter, color)))
            });
            trimmed(parts.collect())
        };
        let is_aligned = rows.iter().all(|row| line(row, true).len() <= capacity(room, scale).0);
        Self::new(rows.iter().map(|row| line(row, is_aligned)), room, scale)
    }

    pub fn of_text(text: &str, room: Size, scale: usize) -> Self {
        Self::new(text.lines().map(|line| line.chars().map(|letter| (letter, WHITE)).collect()), room, scale)
    }

    fn new(lines: impl Iterator<Item = Line>, room: Size, scale: usize) -> Self {
        let (columns, rows) = capacity(room, scale);
        let lines: Vec<_> = lines.flat_map(|line| wrap(line, columns)).collect();
        // The last row then says that there is more.
        let hidden = if lines.len() > rows { lines.len() - (rows - 1) } else { 0 };
        let letters = (lines.iter().map(Vec::len).max().unwrap_or(0), lines.len().min(rows));
        let size = ((letters.0 * CELL.0 + 2 * MARGIN) * scale, (letters.1 * CELL.1 + 2 * MARGIN) * scale);
        Self { lines, hidden, size: (size.0.min(room.0), size.1.min(room.1)), scale }
    }

    /// Draws it from its line `first` on, with its top left corner at this place among `pixels`, in rows of `stride`.
    pub fn draw(&self, first: usize, pixels: &mut [u32], stride: usize, (left, top): (usize, usize)) {
        let rows = pixels.chunks_mut(stride).skip(top).take(self.size.1);
        let mut area: Vec<_> = rows.map(|row| &mut row[left..left + self.size.0]).collect();
        area.iter_mut().flat_map(|row| row.iter_mut()).for_each(|pixel| *pixel = mix(*pixel, 0, 200));

        let first = first.min(self.hidden);
        let more = format!("scroll: {} more", self.hidden - first);
        let more = (self.hidden > 0).then(|| Line::from_iter(more.chars().map(|letter| (letter, AMBER))));
        for (row, line) in
            self.lines[first..][..self.lines.len() - self.hidden].iter().chain(&more).enumerate()
        {
            for (column, &(letter, color)) in
                line.iter().enumerate().filter(|(_, (letter, _))| *letter != ' ')
            {
                let (x, y) = ((MARGIN + column * CELL.0) * self.scale, (MARGIN + row * CELL.1) * self.scale);
                let glyph = glyph(letter);
                for (down, pixels) in area.iter_mut().skip(y).take(CELL.1 * self.scale).enumerate() {
                    for (across, pixel) in pixels.iter_mut().skip(x).take(CELL.0 * self.scale).enumerate() {
                        *pixel = mix(*pixel, color, glyph[down / self.scale][across / self.scale]);
                    }
                }
            }
        }
    }
}

/// The columns and rows of letters that `room` holds. In less than the least, text is cut off.
fn capacity(room: Size, scale: usize) -> (usize, usize) {
    let count = |pixels: usize, cell: usize| (pixels / scale).saturating_sub(2 * MARGIN) / cell;
    (count(room.0, CELL.0).max(8), count(room.1, CELL.1).max(2))
}

fn trimmed(mut line: Line) -> Line {
    line.truncate(line.iter().rposition(|&(letter, _)| letter != ' ').map_or(0, |last| last + 1));
    line
}

/// Breaks `line` into lines of at most `columns` letters, at spaces if it can.
fn wrap(mut line: Line, columns: usize) -> Vec<Line> {
    let is_space = |&(letter, _): &(char, u32)| letter == ' ';
    let indent = (line.iter().take_while(|letter| is_space(letter)).count() + INDENT).min(columns / 4);
    let mut lines = Vec::new();
    while line.len() > columns {
        let end = line[..=columns].iter().rposition(is_space).filter(|&end| end > indent).unwrap_or(columns);
        let rest = line.split_off(end).into_iter().skip_while(is_space);
        lines.push(trimmed(line));
        line = std::iter::repeat_n((' ', WHITE), indent).chain(rest).collect();
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_stays_in_its_room_and_loses_no_letter() {
        let row =
            |i| ["PgUp/Dn".into(), "its distance".into(), format!("{i} of a_value_with_no_space_in_it 牛")];
        let rows: Vec<Row> = (0..40).map(row).collect();
        for room in [(1, 1), (9, 700), (700, 9), (160, 120), (400, 300), (1138, 640)] {
            let (text, mut pixels) = (TextBox::of_rows(&rows, room, 1), vec![0; room.0 * room.1]);
            text.draw(usize::MAX, &mut pixels, room.0, (room.0 - text.size.0, room.1 - text.size.1));
            let letters: String = text.lines.iter().flatten().map(|&(letter, _)| letter).collect();
            assert_eq!(letters.replace(' ', ""), rows.concat().concat().replace(' ', ""));
            if room.0.min(room.1) >= 120 {
                assert!(text.lines.iter().all(|line| line.len() * CELL.0 + MARGIN < text.size.0));
                assert!((text.lines.len() - text.hidden) * CELL.1 + MARGIN < text.size.1);
            }
        }
    }
}
