//! Marking assignment 6's box test and search. The SAH is beside this file.

use std::rc::Rc;

use homework_framework::given::tree::*;
use textbook::bvh::{TRIANGLE_TESTS, build, median_split};

use super::*;

/// When the ray has entered all three slabs, and when it first leaves one.
fn times(o: Vec3, d: Vec3, bounds: Bounds) -> (f32, f32) {
    let (o, d) = (at("the origin", o), at("the direction", d));
    let bounds = Bounds { min: at("the box's `min`", bounds.min), max: at("the box's `max`", bounds.max) };
    let (mut enter, mut exit) = (
        at("the first value of the entry", f32::NEG_INFINITY),
        at("the first value of the exit", f32::INFINITY),
    );
    let unsorted = slip_among(
        3,
        "negative-direction",
        "Along one of the axes, the two times are not sorted. Going backwards, the ray meets `max` first.",
    );
    let decider = slip_among(
        6,
        "one-sign-for-all",
        "One component's sign decides for all three axes which plane comes first. Each axis needs its own.",
    );
    let borrowed = slip_among(
        6,
        "wrong-sign-used",
        "One axis sorts its two times by the sign of another axis's component. Each needs its own.",
    );
    let no_entry = slip_among(
        3,
        "entry-left-out",
        "One axis's time of entry is left out. The entry is the latest of all three.",
    );
    let no_exit = slip_among(
        3,
        "exit-left-out",
        "One axis's time of exit is left out. The exit is the earliest of all three.",
    );
    let axes = slips! { 0..3; "axis-ignored" => 0..2, "The z axis is not tested."; "axis-ignored" => 1..3, "The x axis is not tested."; };
    let skips_y = slip("axis-ignored", "The y axis is not tested.");
    if slip(
        "parallel-ray-missed",
        "A ray with a component of 0 always misses. It should hit if its origin is between that axis's two planes.",
    ) && d.iter().any(|&x| x == 0.0)
    {
        return (1.0, -1.0);
    }
    let skips_parallel = slip(
        "parallel-axis-skipped",
        "An axis along which the direction is 0 is skipped. Such a ray should miss, unless its origin is between that axis's two planes.",
    );
    for axis in axes.filter(|&axis| !(skips_y && axis == 1 || skips_parallel && d[axis] == 0.0)) {
        let [low, high] = [bounds.min, bounds.max].map(|side| slips! { (side[axis] - o[axis]) / d[axis];
            "multiplied-by-direction" => (side[axis] - o[axis]) * d[axis], "The distance to each plane is multiplied by the direction. Divide by it.";
            "misplaced-bracket" => side[axis] - o[axis] / d[axis], "Only the origin is divided by the direction. Put plane − origin in brackets.";
            "unsigned-direction" => (side[axis] - o[axis]) / d[axis].abs(), "The distances are divided by the direction's absolute value. Keep its sign, and sort the two times.";
        });
        let sign = decider
            .map(|way| way % 3)
            .or(borrowed.filter(|way| way % 3 == axis).map(|way| (axis + 1 + way / 3) % 3))
            .unwrap_or(axis);
        let is_backwards = slips! { d[sign].is_sign_negative() && unsorted != Some(axis) && !(decider >= Some(3) && d[sign] == 0.0);
            "sign-of-origin" => o[axis] < 0.0, "The two times are sorted by the sign of the origin. It is the direction that decides.";
            "negative-direction" => false, "Going backwards along an axis, the ray meets `max` first. Sort the two times.";
            "negative-zero" => d[axis] < 0.0, "A component of −0 is not below 0, yet divides to the other infinity. Sort the two times with `min` and `max`.";
            "positive-zero" => d[axis] <= 0.0, "A component of 0 is taken as going backwards, but divides as a positive one. Sort the two times with `min` and `max`.";
        };
        let (first, second) = if is_backwards { (high, low) } else { (low, high) };
        let (first, second) = (
            if no_entry == Some(axis) { enter } else { first },
            if no_exit == Some(axis) { exit } else { second },
        );
        let (earliest, latest) =
            if axis == 0 { (first, second) } else { (enter.min(first), exit.max(second)) };
        (enter, exit) = slips! { (enter.max(first), exit.min(second));
            "union-of-slabs" => (earliest, latest), "It takes the earliest entry and the latest exit. The ray is in the box from the latest entry to the earliest exit.";
            "union-of-slabs" => (earliest, exit.min(second)), "It takes the earliest entry. The ray is in the box only from the latest.";
            "union-of-slabs" => (enter.max(first), latest), "It takes the latest exit. The ray is in the box only until the earliest.";
            "exit-stays-infinite" => (enter.max(first), exit.max(second)), "The time of exit has no effect, as when `max` keeps it at infinity. The ray leaves at the earliest exit: use `min`.";
            "last-entry-only" => (first, exit.min(second)), "Only the z axis's time of entry counts. Keep the latest of all three.";
            "last-exit-only" => (enter.max(first), second), "Only the z axis's time of exit counts. Keep the earliest of all three.";
            "last-axis-only" => (first, second), "Only the z axis counts. Keep the latest entry and the earliest exit of all three.";
        };
    }
    (at("the time of entry", enter), at("the time of exit", exit))
}

