//! Numbers as text files write them.

use std::borrow::Cow;

use crate::warnings::quote;

/// A number as Rust writes it. In a file it may have a decimal comma, a comma after it, or a typeset minus.
pub(crate) fn plain_number(word: &str) -> Cow<'_, str> {
    if word.contains([',', '\u{2212}']) {
        word.trim_end_matches(',').replace(',', ".").replace('\u{2212}', "-").into()
    } else {
        word.into()
    }
}

/// The value of a number, which may be infinite or NaN.
pub(crate) fn precise_number(word: &str) -> Result<f64, String> {
    word.parse()
        .or_else(|_| plain_number(word).parse())
        .map_err(|_| format!("{} is not a number", quote(word)))
}
