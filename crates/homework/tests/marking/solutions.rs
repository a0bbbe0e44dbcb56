//! Every exercise, solved from its contract alone and without the library, as a student would.

use std::f32::consts::PI;

use homework::{
    Answers,
    given::{screen::*, shading::*, tree::*, world::*},
};
use raster::{Image, Rgb, Vertex, math::*};

pub fn all() -> Answers {
    Answers {
        turn_then_move: |degrees, offset| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            Mat3::new(cos, -sin, offset.x, sin, cos, offset.y, 0.0, 0.0, 1.0)
        },
        model_matrix: |degrees| axis_rotation(Vec3::z(), degrees),
        projection_matrix: |fov, aspect, n, f| {
            lecture(n.abs() * (fov / 2.0).to_radians().tan(), aspect, n, f)
        },
        axis_rotation,
        inside_triangle,
        rasterize_triangle: |triangle, image, depths| rasterize(triangle, image, depths, 0.5),
        supersample,
        barycentric,
        interpolate: |b, w, [p, q, r]| {
            (p * b.x / w.x + q * b.y / w.y + r * b.z / w.z) / (b.x / w.x + b.y / w.y + b.z / w.z)
        },
        phong_shader,
        texture_shader: |point, texture| phong_shader(point, nearest(texture, point.uv)),
        bump_shader: |point, map| bumped(point, map).into(),
        displacement_shader: |point, kd, map| {
            let position = point.position + KN * height(map, point.uv) * point.normal;
            phong_shader(&Vertex { position, normal: bumped(point, map), uv: point.uv }, kd)
        },
        bilinear,
        de_casteljau,
        draw_curve: |controls, ink| {
            stroke(controls, ink, |point, corner| f32::from(point.map(f32::floor) == corner))
        },
        draw_smooth_curve: |controls, ink| {
            stroke(controls, ink, |point, corner| 1.0 - (corner.add_scalar(0.5) - point).norm() / 1.5)
        },
        camera_ray: |x, y, width, height, fov| {
            let (scale, aspect) = ((fov / 2.0).to_radians().tan(), width as f32 / height as f32);
            let (x, y) =
                (2.0 * (x as f32 + 0.5) / width as f32 - 1.0, 1.0 - 2.0 * (y as f32 + 0.5) / height as f32);
            vec3(x * aspect * scale, y * scale, -1.0).normalize()
        },
        ray_triangle: |origin, direction, corners| {
            solve(origin, direction, corners)
                .filter(|&(t, u, v)| t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0)
        },
        ray_hits_box,
        bvh_intersect,
        sah_split,
        radiance: |world, origin, direction, random| match world.intersect(origin, direction) {
            Some(point) => point.emission + reflected(world, &point, random, 1.0 / SURVIVAL),
            None => Rgb::BLACK,
        },
        render_in_parallel: |width, height, pixel| {
            std::thread::scope(|scope| {
                let row = |y| scope.spawn(move || (0..width).map(|x| pixel(x, y)).collect::<Vec<_>>());
                let rows: Vec<_> = (0..height).map(row).collect();
                rows.into_iter().flat_map(|row| row.join().unwrap()).collect()
            })
        },
        microfacet,
        rope_nodes: |start, end, count| {
            (0..count).map(|i| start.lerp(&end, i as f64 / (count - 1) as f64)).collect()
        },
        spring_force: |a, b, rest, k| k * (b - a).normalize() * ((b - a).norm() - rest),
        acceleration: |force, v, mass, gravity, damping| (force - damping * v) / mass + gravity,
        explicit_euler: |x, v, a, dt| (x + v * dt, v + a * dt),
        semi_implicit_euler: |x, v, a, dt| (x + (v + a * dt) * dt, v + a * dt),
        verlet: |x, previous, a, dt, damping| x + (1.0 - damping) * (x - previous) + a * dt * dt,
    }
}

