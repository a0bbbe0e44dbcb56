//! Marking drawn curves. There are many right ways to draw one, so a drawing is judged by what it must show.

use std::collections::BTreeSet;

use super::*;

/// An inked pixel that is not joined to the first, even by corners.
fn gap(ink: &Image<f32>) -> Option<(usize, usize)> {
    let mut apart =
        BTreeSet::from_iter(ink.enumerate().filter(|(_, ink)| **ink > 0.0).map(|(pixel, _)| pixel));
    let mut waiting = Vec::from_iter(apart.pop_first());
    while let Some((x, y)) = waiting.pop() {
        let neighbours = (0..9).map(|i| ((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)));
        waiting.extend(neighbours.filter(|pixel| apart.remove(pixel)));
    }
    apart.pop_first()
}

/// What is wrong with `ink` as a drawing of `curve`.
fn fault(ink: &Image<f32>, curve: &dyn Fn(f32) -> Vec2, is_smooth: bool) -> Option<String> {
    let points: Vec<Vec2> = (0..=2000u16).map(|i| curve(f32::from(i) / 2000.0)).collect();
    let around = |point: Vec2, reach: f32| {
        let range =
            |middle: f32, size: usize| (middle - reach) as usize..size.min((middle + reach + 1.0) as usize);
        let columns = range(point.x, ink.width());
        range(point.y, ink.height()).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    };
    let holds = |point: Vec2| {
        (0.0..ink.width() as f32).contains(&point.x) && (0.0..ink.height() as f32).contains(&point.y)
    };
    let stays_inside = points.iter().all(|&point| holds(point));
    // The way from the curve to each pixel's centre.
    let mut offsets = ink.map(|_| Vec2::repeat(99.0));
    for (point, (x, y)) in
        points.iter().flat_map(|&point| around(point, 3.0).map(move |pixel| (point, pixel)))
    {
        if (key::center(x, y) - point).norm_squared() < offsets[(x, y)].norm_squared() {
            offsets[(x, y)] = key::center(x, y) - point;
        }
    }
    let inked: Vec<_> = ink
        .enumerate()
        .filter(|(_, ink)| **ink != 0.0)
        .map(|(pixel, &ink)| (pixel, ink, offsets[pixel]))
        .collect();
    let stray: Vec<_> =
        inked.iter().filter(|(.., offset)| offset.norm() > if is_smooth { 3.1 } else { 1.6 }).collect();
    if let Some((pixel, ..)) = stray.first() {
        let is_on_border = stray
            .iter()
            .all(|((x, y), ..)| *x == 0 || *y == 0 || *x + 1 == ink.width() || *y + 1 == ink.height());
        let why = if is_on_border && !stays_inside {
            "All such pixels are on the image's border, as when points that are outside are clamped, not skipped. `-3.0 as usize` is 0."
        } else if is_smooth {
            "Look at the curve's points, and at the ink round each, which must have faded to 0 at 3 pixels."
        } else {
            "Look at the curve's points, and at how each becomes a pixel."
        };
        return Some(format!("Pixel {pixel:?} has ink, but is too far from the curve. {why}"));
    }
    if let Some((pixel, ink, _)) =
        inked.iter().find(|(_, ink, _)| !(if is_smooth { 0.0 } else { 0.999 }..1.001).contains(ink))
    {
        let rule = if is_smooth && (*ink < 0.0 || ink.is_nan()) {
            "Ink runs from 0 to 1: clamp it, and do not divide by a distance that may be 0."
        } else if is_smooth {
            "Ink runs from 0 to 1, however near a point is, and however many reach a pixel."
        } else {
            "Set it to exactly 1."
        };
        return Some(format!("Pixel {pixel:?} has the ink {ink}. {rule}"));
    }
    let is_bare = |point: Vec2| {
        !around(point, 2.0).any(|(x, y)| ink[(x, y)] > 0.0 && (key::center(x, y) - point).norm() < 1.35)
    };
    let due = (0..points.len())
        .filter(|&i| points[i.saturating_sub(6)..points.len().min(i + 7)].iter().all(|&point| holds(point)));
    let bare: Vec<usize> = due.clone().filter(|&i| is_bare(points[i])).collect();
    if let (Some(&first), Some(&last)) = (bare.first(), bare.last()) {
        let [from, to] = [first, last].map(|i| rounded(i as f64 / 2000.0, 2));
        return Some(match bare.windows(2).filter(|pair| pair[1] > pair[0] + 1).count() {
            _ if !points[..first].iter().chain(&points[..1]).all(|&point| holds(point)) && bare.len() == due.filter(|&i| i >= first).count() => "Nothing is drawn once the curve has been outside the image. Skip only the points that are outside, since it may come back.".into(),
            _ if is_smooth && inked.len() > 60 && bare.len() > 1800 => "There is ink near the curve, but hardly any on it.".into(),
            _ if inked.is_empty() && points.iter().all(|point| point.min() < 1.0 || !holds(point.add_scalar(1.0))) => "Nothing is drawn of a curve in the image's outermost row or column. Points from 0 up to the width and the height are in the image.".into(),
            _ if inked.is_empty() && is_smooth => "Nothing is drawn. Do the loops run, do the pixels pass your test of being in the image, is the new ink above 0, and is it the larger of the old ink and the new that is kept?".into(),
            _ if inked.is_empty() => "Nothing is drawn. Does t run from 0 to 1 in fractions, and do the points pass your test of being in the image?".into(),
            _ if inked.iter().all(|((x, y), ..)| [0, 2000].iter().any(|&end| (key::center(*x, *y) - points[end]).norm() < 4.0)) => "Only an end of the curve has ink, or both ends. Does t take the values between 0 and 1? Dividing whole numbers rounds down.".into(),
            _ if bare.len() < 10 && first > 10 && last < 1990 => format!("The curve has a gap at {}. Is the step of t 0.001 or less?", show(points[first])),
            ..=3 => format!("There is no ink at places between t = {from} and {to}, from {}. Does t go all the way, and is every pixel of the image allowed?", show(points[first])),
            gaps => format!("The curve has {} gaps, the first at {}. Is the step of t 0.001 or less?", gaps + 1, show(points[first])),
        });
    }
    if let Some(pixel) = gap(ink).filter(|_| stays_inside) {
        return Some(format!(
            "The curve has a gap beside pixel {pixel:?}. Is the step of t 0.001 or less, and is each point drawn in the pixel that it rounds down to?"
        ));
    }
    // Round a single point, no neighbour can make up for a pixel that the pen skips.
    if is_smooth && (points[0] - points[1000]).norm() < 1e-3 {
        let reach = inked
            .iter()
            .filter(|(_, ink, _)| *ink > 0.01)
            .map(|(.., offset)| offset.norm())
            .fold(0.0, f32::max);
        let skipped = offsets
            .enumerate()
            .find(|&(pixel, offset)| ink[pixel] == 0.0 && offset.norm() < (reach - 0.1).min(0.9));
        return skipped.map(|(pixel, _)| format!("Pixel {pixel:?} has no ink, though one farther from the curve has. Visit all the pixels round each point, with a loop over x inside one over y."));
    }
    if inked.len() < 150 {
        return None;
    }
    let mean_ink = |distances: std::ops::Range<f32>| {
        let within: Vec<f32> = offsets
            .enumerate()
            .filter(|(_, offset)| distances.contains(&offset.norm()))
            .map(|(pixel, _)| ink[pixel])
            .collect();
        within.iter().sum::<f32>() / within.len().max(1) as f32
    };
    let drift = inked.iter().map(|(_, ink, offset)| offset * *ink).sum::<Vec2>()
        / inked.iter().map(|(_, ink, _)| ink).sum::<f32>();

    let is_faint = |(_, ink, offset): &&(_, f32, Vec2)| stays_inside && offset.norm() < 0.2 && *ink < 0.3;
    let (on, off) = (mean_ink(0.0..0.3), mean_ink(0.6..1.2));
    if is_smooth && inked.iter().filter(|(_, ink, _)| *ink < 0.95).count() < inked.len() / 10 {
        Some("Nearly every pixel has full ink or none. Give each the most that any one point gives it, by their distance.".into())
    } else if is_smooth && (on < 0.5 || on <= off) {
        Some(format!(
            "Pixels on the curve have the ink {on:.2} on average, and those beside it {off:.2}. It should be near 1 on the curve, and fade."
        ))
    } else if let Some((pixel, ink, _)) =
        inked.iter().find(is_faint).filter(|_| is_smooth && drift.norm() < 0.12)
    {
        Some(format!(
            "Pixel {pixel:?} is on the curve, but has the ink {ink:.2}. Is the step of t 0.001 or less, and does a pixel keep the largest ink that it is given?"
        ))
    } else if drift.norm() > if is_smooth { 0.12 } else { 0.3 } {
        Some(format!(
            "On average the ink lies {:.1} pixels to one side of the curve. Pixel (x, y) runs from x to x + 1: a point is in the pixel that it rounds down to, the centre is at + 0.5, and neighbours lie on both sides.",
            drift.norm()
        ))
    } else {
        None
    }
}

