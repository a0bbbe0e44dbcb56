//! Marking assignment 4. There are many right ways to draw a curve, so a drawing is judged by what it must show.

use super::*;

fn de_casteljau(controls: &[Vec2], t: f32) -> Vec2 {
    let (t, count) = (at("t", t), controls.len());
    let mut b = slips! { controls;
        "four-points-only" => &controls[..count.min(4)], "Control points after the fourth are ignored. Use them all.";
        "one-round" => &controls[..count.min(2)], "The result depends on the first two control points only. Repeat on all the new points until one is left.";
        "last-point-ignored" => &controls[..(count - 1).max(1)], "The last control point never counts: a round or a side is missing.";
        "first-point-ignored" => &controls[1.min(count - 1)..], "The first control point never counts.";
    }.to_vec();
    let (stay, go) = slips! { (1.0 - t, t); "t-reversed" => (t, 1.0 - t), "The curve runs backwards. The point t of the way from a to b is (1 − t) · a + t · b."; };
    let (stay, go) =
        (at("the weight 1 − t of the earlier point", stay), at("the weight t of the later point", go));
    let lerp = |a: Vec2, b: Vec2| stay * a + go * b;
    while b.len() > 1 {
        let last = b.len() - 1;
        b = slips! { b.windows(2).map(|pair| lerp(pair[0], pair[1])).collect();
            "overwritten-too-soon" => (0..last).map(|i| b[i..].iter().copied().rev().reduce(|later, point| lerp(point, later)).unwrap_or(b[i])).collect(), "A round blends with points that it has already overwritten. In place, go from the first point to the last, or else fill a new list.";
            "overwritten-too-soon" => (1..=last).map(|i| b[..=i].iter().copied().reduce(lerp).unwrap_or(b[i])).collect(), "Each point is blended with the result so far. A round blends each two neighbours of the round before.";
            "not-neighbours" => b[1..].iter().map(|&point| lerp(b[0], point)).collect(), "Each point is blended with the first. Blend it with its neighbour.";
            "not-neighbours" => b.chunks(2).map(|pair| lerp(pair[0], pair[pair.len() - 1])).collect(), "The points are taken two by two. The pairs overlap: 0 and 1, 1 and 2, and so on.";
            "straight-line" => vec![lerp(b[0], b[last])], "Only the first and the last control point count, so the curve is a straight line.";
            "no-binomials" => vec![b.iter().zip(0..).map(|(point, i)| point * stay.powi(last as i32 - i) * go.powi(i)).sum()], "The Bernstein polynomials lack their binomial coefficients.";
        };
    }
    b[0]
}

