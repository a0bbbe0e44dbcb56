//! Reading a shadow map: hard, filtered, and soft. Depths cannot be averaged, but the results of tests can.

use raster::{Wide, brdf::warp::circle, prelude::*};

use super::Receiver;
use crate::surface::SurfacePoint;

const SEARCH_TAPS: usize = 24;
const FILTER_TAPS: usize = 48;
/// Points that are each this much of a turn further round never line up.
const GOLDEN_TURN: f32 = 0.381_966;
/// The radius of [`pcf`]'s filter, in texels.
pub(super) const PCF_RADIUS: f32 = 1.5;

/// One test: is the texel under the point nearer to the light?
pub(super) fn hard(map: &Image<f32>, receivers: &Wide<Receiver>) -> Wide<f32> {
    lanes!(|i| lit(map, &receivers.get(i), receivers.get(i).at))
}

/// Percentage-closer filtering: the lit share of a square three texels wide. It overlaps 4x4 texels,
/// the outer ones in part, so the result changes smoothly as the point moves.
pub(super) fn pcf(map: &Image<f32>, receivers: &Wide<Receiver>) -> Wide<f32> {
    let mut sum = Wide::splat(0.0);
    for row in 0..4 {
        sum.accumulate(inline!(|i| {
            let receiver = receivers.get(i);
            let corner = receiver.at - vec2(PCF_RADIUS, PCF_RADIUS);
            let (first, part) =
                (corner + vec2(0.0, row as f32), vec2(fast::fract(corner.x), fast::fract(corner.y)));
            let across = lit(map, &receiver, first) * (1.0 - part.x)
                + lit(map, &receiver, first + vec2(1.0, 0.0))
                + lit(map, &receiver, first + vec2(2.0, 0.0))
                + lit(map, &receiver, first + vec2(3.0, 0.0)) * part.x;
            let height = fast::min(fast::saturate(row as f32 + 1.0 - part.y), 3.0 - row as f32 + part.y);
            across * height * (1.0 / 9.0)
        }));
    }
    sum
}

/// The radius of the widest penumbra, in texels.
pub(super) fn widest(map: &Image<f32>) -> f32 {
    map.width() as f32 / 6.0
}

/// Percentage-closer soft shadows: find how far away the blockers are, and filter that much more widely.
///
/// ```text
///   ───────  light, radius R         By similar triangles the penumbra's radius is
///    ╲   ╱                               R · (receiver − blocker) / blocker.
///     ╲ ╱                            Seen from the light it is R · (1 / blocker − 1 / receiver), and
///  ████╳     blocker                 a perspective depth is linear in 1 / distance. So in texels it is
///     ╱ ╲                                spread · (receiver's depth − blocker's depth),
///  ──┴───┴── receiver                which holds for a directional light too.
/// ```
pub(super) fn pcss(
    map: &Image<f32>,
    receivers: &Wide<Receiver>,
    points: &Wide<SurfacePoint>,
    spread: f32,
) -> Wide<f32> {
    // Each pixel turns the pattern of taps differently, which trades bands for fine grain (Jimenez, 2014).
    let turns = lanes!(|i| circle(fast::fract(
        52.982_918 * fast::fract(points.get(i).pixel.dot(&vec2(0.067_110_56, 0.005_837_15)))
    )));
    let (radii, sharp) = (penumbra_radii(map, receivers, &turns, spread), pcf(map, receivers));
    if radii.largest() <= PCF_RADIUS {
        return sharp;
    }
    let mut soft = Wide::splat(0.0);
    for tap in 0..FILTER_TAPS {
        let offset =
            circle(fast::fract(tap as f32 * GOLDEN_TURN)) * ((tap as f32 + 0.5) / FILTER_TAPS as f32).sqrt();
        soft.accumulate(inline!(|i| {
            let receiver = receivers.get(i);
            lit(map, &receiver, receiver.at + turned(offset, turns.get(i)) * radii.get(i))
        }));
    }

    sharp.lerp(soft * (1.0 / FILTER_TAPS as f32), (radii / PCF_RADIUS - 1.0).clamp(0.0, 1.0))
}

/// The blocker search: the mean penumbra of what lies in the cone from each point to the light.
fn penumbra_radii(
    map: &Image<f32>,
    receivers: &Wide<Receiver>,
    turns: &Wide<Vec2>,
    spread: f32,
) -> Wide<f32> {
    let widest = widest(map);
    let mut sums = Wide::splat(Vec2::zeros());
    for tap in 0..SEARCH_TAPS {
        // Taps crowd towards the middle, where the cone of a near blocker is.
        let share = (tap as f32 / (SEARCH_TAPS - 1) as f32).powf(1.5);
        let direction = circle(fast::fract(tap as f32 * GOLDEN_TURN));
        sums.accumulate(inline!(|i| {
            let receiver = receivers.get(i);
            let distance = share * fast::min(spread * (receiver.depth + 1.0), widest);
            let (stored, own) =
                depths(map, &receiver, receiver.at + turned(direction, turns.get(i)) * distance);
            let radius = spread * (receiver.depth - stored);
            // The cone is taken twice as wide, or the few taps would miss the penumbra's faint rim.
            let blocks = f32::from(u8::from((stored < own) & (distance <= 2.0 * radius + 1.0)));
            vec2(radius, 1.0) * blocks
        }));
    }

    (sums.x / sums.y).clamp(0.0, widest)
}

#[inline(always)]
fn turned(v: Vec2, by: Vec2) -> Vec2 {
    vec2(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x)
}

/// 1 unless the texel under `at` hides the receiver.
#[inline(always)]
fn lit(map: &Image<f32>, receiver: &Receiver, at: Vec2) -> f32 {
    let (stored, own) = depths(map, receiver, at);
    if stored < own { 0.0 } else { 1.0 }
}

/// The depth in the texel under `at`, and the depth that it must be nearer than to be a blocker.
#[inline(always)]
fn depths(map: &Image<f32>, receiver: &Receiver, at: Vec2) -> (f32, f32) {
    let (x, y) = (fast::round(at.x - 0.5), fast::round(at.y - 0.5));
    let rise = receiver.slope.dot(&(vec2(x + 0.5, y + 0.5) - receiver.at));
    // Nothing further from the light than the point itself can shade it, and an empty texel holds 1.
    let own = fast::min(receiver.depth + fast::min(rise + receiver.clearance, 0.0), 1.0);
    (map.clamped(fast::round_to_int(x), fast::round_to_int(y)), own)
}
