//! What the window shows: the picture in its viewport, and the text over it.

use raster::{Picture, math::*};

use super::{
    text::{AMBER, Row, TextBox, mix},
    viewport::{Size, Viewport, rescale},
};

/// Pixels along a side of the squares behind a transparent picture, and their two colours.
const SQUARE: usize = 12;
const CHEQUERS: [u32; 2] = [0x595959, 0x6f6f6f];
/// Beside a picture of another shape. It is not black, so that a black picture's edges show.
const BARS: u32 = 0x202020;
/// Text is a whole number of times its usual size: twice in a window of twice this height.
const TEXT_HEIGHT: usize = 600;
const LINES_A_NOTCH: f32 = 3.0;

/// A message in the window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub text: String,
    /// The viewport's pixel that it is about.
    pub pixel: Option<(usize, usize)>,
}

/// A box of text as it was last drawn, and how far it is scrolled.
#[derive(Default)]
struct Pane {
    /// Its top left and bottom right corners, if it has more lines than it shows.
    scrollable: Option<(Vec2, Vec2)>,
    first_line: f32,
}

impl Pane {
    fn draw(&mut self, text: &TextBox, pixels: &mut [u32], stride: usize, corner: (usize, usize)) {
        let (from, size) =
            (vec2(corner.0 as f32, corner.1 as f32), vec2(text.size.0 as f32, text.size.1 as f32));
        self.scrollable = (text.hidden > 0).then_some((from, from + size));
        self.first_line = self.first_line.clamp(0.0, text.hidden as f32);
        text.draw(self.first_line.round() as usize, pixels, stride, corner);
    }
}

pub(super) struct Screen {
    size: Size,
    /// The picture's, if it does not take the window's.
    shape: Option<Size>,
    picture: Option<Picture>,
    rows: Vec<Row>,
    shows_panel: bool,
    note: Option<Note>,
    is_busy: bool,
    /// The note's and the panel's.
    panes: [Pane; 2],
    pixels: Vec<u32>,
    /// Whether `pixels` is out of date.
    is_stale: bool,
}

impl Screen {
    pub fn new(size: Size, shape: Option<Size>, shows_panel: bool) -> Self {
        let (picture, rows, note, panes, pixels) = Default::default();
        Self { size, shape, picture, rows, shows_panel, note, is_busy: false, panes, pixels, is_stale: true }
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::fit(self.shape.unwrap_or(self.size), self.size)
    }

    /// Takes the window's `size`, and returns the viewport's if that has changed. A minimised window has none.
    pub fn resize(&mut self, size: Size) -> Option<Size> {
        if size == self.size || size.0 == 0 || size.1 == 0 {
            return None;
        }
        let before = self.viewport().size;
        (self.size, self.is_stale) = (size, true);
        Some(self.viewport().size).filter(|&size| size != before)
    }

    pub fn show(&mut self, picture: Picture, rows: Vec<Row>) {
        (self.picture, self.rows, self.is_stale) = (Some(picture), rows, true);
    }

    pub fn set_note(&mut self, note: Option<Note>) {
        self.is_stale |= note != self.note;
        (self.note, self.panes[0]) = (note, Pane::default());
    }

    pub fn set_busy(&mut self, is_busy: bool) {
        self.is_stale |= is_busy != std::mem::replace(&mut self.is_busy, is_busy);
    }

    pub fn toggle_panel(&mut self) {
        (self.shows_panel, self.is_stale) = (!self.shows_panel, true);
    }

    /// Scrolls the note, or else the panel if it is under the `mouse`. Returns false if neither has more to show.
    pub fn scroll(&mut self, mouse: Vec2, notches: f32) -> bool {
        let pane = match &mut self.panes {
            // A note is put away from the mouse, so as not to hide the pixel that it is about.
            [note, _] if note.scrollable.is_some() => note,
            [_, panel] if panel.scrollable.is_some_and(|(from, to)| from <= mouse && mouse < to) => panel,
            _ => return false,
        };
        pane.first_line -= LINES_A_NOTCH * notches;
        self.is_stale = true;
        true
    }

