//! Marking the surface area heuristic.
//!
//! Right answers try different cuts, so the boxes stand in clusters, evenly spaced along the longest axis, and are
//! few. Sorting, buckets and cutting at twelfths then all try the cuts between clusters, and one of those is the
//! mark to meet. The clusters differ in thickness, so that a wrong cost prefers another.

use textbook::bvh::{median_split, surface_area};

use super::*;

fn sides(boxes: &[Bounds], left: &[usize]) -> Option<[(Bounds, f32); 2]> {
    let right: Vec<usize> = (0..boxes.len()).filter(|i| !left.contains(i)).collect();
    let side =
        |side: &[usize]| Some((side.iter().map(|&i| boxes[i]).reduce(Bounds::union)?, side.len() as f32));
    (left.len() + right.len() == boxes.len()).then(|| Some([side(left)?, side(&right)?]))?
}

fn cost(boxes: &[Bounds], left: &[usize]) -> Option<f32> {
    Some(sides(boxes, left)?.iter().map(|&(bounds, count)| surface_area(bounds) * count).sum())
}

/// Styles: every axis or the longest (bit 0), and every cut or only those between different centres (bit 1).
fn model(boxes: &[Bounds]) -> Vec<usize> {
    let spread = Bounds::of(boxes.iter().map(Bounds::center)).size();
    let (longest, shortest) = (spread.imax(), spread.imin());
    let axes = slips! { if style().is_multiple_of(2) { 0..3 } else { longest..longest + 1 };
        "one-axis" => 0..1, "Only the x axis seems to be tried. Try all three, or the longest.";
        "axis-left-out" => 0..2, "The z axis does not seem to be tried. Try all three, or the longest.";
        "one-axis" => 1..2, "Only the y axis seems to be tried. Try all three, or the longest.";
        "shortest-axis" => shortest..shortest + 1, "The shortest axis seems to be cut. Cut the longest.";
        "one-axis" => 2..3, "Only the z axis seems to count. Keep the best cut of all three axes, or use the longest.";
    };
    let faces = slip_among(
        9,
        "face-left-out",
        "Its cuts are those of an area in which one pair of faces is missing, or counted in place of another. The surface area is 2 (xy + yz + zx).",
    );
    let measure = |bounds: Bounds| {
        if let Some(way) = faces {
            let areas = bounds.size().component_mul(&bounds.size().yzx());
            return areas.sum() - areas[way % 3] + if way < 3 { 0.0 } else { areas[(way + way / 3) % 3] };
        }
        slips! { surface_area(bounds);
            "volume" => bounds.size().product(), "Its cuts are those that minimise volume · count. The heuristic uses surface area.";
            "perimeter" => bounds.size().sum(), "Its cuts are those that minimise (x + y + z) · count. The surface area is 2 (xy + yz + zx).";
            "diagonal" => bounds.size().norm_squared(), "Its cuts are those that minimise (x² + y² + z²) · count. The surface area is 2 (xy + yz + zx).";
            "diagonal" => bounds.size().norm(), "Its cuts are those that minimise the diagonal · count. The surface area is 2 (xy + yz + zx).";
            "one-face" => bounds.size().x * bounds.size().y, "Its cuts are those that minimise the area of one face. The surface area is 2 (xy + yz + zx).";
        }
    };
    let price = |left: &Vec<usize>| {
        sides(boxes, left).map_or(f32::INFINITY, |[(a, m), (b, n)]| {
        let [a, b] = slips! { [a, b];
            "box-holds-origin" => [a, b].map(|side| side.union(Bounds::of([Vec3::zeros()]))), "Its cuts are those that come of each side's box taking in the origin. Start it from `Bounds::EMPTY`.";
        }.map(measure);
        slips! { a * m + b * n;
            "no-counts" => a + b, "Its cuts are those that minimise the two areas alone. Multiply each by its number of boxes.";
            "counts-swapped" => a * n + b * m, "Its cuts are those that come of multiplying each area by the other side's count.";
            "left-only" => a * m, "Its cuts are those that minimise the left side's cost alone, as when the first cut is always kept.";
            "right-only" => b * n, "Its cuts are those that minimise the right side's cost alone, as when the last cut is always kept.";
            "one-count" => (a + b) * m, "Its cuts are those that come of multiplying both areas by the left side's count.";
            "one-count" => (a + b) * n, "Its cuts are those that come of multiplying both areas by the right side's count.";
            "whole-count" => a * m + b * (m + n), "Its cuts are those that come of multiplying the right area by the count of all the boxes.";
            "count-missing" => a * m + b, "Its cuts are those that come of leaving out the right side's count.";
            "count-missing" => a + b * n, "Its cuts are those that come of leaving out the left side's count.";
            "sides-multiplied" => a * m * b * n, "Its cuts are those that minimise the product of the two sides' costs. Add them.";
            "sides-balanced" => (a * m - b * n).abs(), "Its cuts are those that make the two sides' costs most alike. Minimise their sum.";
            "dearest-cut" => -a * m - b * n, "It keeps the dearest cut. Keep the cheapest.";
        }
    })
    };
    let mut cuts = Vec::new();
    for axis in axes {
        let (mut order, place) = (Vec::from_iter(0..boxes.len()), |i: usize| {
            (slips! { boxes[i].center();
                "sorted-by-size" => boxes[i].size(), "The boxes seem to be sorted by their sizes. Sort them by their centres.";
            })[axis]
        });
        if !slip("unsorted", "It cuts the list in the order given. Sort the indices by their boxes' centres.")
        {
            order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        }
        let places = (1..boxes.len()).filter(|&k| style() < 2 || place(order[k - 1]) != place(order[k]));
        cuts.extend(places.map(|k| order[..k].to_vec()));
    }
    let last = cuts.last().cloned().unwrap_or(vec![0]);
    let best = cuts
        .into_iter()
        .map(|cut| (price(&cut), cut))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(vec![0], |(_, cut)| cut);
    slips! { best;
    "last-cut-kept" => last, "It always returns the last cut that it tries. Update the best cost together with the best cut.";
    "places-for-indices" => (0..best.len()).collect(), "It returns places in the sorted list. Return the boxes' own indices."; }
}

