//! Marking assignment 6.

use raster::math::*;
use textbook::bvh::{TRIANGLE_TESTS, build, median_split, surface_area};

use super::*;
use crate::given::tree::*;

/// The slab test, with any `test` of when the ray is last to enter a slab and first to leave one.
fn slabs(origin: Vec3, direction: Vec3, bounds: Bounds, sorted: bool, test: fn(f32, f32) -> bool) -> bool {
    let (enter, exit) = (0..3).fold((f32::NEG_INFINITY, f32::INFINITY), |(enter, exit), axis| {
        let [low, high] = [bounds.min, bounds.max].map(|side| (side[axis] - origin[axis]) / direction[axis]);
        let (first, second) =
            if sorted && direction[axis].is_sign_negative() { (high, low) } else { (low, high) };
        (enter.max(first), exit.min(second))
    });
    test(enter, exit)
}

fn nearer(a: FaceHit, b: FaceHit) -> FaceHit {
    if a.t <= b.t { a } else { b }
}

/// Visits the nodes that `enters` allows, and lets `choose` decide between two hits.
fn search(
    node: &Node,
    origin: Vec3,
    direction: Vec3,
    enters: fn(Vec3, Vec3, Bounds) -> bool,
    choose: fn(FaceHit, FaceHit) -> FaceHit,
) -> Option<FaceHit> {
    match &node.contents {
        _ if !enters(origin, direction, node.bounds) => None,
        Contents::Leaf(face) => face.intersect(origin, direction),
        Contents::Children(left, right) => [left, right]
            .into_iter()
            .filter_map(|child| search(child, origin, direction, enters, choose))
            .reduce(choose),
    }
}

/// What the surface area heuristic charges for sending these boxes `left`, if that is a proper division.
fn cost(boxes: &[Bounds], left: &[usize]) -> Option<f32> {
    let right: Vec<usize> = (0..boxes.len()).filter(|i| !left.contains(i)).collect();
    let side = |side: &[usize]| {
        Some(surface_area(side.iter().map(|&i| boxes[i]).reduce(Bounds::union)?) * side.len() as f32)
    };
    (left.len() + right.len() == boxes.len()).then(|| Some(side(left)? + side(&right)?))?
}

fn cheapest_along_x(boxes: &[Bounds]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by(|&a, &b| boxes[a].center().x.total_cmp(&boxes[b].center().x));
    let cuts = (1..boxes.len()).filter_map(|count| Some((cost(boxes, &order[..count])?, count)));
    order[..cuts.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, count)| count)].to_vec()
}

fn box_cases() -> Vec<Case> {
    let case = |origin: Vec3, direction: Vec3, bounds: Bounds| call!(ray_hits_box(origin, direction, bounds));
    let (cube, slant) = (Bounds::of([Vec3::repeat(1.0), Vec3::repeat(3.0)]), Vec3::repeat(1.0));
    let flat = |axis: usize| Bounds { max: cube.max - Vec3::ith(axis, 2.0), ..cube };
    let zero =
        "A component of the direction is 0. Dividing by it gives an infinity, which compares as it should.";
    let mut cases = vec![
        case(Vec3::zeros(), slant, cube),
        case(Vec3::zeros(), vec3(1.0, 1.0, 5.0), cube),
        case(Vec3::repeat(4.0), -slant, cube),
        case(Vec3::repeat(4.0), slant, cube),
        case(Vec3::repeat(2.0), slant, cube),
    ];
    for axis in 0..3 {
        let (along, before) = (Vec3::ith(axis, 1.0), Vec3::repeat(2.0) - Vec3::ith(axis, 2.0));
        cases.extend([
            case(before, along + slant / 4.0, flat(axis)),
            case(before, along, cube).note(zero),
            case(before + along * 4.0, along * -1.0, cube).note("Two components of the direction are −0, which divides to the other infinity. `min` and `max` sort the two times whatever the signs."),
            case(before + along.yzx() * 2.0, along, cube).note(zero),
        ]);
    }
    let mut dice = dice();
    let mut place = || vec3(dice(), dice(), dice());
    cases.extend((0..60).map(|_| {
        let (origin, corner) = (place() * 2.0, place());
        case(origin, place() - origin, Bounds::of([corner, (place() - corner * 1.01).add_scalar(0.003)]))
    }));
    cases
}

