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
    let longest = Bounds::of(boxes.iter().map(Bounds::center)).size().imax();
    let axes = slips! { if style().is_multiple_of(2) { 0..3 } else { longest..longest + 1 };
        "one-axis" => 0..1, "Only the x axis seems to be tried. Try all three, or the longest.";
        "one-axis" => 2..3, "Only the z axis seems to count. Keep the best cut of all three axes, or use the longest.";
    };
    let measure = |bounds: Bounds| {
        slips! { surface_area(bounds);
            "volume" => bounds.size().product(), "Its cuts are those that minimise volume · count. The heuristic uses surface area.";
            "perimeter" => bounds.size().sum(), "Its cuts are those that minimise (x + y + z) · count. The surface area is 2 (xy + yz + zx).";
            "one-face" => bounds.size().x * bounds.size().y, "Its cuts are those that minimise the area of one face. The surface area is 2 (xy + yz + zx).";
        }
    };
    let price = |left: &Vec<usize>| {
        sides(boxes, left).map_or(f32::INFINITY, |[(a, m), (b, n)]| {
        let (a, b) = (measure(a), measure(b));
        slips! { a * m + b * n;
            "no-counts" => a + b, "Its cuts are those that minimise the two areas alone. Multiply each by its number of boxes.";
            "counts-swapped" => a * n + b * m, "Its cuts are those that come of multiplying each area by the other side's count.";
            "left-only" => a * m, "Its cuts are those that minimise the left side's cost alone, as when the first cut is always kept.";
            "dearest-cut" => -a * m - b * n, "It keeps the dearest cut. Keep the cheapest.";
        }
    })
    };
    let mut cuts = Vec::new();
    for axis in axes {
        let (mut order, place) = (Vec::from_iter(0..boxes.len()), |i: usize| boxes[i].center()[axis]);
        if !slip("unsorted", "It cuts the list in the order given. Sort the indices by their boxes' centres.")
        {
            order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        }
        let places = (1..boxes.len()).filter(|&k| style() < 2 || place(order[k - 1]) != place(order[k]));
        cuts.extend(places.map(|k| order[..k].to_vec()));
    }
    let best = cuts
        .into_iter()
        .map(|cut| (price(&cut), cut))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(vec![0], |(_, cut)| cut);
    slips! { best; "places-for-indices" => (0..best.len()).collect(), "It returns places in the sorted list. Return the boxes' own indices."; }
}

fn case(boxes: Vec<Bounds>, least: f32) -> Case {
    Case::new(format!("boxes = {}", show(&boxes[..])), move |answers| {
        let left = (answers.sah_split)(&boxes);
        let Some(spent) = cost(&boxes, &left) else {
            let how = if left.is_empty() {
                "The left child is empty."
            } else if left.len() == boxes.len() {
                "The right child is empty."
            } else {
                "An index is repeated, or past the end."
            };
            return Outcome::judged(
                format!("{left:?}"),
                Some(format!(
                    "{how} Return some but not all of the indices, each once, even if the boxes are all alike."
                )),
            );
        };
        let dear = format!(
            "A cut along the longest axis costs only {}. Print your cost for each cut, and compare it with area · count + area · count.",
            show(least)
        );
        let outcome = Outcome::judged(
            format!("{left:?}, which costs {}", show(spent)),
            (spent > least * 1.002).then_some(dear),
        );
        Outcome { numbers: vec![(spent / least).into()], ..outcome }
    })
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
    let least = cuts
        .filter_map(|k| cost(&boxes, &Vec::from_iter(0..k)))
        .reduce(f32::min)
        .filter(|_| boxes.len() <= 8)?;
    (1..boxes.len()).for_each(|i| boxes.swap(i, i - dice.count(0, i)));
    Some(case(boxes, least).when(&[
        (axis != 0, "the longest axis is not x"),
        (axis != 1, "the longest axis is not y"),
        (axis != 2, "the longest axis is not z"),
        (scale > 5.0, "the boxes are large, so that only infinity is dear enough to start from"),
    ]))
}

pub fn exercise(list: &mut Vec<Exercise>) {
    let alike = |_| vec![case(vec![Bounds::of([Vec3::zeros(), Vec3::repeat(1.0)]); 3], 18.0)];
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