/// The lecture's projection: squash the frustum into a box, then map the box to the cube.
#[rustfmt::skip]
pub fn lecture(top: f32, aspect: f32, n: f32, f: f32) -> Mat4 {
    let squash = Mat4::new(
        n,   0.0, 0.0,   0.0,
        0.0, n,   0.0,   0.0,
        0.0, 0.0, n + f, -n * f,
        0.0, 0.0, 1.0,   0.0,
    );
    let center = Mat4::new_translation(&vec3(0.0, 0.0, -(n + f) / 2.0));
    Mat4::new_nonuniform_scaling(&vec3(1.0 / (top * aspect), 1.0 / top, 2.0 / (n - f))) * center * squash
}

fn axis_rotation(axis: Vec3, degrees: f32) -> Mat4 {
    let (k, (sin, cos)) = (axis.normalize(), degrees.to_radians().sin_cos());
    let turned = |v: Vec3| v * cos + k.cross(&v) * sin + k * k.dot(&v) * (1.0 - cos);
    Mat3::from_columns(&[Vec3::x(), Vec3::y(), Vec3::z()].map(turned)).to_homogeneous()
}

pub fn sides(point: Vec2, corners: [Vec2; 3]) -> [f32; 3] {
    [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).perp(&(point - corners[i])))
}

fn inside_triangle(point: Vec2, corners: [Vec2; 3]) -> bool {
    let sides = sides(point, corners);
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}

pub fn rasterize(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>, offset: f32) {
    for y in 0..image.height() {
        for x in 0..image.width() {
            let point = vec2(x as f32 + offset, y as f32 + offset);
            if inside_triangle(point, triangle.corners) && triangle.depth_at(point) < depths[(x, y)] {
                (image[(x, y)], depths[(x, y)]) = (triangle.color, triangle.depth_at(point));
            }
        }
    }
}

pub const OFFSETS: [Vec2; 4] = [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];

fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    for y in 0..image.height() {
        for x in 0..image.width() {
            for point in OFFSETS.map(|offset| offset + vec2(x as f32, y as f32)) {
                let covering = triangles.iter().filter(|triangle| inside_triangle(point, triangle.corners));
                let nearest = covering.min_by(|a, b| a.depth_at(point).total_cmp(&b.depth_at(point)));
                image[(x, y)] += nearest.map_or(Rgb::BLACK, |triangle| triangle.color / 4.0);
            }
        }
    }
}

fn barycentric(point: Vec2, [a, b, c]: [Vec2; 3]) -> Vec3 {
    let (beta, gamma) = (
        (point - a).perp(&(c - a)) / (b - a).perp(&(c - a)),
        (b - a).perp(&(point - a)) / (b - a).perp(&(c - a)),
    );
    vec3(1.0 - beta - gamma, beta, gamma)
}

/// Blinn-Phong without its ambient term, with the given fall-off and half vector.
pub fn lit(point: &Vertex, kd: Rgb, falloff: fn(f32) -> f32, half: fn(Vec3) -> Vec3) -> Rgb {
    let mut color = Rgb::BLACK;
    for light in LIGHTS {
        let (l, v) = (light.position - point.position, (EYE - point.position).normalize());
        let highlight = point.normal.dot(&half(l.normalize() + v)).max(0.0).powf(SHININESS);
        color += light.intensity / falloff(l.norm())
            * (kd * point.normal.dot(&l.normalize()).max(0.0) + KS * highlight);
    }
    color
}

fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    KA * AMBIENT + lit(point, kd, |r| r * r, |sum| sum.normalize())
}

fn bumped(point: &Vertex, map: &Image<Rgb>) -> Vec3 {
    let (n, h) = (point.normal, |du, dv| height(map, point.uv + vec2(du, dv)));
    let s = (n.x * n.x + n.z * n.z).sqrt();
    let t = vec3(n.x * n.y / s, s, n.z * n.y / s);
    let du = KH * KN * (h(1.0 / map.width() as f32, 0.0) - h(0.0, 0.0));
    let dv = KH * KN * (h(0.0, 1.0 / map.height() as f32) - h(0.0, 0.0));
    (n - du * t - dv * n.cross(&t)).normalize()
}

fn bilinear(texture: &Image<Rgb>, uv: Vec2) -> Rgb {
    let (width, height) = texture.size();
    let (x, y) = (uv.x * width as f32 - 0.5, (1.0 - uv.y) * height as f32 - 0.5);
    let texel =
        |x: f32, y: f32| texture[(x.rem_euclid(width as f32) as usize, y.rem_euclid(height as f32) as usize)];
    let row = |y| texel(x.floor(), y).lerp(texel(x.floor() + 1.0, y), x - x.floor());
    row(y.floor()).lerp(row(y.floor() + 1.0), y - y.floor())
}

