//! Marking assignment 0.

use raster::math::*;

use super::*;

pub const RADIANS: &str =
    "`sin`, `cos` and `tan` take radians, but the angle is in degrees. Use `.to_radians()`.";
pub const CLOCKWISE: &str = "It turns clockwise. The minus sign belongs to the other sine.";
pub const TRANSPOSED: &str =
    "Rows and columns are swapped. `new` takes the numbers row by row, and vectors are columns.";

pub fn turn_then_move(degrees: f32, offset: Vec2) -> Mat3 {
    Mat3::new_translation(&offset) * Mat3::new_rotation(degrees.to_radians())
}

pub fn exercises() -> Vec<Exercise> {
    let cases = || {
        let inputs =
            [(0.0, 0.0, 0.0), (0.0, 1.0, 2.0), (90.0, 0.0, 0.0), (45.0, 1.0, 2.0), (-200.0, -3.0, 0.5)];
        let case = |(degrees, x, y): (f32, f32, f32)| {
            let offset = vec2(x, y);
            call!(turn_then_move(degrees, offset))
        };
        inputs.map(case).into()
    };
    vec![
        Exercise::new("turn_then_move", cases)
            .mistake("degrees-for-radians", RADIANS, |a| {
                a.turn_then_move = |d, o| turn_then_move(d.to_degrees(), o)
            })
            .mistake("clockwise", CLOCKWISE, |a| a.turn_then_move = |d, o| turn_then_move(-d, o))
            .mistake("transposed", TRANSPOSED, |a| a.turn_then_move = |d, o| turn_then_move(d, o).transpose())
            .mistake(
                "moved-before-turning",
                "It moves first and turns afterwards. In `a * b`, `b` acts first.",
                |a| a.turn_then_move = |d, o| turn_then_move(d, Vec2::zeros()) * turn_then_move(0.0, o),
            ),
    ]
}
