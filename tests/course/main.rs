//! The examples, run as a user runs them.

mod rasterizing;
mod windows;
