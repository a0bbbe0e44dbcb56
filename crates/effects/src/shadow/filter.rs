//! Reading a shadow map: hard, filtered, and soft. Depths cannot be averaged, but the results of tests can.

use std::sync::LazyLock;

use raster::{LANES, Wide, brdf::warp::circle, prelude::*, simd::prefetch};

use super::{Receiver, blockers::Blockers};
use crate::surface::SurfacePoint;

const SEARCH_TAPS: usize = 24;
const FILTER_TAPS: usize = 48;
/// Points that are each this much of a turn further round never line up.
const GOLDEN_TURN: f32 = 0.381_966;
/// The radius of [`pcf`]'s filter, in texels.
pub(super) const PCF_RADIUS: f32 = 1.5;

/// A tap's direction, as `(cos, sin)`, and its distance as a share of the pattern's radius.
type Pattern<const N: usize> = LazyLock<[(Vec2, f32); N]>;

/// The search's taps crowd towards the middle, where the cone of a near blocker is.
static SEARCH: Pattern<SEARCH_TAPS> =
    LazyLock::new(|| spiral(|tap| (tap / (SEARCH_TAPS - 1) as f32).powf(1.5)));
static FILTER: Pattern<FILTER_TAPS> =
    LazyLock::new(|| spiral(|tap| ((tap + 0.5) / FILTER_TAPS as f32).sqrt()));

fn spiral<const N: usize>(share: fn(f32) -> f32) -> [(Vec2, f32); N] {
    std::array::from_fn(|tap| (circle(fast::fract(tap as f32 * GOLDEN_TURN)), share(tap as f32)))
}

/// One test: is the texel under the point nearer to the light?
pub(super) fn hard(map: &Image<f32>, receivers: &Wide<Receiver>) -> Wide<f32> {
    let taps = lanes!(|i| Tap::new(map, &receivers.get(i), receivers.at.get(i)));
    let stored = read(map, &taps);
    lanes!(|i| if stored[i] < taps.own.get(i) { 0.0 } else { 1.0 })
}

/// Percentage-closer filtering: the lit share of a square three texels wide. It overlaps 4x4 texels,
/// the outer ones in part, so the result changes smoothly as the point moves.
pub(super) fn pcf(map: &Image<f32>, receivers: &Wide<Receiver>) -> Wide<f32> {
    let (side, last) = (map.width(), (map.width() - 4) as f32);
    let corners = lanes!(|i| {
        let first = inline!(|at: f32| fast::floor(fast::clamp(at - PCF_RADIUS, 0.0, last)));
        let corner = vec2(first(receivers.at.x.get(i)), first(receivers.at.y.get(i)));
        (corner, index(map, corner))
    });
    // The map is too large for the cache, and a short loop has many of its lines on their way at once.
    for lane in 0..LANES {
        let first = map.pixels().as_ptr().wrapping_add(corners.1.get(lane) as usize + 2);
        (0..4).for_each(|y| prefetch(first.wrapping_add(y * side)));
    }
    let mut rows = [[[0.0; 4]; LANES]; 4];
    for lane in 0..LANES {
        let square = &map.pixels()[corners.1.get(lane) as usize..][..3 * side + 4];
        for (y, row) in rows.iter_mut().enumerate() {
            row[lane].copy_from_slice(&square[y * side..][..4]);
        }
    }
    lanes!(|i| {
        let (receiver, corner) = (receivers.get(i), corners.0.get(i));
        let overlap = inline!(|center: f32, at: f32| fast::saturate(PCF_RADIUS + 0.5 - (center - at).abs()));
        let in_row = inline!(|y: usize| {
            let blocked = inline!(|x: usize| {
                let center = corner + vec2(x as f32 + 0.5, y as f32 + 0.5);
                if rows[y][i][x] < own_depth(&receiver, center) {
                    overlap(center.x, receiver.at.x)
                } else {
                    0.0
                }
            });
            (blocked(0) + blocked(1) + blocked(2) + blocked(3))
                * overlap(corner.y + (y as f32 + 0.5), receiver.at.y)
        });
        fast::max(1.0 - (in_row(0) + in_row(1) + in_row(2) + in_row(3)) / 9.0, 0.0)
    })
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
    blockers: &Blockers,
) -> Wide<f32> {
    if blockers.nearest > blockers.furthest {
        return Wide::splat(1.0);
    } else if blockers.radius <= PCF_RADIUS {
        return pcf(map, receivers);
    }
    // Each pixel turns the pattern of taps differently, which trades bands for fine grain (Jimenez, 2014).
    let turns = lanes!(|i| circle(fast::fract(
        52.982_918 * fast::fract(points.get(i).pixel.dot(&vec2(0.067_110_56, 0.005_837_15)))
    )));
    let radii = penumbra_radii(map, receivers, &turns, spread, blockers);
    let softness = lanes!(|i| fast::saturate(radii.get(i) / PCF_RADIUS - 1.0));
    if softness.largest() <= 0.0 {
        return pcf(map, receivers);
    }
    let (mut lit, steps) = (Wide::splat(0.0), turns * radii);
    for &(direction, share) in &*FILTER {
        let offset = direction * share;
        let taps =
            lanes!(|i| Tap::new(map, &receivers.get(i), receivers.at.get(i) + turned(offset, steps.get(i))));
        let stored = read(map, &taps);
        lit.accumulate(inline!(|i| if stored[i] < taps.own.get(i) { 0.0 } else { 1.0 }));
    }
    let soft = lit / FILTER_TAPS as f32;
    if softness.ge(1.0).all() { soft } else { pcf(map, receivers).lerp(soft, softness) }
}

