//! The list of keys and values that is drawn over the window's picture.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use raster::Picture;

const LINE: usize = RasterHeight::Size16.val();
const LETTER: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);
const MARGIN: usize = 8;
/// Where the key, the name and the value start, in letters, and their colours.
const COLUMNS: [(usize, u32); 3] = [(0, 0xffc860), (8, 0xb8c0cc), (21, 0xffffff)];
/// The width of a row, in letters.
const WIDTH: usize = 35;

/// Draws `rows` from the top left corner. In a low window they go on in a second column.
pub fn draw(picture: &mut Picture, rows: &[[String; 3]]) {
    let fitting = (picture.packed.height().saturating_sub(2 * MARGIN + LINE) / LINE).max(1);
    for (column, rows) in rows.chunks(fitting).enumerate() {
        let left = column * (WIDTH * LETTER + 2 * MARGIN);
        darken(picture, (left, 0), (WIDTH * LETTER + 2 * MARGIN, rows.len() * LINE + 2 * MARGIN));
        for (line, row) in rows.iter().enumerate() {
            for (text, (start, color)) in row.iter().zip(COLUMNS) {
                write(picture, (left + MARGIN + start * LETTER, MARGIN + line * LINE), text, color);
            }
        }
    }
}

/// Draws one line along the bottom.
pub fn status(picture: &mut Picture, text: &str) {
    let top = picture.packed.height().saturating_sub(LINE);
    darken(picture, (0, top), (text.chars().count() * LETTER + 2 * MARGIN, LINE));
    write(picture, (MARGIN, top), text, 0xffffff);
}

fn darken(picture: &mut Picture, (left, top): (usize, usize), (width, height): (usize, usize)) {
    let stride = picture.packed.width();
    for row in picture.packed.pixels_mut().chunks_mut(stride).skip(top).take(height) {
        row[left.min(stride)..(left + width).min(stride)]
            .iter_mut()
            .for_each(|pixel| *pixel = (*pixel >> 2) & 0x3f3f3f);
    }
}

fn write(picture: &mut Picture, (left, top): (usize, usize), text: &str, color: u32) {
    let stride = picture.packed.width();
    for (place, letter) in text.chars().enumerate() {
        let Some(glyph) = get_raster(letter, FontWeight::Regular, RasterHeight::Size16) else { continue };
        for (row, coverage) in picture.packed.pixels_mut().chunks_mut(stride).skip(top).zip(glyph.rows()) {
            for (pixel, &ink) in
                row.iter_mut().skip(left + place * LETTER).zip(coverage).filter(|(_, ink)| **ink > 0)
            {
                let (under, over, ink) = (pixel.to_le_bytes(), color.to_le_bytes(), u16::from(ink));
                let mixed =
                    |i: usize| ((u16::from(under[i]) * (255 - ink) + u16::from(over[i]) * ink) / 255) as u8;
                *pixel = u32::from_le_bytes(std::array::from_fn(mixed));
            }
        }
    }
}
