//! A monospaced stroke font for ASCII.

use std::sync::LazyLock;

use raster::math::*;

/// The width and height of a letter's cell, in pixels.
pub(super) const CELL: (usize, usize) = (7, 15);
/// Where the grid's origin is in the cell.
const ORIGIN: Vec2 = vec2(1.0, 2.0);
/// Half the pen's width, and half a pixel more.
const REACH: f32 = 1.1;

/// The polylines of each letter from `!` on. A point is two hexadecimal digits: x from 0 to 4, then y, which is 0 at the
/// top of a capital and 8 on the baseline.
#[rustfmt::skip]
const STROKES: [&str; 94] = [
    /* ! */ "2025 2728", "1012 3032", "1117 3137 0343 0545", "41110203143445463707 2028", "0010110100 4107 3747483837",
    /* & */ "481311203132050718284645", "2022", "302113152738", "102133352718", "2226 0345 0543", "2226 0444",
    /* , */ "1727281a", "0444", "1727281817", "4008",
    /* 0 */ "2011020617283746423120", "022028 0848", "0110304143070848", "01103041433424 344547381807", "3830050646",
    /* 5 */ "40000413334447381807", "3020020718384745341405", "00404118", "103041433414030110 1405071838474534",
    /* 9 */ "1828464130100103143443", "1323241413 1727281817", "1323241413 1727281a", "410447", "0343 0646", "014407",
    /* ? */ "01103041422425 2728", "4818070110304145252343",
    /* A */ "0802204248 0545", "00304143344547380800 0434", "4130100107183847", "00304147380800", "40000848 0434",
    /* F */ "400008 0434", "41301001071838474424", "0008 4048 0444", "1030 2028 1838", "2040 3037281807", "0008 401448 0414",
    /* L */ "000848", "0800244048", "08004840", "103041473818070110", "08003041433404", "103041473818070110 2649",
    /* R */ "08003041433404 2448", "413010010314344547381807", "0040 2028", "000718384740", "002840", "0008254840",
    /* X */ "0048 4008", "002440 2428", "00400848", "30101939", "0048", "10303919", "032043", "0949", "1021",
    /* a */ "13334448 45150607183847", "0008384744331304", "4433130407183847", "4048180704133344", "05454433130407183847",
    /* f */ "4130201118 0333", "43493a1a 43130406173746", "0008 0413334448", "132328 1838 2021", "2333392a1a09 3031",
    /* k */ "0008 431548 0515", "102028 1838", "0803334448 2328", "0308 0413334448", "133344473818070413", "0a033344473808",
    /* q */ "4a431304071848", "0308 05233344", "431304153546473808", "1117283847 0333", "0307183847 4348", "032843",
    /* w */ "0318253843", "0348 4308", "0306173746 43493a1a", "03430848", "30212314252839", "2029", "10212334252819",
    /* ~ */ "04133544",
];

/// How much of each pixel of a cell is ink, in 256ths.
type Glyph = [[u32; CELL.0]; CELL.1];

/// The glyph of a printable `letter`, or a question mark if the font lacks it.
pub(super) fn glyph(letter: char) -> &'static Glyph {
    static GLYPHS: LazyLock<Vec<Glyph>> = LazyLock::new(|| STROKES.into_iter().map(rasterize).collect());
    &GLYPHS[if letter.is_ascii_graphic() { letter } else { '?' } as usize - '!' as usize]
}

/// A pixel's coverage falls with its distance from the nearest stroke.
fn rasterize(strokes: &str) -> Glyph {
    let mut glyph = Glyph::default();
    for stroke in strokes.split(' ') {
        let digits: Vec<f32> = stroke.chars().filter_map(|digit| Some(digit.to_digit(16)? as f32)).collect();
        for ends in digits.windows(4).step_by(2) {
            let (a, b) = (ORIGIN + vec2(ends[0], ends[1]), ORIGIN + vec2(ends[2], ends[3]));
            for (i, ink) in glyph.as_flattened_mut().iter_mut().enumerate() {
                let p = vec2((i % CELL.0) as f32, (i / CELL.0) as f32);
                let nearest = a.lerp(&b, ((p - a).dot(&(b - a)) / (b - a).norm_squared()).clamp(0.0, 1.0));
                *ink = (*ink).max((256.0 * (REACH - (p - nearest).norm()).min(1.0)) as u32);
            }
        }
    }
    glyph
}
