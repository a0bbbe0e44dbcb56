//! Marking the path tracer. An estimate is random, so the mean of many is compared, in scenes that test one term each.

use std::{
    collections::BTreeMap,
    f32::consts::PI,
    rc::Rc,
    sync::{Arc, Mutex},
};

use homework_framework::given::world::*;
use textbook::{
    path_tracer::{Lamp, Material},
    whitted::{Hit, Shape},
};

use super::*;
use crate::protocol::heartbeat;

/// Styles, which differ only in their use of the random numbers: the direction is drawn after the roulette or before
/// (bit 0), and low numbers survive or high ones (bit 1).
fn model(world: &World, mut origin: Vec3, mut direction: Vec3, random: &mut Random) -> Rgb {
    let (mut light, mut weight, mut depth) = (Rgb::BLACK, Rgb::WHITE, 0);
    while let Some(p) = world.intersect(origin, direction) {
        light += weight
            * at("the emission that the eye's ray finds", p.emission)
            * f32::from(slips! { depth == 0;
                "black-lamp" => false, "The lamp is black. Add the emission of what the eye's ray hits.";
                "lamp-counted-twice" => true, "The lamp is counted twice: as direct light, and again when a bounce hits it. Add emission for the eye's ray only.";
            });
        let (before, q) = (light, world.sample_lamp(random));
        let (l, r) = (unit(q.position - p.position), (q.position - p.position).norm());
        let facing = slips! { (-q.normal.dot(&l)).max(0.0);
            "negative-light" => -q.normal.dot(&l), "Behind the lamp its cosine is negative, and takes light away. Use max(0, cos θ').";
            "two-sided-lamp" => q.normal.dot(&l).abs(), "The lamp shines from its back too. Use max(0, cos θ').";
            "lamp-faces-away" => q.normal.dot(&l).max(0.0), "The lamp shines from its back only. Its cosine is taken with the direction from the lamp to the point.";
        };
        let (cosine, facing) =
            (at("cos θ in the direct light", p.normal.dot(&l)), at("cos θ' at the lamp", facing));
        let r = at("the distance r to the lamp", r);
        let q = LampPoint {
            pdf: at("the lamp's pdf", q.pdf),
            emission: at("the lamp's emission in the direct light", q.emission),
            ..q
        };
        let geometry = slips! { cosine * facing / (r * r) / q.pdf;
            "no-lamp-pdf" => cosine * facing / (r * r), "Direct light is not divided by the pdf of the point on the lamp.";
            "no-falloff" => cosine * facing / q.pdf, "Direct light is r² times too bright. Either it is not divided by r², or both cosines are taken with a vector to the lamp that is not of length 1.";
            "linear-falloff" => cosine * facing / r / q.pdf, "Direct light is r times too bright. Either it is divided by r instead of r², or one cosine is taken with a vector to the lamp that is not of length 1.";
            "distance-to-eye" => cosine * facing / (p.position - origin).norm_squared() / q.pdf, "Direct light is divided by the squared length of the ray that arrived. r is the distance to the lamp.";
            "one-cosine" => cosine * f32::from(facing > 0.0) / (r * r) / q.pdf, "Direct light lacks the cosine at the lamp.";
            "one-cosine" => facing / (r * r) / q.pdf, "Direct light lacks the cosine at the surface.";
            "lamp-pdf-multiplied" => cosine * facing / (r * r) * q.pdf, "Direct light is multiplied by the lamp's pdf. Divide by it.";
            "falloff-squared" => cosine * facing / r.powi(4) / q.pdf, "Direct light fades as 1 / r⁴. Divide by the squared distance just once.";
            "same-cosine-twice" => cosine * cosine * f32::from(facing > 0.0) / (r * r) / q.pdf, "Direct light has the surface's cosine twice. The second is taken with the lamp's normal.";
            "same-cosine-twice" => facing * facing / (r * r) / q.pdf, "Direct light has the lamp's cosine twice. One is taken with the surface's normal.";
            "direct-light-boosted" => cosine * facing / (r * r) / q.pdf / SURVIVAL, "Direct light is 1.25 times too bright, as when it is divided by `SURVIVAL` though roulette never ends it. Divide only the indirect light.";
            "roulette-before-direct" => cosine * facing / (r * r) / q.pdf * SURVIVAL, "Direct light is a fifth too dark, as when roulette ends the path before it is added. Add it first.";
            "no-direct-light" => 0.0, "There is no direct light anywhere. Print each factor: the emission is the lamp point's, and both cosines should be positive.";
            "first-hit-unlit" => cosine * facing / (r * r) / q.pdf * f32::from(depth > 0), "The eye's own hit gets no direct light, though later hits do.";
            "black-bounces" => cosine * facing / (r * r) / q.pdf * f32::from(depth == 0), "Paths go on, but bounces bring no light. Add direct light at every hit, and weight it by `p.brdf(next)` and n·next of the point that the bounce leaves: at the point that it hits, `next` is below the surface.";
        };
        let is_lit = world.is_visible(p.position, q.position);
        let f = slips! { p.brdf(l);
            "no-brdf" => Rgb::gray(f32::from(cosine > 0.0)), "Direct light is not multiplied by the BRDF.";
            "brdf-towards-eye" => p.brdf(-direction) * f32::from(cosine > 0.0), "Direct light takes the BRDF towards the eye. Give it the direction to the lamp.";
            "brdf-over-pi" => p.brdf(l) / PI, "Direct light is π times too dark. `brdf` already holds the 1 / π.";
        };
        if slips! { is_lit;
            "no-shadows" => true, "There are no shadows. Ask `world.is_visible` before adding direct light.";
            "first-shadow-only" => is_lit || depth > 0, "Only the eye's own hit is tested for shadow. Ask `world.is_visible` at every hit.";
            "shadow-from-origin" => world.is_visible(origin, q.position), "The shadow test starts where the ray came from. Start it at the point that is lit.";
            "shadow-to-direction" => world.is_visible(p.position, l), "`is_visible` is given the direction to the lamp. It takes two places.";
            "shadows-inverted" => !is_lit, "Direct light is added only where the lamp is hidden. The test of `is_visible` is the wrong way round.";
        } {
            let direct =
                at("the direct light", q.emission * at("the BRDF in the direct light", f) * geometry);
            light = slips! { light + weight * direct;
                "light-overwritten" => weight * direct, "Each hit's direct light replaces what was gathered before. Add it.";
                "weight-not-used" => light + direct, "Direct light at later hits is added whole. Multiply it by the weight of the bounces so far.";
            };
        }
        let early = (style() % 2 == 1).then(|| p.sample_direction(random));
        let number = if style() < 2 { random.number() } else { 1.0 - random.number() };
        let limit = slip_among(
            6,
            "depth-limit",
            "Paths end after a fixed number of bounces. Only Russian roulette may end a path that goes on hitting.",
        );
        let chance = slip_among(
            5,
            "chance-mismatch",
            "The probability of going on is not the `SURVIVAL` that the light is divided by.",
        );
        let number = number * chance.map_or(1.0, |way| SURVIVAL / [0.5, 0.6, 0.7, 0.9, 0.95][way]);
        let ends = limit.is_some_and(|way| depth > way + 1)
            || slips! { number >= SURVIVAL;
                "roulette-inverted" => number < SURVIVAL, "Each bounce keeps a quarter of its light, as when the roulette test is the wrong way round. Go on if `random.number() < SURVIVAL`.";
                "shadow-ends-path" => !is_lit || number >= SURVIVAL, "A point in shadow gets no indirect light. Bounce whether or not the lamp is visible.";
                "lamp-ends-path" => facing <= 0.0 || cosine <= 0.0 || number >= SURVIVAL, "A point that the lamp does not face, or that faces away from it, gets no indirect light. Bounce there too.";
                "light-ends-path" => is_lit || number >= SURVIVAL, "A point from which the lamp is visible gets no indirect light. Add both kinds.";
                "one-bounce-only" => depth > 0 || number >= SURVIVAL, "Paths end after one bounce. The point that a bounce hits needs indirect light too.";
            };
        if ends
            || slip(
                "no-indirect-light",
                "There is no indirect light. Follow a random direction, and add what comes back.",
            )
        {
            break;
        }
        let (next, pdf) = early.unwrap_or_else(|| p.sample_direction(random));
        if slip(
            "direct-light-replaced",
            "A bounce that hits something replaces the point's direct light. Add the two.",
        ) && world.intersect(p.position, next).is_some()
        {
            light = before;
        }
        let (f, cosine) =
            (at("the BRDF of a bounce", p.brdf(next)), at("cos θ of a bounce", p.normal.dot(&next)));
        let pdf = at("the pdf of a bounce's direction", pdf);
        weight = slips! { weight * at("the weight of a bounce", f * cosine / pdf / SURVIVAL);
            "first-roulette-weight" => weight * f * cosine / pdf / if depth == 0 { SURVIVAL } else { 1.0 }, "Only the first bounce is divided by `SURVIVAL`. Every bounce that survives the roulette is.";
            "wrong-roulette-weight" => weight * f * cosine / pdf / (1.0 - SURVIVAL), "Each bounce is 4 times too bright, as when it is divided by 1 − `SURVIVAL`. Divide by the probability of going on.";
            "no-direction-pdf" => weight * f * cosine / SURVIVAL, "Each bounce is 2π times too dark, as when it is not divided by the pdf of its direction.";
            "no-bounce-cosine" => weight * f / pdf / SURVIVAL, "Indirect light is not multiplied by the cosine at the surface.";
            "no-roulette-weight" => weight * f * cosine / pdf, "Each bounce loses a fifth of its light, the share that roulette ends. Divide the survivors by `SURVIVAL`.";
            "weight-not-kept" => f * cosine / pdf / SURVIVAL, "Only the latest bounce weights the light. Multiply the weights of all the bounces so far.";
            "next-hits-brdf" => weight * world.intersect(p.position, next).map_or(Rgb::BLACK, |q| q.brdf(-next)) * cosine / pdf / SURVIVAL, "A bounce is weighted by the BRDF of the point that it hits. Use that of the point that it leaves.";
            "lamps-cosine" => weight * f * p.normal.dot(&l).max(0.0) / pdf / SURVIVAL, "A bounce is weighted by the cosine towards the lamp. Use that of the sampled direction, n·next.";
            "eyes-cosine" => weight * f * -p.normal.dot(&direction) / pdf / SURVIVAL, "A bounce is weighted by the cosine of the ray that arrived. Use that of the sampled direction, n·next.";
            "next-hits-cosine" => weight * f * world.intersect(p.position, next).map_or(0.0, |q| -q.normal.dot(&next)) / pdf / SURVIVAL, "A bounce is weighted by the cosine at the point that it hits. Use that at the point that it leaves.";
            "lamps-brdf" => weight * p.brdf(l) * cosine / pdf / SURVIVAL, "A bounce is weighted by the BRDF towards the lamp. Use `p.brdf(next)`.";
            "brdf-towards-eye" => weight * p.brdf(-direction) * cosine / pdf / SURVIVAL, "A bounce is weighted by the BRDF towards the eye. Use `p.brdf(next)`.";
            "no-brdf" => weight * cosine / pdf / SURVIVAL, "Indirect light is not multiplied by the BRDF.";
            "direction-pdf-multiplied" => weight * f * cosine * pdf / SURVIVAL, "Indirect light is multiplied by the pdf of its direction. Divide by it.";
            "lamps-pdf" => weight * f * cosine / q.pdf / SURVIVAL, "Indirect light is divided by the lamp's pdf. Use that of its direction.";
            "survival-multiplied" => weight * f * cosine / pdf * SURVIVAL, "Each bounce keeps 0.64 of its light, as when it is multiplied by `SURVIVAL`. Divide by it.";
            "bounce-falloff" => weight * f * cosine / pdf / SURVIVAL / world.intersect(p.position, next).map_or(1.0, |q| (q.position - p.position).norm_squared()), "Indirect light is divided by r². Only direct light is, since it samples an area.";
        };
        origin = slips! { p.position;
            "bounce-from-origin" => origin, "The next ray starts where the last one did. Start it at the point that was hit.";
        };
        (direction, depth) = (next, depth + 1);
    }
    light
}

