//! The course's assignments as functions to fill in, and a checker that explains what is wrong with an answer.
//!
//! Students work in [`mod@exercises`], with the help of [`given`]. `docs/homework.md` is their guide.
//!
//! ```
//! use homework::{Answers, Mark, exercises};
//!
//! let mut answers = Answers::key();
//! answers.explicit_euler = |x, v, a, dt| (x + (v + a * dt) * dt, v + a * dt);
//! let exercise = exercises().into_iter().find(|exercise| exercise.name == "explicit_euler").unwrap();
//! assert!(matches!(exercise.mark(&answers), Mark::Wrong(failure) if failure.mistake == "new-velocity"));
//! ```

mod answers;
mod examiner;
pub mod exercises;
pub mod given;
mod marking;
mod panics;
pub mod pictures;
pub mod report;

pub use self::{
    answers::Answers,
    examiner::{Comparison, Examiner, Marked, serve_if_asked},
    marking::{Exercise, Failure, Mark, Mistake, exercises},
    panics::point_at_panics,
};
