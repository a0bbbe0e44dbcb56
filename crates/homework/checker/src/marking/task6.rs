//! Marking assignment 6.

use raster::math::*;

use super::*;
use crate::given::tree::*;

pub fn ray_hits_box(origin: Vec3, direction: Vec3, bounds: Bounds) -> bool {
    let (enter, exit) = slabs(origin, direction, bounds, true);
    enter <= exit && exit >= 0.0
}

/// When the ray is last to enter a slab, and first to leave one.
fn slabs(origin: Vec3, direction: Vec3, bounds: Bounds, sorted: bool) -> (f32, f32) {
    (0..3).fold((f32::NEG_INFINITY, f32::INFINITY), |(enter, exit), axis| {
        let [low, high] = [bounds.min, bounds.max].map(|side| (side[axis] - origin[axis]) / direction[axis]);
        let (first, second) =
            if sorted && direction[axis].is_sign_negative() { (high, low) } else { (low, high) };
        (enter.max(first), exit.min(second))
    })
}

pub fn bvh_intersect(node: &Node, origin: Vec3, direction: Vec3) -> Option<FaceHit> {
    search(node, origin, direction, ray_hits_box, nearer)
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

pub fn sah_split(boxes: &[Bounds]) -> Vec<usize> {
    cheapest(boxes, &[0, 1, 2], |area, count| area * count)
}

/// The division along one of `axes` for which the sum of `cost(area, count)` over both sides is least.
fn cheapest(boxes: &[Bounds], axes: &[usize], cost: fn(f32, f32) -> f32) -> Vec<usize> {
    let running_costs = |order: &mut dyn Iterator<Item = &usize>| -> Vec<f32> {
        let grow = |bounds: &mut Bounds, (before, &i): (usize, &usize)| {
            *bounds = bounds.union(boxes[i]);
            Some(cost(area(*bounds), (before + 1) as f32))
        };
        order.enumerate().scan(Bounds::EMPTY, grow).collect()
    };
    let mut best = (f32::INFINITY, vec![0]);
    for order in axes.iter().map(|&axis| sorted_along(axis, boxes)) {
        let (left, right) = (running_costs(&mut order.iter()), running_costs(&mut order.iter().rev()));
        let costs = (1..boxes.len()).map(|count| (left[count - 1] + right[boxes.len() - count - 1], count));
        if let Some((cost, count)) =
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(cost, _)| cost < best.0)
        {
            best = (cost, order[..count].to_vec());
        }
    }
    best.1
}

fn area(bounds: Bounds) -> f32 {
    2.0 * bounds.size().dot(&bounds.size().yzx())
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
            (Node::build(triangles, median_split).expect("there are triangles"), triangles.len() as u64);
        Case::new(format!("{}, and a tree of {scene}", inputs!(origin, direction)), move |answers| {
            let (hit, tested) = counting(|| (answers.bvh_intersect)(&tree, origin, direction));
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
        Case::new(
            format!("cubes of side 1, at {} = {}", ["x", "y", "z"][axis], show(places)),
            move |answers| {
                let cost = |left: &[usize]| {
                    let side = |side: &Vec<usize>| {
                        area(side.iter().map(|&i| boxes[i]).fold(Bounds::EMPTY, Bounds::union))
                            * side.len() as f32
                    };
                    sides(boxes.len(), left).map(|sides| sides.iter().map(side).sum::<f32>())
                };
                let left = (answers.sah_split)(&boxes);
                match cost(&left) {
                    None => Outcome::new(
                        Vec::new(),
                        format!("{left:?}, which is not some but not all of the indices, each once"),
                    ),
                    Some(spent) => {
                        let is_cheap = cost(&sah_split(&boxes)).is_some_and(|least| spent <= 1.2 * least);
                        Outcome::new(
                            vec![if is_cheap { 0.0 } else { spent.into() }],
                            format!("{left:?}, which costs {spent}"),
                        )
                    }
                }
            },
        )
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

pub fn exercises() -> Vec<Exercise> {
    macro_rules! slab_test {
        ($sorted:literal, |$enter:pat_param, $exit:ident| $test:expr) => {
            |a| {
                a.ray_hits_box = |origin, direction, bounds| {
                    let ($enter, $exit) = slabs(origin, direction, bounds, $sorted);
                    $test
                }
            }
        };
    }
    let one_side =
        "The same child wins whenever both are hit. Search both, and keep the hit with the smaller t.";
    vec![
        Exercise::new("ray_hits_box", box_cases)
            .mistake("flat-box-missed", "A flat box is left just as it is entered. Use enter <= exit, or walls will vanish.", slab_test!(true, |enter, exit| enter < exit && exit >= 0.0))
            .mistake("hit-behind-origin", "The box is behind the ray's origin. Require exit >= 0.", slab_test!(true, |enter, exit| enter <= exit))
            .mistake("origin-inside-missed", "A ray that starts inside has a negative time of entry. Test exit >= 0, not enter.", slab_test!(true, |enter, exit| enter <= exit && enter >= 0.0))
            .mistake("negative-direction", "Going backwards along an axis, the ray meets `max` first. Sort the two times.", slab_test!(false, |enter, exit| enter <= exit && exit >= 0.0)),
        Exercise::new("bvh_intersect", tree_cases)
            .mistake("every-triangle-tested", "The hit is right, but every triangle is tested. Return at once if the ray misses `node.bounds`.", |a| {
                a.bvh_intersect = |n, o, d| search(n, o, d, |_, _, _| true, nearer)
            })
            .mistake("first-hit-not-nearest", one_side, |a| a.bvh_intersect = |n, o, d| search(n, o, d, ray_hits_box, |a, _| a))
            .mistake("first-hit-not-nearest", one_side, |a| a.bvh_intersect = |n, o, d| search(n, o, d, ray_hits_box, |_, b| b))
            .mistake("farther-wins", "The farther hit wins. Keep the one with the smaller t.", |a| {
                a.bvh_intersect = |n, o, d| search(n, o, d, ray_hits_box, |a, b| if a.t > b.t { a } else { b })
            }),
        Exercise::new("sah_split", split_cases)
            .bonus()
            .mistake("median-split", "This divides into equal halves. Try several places, and keep the cheapest.", |a| a.sah_split = median_split)
            .mistake("one-axis", "Only the x axis is tried. Try all three, or the longest.", |a| {
                a.sah_split = |boxes| cheapest(boxes, &[0], |area, count| area * count)
            }),
    ]
}