/// The square at `place` along `axis`, which reaches `half` to each side of that axis.
fn square(axis: usize, place: f32, half: f32) -> Shape {
    Box::new(move |o, d| {
        let t = (place - o[axis]) / d[axis];
        let position = o + t * d;
        let is_hit = t > 0.0 && position[(axis + 1) % 3].abs().max(position[(axis + 2) % 3].abs()) < half;
        is_hit.then_some(Hit { t, position, normal: Vec3::ith(axis, 1.0), uv: Vec2::zeros() })
    })
}

/// A black lamp of 2 by 2 at a height of 2, among squares, all `scale` times as large.
fn world(squares: &[(usize, f32, f32, Material)], scale: f32) -> World {
    let (center, emission) = (vec3(0.0, 2.0, 0.0) * scale, Rgb::new(30.0, 20.0, 10.0));
    let mut world = World::new(
        Lamp { center, u: Vec3::x() * scale, v: Vec3::z() * scale, emission, albedo: Rgb::BLACK },
        &[],
    );
    world.objects.extend(
        squares
            .iter()
            .map(|&(axis, place, half, material)| (square(axis, place * scale, half * scale), material)),
    );
    world
}

fn matt(r: f32, g: f32, b: f32) -> Material {
    Material::Diffuse { albedo: Rgb::new(r, g, b), emission: Rgb::BLACK }
}