    /// What [`compose`](Self::compose) made, and its size.
    pub fn pixels(&self) -> (&[u32], Size) {
        (&self.pixels, self.size)
    }

    /// Brings the pixels up to date, and returns whether they were not.
    pub fn compose(&mut self) -> bool {
        if !std::mem::take(&mut self.is_stale) {
            return false;
        }
        let (size, viewport) = (self.size, self.viewport());
        self.pixels.clear();
        self.pixels.resize(size.0 * size.1, BARS);
        self.draw_picture(viewport);

        let scale = (size.1 / TEXT_HEIGHT).min(size.0 / TEXT_HEIGHT).max(1);
        let marked = self.note.as_ref().and_then(|note| note.pixel);
        let marked = marked.map(|(x, y)| (x + viewport.corner.0, (y + viewport.corner.1).min(size.1 - 1)));
        self.panes[1].scrollable = None;
        if self.shows_panel && !self.rows.is_empty() && marked.is_none() {
            self.panes[1].draw(&TextBox::of_rows(&self.rows, size, scale), &mut self.pixels, size.0, (0, 0));
        }
        if let Some(note) = &self.note {
            // It goes below its pixel or above, wherever there is more room.
            let (y, gap) = (marked.map_or(0, |(_, y)| y), 12 * scale);
            let (above, below) = (y.saturating_sub(gap), (size.1 - y).saturating_sub(gap));
            let text = TextBox::of_text(&note.text, (size.0, above.max(below)), scale);
            let top = if above > below { 0 } else { size.1 - text.size.1 };
            self.panes[0].draw(&text, &mut self.pixels, size.0, (0, top));
        }
        marked.inspect(|&pixel| self.draw_crosshair(pixel, scale as isize));
        if self.is_busy {
            let text = TextBox::of_text("drawing...", size, scale);
            text.draw(0, &mut self.pixels, size.0, (size.0 - text.size.0, 0));
        }
        true
    }

    /// Stretches the picture over the `viewport`, and lays it over a chequerboard, since a window has no alpha.
    fn draw_picture(&mut self, Viewport { corner, size }: Viewport) {
        let Some(picture) = &self.picture else { return };
        let (from, is_opaque) = (picture.packed.size(), picture.is_opaque());
        let columns: Vec<_> = (0..size.0).map(|x| rescale((x, 0), size, from).0).collect();
        for (y, row) in self.pixels.chunks_mut(self.size.0).skip(corner.1).take(size.1).enumerate() {
            let source = &picture.packed.pixels()[rescale((0, y), size, from).1 * from.0..][..from.0];
            let row = &mut row[corner.0..][..size.0];
            if from.0 == size.0 {
                row.copy_from_slice(source);
            } else {
                row.iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = source[x]);
            }
            for (x, pixel) in row.iter_mut().enumerate().take_while(|_| !is_opaque) {
                *pixel = mix(*pixel, CHEQUERS[(x / SQUARE + y / SQUARE) % 2], (*pixel >> 24) * 256 / 255);
            }
        }
    }

    /// Four arms with black edges, which show on any colour and leave the pixel itself clear.
    fn draw_crosshair(&mut self, (x, y): (usize, usize), scale: isize) {
        for along in (-10 * scale..=10 * scale).filter(|along| along.abs() >= 3 * scale) {
            for (across, color) in [(-1, 0), (0, AMBER), (1, 0)] {
                for (dx, dy) in [(along, across), (across, along)] {
                    let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                    if x < self.size.0 && y < self.size.1 {
                        self.pixels[y * self.size.0 + x] = color;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wheel_scrolls_a_long_note_from_the_pixel_that_it_is_about() {
        for (lines, scrolls) in [(2, false), (50, true)] {
            let mut screen = Screen::new((300, 200), None, false);
            let text = (0..lines).map(|line| format!("line {line}\n")).collect();
            screen.set_note(Some(Note { text, pixel: Some((250, 20)) }));
            screen.compose();
            let before = screen.pixels.clone();
            assert_eq!(screen.scroll(vec2(250.0, 20.0), -1.0), scrolls);
            screen.compose();
            assert_eq!(screen.pixels != before, scrolls);
        }
    }
}
