//! Calls from one of a student's functions to another.
//!
//! The checker compiles them to pass through here. It thereby learns which there are, and can put a right function
//! in the place of a wrong one, so that no caller is blamed for its callee's fault.

use std::sync::{Once, OnceLock};

use crate::Answers;
pub use crate::answers::rerouted::*;

type Witness = fn(&'static str);

static ROUTE: OnceLock<(Answers, Witness)> = OnceLock::new();

/// From now on the functions in this module call `answers`, and each tells `witness` its name the first time.
pub fn route(answers: Answers, witness: Witness) {
    ROUTE.get_or_init(|| (answers, witness));
}

pub(crate) fn callees(name: &'static str, first_call: &Once) -> &'static Answers {
    let (answers, witness) = ROUTE.get().expect("`route` is called before any answer is");
    first_call.call_once(|| witness(name));
    answers
}