/// What sort of division `left` is.
fn symptoms(boxes: &[Bounds], left: &[usize]) -> Symptoms {
    let is_valid = cost(boxes, left).is_some();
    let is_cut_along = |axis: usize| {
        let (ours, theirs): (Vec<_>, Vec<_>) = (0..boxes.len()).partition(|i| left.contains(i));
        let [a, b] = [ours, theirs].map(|side| Bounds::of(side.iter().map(|&i| boxes[i].center())));
        a.max[axis] <= b.min[axis] || b.max[axis] <= a.min[axis]
    };
    let (cuts, longest) =
        ([0, 1, 2].map(is_cut_along), Bounds::of(boxes.iter().map(Bounds::center)).size().imax());
    let all = [
        (
            left == [0],
            "Each wrong result is [0], as when no cut is ever taken as the best. Look at the cost of a cut, at how the best cost starts, and at when it is replaced.",
        ),
        (
            left.len() == 1,
            "Each wrong division has just one box on the left, as when the first cut tried is kept. Look at the cost of a cut, at how the best cost starts, and at when it is replaced.",
        ),
        (
            left.len() + 1 == boxes.len(),
            "Each wrong division has just one box on the right, as when the last cut tried is kept. Look at the cost of a cut, and at whether the best cost is updated together with the best cut.",
        ),
        (
            left.iter().all(|&i| i < left.len()),
            "Each wrong division takes the first boxes in the order given. Are they sorted by centre, and are their own indices returned?",
        ),
        (
            cuts[0],
            "Each wrong division is a cut along x. Look at how the axis is chosen, and at the cost of a cut.",
        ),
        (
            cuts[1],
            "Each wrong division is a cut along y. Look at how the axis is chosen, and at the cost of a cut.",
        ),
        (
            cuts[2],
            "Each wrong division is a cut along z. Look at how the axis is chosen, and at the cost of a cut.",
        ),
        (
            cuts[longest],
            "Each wrong division is a cut along the longest axis, but at a dear place. Look at the cost of a cut, at which places are tried, and at which is returned.",
        ),
        (
            !cuts[longest],
            "No wrong division is a cut along the longest axis. Look at how the axis is chosen, at the cost of a cut, and at the order in which the returned boxes were sorted.",
        ),
        (
            cuts.contains(&true),
            "The boxes are always divided by a plane. Look at which cuts are tried, at the cost of each, and at how the cheapest is kept.",
        ),
    ];
    all.map(|(holds, text)| (holds && is_valid, text)).into()
}