fn ray_hits_box(o: Vec3, d: Vec3, bounds: Bounds) -> bool {
    let (enter, exit) = times(o, d, bounds);
    let overlap = slips! { enter <= exit;
        "flat-box-missed" => enter < exit, "A flat box is left just as it is entered. Use enter <= exit, or walls will vanish.";
        "overlap-reversed" => enter >= exit, "The times are compared the wrong way round. Require enter <= exit.";
        "overlap-not-tested" => true, "The time of entry has no effect: it is not compared with the exit, or stays at −∞. Require the latest entry <= the earliest exit.";
    };
    if slip("or-for-and", "Either condition is taken as enough. Require both enter <= exit and exit >= 0.") {
        return overlap || exit >= 0.0;
    }
    overlap
        && slips! { exit >= 0.0;
            "hit-behind-origin" => true, "A box behind the ray's origin is hit. Require exit >= 0.";
            "origin-inside-missed" => enter >= 0.0, "A ray that starts inside has a negative time of entry. Test exit >= 0, not enter.";
        }
}

/// Tries one axis at a time. The ray is in its slab from t = 2 to 4, and a second axis marks out a span of t.
fn slabs(_: &[Trial], answers: &Answers) -> Option<String> {
    let stages = [
        (
            Vec3::zeros(),
            1.0,
            "It is wrong even from the origin (0, 0, 0) with a positive direction",
            "the two times for an axis, and how the axes are combined",
        ),
        (
            Vec3::zeros(),
            -1.0,
            "From (0, 0, 0) it is right going forwards, but wrong going backwards",
            "how the two times are sorted when the direction is negative",
        ),
        (
            vec3(7.0, -11.0, 19.0),
            1.0,
            "It is right from (0, 0, 0), but wrong from another origin",
            "how the origin's components are used",
        ),
        (
            vec3(7.0, -11.0, 19.0),
            -1.0,
            "It is right from (0, 0, 0), but wrong going backwards from another origin",
            "how the origin's components are used",
        ),
    ];
    stages.into_iter().find_map(|(origin, sign, finding, advice)| {
        let is_wrong = |&axis: &usize| {
            [(0.5, 1.5), (1.5, 2.5), (3.5, 4.5), (4.5, 5.5)].into_iter().any(|span| {
                let (mut direction, mut from, mut to) =
                    (Vec3::repeat(0.5), Vec3::repeat(-9.0), Vec3::repeat(9.0));
                (direction[axis], from[axis], to[axis]) = (0.5 * sign, 2.0, 4.0);
                (from[(axis + 1) % 3], to[(axis + 1) % 3]) = span;
                let bounds = Bounds::of([from, to].map(|t| origin + direction.component_mul(&t)));
                panics::catch(|| (answers.ray_hits_box)(origin, direction, bounds))
                    .is_ok_and(|hits| hits != key::ray_hits_box(origin, direction, bounds))
            })
        };
        // Going forwards, a wrong slab also spoils the trial in which it marks out the span.
        let axes = Vec::from_iter((0..3).filter(is_wrong).map(|axis| ["x", "y", "z"][axis]));
        let along = if sign > 0.0 { String::new() } else { format!(" along {}", listed(&axes)) };
        (!axes.is_empty()).then(|| format!("{finding}{along}. Look at {advice}."))
    })
}

