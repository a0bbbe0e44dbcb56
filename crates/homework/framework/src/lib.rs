//! The counterpart of the course's framework: what the exercises are [`given`], and the [`pictures`] that a set of
//! [`Answers`] draws.

mod answers;
pub mod calls;
pub mod given;
pub mod key;
pub mod lens;
pub mod panics;
pub mod pictures;

pub use self::answers::Answers;