fn room(colors: [Material; 3]) -> Vec<(usize, f32, f32, Material)> {
    let walls = [(1, 0.0, 0), (1, 3.0, 1), (0, -2.0, 2), (0, 2.0, 0), (2, -2.0, 1), (2, 2.0, 2)];
    walls.map(|(axis, place, color)| (axis, place, 99.0, colors[color])).into()
}

/// The mean of up to so many `batches` of estimates, or fewer if it is known to 0.5% by then.
fn mean(batches: u32, seed: u64, estimate: &mut dyn FnMut(&mut Random) -> Rgb) -> Outcome {
    let (mut random, mut sums, mut count) = (Random::new(seed), [(0.0, 0.0); 3], 0.0);
    let (mut means, mut errors) = ([0.0; 3], [0.0; 3]);
    for _ in 0..batches {
        for light in (0..2000).map(|_| estimate(&mut random)) {
            sums.iter_mut()
                .zip([light.r, light.g, light.b].map(f64::from))
                .for_each(|(sum, x)| *sum = (sum.0 + x, sum.1 + x * x));
        }
        heartbeat();
        count += 2000.0;
        means = sums.map(|(sum, _)| sum / count);
        errors =
            sums.map(|(sum, squares): (f64, f64)| ((squares - sum * sum / count).max(0.0)).sqrt() / count);
        if (0..3).all(|i| errors[i] <= 0.005 * means[i].abs() || !means[i].is_finite()) {
            break;
        }
    }
    // A very noisy answer must not pass just by being so.
    let errors = (0..3).map(|i| errors[i].min(0.06 * means[i].abs())).collect();
    Outcome {
        errors,
        ..Outcome::new(means.into(), format!("({}) on average", means.map(|x| rounded(x, 3)).join(", ")))
    }
}

