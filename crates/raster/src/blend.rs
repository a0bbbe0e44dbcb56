//! Ways to mix a new fragment with the pixel behind it, for [`Pass::draw_blended`](crate::Pass::draw_blended).
//!
//! Any closure `|new, behind| mixed` will do as well.

use raster_scene::{Rgb, Rgba};

use crate::Color;

/// Ordinary transparency: `α · new + (1 − α) · behind`. Draw the farthest things first, or
/// [sort by depth](crate::DrawState::sort_by_depth). Onto an `Rgba` it is Porter and Duff's *over*.
#[inline(always)]
pub fn alpha<C: Color>(new: Rgba, behind: C) -> C {
    let behind: Rgba = behind.into();
    C::from_premultiplied(behind.over_black().lerp(new.rgb, new.alpha), union(new, behind))
}

/// Transparency for a colour that is already multiplied by its alpha: `new + (1 − α) · behind`.
#[inline(always)]
pub fn premultiplied<C: Color>(new: Rgba, behind: C) -> C {
    let behind: Rgba = behind.into();
    C::from_premultiplied(new.rgb + behind.over_black() * (1.0 - new.alpha), union(new, behind))
}

/// The opacity of two layers together.
#[inline(always)]
fn union(new: Rgba, behind: Rgba) -> f32 {
    behind.alpha + new.alpha * (1.0 - behind.alpha)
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