fn box_case(dice: &mut Dice) -> Option<Case> {
    let (scale, length) = (dice.scale(-2..=6), dice.scale(-2..=1));
    let (min, mut size, origin) = (dice.vec3(2.0), dice.vec3(3.0).abs(), dice.vec3(4.0));
    if dice.one_in(4) {
        size[dice.count(0, 2)] = 0.0;
    }
    let origin = if dice.one_in(5) { min + size / 2.0 + origin / 8.0 } else { origin };
    let mut direction = (min + size / 2.0 + dice.vec3(1.5) - origin) * length;
    if dice.one_in(3) {
        direction[dice.count(0, 2)] = 0.0;
    }
    let direction = if dice.one_in(3) { -direction } else { direction };
    let (origin, bounds) = (origin * scale, Bounds { min: min * scale, max: (min + size) * scale });
    let (enter, exit) = times(origin, direction, bounds);
    let (margin, flat) = (2e-3 * scale / length, size.iter().filter(|&&side| side == 0.0).count());
    let is_on_plane = [bounds.min, bounds.max].iter().any(|side| (side - origin).abs().min() < 1e-3 * scale);
    let is_rough = direction.iter().any(|&d| d != 0.0 && d.abs() < 5e-3 * length) || direction.norm() == 0.0;
    let padded = |by: f32| {
        let pad = size.map(|side| if side > 0.0 { by * scale } else { 0.0 });
        key::ray_hits_box(origin, direction, Bounds { min: bounds.min - pad, max: bounds.max + pad })
    };
    let is_clear = padded(4e-3) == padded(-4e-3)
        && exit.abs() > margin.max(2e-3)
        && (enter <= exit || enter - exit > 2e-3);
    let hits_without = |axis: usize| {
        let reach = Vec3::ith(axis, f32::MAX);
        key::ray_hits_box(origin, direction, Bounds { min: bounds.min - reach, max: bounds.max + reach })
    };
    (is_clear && !is_on_plane && !is_rough && flat < 2).then(|| {
        call!(ray_hits_box(origin, direction, bounds))
            .when(&[
                (flat == 1, "the box is flat, so that the ray leaves just as it enters"),
                (enter < 0.0 && exit > 0.0, "the ray starts inside the box"),
                (exit < 0.0, "the box is behind the origin"),
                (enter > exit, "the ray's line passes beside the box"),
                (
                    direction.iter().any(|&d| d == 0.0),
                    "a component of the direction is 0 or −0, which divides to an infinity",
                ),
                (direction.min() < 0.0, "a component of the direction is negative"),
                (direction.x < 0.0, "the direction's x is negative"),
                (direction.y < 0.0, "the direction's y is negative"),
                (direction.z < 0.0, "the direction's z is negative"),
                (direction.min() < 0.0 && direction.max() > 0.0, "the direction's components differ in sign"),
                (direction.max() > 0.0, "a component of the direction is positive"),
                (hits_without(0), "the y and z slabs alone would give a hit"),
                (hits_without(1), "the x and z slabs alone would give a hit"),
                (hits_without(2), "the x and y slabs alone would give a hit"),
                (enter > 99.0, "the box is entered after t = 100"),
                (exit.abs() < 1.0, "the box is left before t = 1"),
            ])
            .measuring(&[
                ("the time of entry", enter),
                ("the time of exit", exit),
                ("exit − entry", exit - enter),
                ("the size of the direction's smallest component", direction.abs().min()),
            ])
    })
}

