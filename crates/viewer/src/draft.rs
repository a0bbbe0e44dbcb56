//! Drawing smaller while the user moves a heavy scene.

use crate::window::Size;

/// A frame that takes longer than this many milliseconds is drafted.
const SLOW: f64 = 40.0;
/// The milliseconds that a draft should take.
const BUDGET: f64 = 25.0;
/// The most window pixels along one pixel of a draft.
const COARSEST: usize = 12;

/// Chooses a draft's size from the time that frames have taken, as `fixed + pixel_cost / divisor²`.
#[derive(Default)]
pub(crate) struct Drafts {
    /// The milliseconds of the last full frame.
    full: f64,
    /// The part of that which does not shrink with the picture: vertices and shadow maps.
    fixed: f64,
}

impl Drafts {
    /// What to divide the picture's sides by.
    pub fn divisor(&self) -> usize {
        if self.full <= SLOW {
            return 1;
        }
        // Where the fixed part alone is over the budget, a coarser picture would be little quicker.
        let allowed = (BUDGET - self.fixed).max(self.fixed / 2.0);
        (((self.full - self.fixed) / allowed).sqrt().ceil() as usize).clamp(1, COARSEST)
    }

    /// Notes that a frame with its sides over `divisor` took this many `milliseconds`.
    pub fn record(&mut self, divisor: usize, milliseconds: f64) {
        if divisor == 1 {
            // A scene that has become much lighter is another scene.
            self.fixed *= f64::from(self.fixed < milliseconds / 2.0);
            self.full = milliseconds;
        } else {
            let share = 1.0 / (divisor * divisor) as f64;
            let fixed = ((milliseconds - self.full * share) / (1.0 - share)).clamp(0.0, self.full);
            // Averaging keeps the size from jumping with each frame's noise.
            self.fixed += (fixed - self.fixed) / 4.0;
        }
    }
}

/// `size`, with its sides over `divisor`.
pub(crate) fn divided(size: Size, divisor: usize) -> Size {
    (size.0.div_ceil(divisor), size.1.div_ceil(divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The divisor that a drag settles on.
    fn settled(fixed: f64, pixel_cost: f64) -> usize {
        let mut drafts = Drafts::default();
        for _ in 0..30 {
            let divisor = drafts.divisor();
            drafts.record(divisor, fixed + pixel_cost / (divisor * divisor) as f64);
        }
        drafts.divisor()
    }

    #[test]
    fn a_draft_is_only_as_coarse_as_it_pays_to_be() {
        assert_eq!(settled(1.0, 30.0), 1);
        assert_eq!(settled(5.0, 300.0), 4);
        assert_eq!(settled(1.0, 1e5), COARSEST);
        assert!(settled(300.0, 20.0) <= 2);
    }
}
