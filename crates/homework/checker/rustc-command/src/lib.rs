//! Tells a program how it was compiled, so that it can compile more code against the very same libraries.

use proc_macro::TokenStream;

/// The path of the compiler that is at work, and then its arguments, as an array of `&str`.
///
/// A procedural macro runs inside the compiler, so that command line is its own.
#[proc_macro]
pub fn rustc_command(_: TokenStream) -> TokenStream {
    let rustc = std::env::current_exe().unwrap_or("rustc".into()).display().to_string();
    let words: Vec<String> = [rustc].into_iter().chain(std::env::args().skip(1)).collect();
    format!("{words:?}").parse().expect("a list of strings prints as Rust")
}
