//! The course's assignments as functions to fill in. `docs/homework.md` is the student's guide.
//!
//! The blanks are in [`mod@exercises`]. Cargo builds them for `--mine`; the checker compiles them for itself.

pub mod exercises;

pub use homework_framework::{Answers, given, panics, pictures};

/// The student's answers.
pub fn mine() -> Answers {
    use exercises::*;
    homework_framework::answers_in_scope!()
}