fn drawing(size: (usize, usize), controls: &[(f32, f32)], is_smooth: bool) -> Case {
    let controls: Vec<Vec2> = controls.iter().map(|&(x, y)| vec2(x, y)).collect();
    let leaves =
        controls.iter().any(|p| p.min() < 1.0 || p.x > size.0 as f32 - 1.0 || p.y > size.1 as f32 - 1.0);
    let traits = [
        (leaves, "the curve reaches the image's border, or leaves it"),
        (controls.len() != 4, "there are not four control points"),
    ];
    let case = Case::new(
        format!("controls = {}, on a {}x{} image", show(&controls[..]), size.0, size.1),
        move |answers| {
            let mut ink = Image::new(size.0, size.1, 0.0).expect("the size is a possible one");
            (if is_smooth { answers.draw_smooth_curve } else { answers.draw_curve })(&controls, &mut ink);
            let right = |t| key::de_casteljau(&controls, t);
            let Some(found) = fault(&ink, &right, is_smooth) else {
                return Outcome::judged("ink all along the curve, and nowhere else", None);
            };
            let others: [(&dyn Fn(f32) -> Vec2, &str); 6] = [
                (&|t| right(2.0 * t), "The curve goes on past its last control point. t stops at 1."),
                (&|t| right(t).yx(), "x and y are swapped."),
                (
                    &|t| key::de_casteljau(&controls[..controls.len().min(4)], t),
                    "It draws the curve of the first four control points. Use them all.",
                ),
                (
                    &|t| key::de_casteljau(&controls[..(controls.len() - 1).max(1)], t),
                    "It draws the curve without its last control point.",
                ),
                (
                    &|t| controls[0].lerp(&controls[controls.len() - 1], t),
                    "It draws a straight line from the first control point to the last.",
                ),
                (
                    &|t| vec2(right(t).x, size.1 as f32 - right(t).y),
                    "The curve is upside down. Positions are already measured from the top.",
                ),
            ];
            let is_drawn = ink.pixels().iter().any(|&ink| ink != 0.0);
            let other = others.iter().find(|(curve, _)| is_drawn && fault(&ink, curve, is_smooth).is_none());
            Outcome::judged(
                found.split(". ").next().unwrap_or_default(),
                Some(other.map_or(found.clone(), |(_, hint)| (*hint).into())),
            )
        },
    );
    case.when(&traits)
}