/// The search and its box test together, as a picture shows them.
pub fn bvh_intersect(node: &Node, o: Vec3, d: Vec3) -> Option<FaceHit> {
    nearest_hit(node, o, d, ray_hits_box)
}

/// Styles: a leaf's box is tested, or not.
fn nearest_hit(node: &Node, o: Vec3, d: Vec3, hits_box: fn(Vec3, Vec3, Bounds) -> bool) -> Option<FaceHit> {
    let theirs =
        inherited("It is right but for your `ray_hits_box`, whose fault it shares. Mend that first.");
    let is_tested = style() == 0 || matches!(node.contents, Contents::Children(..));
    if is_tested && !theirs.map_or(hits_box, |theirs| theirs.ray_hits_box)(o, d, node.bounds) {
        return None;
    }
    let (children, [left, right]) = match &node.contents {
        Contents::Leaf(face) => return face.intersect(o, d),
        Contents::Children(left, right) => {
            ([left, right], [left, right].map(|child| nearest_hit(child, o, d, hits_box)))
        }
    };
    let entry = |i: usize| times(o, d, children[i].bounds).0;
    let is_entered = |i: usize| key::ray_hits_box(o, d, children[i].bounds);
    let (nearer, farther) = match (left, right) {
        (Some(a), Some(b)) => {
            if a.t <= b.t {
                (left, right)
            } else {
                (right, left)
            }
        }
        _ => (left.or(right), left.or(right)),
    };
    slips! { nearer;
        "first-hit-not-nearest" => left.or(right), "The left child wins whenever both are hit. Search both, and keep the hit with the smaller t.";
        "first-hit-not-nearest" => right.or(left), "The right child wins whenever both are hit. Search both, and keep the hit with the smaller t.";
        "farther-wins" => farther, "The farther hit wins. Keep the one with the smaller t.";
        "index-compared" => left.into_iter().chain(right).min_by_key(|hit| hit.index), "The hit with the smaller index wins. Compare t.";
        "whole-number-t" => left.into_iter().chain(right).min_by_key(|hit| hit.t as i64), "The two t are cut to whole numbers before they are compared, and the left child wins a tie.";
        "whole-number-t" => right.into_iter().chain(left).min_by_key(|hit| hit.t as i64), "The two t are cut to whole numbers before they are compared, and the right child wins a tie.";
        "nearer-box-wins" => if entry(0) <= entry(1) { left.or(right) } else { right.or(left) }, "A hit in the box that is entered first always wins. The boxes may overlap, so compare the hits' t.";
        "first-box-only" => if is_entered(0) { left } else { right }, "The right child is searched only if the left one's box is missed. A ray can enter a box and hit nothing in it, or something farther: search both.";
        "both-boxes-needed" => nearer.filter(|_| is_entered(0) && is_entered(1)), "A node is skipped unless the ray hits both children's boxes. One is enough.";
        "two-hits-lost" => left.xor(right), "When both children are hit, nothing is returned. Keep the hit with the smaller t.";
        "one-child" => left, "Only hits in the left child are returned.";
        "one-child" => right, "Only hits in the right child are returned.";
        "both-must-hit" => left.and(right).and(nearer), "A hit is lost unless both children have one.";
        "lone-hit-lost" => left.and(nearer), "A hit in the right child is lost when the left has none.";
        "lone-hit-lost" => right.and(nearer), "A hit in the left child is lost when the right has none.";
    }
}

/// How many triangles a search must be allowed to test: those whose parent's box the ray hits.
fn reachable(node: &Node, o: Vec3, d: Vec3) -> u64 {
    match &node.contents {
        Contents::Leaf(_) => 1,
        Contents::Children(left, right) if key::ray_hits_box(o, d, node.bounds) => {
            reachable(left, o, d) + reachable(right, o, d)
        }
        Contents::Children(..) => 0,
    }
}