/// A limit on depth loses too little light to measure, but many paths then have exactly the greatest length.
fn path_lengths(seed: u64) -> Case {
    let (mut world, origins) =
        (world(&room([matt(0.9, 0.9, 0.9); 3]), 1.0), Arc::new(Mutex::new(Vec::new())));
    let seen = origins.clone();
    let spy: Shape = Box::new(move |o, _| {
        seen.lock().into_iter().filter(|seen| !seen.contains(&o)).for_each(|mut seen| seen.push(o));
        None
    });
    world.objects.push((spy, matt(0.0, 0.0, 0.0)));
    Case::new("The length of paths in a closed, bright room".into(), move |answers| {
        let (mut random, mut lengths) = (Random::new(seed), BTreeMap::new());
        for _ in 0..8000 {
            (answers.radiance)(&world, vec3(1.5, 0.5, 0.0), -Vec3::y(), &mut random);
            *lengths.entry(origins.lock().map_or(0, |mut seen| seen.drain(..).count())).or_insert(0) += 1;
        }
        match lengths.pop_last() {
            Some((length @ ..20, 60..)) => Outcome::judged(
                "many paths stop at one length",
                Some(format!(
                    "No path visits more than {} surfaces, and many stop exactly there. Only Russian roulette may end a path that goes on hitting.",
                    length.max(1) - 1
                )),
            ),
            _ => Outcome::judged("paths of any length", None),
        }
    })
}

