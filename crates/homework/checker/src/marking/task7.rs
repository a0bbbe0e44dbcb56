//! Marking assignment 7. An estimate is random, so the mean of many is compared, in scenes that test one term each.

use std::{collections::HashSet, f32::consts::TAU, sync::Mutex, thread, time::Duration};

use raster::{brdf::*, prelude::*};
use textbook::path_tracer::Lamp;

use super::*;
use crate::given::world::*;

/// One departure from the rendering equation.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    BlackLamp,
    LampTwice,
    NoShadows,
    NoLampPdf,
    NoFalloff,
    NoLampCosine,
    TwoSidedLamp,
    NoBounce,
    NoBouncePdf,
    NoBounceCosine,
    NoRouletteWeight,
}

fn estimate(world: &World, mut origin: Vec3, mut direction: Vec3, random: &mut Random, flaw: Flaw) -> Rgb {
    let unless = |left_out: Flaw, factor: f32| if flaw == left_out { 1.0 } else { factor };
    let (mut light, mut weight, mut sees_lamp) = (Rgb::BLACK, Rgb::WHITE, flaw != Flaw::BlackLamp);
    while let Some(point) = world.intersect(origin, direction) {
        light += weight * point.emission * f32::from(sees_lamp);

        let lamp = world.sample_lamp(random);
        let (to_lamp, squared) =
            (unit(lamp.position - point.position), (lamp.position - point.position).norm_squared());
        let facing = -lamp.normal.dot(&to_lamp);
        let facing = if flaw == Flaw::TwoSidedLamp { facing } else { facing.max(0.0) };
        if facing != 0.0 && (flaw == Flaw::NoShadows || world.is_visible(point.position, lamp.position)) {
            let spread = unless(Flaw::NoLampCosine, facing) / unless(Flaw::NoFalloff, squared);
            let arriving =
                lamp.emission * point.normal.dot(&to_lamp) * spread / unless(Flaw::NoLampPdf, lamp.pdf);
            light += weight * point.brdf(to_lamp) * arriving;
        }

        if random.number() >= SURVIVAL || flaw == Flaw::NoBounce {
            break;
        }
        let (next, pdf) = point.sample_direction(random);
        let chance = unless(Flaw::NoBouncePdf, pdf) * unless(Flaw::NoRouletteWeight, SURVIVAL);
        weight *= point.brdf(next) * unless(Flaw::NoBounceCosine, point.normal.dot(&next)) / chance;
        (origin, direction, sees_lamp) = (point.position, next, flaw == Flaw::LampTwice);
    }
    light
}

/// A black lamp of 2 by 2 at a height of 2, among meshes of these albedos.
fn world(meshes: &[(&Mesh, f32)]) -> World {
    let (center, emission) = (vec3(0.0, 2.0, 0.0), Rgb::new(30.0, 20.0, 10.0));
    let meshes: Vec<_> = meshes.iter().map(|&(mesh, albedo)| (mesh.clone(), Rgb::gray(albedo))).collect();
    World::new(Lamp { center, u: Vec3::x(), v: Vec3::z(), emission, albedo: Rgb::BLACK }, &meshes)
}

/// The mean of `count` estimates, and how far from the truth chance may have put it.
fn mean(count: u32, estimate: &mut dyn FnMut(&mut Random) -> Rgb) -> Outcome {
    let (mut random, mut sum, mut squares) = (Random::new(7), Rgb::BLACK, 0.0);
    for _ in 0..count {
        let light = estimate(&mut random) / count as f32;
        (sum, squares) = (sum + light, squares + light.r * light.r);
    }
    let deviation = (squares - sum.r * sum.r / count as f32).max(0.0).sqrt();
    // A very noisy answer must not pass just by being so.
    let noise = (3.0 * deviation).min(0.06 * sum.r.abs()).into();
    Outcome {
        noise,
        text: format!("{} on average", show(sum.map(|x| (x * 100.0).round() / 100.0))),
        ..sum.into()
    }
}

