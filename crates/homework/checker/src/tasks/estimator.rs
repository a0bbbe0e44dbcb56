//! A path tracer in which mistakes can be made.

use std::f32::consts::PI;

use homework_framework::given::world::*;

use super::*;

/// Styles, which differ only in their use of the random numbers: the direction is drawn after the roulette or before
/// (bit 0), and low numbers survive or high ones (bit 1).
pub fn radiance(world: &World, mut origin: Vec3, mut direction: Vec3, random: &mut Random) -> Rgb {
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
            "no-direct-light" => 0.0, "No direct light reaches the result. Print each factor (the emission is the lamp point's, and both cosines should be positive), and see that their product is added to the rest.";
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
        depth += 1;
        if slip(
            "same-point-again",
            "A bounce that hits something shades the point that it left once more. Go on from the point that it hits.",
        ) && world.intersect(p.position, next).is_some()
        {
            continue;
        }
        origin = slips! { p.position;
            "bounce-from-origin" => origin, "The next ray starts where the last one did. Start it at the point that was hit.";
        };
        direction = next;
    }
    light
}