fn case(boxes: Vec<Bounds>, least: f32) -> Case {
    let divided = boxes.clone();
    let case = Case::new(format!("boxes = {}", show(&boxes[..])), move |answers| {
        let left = (answers.sah_split)(&boxes);
        let Some(spent) = cost(&boxes, &left) else {
            let how = if left.is_empty() {
                "The left child is empty."
            } else if (0..boxes.len()).all(|i| left.contains(&i)) {
                "The right child is empty."
            } else {
                "An index is repeated, or past the end."
            };
            return Outcome::judged(
                format!("{left:?}"),
                Some(format!(
                    "{how} Return some but not all of the indices, each once. Look at where the cut starts and ends, and at boxes whose centres are equal."
                )),
            );
        };
        let dear = format!(
            "A cut along the longest axis costs only {}, by area · count + area · count.",
            show(least)
        );
        let outcome = Outcome::judged(
            format!("{left:?}, which costs {}", show(spent)),
            (spent > least * 1.002).then_some(dear),
        );
        Outcome { numbers: vec![(spent / least).into()], ..outcome }
    });
    case.measuring(&[("the least cost", least), ("the number of boxes", divided.len() as f32)])
        .symptoms(move |answers| symptoms(&divided, &(answers.sah_split)(&divided)))
}

fn clusters(dice: &mut Dice) -> Option<Case> {
    let (axis, scale, mut boxes) = (dice.count(0, 2), dice.scale(-1..=4), Vec::new());
    for slot in 0..5u8 {
        let count = dice.count(usize::from(slot % 4 == 0), 3);
        let [mut min, mut size] = [dice.vec3(0.5), dice.vec3(1.4).map(|x| x * x + 0.01)];
        (min[axis], size[axis]) = (f32::from(slot), 0.5);
        boxes.extend(vec![Bounds { min: min * scale, max: (min + size) * scale }; count]);
    }
    let cuts = (1..boxes.len()).filter(|&k| boxes[k - 1].min[axis] != boxes[k].min[axis]);
    let costs = cuts.filter_map(|k| Some((cost(&boxes, &Vec::from_iter(0..k))?, k)));
    let (least, best) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| boxes.len() <= 8)?;
    let ends = [best == 1, best + 1 == boxes.len()];
    (1..boxes.len()).for_each(|i| boxes.swap(i, i - dice.count(0, i)));
    Some(case(boxes, least).when(&[
        (axis != 0, "the longest axis is not x"),
        (axis != 1, "the longest axis is not y"),
        (axis != 2, "the longest axis is not z"),
        (ends[0], "the cheapest cut is the first, with one box before it"),
        (ends[1], "the cheapest cut is the last, with one box after it"),
        (scale > 5.0, "the boxes are large"),
    ]))
}

pub fn exercise(list: &mut Vec<Exercise>) {
    fn cube(x: f32) -> Bounds {
        Bounds::of([Vec3::x() * x, Vec3::x() * x + Vec3::repeat(1.0)])
    }
    let alike = |_| vec![case(vec![cube(0.0); 3], 18.0), case(vec![cube(2.0), cube(0.0)], 12.0)];
    exercise!(list, sah_split, clusters)
        .bonus()
        .fixed(alike)
        .model(model)
        .model_styles(4)
        .strictness(12)
        .mistake(
            "median-split",
            median_split,
            "This divides into equal halves. Try several places, and keep the cheapest.",
        );
}