fn radiance_cases() -> Vec<Case> {
    let level = |x: f32, y: f32, half: f32| Mesh::quad(vec3(x, y, 0.0), Vec3::z() * half, Vec3::x() * half);
    let (floor, blind, speck, lid) =
        (level(0.0, 0.0, 20.0), level(0.0, 1.5, 3.0), level(1.5, 1.0, 0.01), level(0.0, 3.0, 1.0));
    let room = Mesh::cube().transformed(&(translation(vec3(0.0, 0.1, 0.0)) * scale(2.0)));
    let case = |count: u32, scene: &str, meshes: &[(&Mesh, f32)], origin: Vec3, direction: Vec3| {
        let input =
            format!("{}, with a 2x2 lamp of (30, 20, 10) at y = 2\n{scene}", inputs!(origin, direction));
        let world = world(meshes);
        Case::new(input, move |answers| {
            mean(count, &mut |random| (answers.radiance)(&world, origin, direction, random))
        })
    };
    let (up, beside) = (Vec3::y(), vec3(1.5, 0.5, 0.0));
    vec![
        case(10, "The ray hits nothing.", &[], Vec3::zeros(), -up),
        case(2000, "The ray hits the lamp.", &[], vec3(0.2, 0.0, 0.1), up),
        case(20_000, "The ray hits a floor of albedo 0.5 at y = 0, which has direct light only.", &[(&floor, 0.5)], beside, -up)
            .note("Only the direct term matters here. Check each of its factors."),
        case(500, "The ray hits the floor, in the shadow of a black blind.", &[(&floor, 0.5), (&blind, 0.0)], beside, -up),
        case(500, "The ray hits a plate above the lamp, where no light comes.", &[(&lid, 0.5)], vec3(0.2, 2.5, 0.1), up)
            .note("The lamp shines from its front only."),
        case(20_000, "The ray hits the underside of a speck, lit by one bounce off the floor.", &[(&floor, 1.0), (&speck, 1.0)], beside, up)
            .note("Only the indirect term matters here. Check each of its factors."),
        case(12_000, "The ray hits the ceiling of a closed room of albedo 0.7.", &[(&room, 0.7)], beside, up)
            .note("Here light bounces many times. Only Russian roulette may end a path, not a limit on its depth."),
    ]
}

fn parallel_cases() -> Vec<Case> {
    let order = |(width, height): (usize, usize)| {
        Case::new(format!("{}, pixel(x, y) = (x, y, 1)", inputs!(width, height)), move |answers| {
            let pixels = (answers.render_in_parallel)(width, height, &|x, y| Rgb::new(x as f32, y as f32, 1.0));
            let wrong = pixels.iter().enumerate().find(|&(i, &pixel)| pixel != Rgb::new((i % width) as f32, (i / width) as f32, 1.0));
            let wrong = wrong.map_or("each in its place".into(), |(i, &pixel)| format!("of which number {i} is {}", show(pixel)));
            Outcome { text: format!("{} pixels, {wrong}", pixels.len()), ..pixels[..].into() }
        })
        .note("Go row by row, and mind the rows that are left over when they do not divide evenly among the threads.")
    };
    let threads = Case::new("width = 32, height = 32, and a slow `pixel`".into(), |answers| {
        let threads = Mutex::new(HashSet::new());
        let count = || {
            threads.lock().map_or(0, |mut threads| (threads.insert(thread::current().id()), threads.len()).1)
        };
        (answers.render_in_parallel)(32, 32, &|_, _| {
            // The first thread dawdles, so that it cannot finish before the others have started.
            if count() == 1 {
                thread::sleep(Duration::from_micros(500));
            }
            Rgb::BLACK
        });
        let is_shared = threads.into_inner().is_ok_and(|threads| threads.len() > 1)
            || thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
        Outcome::verdict(
            is_shared.into(),
            if is_shared { "work on several threads" } else { "work on one thread" },
        )
    });
    let threads =
        threads.note("One thread does all the work. Give each of several threads some of the rows.");
    [(2, 2), (3, 2), (1, 1), (5, 37)].map(order).into_iter().chain([threads]).collect()
}

fn cook_torrance<G: raster::brdf::GeometryTerm>(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    let basis = Basis::new(n);
    CookTorrance::<Ggx, G>::new(f0, alpha).evaluate(basis.to_local(v), basis.to_local(l))
}

/// Schlick's fit to Smith's term.
#[derive(Clone, Copy, Default)]
struct Schlick;

impl raster::brdf::GeometryTerm for Schlick {
    fn visible<D: Distribution>(alpha: f32, wo: Vec3, wi: Vec3, _: Vec3) -> f32 {
        [wo.z, wi.z].map(|cosine| cosine / (cosine * (1.0 - alpha / 2.0) + alpha / 2.0)).iter().product()
    }
}

