//! Marks answers to the course's assignments, and explains what is wrong with each.
//!
//! | Module | Its job |
//! |---|---|
//! | `marking` | compares one function with the textbook, shrinks the failure and finds its cause |
//! | `tasks` | each exercise's cases, and the mistakes that can be made in it |
//! | `sources`, `compiler`, `examiner`, `transcript` | build a folder of answers, and run each function in a process of its own |
//! | [`class`], [`report`] | many folders; text, JSON, HTML and CSV |
//! | [`picture`] | judges a picture from the course's C++ framework |
//!
//! ```
//! use homework_checker::{Answers, Mark, exercises};
//!
//! let mut answers = Answers::key();
//! answers.explicit_euler = |x, v, a, dt| (x + (v + a * dt) * dt, v + a * dt);
//! let exercise = exercises().into_iter().find(|exercise| exercise.name == "explicit_euler").unwrap();
//! assert!(matches!(exercise.mark(&answers), Mark::Wrong(failure) if failure.mistake == "new-velocity"));
//! ```

#[macro_use]
mod marking;

pub mod class;
mod compiler;
mod examiner;
pub mod picture;
mod previews;
mod protocol;
pub mod report;
mod sources;
mod tasks;
mod transcript;

#[doc(hidden)]
pub use cap::Cap;
#[doc(hidden)]
pub use homework_framework::calls;
pub use homework_framework::{Answers, given};

pub use self::{
    compiler::Compiler,
    examiner::{Examiner, Marked, Pictures},
    marking::{Exercise, Failure, Mark},
    previews::Comparison,
    tasks::exercises,
    transcript::serve,
};

/// The path of one of the files in `assets/`.
fn asset(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../assets").join(name)
}
