//! The examples, run as a user runs them.

mod coursework;
mod curves;
mod effects;
mod rasterizing;
mod ropes;
#[cfg(unix)]
mod stack;
mod textbook_flag;
mod tracing;
mod windows;