/// A ray into a world.
struct Scene {
    input: String,
    world: Rc<World>,
    origin: Vec3,
    direction: Vec3,
}

fn cases(seed: u64) -> Vec<Case> {
    let case = |Scene { input, world, origin, direction }| {
        let run = |batches: u32, world: Rc<World>| {
            move |answers: &Answers| {
                mean(batches, seed, &mut |random| (answers.radiance)(&world, origin, direction, random))
            }
        };
        Case { rough: Some(Rc::new(run(2, world.clone()))), ..Case::new(input, run(50, world)).unit(0.1) }
    };
    scenes().into_iter().map(case).chain([path_lengths(seed)]).collect()
}

/// Single paths. An answer that uses the random numbers as a model does follows the same ones, and so can be
/// compared with it exactly.
fn paths() -> Vec<Case> {
    let path = |Scene { world, origin, direction, .. }: &Scene, seed: u64| {
        let (world, origin, direction) = (world.clone(), *origin, *direction);
        Case::new(String::new(), move |answers| {
            (answers.radiance)(&world, origin, direction, &mut Random::new(seed)).into()
        })
        .unit(0.01)
    };
    let scenes = scenes();
    (0..20 * scenes.len()).map(|i| path(&scenes[i % scenes.len()], i as u64)).collect()
}

fn scenes() -> Vec<Scene> {
    let case = |name: &str, scene: &str, squares: &[_], scale: f32, origin: Vec3, direction: Vec3| {
        let (world, origin, direction) =
            (Rc::new(world(squares, scale)), origin * scale, direction.normalize());
        let input = format!(
            "{name}: {scene}\norigin = {}, direction = {}; the lamp of (30, 20, 10) is {2} wide, at y = {2}",
            show(origin),
            show(direction),
            2.0 * scale
        );
        Scene { input, world, origin, direction }
    };
    let colors = [matt(0.7, 0.5, 0.3), matt(0.4, 0.6, 0.7), matt(0.6, 0.7, 0.5)];
    let shiny = Material::Metal {
        brdf: |_, l, _, _, f0| f0 / PI * (1.0 + l.x).powi(2),
        alpha: 1.0,
        f0: Rgb::new(0.3, 0.5, 0.4),
    };
    let (floor, blind, speck) =
        ((1, 0.0, 99.0, colors[0]), (1, 1.5, 99.0, matt(0.0, 0.0, 0.0)), (1, 0.5, 0.01, colors[1]));
    let (up, beside, slanted, under) =
        (Vec3::y(), vec3(1.5, 0.5, 0.0), vec3(0.6, -0.8, 0.0), vec3(0.0, 0.2, 0.0));
    let shelf = [room(colors), vec![(1, 2.1, 0.1, colors[2])]].concat();
    vec![
        case("a ray that misses", "there is nothing to hit", &[], 1.0, Vec3::zeros(), -up),
        case("the lamp's emission", "the ray hits the lamp", &[], 1.0, under, vec3(0.3, 1.0, 0.0)),
        case("direct light", "the ray hits a floor at y = 0", &[floor], 1.0, beside, slanted),
        case(
            "direct light in a large scene",
            "the ray hits the floor",
            &[floor],
            200.0,
            beside,
            -slanted.yxz().abs(),
        ),
        case("a shadow", "a black blind hangs over the floor", &[floor, blind], 1.0, beside, -up),
        case(
            "the dark behind the lamp",
            "the ray hits a plate above it",
            &[(1, 3.0, 99.0, colors[0])],
            1.0,
            vec3(3.0, 2.5, 0.0),
            up,
        ),
        case(
            "light after exactly one bounce",
            "the ray hits the underside of a speck over the floor",
            &[floor, speck],
            1.0,
            under,
            up,
        ),
        case(
            "a shadow seen after a bounce",
            "the speck is over the floor, under the blind",
            &[floor, speck, blind],
            1.0,
            under,
            up,
        ),
        case(
            "direct light on a BRDF that depends on the direction",
            "the ray hits a metal floor",
            &[(1, 0.0, 99.0, shiny)],
            1.0,
            beside,
            slanted,
        ),
        case(
            "one bounce off a BRDF that depends on the direction",
            "the speck is of metal",
            &[floor, (1, 0.5, 0.01, shiny)],
            1.0,
            under,
            up,
        ),
        case(
            "light after one bounce or more",
            "the ray hits the ceiling of a closed room",
            &room(colors),
            1.0,
            beside,
            up,
        ),
        case(
            "light after two bounces or more",
            "the ray hits a shelf over the lamp, in the room",
            &shelf,
            1.0,
            up * 2.5,
            -up,
        ),
        case(
            "light in a shadow, after one bounce or more",
            "the ray hits the room's floor under a small blind",
            &[room(colors), vec![(1, 1.0, 0.7, colors[1])]].concat(),
            1.0,
            under,
            -up,
        ),
        case(
            "light after a bounce in a large scene",
            "the ray hits the underside of the speck",
            &[floor, speck],
            200.0,
            under,
            up,
        ),
    ]
}