/// The blocker search: the mean penumbra of what lies in the cone from each point to the light.
fn penumbra_radii(
    map: &Image<f32>,
    receivers: &Wide<Receiver>,
    turns: &Wide<Vec2>,
    spread: f32,
    blockers: &Blockers,
) -> Wide<f32> {
    let (widest, [shortest, longest]) = (widest(map), blockers.search);
    let reach = lanes!(|i| fast::min(spread * (receivers.depth.get(i) + 1.0), widest));
    let may_find = |&&(_, share): &&(Vec2, f32)| {
        share * shortest <= blockers.furthest && share * longest.max(-shortest) >= blockers.nearest
    };
    let mut sums = Wide::splat(Vec2::zeros());
    for &(direction, share) in SEARCH.iter().filter(may_find) {
        let taps = lanes!(|i| {
            let offset = turned(direction, turns.get(i)) * (share * reach.get(i));
            Tap::new(map, &receivers.get(i), receivers.at.get(i) + offset)
        });
        let stored = read(map, &taps);
        sums.accumulate(inline!(|i| {
            let radius = spread * (receivers.depth.get(i) - stored[i]);
            // The cone is taken twice as wide, or the few taps would miss the penumbra's faint rim.
            let blocks = (stored[i] < taps.own.get(i)) & (share * reach.get(i) <= 2.0 * radius + 1.0);
            vec2(radius, 1.0) * f32::from(u8::from(blocks))
        }));
    }
    (sums.x / sums.y).clamp(0.0, widest)
}

#[inline(always)]
fn turned(v: Vec2, by: Vec2) -> Vec2 {
    vec2(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x)
}

channels! {
    /// One depth test: the texel to read, and its [`own_depth`].
    struct Tap { index: u32, own: f32 }
}

impl Tap {
    /// The test of the texel under `at`, or of the nearest that there is.
    #[inline(always)]
    fn new(map: &Image<f32>, receiver: &Receiver, at: Vec2) -> Self {
        let (texel, last) =
            (vec2(fast::round(at.x - 0.5), fast::round(at.y - 0.5)), (map.width() - 1) as f32);
        let held = vec2(fast::clamp(texel.x, 0.0, last), fast::clamp(texel.y, 0.0, last));
        Self { index: index(map, held), own: own_depth(receiver, texel + vec2(0.5, 0.5)) }
    }
}

#[inline(always)]
fn index(map: &Image<f32>, texel: Vec2) -> u32 {
    (fast::round_to_int(texel.y) * map.width() as i32 + fast::round_to_int(texel.x)) as u32
}

/// The depths under the `taps`. Plain reads, in a loop of their own, are three times as quick as SIMD's gathers.
#[inline(always)]
fn read(map: &Image<f32>, taps: &Wide<Tap>) -> [f32; LANES] {
    let (mut stored, depths) = ([0.0; LANES], map.pixels());
    stored.iter_mut().enumerate().for_each(|(lane, stored)| *stored = depths[taps.index.get(lane) as usize]);
    stored
}

/// The depth that the texel at `center` must be nearer than to be a blocker.
#[inline(always)]
fn own_depth(receiver: &Receiver, center: Vec2) -> f32 {
    let rise = receiver.slope.dot(&(center - receiver.at));
    // Nothing further from the light than the point itself can shade it, and an empty texel holds 1.
    fast::min(receiver.depth + fast::min(rise + receiver.clearance, 0.0), 1.0)
}