fn search(tree: Node, origin: Vec3, direction: Vec3, scene: &str) -> Case {
    let allowed = 2 * reachable(&tree, origin, direction) + 12;
    let (right, tree) = (key::bvh_intersect(&tree, origin, direction), Rc::new(tree));
    let searched = tree.clone();
    let symptoms = move |answers: &Answers| {
        let theirs = (answers.bvh_intersect)(&searched, origin, direction);
        let both = |holds: fn(FaceHit, FaceHit) -> bool| {
            theirs.zip(right).is_some_and(|(theirs, right)| holds(theirs, right))
        };
        vec![
            (
                both(|a, b| a.index != b.index && a.t > b.t),
                "Each wrong result is a farther triangle than the nearest. Look at how two hits are compared, and whether both children are always searched.",
            ),
            (
                both(|a, b| a.index == b.index && a.t != b.t),
                "The triangle is always the right one, but its t is changed. Return the hit as `face.intersect` gives it.",
            ),
            (
                both(|a, b| a.index != b.index && a.t == b.t),
                "t is always right, but the index belongs to another triangle. Keep the whole hit together.",
            ),
            (
                theirs.zip(right).map_or(right.is_some(), |(a, b)| a.index != b.index && a.t > b.t),
                "The nearest hit is lost on the way up the tree, or its leaf is never reached.",
            ),
        ]
    };
    let case = case!(origin, direction => move |answers| {
        TRIANGLE_TESTS.set(0);
        let (hit, tested) = ((answers.bvh_intersect)(&tree, origin, direction), TRIANGLE_TESTS.get());
        let text = hit.map_or("no hit".into(), |hit| format!("triangle {} at t = {}", hit.index, show(hit.t)));
        let waste = "Far more triangles are tested than the boxes allow. Skip any node whose `bounds` the ray misses, and search each child once.";
        let outcome = Outcome::from(hit.map(|hit| vec2(hit.t, hit.index as f32)));
        Outcome { text: format!("{text}, after testing {tested} triangles"), fault: (tested > allowed).then(|| waste.into()), ..outcome }
    });
    case.showing(&format!(", and a tree of {scene}")).symptoms(symptoms)
}

/// Whether the way down to the hit on triangle `index` ever goes left, and whether it ever goes right.
fn turns(node: &Node, o: Vec3, d: Vec3, index: usize) -> Option<[bool; 2]> {
    match &node.contents {
        Contents::Leaf(face) => (face.intersect(o, d)?.index == index).then_some([false; 2]),
        Contents::Children(left, right) => turns(left, o, d, index)
            .map(|[_, right]| [true, right])
            .or_else(|| Some([turns(right, o, d, index)?[0], true])),
    }
}

fn tree_case(dice: &mut Dice) -> Option<Case> {
    let (scale, count) = (dice.scale(-1..=6), dice.count(1, 9));
    let (origin, aim) = (dice.vec3(4.0), dice.vec3(1.0));
    let (origin, direction) = (origin * scale, (aim - origin).try_normalize(0.1)?);
    let triangles: Vec<_> = (0..count).map(|_| [(); 3].map(|()| dice.vec3(3.0) * scale)).collect();
    let hits = |grown: f32| -> Vec<f32> {
        let resized = |corners: [Vec3; 3]| {
            corners.map(|corner| (corners.iter().sum::<Vec3>() / 3.0).lerp(&corner, grown))
        };
        triangles
            .iter()
            .filter_map(|&corners| Some(key::ray_triangle(origin, direction, resized(corners))?.0))
            .collect()
    };
    let mut times = hits(1.01);
    times.sort_by(f32::total_cmp);
    let is_clear = times.len() == hits(0.99).len()
        && [&[0.0], &times[..]].concat().windows(2).all(|pair| pair[1] - pair[0] > 0.02 * scale);
    let tree = build(&triangles, median_split).filter(|_| is_clear)?;
    let turns = key::bvh_intersect(&tree, origin, direction)
        .and_then(|hit| turns(&tree, origin, direction, hit.index))
        .unwrap_or_default();
    Some(
        search(tree, origin, direction, &show(&triangles[..]))
            .unit(scale.min(1.0))
            .when(&[
                (times.len() > 1, "the ray hits several triangles, so that the nearest must be chosen"),
                (turns[0], "the nearest hit is under a left child"),
                (turns[1], "the nearest hit is under a right child"),
                (count > 1, "the tree has more than one triangle"),
                (count > 2, "the tree has more than one level of children"),
                (times.first().is_some_and(|&t| t > 99.0), "the hit is at t = 100 or more"),
            ])
            .measuring(&[
                ("the nearest hit's t", times.first().copied().unwrap_or(0.0)),
                (
                    "the gap between the two nearest hits",
                    times.get(1).map_or(f32::INFINITY, |second| second - times[0]),
                ),
            ]),
    )
}

