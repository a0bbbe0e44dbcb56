//! The course's assignments as functions to fill in. `docs/homework.md` is the student's guide.
//!
//! The blanks are in [`mod@exercises`]. The checker is a crate of its own, so that saving an answer does not
//! build it again.

pub mod exercises;

pub use homework_checker::*;

/// The student's answers.
pub fn mine() -> Answers {
    use exercises::*;
    answers_in_scope!()
}
