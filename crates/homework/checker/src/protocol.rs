//! How a process that runs a student's code talks to the examiner: in lines that start with a tag.
//!
//! Whatever else it prints is the student's. The tag is new for each process, so printing cannot forge a mark.

use std::sync::OnceLock;

pub static TAG: OnceLock<String> = OnceLock::new();

/// Says one line, if an examiner is listening.
pub fn send(line: &str) {
    if let Some(tag) = TAG.get() {
        println!("\n{tag}{line}");
    }
}

/// Shows that a long case, or the search for a hint, is still getting on.
pub fn heartbeat() {
    send("");
}
