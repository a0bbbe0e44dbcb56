//! Assignment 3 in a browser: `cargo run -p xtask -- web`. See `docs/web.md`.
//!
//! ```text
//! page/page.js ──▶ page/renderer.js ──▶ exports ──▶ view, subject ──▶ raster
//!    controls          copies bytes                 what is drawn
//! ```

pub mod exports;
#[path = "../../../examples/task3/handout.rs"]
mod handout;
mod materials;
mod subject;
mod view;
