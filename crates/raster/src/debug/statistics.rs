//! The line that reports where a pass spent its work.

use std::fmt;

use crate::pipeline::stats::Stats;

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { primitives, culled, clipped, samples_covered, samples_passed, fragments_shaded } = self;
        write!(f, "{primitives} primitives, {culled} culled, {clipped} clipped; ")?;
        write!(
            f,
            "{samples_covered} samples covered, {samples_passed} passed; {fragments_shaded} fragments shaded"
        )
    }
}
