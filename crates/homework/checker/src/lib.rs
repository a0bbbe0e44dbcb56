//! Marks a set of [`Answers`] to the course's assignments, and explains what is wrong with each.
//!
//! The answers may use what is in [`given`].
//!
//! ```
//! use homework_checker::{Answers, Mark, exercises};
//!
//! let mut answers = Answers::key();
//! answers.explicit_euler = |x, v, a, dt| (x + (v + a * dt) * dt, v + a * dt);
//! let exercise = exercises().into_iter().find(|exercise| exercise.name == "explicit_euler").unwrap();
//! assert!(matches!(exercise.mark(&answers), Mark::Wrong(failure) if failure.mistake == "new-velocity"));
//! ```

mod answers;
mod examiner;
pub mod given;
mod key;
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