pub fn drawings(is_smooth: bool) -> Vec<Case> {
    let case = |size, controls: &[(f32, f32)]| drawing(size, controls, is_smooth);
    let mut cases = vec![
        case((120, 120), &[(10.0, 110.0), (50.3, 90.0), (60.0, 20.7), (110.0, 10.0)]),
        case((200, 90), &[(10.0, 20.0), (190.0, 71.0)]),
        case((90, 200), &[(10.0, 10.0), (80.0, 50.0), (60.0, 190.0)]),
        case((120, 90), &[(-30.0, 20.0), (60.0, -50.0), (40.0, 170.0), (70.0, 130.0), (150.0, 30.0)]),
        case((120, 90), &[(10.0, 80.0), (130.0, -60.0), (-30.0, -60.0), (110.0, 80.0)]),
        case((120, 90), &[(20.0, 10.0), (200.0, 60.0), (60.0, 160.0), (20.0, 50.0)]),
        case((700, 500), &[(20.0, 480.0), (200.0, 300.0), (450.0, 250.0), (680.0, 100.0)]),
        case((40, 30), &[(20.5, 10.5)]),
        case((40, 30), &[(0.1, 0.1), (39.9, 0.1)]),
        case((40, 30), &[(0.1, 0.1), (0.1, 29.9)]),
        case((40, 30), &[(39.9, 0.1), (39.9, 29.9)]),
        case((40, 30), &[(0.1, 29.9), (39.9, 29.9)]),
        case((40, 30), &[(20.9, 10.5)]),
        case((40, 30), &[(20.9, 10.8)]),
        case((40, 30), &[(20.1, 10.2)]),
    ];
    cases.extend([0, 1].into_iter().filter(|_| is_smooth).map(cross_sections));
    cases
}

/// A smooth drawing on an image of 31 by 31.
fn smoothed(answers: &Answers, controls: &[Vec2]) -> Image<f32> {
    let mut ink = Image::new(31, 31, 0.0).expect("the size is a possible one");
    (answers.draw_smooth_curve)(controls, &mut ink);
    ink
}