fn tree_cases() -> Vec<Case> {
    let at = |x: f32, y: f32, z: f32| {
        [vec3(x - 1.0, y - 1.0, z - 0.5), vec3(x + 1.0, y - 1.0, z), vec3(x, y + 1.0, z + 0.5)]
    };
    let case = |scene: String, triangles: &[[Vec3; 3]], origin: Vec3, direction: Vec3| {
        let (tree, count) =
            (build(triangles, median_split).expect("there are triangles"), triangles.len() as u64);
        Case::new(format!("{}, and a tree of {scene}", inputs!(origin, direction)), move |answers| {
            TRIANGLE_TESTS.set(0);
            let (hit, tested) = ((answers.bvh_intersect)(&tree, origin, direction), TRIANGLE_TESTS.get());
            let (found, mut numbers) = hit.map_or(("no hit".into(), Vec::new()), |FaceHit { t, index }| {
                (format!("triangle {index} at t = {}", show(t)), vec![t.into(), index as f64])
            });
            numbers.push(f64::from(tested > 8.max(count / 8)));
            Outcome::new(numbers, format!("{found}, after testing {tested} of {count} triangles"))
        })
    };
    let few = |triangles: &[[Vec3; 3]], z: f32, direction| {
        case(show(triangles), triangles, vec3(0.0, 0.0, z), direction)
    };
    let (down, stack) = (vec3(0.01, 0.01, -1.0), [at(0.0, 0.0, -4.0), at(0.0, 0.0, -2.0)]);
    let steep = [vec3(-1.0, -3.0, -5.0), vec3(1.0, -3.0, -5.0), vec3(0.0, 20.0, 0.0)];
    let grid: Vec<_> = (0..512u16)
        .map(|i| [i % 16, i / 16 % 16, i / 256].map(|i| 3.0 * f32::from(i)))
        .map(|[x, y, z]| at(x, y, -z))
        .collect();
    let many =
        |origin, direction| case("512 triangles in two layers of 16x16".into(), &grid, origin, direction);
    vec![
        few(&stack[..1], 0.0, down),
        few(&stack[..1], 0.0, -down),
        few(&stack, 0.0, down),
        few(&stack, -6.0, -down),
        few(&stack, -3.0, down).note("Only one of the two children is hit."),
        few(&stack, -3.0, -down).note("Only one of the two children is hit."),
        few(&[steep, stack[1]], 1.0, down)
            .note("The box that the ray enters first does not hold the nearest hit."),
        many(vec3(9.0, 30.0, 5.0), down),
        many(vec3(33.0, 6.0, -9.0), -down),
        many(vec3(10.5, 10.5, 5.0), down),
    ]
}

fn split_cases() -> Vec<Case> {
    let case = |axis: usize, places: &[f32]| {
        let cube = |&at: &f32| Bounds::of([Vec3::ith(axis, at), Vec3::ith(axis, at).add_scalar(1.0)]);
        let boxes: Vec<Bounds> = places.iter().map(cube).collect();
        let input = format!("cubes of side 1, at {} = {}", ["x", "y", "z"][axis], show(places));
        Case::new(input, move |answers| {
            let left = (answers.sah_split)(&boxes);
            let Some(spent) = cost(&boxes, &left) else {
                let text = format!("{left:?}, which is not some but not all of the indices, each once");
                return Outcome::new(Vec::new(), text);
            };
            let is_cheap = cost(&boxes, &sah_split(&boxes)).is_some_and(|least| spent <= 1.2 * least);
            Outcome::new(
                vec![if is_cheap { 0.0 } else { spent.into() }],
                format!("{left:?}, which costs {spent}"),
            )
        })
    };
    let crowd: Vec<f32> =
        (0..30u8).map(|i| f32::from(i * 7 % 30) / 10.0).chain([45.0, 40.0, 70.0, 100.0]).collect();
    vec![
        case(0, &[0.0, 5.0]),
        case(0, &[0.0, 1.0, 2.0, 50.0]),
        case(1, &[2.0, 60.0, 0.0, 1.0, 3.0, 4.0]),
        case(2, &[0.0, -80.0, 1.0, -81.0, 2.0, 3.0, 4.0, 5.0]),
        case(0, &crowd),
        case(0, &[3.0, 3.0, 3.0])
            .note("The boxes are all alike, but each child must still get at least one."),
    ]
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, ray_hits_box, box_cases)
        .mistake("flat-box-missed", |o, d, b| slabs(o, d, b, true, |enter, exit| enter < exit && exit >= 0.0))
        .hint("A flat box is left just as it is entered. Use enter <= exit, or walls will vanish.")
        .mistake("hit-behind-origin", |o, d, b| slabs(o, d, b, true, |enter, exit| enter <= exit))
        .hint("The box is behind the ray's origin. Require exit >= 0.")
        .mistake("origin-inside-missed", |o, d, b| {
            slabs(o, d, b, true, |enter, exit| enter <= exit && enter >= 0.0)
        })
        .hint("A ray that starts inside has a negative time of entry. Test exit >= 0, not enter.")
        .mistake("negative-direction", |o, d, b| {
            slabs(o, d, b, false, |enter, exit| enter <= exit && exit >= 0.0)
        })
        .hint("Going backwards along an axis, the ray meets `max` first. Sort the two times.");
    exercise!(list, bvh_intersect, tree_cases)
        .mistake("every-triangle-tested", |n, o, d| search(n, o, d, |_, _, _| true, nearer))
        .hint(
            "The hit is right, but every triangle is tested. Return at once if the ray misses `node.bounds`.",
        )
        .mistake("first-hit-not-nearest", |n, o, d| search(n, o, d, ray_hits_box, |a, _| a))
        .mistake("first-hit-not-nearest", |n, o, d| search(n, o, d, ray_hits_box, |_, b| b))
        .hint("The same child wins whenever both are hit. Search both, and keep the hit with the smaller t.")
        .mistake("farther-wins", |n, o, d| {
            search(n, o, d, ray_hits_box, |a, b| if a.t > b.t { a } else { b })
        })
        .hint("The farther hit wins. Keep the one with the smaller t.");
    exercise!(list, sah_split, split_cases)
        .bonus()
        .mistake("median-split", median_split)
        .hint("This divides into equal halves. Try several places, and keep the cheapest.")
        .mistake("one-axis", cheapest_along_x)
        .hint("Only the x axis is tried. Try all three, or the longest.");
}