/// The simplest term that is wrong, and by what factor. Later scenes mix it with others, so they would only mislead.
fn terms(trials: &[Trial], _: &Answers) -> Option<String> {
    let trial = trials.iter().find(|trial| !trial.is_right)?;
    let (actual, (name, _)) = (&trial.actual.as_ref().ok()?.numbers, trial.case.input.split_once(':')?);
    let ratios: Vec<f64> = actual.iter().zip(&trial.right[0].numbers).map(|(a, b)| a / b).collect();
    let how = match ratios[..] {
        _ if actual.iter().any(|x| !x.is_finite()) => "is NaN or infinite".into(),
        _ if actual.iter().all(|&x| x == 0.0) => "is black".into(),
        [r, ..] if !r.is_finite() => "is not black".into(),
        [r, g, b] if (r - g).abs().max((r - b).abs()) <= 0.12 * r.abs() => {
            format!("is {} times the right value", rounded(g, 2))
        }
        _ => format!(
            "is off by a different factor in each channel ({})",
            ratios.iter().map(|&x| rounded(x, 2)).collect::<Vec<_>>().join(", ")
        ),
    };
    let advice = [
        ("misses", "Return black when nothing is hit."),
        ("emission", "Look at step 1: the eye's ray counts the emission once, with no other factor."),
        ("large scene", "It is right in a small one, so look at r², the lamp's pdf and any fixed distance."),
        ("after a bounce", "Look at the shadow test at later hits, and at where the next ray starts."),
        ("in a shadow", "Lit points are right, so look at whether a shadow ends the path."),
        ("shadow", "Look at the two points that `is_visible` is given."),
        ("behind", "Look at the lamp's cosine, which must not be below 0."),
        ("BRDF", "It is right on a matt surface, so look at the direction that `brdf` is given."),
        (
            "direct",
            "Look at step 2: emission · f · cos θ · cos θ' / r² / pdf, with a unit direction to the lamp, and at anything that clamps or overwrites it afterwards.",
        ),
        (
            "exactly one",
            "Direct light on a matt floor is right, so look at step 3: the roulette test, the next ray, and its weight f · cos θ / pdf / SURVIVAL, all of the point that it leaves and the sampled direction.",
        ),
        (
            "or more",
            "A single bounce off a speck is right. Look at how the weights of several bounces multiply, at bounces that hit the lamp or leave a lit point, and at what ends a path.",
        ),
    ];
    let (_, advice) = advice.iter().find(|(words, _)| name.contains(words))?;
    let depth_limit = wrong_results(trials).find_map(|(actual, _)| actual.fault.as_deref());
    Some(format!(
        "In the first scene that fails, {name} {how}. {}",
        depth_limit.filter(|_| name.contains("or more")).unwrap_or(advice)
    ))
}

pub fn exercise(list: &mut Vec<Exercise>) {
    exercise!(list, radiance, |_| None)
        .count(0)
        .fixed(cases)
        .probes(paths)
        .model(model)
        .model_styles(4)
        .locate(terms);
}
