use raster::{Rgb, math::*};

use crate::given::world::*;

pub fn radiance(world: &World, origin: Vec3, direction: Vec3, random: &mut Random) -> Rgb {
    world
        .intersect(origin, direction)
        .map_or(Rgb::BLACK, |p| p.emission + reflected(world, &p, random, 1.0 / SURVIVAL))
}

pub fn render_in_parallel(
    width: usize,
    height: usize,
    pixel: &(dyn Fn(usize, usize) -> Rgb + Sync),
) -> Vec<Rgb> {
    std::thread::scope(|scope| {
        let row = |y| scope.spawn(move || (0..width).map(|x| pixel(x, y)).collect::<Vec<_>>());
        let rows: Vec<_> = (0..height).map(row).collect();
        rows.into_iter().flat_map(|row| row.join().unwrap()).collect()
    })
}

pub fn microfacet(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    let (h, a2, nl, nv) = ((l + v).normalize(), alpha * alpha, n.dot(&l), n.dot(&v));
    let d = a2 / (std::f32::consts::PI * (n.dot(&h).powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let g = |c: f32| 2.0 * c / (c + (a2 + (1.0 - a2) * c * c).sqrt());
    let f = f0 + (Rgb::WHITE - f0) * (1.0 - v.dot(&h)).powi(5);
    if nl > 0.0 && nv > 0.0 { f * d * g(nl) * g(nv) / (4.0 * nl * nv) } else { Rgb::BLACK }
}

/// The hand-out's recursion. Surviving paths are multiplied by `boost`.
pub fn reflected(world: &World, p: &Point, random: &mut Random, boost: f32) -> Rgb {
    let (q, mut light): (LampPoint, _) = (world.sample_lamp(random), Rgb::BLACK);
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