/// A large tree, to count the triangles tested. A student's box tests cannot be counted, so an inner box is then
/// moved off its triangles: only a search that skips that box test still finds them.
fn large_trees(_: u64) -> Vec<Case> {
    let place = |i: u16| vec3(f32::from(i % 16), f32::from(i / 16 % 16), -f32::from(i / 256)) * 3.0;
    let grid: Vec<_> = (0..512)
        .map(|i| {
            [vec3(-1.0, -1.0, -0.5), vec3(1.0, -1.0, 0.0), vec3(0.0, 1.0, 0.5)]
                .map(|corner| corner + place(i))
        })
        .collect();
    let (tree, down, scene) = (
        || build(&grid, median_split).expect("there are triangles"),
        vec3(0.01, 0.01, -1.0),
        "512 triangles in two layers of 16x16",
    );
    let mut cases: Vec<_> = [vec3(9.0, 30.0, 5.0), vec3(10.5, 10.5, 5.0)]
        .map(|origin| search(tree(), origin, down, scene))
        .into();
    for (depth, origin) in
        [1, 4].into_iter().flat_map(|depth| [(depth, vec3(0.0, 0.0, 5.0)), (depth, vec3(45.0, 45.0, 5.0))])
    {
        let mut root = tree();
        move_aside(&mut root, depth, origin, down);
        let case = search(
            root,
            origin,
            down,
            &format!("{scene}, with an inner box at depth {depth} moved out of the ray's way"),
        );
        let (run, hint) = (
            case.run.clone(),
            "It searches under an inner node whose box the ray misses. Test `bounds` at every inner node, not only at the root or the leaves.",
        );
        let judge = move |answers: &Answers| match run(answers) {
            outcome if outcome.numbers.is_empty() => outcome,
            outcome => Outcome { fault: Some(hint.into()), ..outcome },
        };
        cases.push(Case::new(case.input, judge));
    }
    cases
}

fn move_aside(node: &mut Node, depth: u32, o: Vec3, d: Vec3) {
    match &mut node.contents {
        _ if !key::ray_hits_box(o, d, node.bounds) => {}
        Contents::Children(left, right) if depth > 0 => {
            [left, right].into_iter().for_each(|child| move_aside(child, depth - 1, o, d))
        }
        _ => node.bounds = Bounds::of([Vec3::repeat(-9.0), Vec3::repeat(-8.0)]),
    }
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, ray_hits_box, box_case).count(1000).model(ray_hits_box).locate(slabs)
        .mistake("never-hit", |_, _, _| false, "No ray ever hits. The box is entered at the latest entry and left at the earliest exit: print both, and check where they start.");
    exercise!(list, bvh_intersect, tree_case)
        .fixed(large_trees)
        .model(|node, o, d| nearest_hit(node, o, d, key::ray_hits_box))
        .model_styles(2)
        .parts(&["t", "the index"])
        .mistake(
            "never-hit",
            |_, _, _| None,
            "No ray ever hits. Check the box test and its sense, and that a child's hit is returned.",
        );
    sah::exercise(list);
}
