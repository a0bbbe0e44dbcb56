//! The examples, run as a user runs them.

mod curves;
mod rasterizing;
mod ropes;
mod windows;
