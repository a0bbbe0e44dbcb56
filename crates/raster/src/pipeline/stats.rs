//! Counters that show where a pass spent its work.

/// What one pass did. With overdraw, `fragments_shaded` stays far below `samples_covered`: depth is
/// tested before shading, and an opaque surface is shaded only where nothing later hides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Triangles, lines and points submitted.
    pub primitives: u64,
    /// Those dropped before rasterizing: facing the wrong way, out of view, or between the samples.
    pub culled: u64,
    /// Those cut by the near or far plane, or by the guard band far outside the frame.
    pub clipped: u64,
    /// Samples that lay inside a primitive, not counting those of triangles dropped whole as plainly hidden.
    pub samples_covered: u64,
    /// Those that also passed the depth test. The opaque triangles of a draw take it roughly from front to back.
    pub samples_passed: u64,
    /// Fragments whose shader's result was wanted.
    pub fragments_shaded: u64,
}

impl std::ops::Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            primitives: self.primitives + other.primitives,
            culled: self.culled + other.culled,
            clipped: self.clipped + other.clipped,
            samples_covered: self.samples_covered + other.samples_covered,
            samples_passed: self.samples_passed + other.samples_passed,
            fragments_shaded: self.fragments_shaded + other.fragments_shaded,
        }
    }
}
