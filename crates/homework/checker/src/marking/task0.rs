//! Marking assignment 0.

use raster::math::*;

use super::*;

pub const RADIANS: &str =
    "`sin`, `cos` and `tan` take radians, but the angle is in degrees. Use `.to_radians()`.";
pub const CLOCKWISE: &str = "It turns clockwise. The minus sign belongs to the other sine.";
pub const TRANSPOSED: &str =
    "Rows and columns are swapped. `new` takes the numbers row by row, and vectors are columns.";

pub fn exercises(list: &mut Vec<Exercise>) {
    let cases = || {
        let inputs =
            [(0.0, 0.0, 0.0), (0.0, 1.0, 2.0), (90.0, 0.0, 0.0), (45.0, 1.0, 2.0), (-200.0, -3.0, 0.5)];
        let case = |(degrees, x, y): (f32, f32, f32)| {
            let offset = vec2(x, y);
            call!(turn_then_move(degrees, offset))
        };
        inputs.map(case).into()
    };
    exercise!(list, turn_then_move, cases)
        .mistake("degrees-for-radians", |d, o| turn_then_move(d.to_degrees(), o))
        .hint(RADIANS)
        .mistake("clockwise", |d, o| turn_then_move(-d, o))
        .hint(CLOCKWISE)
        .mistake("transposed", |d, o| turn_then_move(d, o).transpose())
        .hint(TRANSPOSED)
        .mistake("moved-before-turning", |d, o| turn_then_move(d, Vec2::zeros()) * turn_then_move(0.0, o))
        .hint("It moves first and turns afterwards. In `a * b`, `b` acts first.");
}