fn point_case(dice: &mut Dice) -> Option<Case> {
    let (count, t, scale) = (dice.count(1, 12), dice.number(0.0, 1.0), dice.scale(-1..=2));
    let controls: Vec<Vec2> = (0..count).map(|_| dice.vec2(9.0) * scale).collect();
    let shown = format!(", controls = {}", show(&controls[..]));
    Some(
        case!(t => move |answers| (answers.de_casteljau)(&controls, t).into())
            .showing(&shown)
            .unit(scale)
            .when(&[
                (count == 1, "there is one control point"),
                (count > 1, "there are two control points or more"),
                (count > 2, "there are three control points or more, and so several rounds"),
                (count > 4, "there are five control points or more"),
                (count != 4, "there are not four control points"),
            ]),
    )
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
        let why = if is_on_border {
            "All such pixels are on the image's border: skip points that are outside, rather than clamp them. `-3.0 as usize` is 0."
        } else {
            "Ink belongs only next to the curve."
        };
        return Some(format!("Pixel {pixel:?} has ink, but is too far from the curve. {why}"));
    }
    if let Some((pixel, ink, _)) =
        inked.iter().find(|(_, ink, _)| !(if is_smooth { 0.0 } else { 0.999 }..1.001).contains(ink))
    {
        let rule = if is_smooth {
            "Ink runs from 0 to 1, and many points reach each pixel: keep the largest value, not the sum."
        } else {
            "Set it to exactly 1."
        };
        return Some(format!("Pixel {pixel:?} has the ink {ink}. {rule}"));
    }
    let holds = |point: Vec2| {
        (0.0..ink.width() as f32).contains(&point.x) && (0.0..ink.height() as f32).contains(&point.y)
    };
    let is_bare = |point: Vec2| {
        !around(point, 2.0).any(|(x, y)| ink[(x, y)] > 0.0 && (key::center(x, y) - point).norm() < 1.35)
    };
    let due = (0..points.len())
        .filter(|&i| points[i.saturating_sub(6)..points.len().min(i + 7)].iter().all(|&point| holds(point)));
    let bare: Vec<usize> = due.clone().filter(|&i| is_bare(points[i])).collect();
    if let (Some(&first), Some(&last)) = (bare.first(), bare.last()) {
        let [from, to] = [first, last].map(|i| rounded(i as f64 / 2000.0, 2));
        let overwriting = if is_smooth { " Can a later point overwrite ink with less?" } else { "" };
        return Some(match bare.windows(2).filter(|pair| pair[1] > pair[0] + 1).count() {
            _ if !points[..first].iter().chain(&points[..1]).all(|&point| holds(point)) && bare.len() == due.filter(|&i| i >= first).count() => "Nothing is drawn once the curve has been outside the image. Skip such points with `continue`, since it may come back.".into(),
            _ if is_smooth && !inked.is_empty() && first == 0 && last > 1900 && !is_bare(points[2000]) => "The ink does not stay on the curve, but for its end. If later points overwrite it with less, keep the larger of the old ink and the new.".into(),
            _ if inked.is_empty() => "Nothing is drawn. Does t run from 0 to 1 in fractions, and do the points pass your test of being in the image?".into(),
            ..=3 => format!("There is no ink at places between t = {from} and {to}, from {}. Does t go all the way, and is every pixel of the image allowed?{overwriting}", show(points[first])),
            gaps => format!("The curve has {} gaps, the first at {}. Is the step of t 0.001 or less?{overwriting}", gaps + 1, show(points[first])),
        });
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
    let (on, off) = (mean_ink(0.0..0.3), mean_ink(0.6..1.2));
    if is_smooth && inked.iter().filter(|(_, ink, _)| *ink < 0.95).count() < inked.len() / 10 {
        Some("Nearly every pixel has full ink or none. Give each the most that any one point gives it, by their distance.".into())
    } else if is_smooth && (on < 0.5 || on <= off) {
        Some(format!(
            "Pixels on the curve have the ink {on:.2} on average, and those beside it {off:.2}. It should be near 1 on the curve and fade, and a later point must not overwrite a nearer one's ink."
        ))
    } else if drift.norm() > if is_smooth { 0.12 } else { 0.3 } {
        Some(format!(
            "On average the ink is ({:.1}, {:.1}) pixels off the curve. Pixel (x, y) runs from x to x + 1: a point is in the pixel that it rounds down to, the centre is at + 0.5, and neighbours lie on both sides.",
            drift.x, drift.y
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
            let others: [(&dyn Fn(f32) -> Vec2, &str); 3] = [
                (
                    &|t| (answers.de_casteljau)(&controls, t),
                    "It draws the curve that your `de_casteljau` gives, which is wrong. Mend that first.",
                ),
                (&|t| right(t).yx(), "x and y are swapped."),
                (
                    &|t| vec2(right(t).x, size.1 as f32 - right(t).y),
                    "The curve is upside down. Positions are already measured from the top.",
                ),
            ];
            let is_drawn = ink.pixels().iter().any(|&ink| ink != 0.0);
            let other = others.iter().find(|(curve, _)| {
                is_drawn && matches!(panics::catch(|| fault(&ink, curve, is_smooth)), Ok(None))
            });
            Outcome::judged(
                found.split(". ").next().unwrap_or_default(),
                Some(other.map_or(found.clone(), |(_, hint)| (*hint).into())),
            )
        },
    );
    case.when(&traits)
}

fn drawings(is_smooth: bool) -> Vec<Case> {
    let case = |size, controls: &[(f32, f32)]| drawing(size, controls, is_smooth);
    vec![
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
    ]
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, de_casteljau, point_case).model(de_casteljau).parts(&["x", "y"]);
    exercise!(list, draw_curve, |_| None).count(0).fixed(|_| drawings(false));
    exercise!(list, draw_smooth_curve, |_| None).bonus().count(0).fixed(|_| drawings(true));
}
