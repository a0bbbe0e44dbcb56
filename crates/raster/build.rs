//! Sets `cfg(unoptimized)` at opt-level 0.
//!
//! There, every value of an inlined function has a stack slot of its own, and a kernel with all its stages inlined
//! would need 2 MB of stack. So the largest stages are then called instead.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