fn microfacet_cases() -> Vec<Case> {
    let case = |n: Vec3, l: Vec3, v: Vec3, alpha: f32| {
        let ([n, l, v], f0) = ([n, l, v].map(|direction| direction.normalize()), Rgb::new(1.0, 0.5, 0.0));
        call!(microfacet(n, l, v, alpha, f0))
    };
    let (up, below) = (Vec3::z(), "One direction is below the surface, so the result is black.");
    vec![
        case(up, up, up, 0.5),
        case(up, vec3(0.6, 0.0, 0.8), vec3(-0.6, 0.0, 0.8), 0.5),
        case(up, vec3(0.96, 0.0, 0.28), vec3(-0.8, 0.0, 0.6), 0.3),
        case(vec3(1.0, 2.0, 2.0), vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.5), 0.2),
        case(up, vec3(0.6, 0.0, -0.8), up, 0.5).note(below),
        case(up, up, vec3(0.96, 0.0, -0.28), 0.5).note(below),
    ]
}

fn path_tracer(list: &mut Vec<Exercise>) {
    exercise!(list, radiance, radiance_cases)
        .mistake("black-lamp", |w, o, d, r| estimate(w, o, d, r, Flaw::BlackLamp))
        .hint("The lamp is black. Add the emission of what the eye's ray hits.")
        .mistake("lamp-counted-twice", |w, o, d, r| estimate(w, o, d, r, Flaw::LampTwice))
        .hint(
            "The lamp is counted twice: as direct light, and again when a bounce hits it. Add emission \
             for the eye's ray only.",
        )
        .mistake("no-lamp-pdf", |w, o, d, r| estimate(w, o, d, r, Flaw::NoLampPdf))
        .hint("Direct light is not divided by the pdf of the point on the lamp.")
        .mistake("no-falloff", |w, o, d, r| estimate(w, o, d, r, Flaw::NoFalloff))
        .hint("Direct light is not divided by the squared distance to the lamp.")
        .mistake("one-cosine", |w, o, d, r| estimate(w, o, d, r, Flaw::NoLampCosine))
        .hint("Direct light lacks a cosine. It has two: one at the surface, and one at the lamp.")
        .mistake("no-shadows", |w, o, d, r| estimate(w, o, d, r, Flaw::NoShadows))
        .hint("There are no shadows. Ask `world.is_visible` before adding direct light.")
        .mistake("negative-light", |w, o, d, r| estimate(w, o, d, r, Flaw::TwoSidedLamp))
        .hint("Behind the lamp its cosine is negative, and takes light away. Use max(0, cos θ').")
        .mistake("no-indirect-light", |w, o, d, r| estimate(w, o, d, r, Flaw::NoBounce))
        .hint("There is no indirect light. Follow a random direction, and add what comes back.")
        .mistake("no-direction-pdf", |w, o, d, r| estimate(w, o, d, r, Flaw::NoBouncePdf))
        .hint("Indirect light is not divided by the pdf of its direction.")
        .mistake("no-bounce-cosine", |w, o, d, r| estimate(w, o, d, r, Flaw::NoBounceCosine))
        .hint("Indirect light is not multiplied by the cosine at the surface.")
        .mistake("no-roulette-weight", |w, o, d, r| estimate(w, o, d, r, Flaw::NoRouletteWeight))
        .hint("Paths that survive must make up for those that do not. Divide by `SURVIVAL`.");
}

pub fn exercises(list: &mut Vec<Exercise>) {
    path_tracer(list);
    exercise!(list, render_in_parallel, parallel_cases).bonus();
    exercise!(list, microfacet, microfacet_cases)
        .bonus()
        .also_right(cook_torrance::<SmithCorrelated>)
        .also_right(cook_torrance::<Schlick>)
        .also_right(cook_torrance::<VCavity>)
        .mistake("alpha-squared-twice", |n, l, v, alpha, f0| microfacet(n, l, v, alpha * alpha, f0))
        .hint("`alpha` is already the square of the roughness. Use it as α.")
        .mistake("no-pi", |n, l, v, alpha, f0| microfacet(n, l, v, alpha, f0) * TAU / 2.0)
        .hint("D is not divided by π.")
        .mistake("no-denominator", |n, l, v, alpha, f0| {
            microfacet(n, l, v, alpha, f0) * 4.0 * n.dot(&l) * n.dot(&v)
        })
        .hint("D · G · F is not divided by 4 · n·l · n·v.")
        .mistake("cosine-included", |n, l, v, alpha, f0| microfacet(n, l, v, alpha, f0) * n.dot(&l))
        .hint("The result includes the cosine n·l. That belongs to `radiance`, not to the BRDF.");
}