fn de_casteljau(controls: &[Vec2], t: f32) -> Vec2 {
    match controls {
        [point] => *point,
        _ => de_casteljau(
            &controls.windows(2).map(|pair| pair[0] * (1.0 - t) + pair[1] * t).collect::<Vec<_>>(),
            t,
        ),
    }
}

/// Gives the nine pixels round each point at least `pen(point, the pixel's corner)`.
pub fn stroke(controls: &[Vec2], ink: &mut Image<f32>, pen: fn(Vec2, Vec2) -> f32) {
    for point in (0..=1000).map(|i| de_casteljau(controls, i as f32 / 1000.0)) {
        for corner in (0..9).map(|i| point.map(f32::floor) + vec2((i % 3 - 1) as f32, (i / 3 - 1) as f32)) {
            let place = (corner.x as usize, corner.y as usize);
            if corner.min() >= 0.0 && place.0 < ink.width() && place.1 < ink.height() {
                ink[place] = ink[place].max(pen(point, corner));
            }
        }
    }
}

/// `(t, u, v)`, by inverting a matrix.
pub fn solve(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f32, f32, f32)> {
    let unknowns = Mat3::from_columns(&[-direction, b - a, c - a]).try_inverse()? * (origin - a);
    Some((unknowns.x, unknowns.y, unknowns.z))
}

pub fn enter_and_exit(origin: Vec3, direction: Vec3, bounds: Bounds) -> (f32, f32) {
    let [low, high] = [bounds.min, bounds.max].map(|side| (side - origin).component_div(&direction));
    (low.inf(&high).max(), low.sup(&high).min())
}

fn ray_hits_box(origin: Vec3, direction: Vec3, bounds: Bounds) -> bool {
    let (enter, exit) = enter_and_exit(origin, direction, bounds);
    enter.max(0.0) <= exit
}

fn bvh_intersect(node: &Node, origin: Vec3, direction: Vec3) -> Option<FaceHit> {
    search(node, origin, direction, ray_hits_box)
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
            Contents::Leaf(face) => hits.extend(face.intersect(origin, direction)),
            Contents::Children(left, right) if enters(origin, direction, node.bounds) => {
                waiting.extend([&**left, &**right])
            }
            Contents::Children(..) => {}
        }
    }
    hits.into_iter().min_by(|a, b| a.t.total_cmp(&b.t))
}

/// Twelve buckets along the longest axis.
fn sah_split(boxes: &[Bounds]) -> Vec<usize> {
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

/// The hand-out's recursion. Surviving paths are multiplied by `boost`.
pub fn reflected(world: &World, p: &Point, random: &mut Random, boost: f32) -> Rgb {
    let (q, mut light) = (world.sample_lamp(random), Rgb::BLACK);
    let (l, r) = ((q.position - p.position).normalize(), (q.position - p.position).norm());
    if world.is_visible(p.position, q.position) {
        light += q.emission * p.brdf(l) * p.normal.dot(&l) * q.normal.dot(&-l).max(0.0) / (r * r) / q.pdf;
    }
    let (next, pdf) = p.sample_direction(random);
    if let Some(hit) = world.intersect(p.position, next).filter(|_| random.number() < SURVIVAL) {
        light += reflected(world, &hit, random, boost) * p.brdf(next) * p.normal.dot(&next) / pdf * boost;
    }
    light
}

fn microfacet(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    let (h, a2, nl, nv) = ((l + v).normalize(), alpha * alpha, n.dot(&l), n.dot(&v));
    let d = a2 / (PI * (n.dot(&h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let g = |c: f32| 2.0 * c / (c + (a2 + (1.0 - a2) * c * c).sqrt());
    let f = f0 + (Rgb::WHITE - f0) * (1.0 - v.dot(&h)).powi(5);
    if nl > 0.0 && nv > 0.0 { f * d * g(nl) * g(nv) / (4.0 * nl * nv) } else { Rgb::BLACK }
}