/// The ink of pixels 12 to 18 along `axis`, which a straight line crosses at `place`.
fn cross_section(answers: &Answers, axis: usize, place: f32) -> [f32; 7] {
    let ink = smoothed(answers, &[5.0, 26.0].map(|end| [vec2(place, end), vec2(end, place)][axis]));
    std::array::from_fn(|i| ink[[(12 + i, 15), (15, 12 + i)][axis]])
}

fn shown(inks: [f32; 7]) -> String {
    inks.map(|ink| rounded(ink.into(), 2)).join(", ")
}

/// Slides a straight line across one pixel. The ink must follow it.
fn cross_sections(axis: usize) -> Case {
    let name = ["x", "y"][axis];
    Case::new(format!("straight lines at {name} = 15.1, 15.5 and 15.9, on a 31x31 image"), move |answers| {
        let [low, middle, high] = [15.1, 15.5, 15.9].map(|place| cross_section(answers, axis, place));
        let faults = [
            (middle[3] < 0.85, "A pixel whose centre is on the curve should get nearly full ink."),
            (
                (0..7).all(|i| (low[i] - high[i]).abs() < 0.01),
                "The ink is the same with the curve near either side of a pixel, so the edges are still jagged. Each neighbour must get its own ink, measured from the curve's exact point to each pixel's centre, not in whole pixels.",
            ),
            (
                (0..7).any(|i| (low[i] - high[6 - i]).abs() > 0.05),
                "Pixels equally far from the curve get different ink on its two sides. Visit as many neighbours on each side, and measure to their centres.",
            ),
            (
                [high[3], high[4], high[2], high[5], high[1]].windows(2).any(|pair| pair[1] > pair[0] + 0.01),
                "A pixel farther from the curve gets more ink than a nearer one.",
            ),
        ];
        let text = [("15.1", low), ("15.5", middle), ("15.9", high)]
            .map(|(place, inks)| format!("at {place}, {name} = 12 to 18 have the ink {}", shown(inks)));
        Outcome::judged(
            text.join("\n"),
            faults.iter().find(|(holds, _)| *holds).map(|&(_, hint)| hint.into()),
        )
    })
}

/// Which pixels a curve that is a single point inks.
pub fn nib(_: &[Trial], answers: &Answers) -> Option<String> {
    [vec2(5.2, 9.2), vec2(5.8, 9.8)].into_iter().find_map(|point| {
        let mut ink = Image::new(15, 15, 0.0).ok()?;
        (answers.draw_curve)(&[point], &mut ink);
        let inked = Vec::from_iter(
            ink.enumerate().filter(|(_, ink)| **ink != 0.0).map(|(pixel, _)| format!("{pixel:?}")),
        );
        ((1..10).contains(&inked.len()) && inked != ["(5, 9)"]).then(|| {
            format!("The lone point {} inks {}, and should ink just (5, 9).", show(point), listed(&inked))
        })
    })
}

/// Tells a fault in the ink that one point gives from one in how the points' inks combine.
pub fn pen(_: &[Trial], answers: &Answers) -> Option<String> {
    let (start, end) = (vec2(5.5, 15.5), vec2(25.5, 15.5));
    let (line, across) = (smoothed(answers, &[start, end]), cross_section(answers, 1, 15.5));
    let dot = smoothed(answers, &[vec2(15.5, 15.5)]);
    let (peak, rings) = (dot[(15, 15)], [15, 16, 17, 18].map(|x| dot[(x, 15)]));
    let is_spoilt = (0.85..1.001).contains(&peak) && across[3] < 0.8 * peak;
    let hint = if line.pixels().iter().all(|&ink| ink == 0.0) {
        return None;
    } else if is_spoilt && line[(25, 15)] > 0.9 * peak {
        "A lone point and the end of a line get full ink, but the rest of the line has less, as when later, farther points lower the ink that nearer ones gave. Keep the larger of the old ink and the new."
    } else if is_spoilt && line[(5, 15)] > 0.9 * peak {
        "A lone point and the start of a line get full ink, but the rest of the line has less, as when a pixel keeps the first ink that it gets. Keep the largest."
    } else if is_spoilt {
        "A lone point gets full ink, but a line has less, so the points' inks are combined wrongly. Keep the largest."
    } else if peak > 300.0 {
        "A curve that stays at a pixel's centre gives it far more than full ink. Are inks added up, or divided by a distance near 0?"
    } else if rings.windows(2).any(|pair| pair[1] > pair[0] + 0.01) || dot[(17, 17)] > rings[2] + 0.01 {
        "Round a lone point, the ink rises with the distance in places. It should only fall, and then stay at 0."
    } else {
        return Some(format!(
            "Across a line through the middle pixel's centre, seven pixels have the ink {}.",
            shown(across)
        ));
    };
    Some(hint.into())
}
