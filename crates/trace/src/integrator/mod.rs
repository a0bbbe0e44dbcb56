//! The ways to turn a scene into a picture. Each solves more of the rendering equation than the one before:
//! `raycast`, `whitted`, and then `path` and `sppm`. `next_event` and `photon` are parts that they share.

mod next_event;
pub mod path;
mod photon;
#[cfg(feature = "format")]
pub mod raycast;
pub mod sppm;
pub mod whitted;
