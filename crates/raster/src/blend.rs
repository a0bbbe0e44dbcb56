//! Ways to mix a new fragment with the pixel behind it, for [`Pass::draw_blended`](crate::Pass::draw_blended).
//!
//! Any closure `|new, behind| mixed` will do as well.

use raster_scene::{Rgb, Rgba};

/// Ordinary transparency: `α · new + (1 − α) · behind`. Draw the farthest things first, or
/// [sort by depth](crate::DrawState::sort_by_depth).
#[inline(always)]
pub fn alpha(new: Rgba, behind: Rgb) -> Rgb {
    behind.lerp(new.rgb, new.alpha)
}

/// Transparency for a colour that is already multiplied by its alpha: `new + (1 − α) · behind`.
#[inline(always)]
pub fn premultiplied(new: Rgba, behind: Rgb) -> Rgb {
    new.rgb + behind * (1.0 - new.alpha)
}

/// Adds light, as a flame does.
#[inline(always)]
pub fn add(new: Rgb, behind: Rgb) -> Rgb {
    new + behind
}

/// Filters light, as stained glass does.
#[inline(always)]
pub fn multiply(new: Rgb, behind: Rgb) -> Rgb {
    new * behind
}
