use raster::math::*;

use crate::given::tree::*;

pub fn ray_hits_box(origin: Vec3, direction: Vec3, bounds: Bounds) -> bool {
    let (enter, exit) = enter_and_exit(origin, direction, bounds);
    enter.max(0.0) <= exit
}

pub fn bvh_intersect(node: &Node, origin: Vec3, direction: Vec3) -> Option<FaceHit> {
    search(node, origin, direction, ray_hits_box)
}

pub fn sah_split(boxes: &[Bounds]) -> Vec<usize> {
    // Twelve buckets along the longest axis.
    let centers = Bounds::of(boxes.iter().map(Bounds::center));
    let axis = centers.size().imax();
    let cost = |side: &Vec<usize>| {
        let size = side.iter().fold(Bounds::EMPTY, |bounds, &i| bounds.union(boxes[i])).size();
        (size.x * size.y + size.y * size.z + size.z * size.x) * side.len() as f32
    };
    let planes = (1..12).map(|bucket| centers.min[axis] + centers.size()[axis] * bucket as f32 / 12.0);
    let divisions =
        planes.map(|plane| (0..boxes.len()).partition::<Vec<_>, _>(|&i| boxes[i].center()[axis] < plane));
    let proper = divisions.filter(|(left, right)| !left.is_empty() && !right.is_empty());
    proper
        .min_by(|a, b| (cost(&a.0) + cost(&a.1)).total_cmp(&(cost(&b.0) + cost(&b.1))))
        .map_or(vec![0], |(left, _)| left)
}

pub fn enter_and_exit(origin: Vec3, direction: Vec3, bounds: Bounds) -> (f32, f32) {
    let [low, high] = [bounds.min, bounds.max].map(|side| (side - origin).component_div(&direction));
    (low.inf(&high).max(), low.sup(&high).min())
}

pub fn search(
    root: &Node,
    origin: Vec3,
    direction: Vec3,
    enters: fn(Vec3, Vec3, Bounds) -> bool,
) -> Option<FaceHit> {
    let (mut waiting, mut hits) = (vec![root], Vec::new());
    while let Some(node) = waiting.pop() {
        match &node.contents {
            Contents::Leaf(face) => hits.extend(Face::intersect(face, origin, direction)),
            Contents::Children(left, right) if enters(origin, direction, node.bounds) => {
                waiting.extend([&**left, &**right])
            }
            Contents::Children(..) => {}
        }
    }
    hits.into_iter().min_by(|a, b| a.t.total_cmp(&b.t))
}
