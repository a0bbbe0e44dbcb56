//! Marking assignment 7's bonus items. The path tracer itself is beside this file.

use std::{
    f32::consts::PI,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Duration,
};

use super::*;
use crate::{marking::slips::Variant, protocol::heartbeat};

/// Runs the answer with a `pixel` that does some `work` and returns its own place, and says what is amiss.
fn misplaced(
    answers: &Answers,
    (width, height): (usize, usize),
    work: &(dyn Fn(usize) + Sync),
) -> Option<String> {
    let (calls, pixel) = (AtomicUsize::new(0), |x: usize, y: usize| Rgb::new(x as f32, y as f32, 1.0));
    let pixels = (answers.render_in_parallel)(width, height, &|x, y| {
        work(calls.fetch_add(1, SeqCst));
        pixel(x, y)
    });
    let (calls, count) = (calls.into_inner(), width * height);
    let is =
        |layout: &dyn Fn(usize, usize) -> Rgb| (0..count).all(|i| pixels[i] == layout(i % width, i / width));
    Some(match (0..pixels.len().min(count)).find(|&i| pixels[i] != pixel(i % width, i / width)) {
        _ if pixels.len() != count => format!(
            "It returns {} pixels, not {count}. Do the threads' shares cover every row once, even when the rows do not divide evenly?",
            pixels.len()
        ),
        Some(i) if pixels[i] == Rgb::BLACK => format!(
            "Pixel ({}, {}) is black, as if never filled in. Do the threads' shares cover every row and column?",
            i % width,
            i / width
        ),
        Some(i) if pixels[i].b != 1.0 => format!(
            "Pixel ({}, {}) holds {}, which `pixel` never returned. Is each place given one result, unchanged?",
            i % width,
            i / width,
            show(pixels[i])
        ),
        Some(_) if width.min(height) > 1 && is(&|x, y| pixel(y, x)) => {
            "Each place holds pixel(y, x). The column comes first: pixel(x, y).".into()
        }
        Some(i) => format!(
            "The place of pixel ({}, {}) holds pixel({}, {}). Number y · width + x is pixel(x, y), whichever thread works it out and whenever that finishes.",
            i % width,
            i / width,
            pixels[i].r,
            pixels[i].g
        ),
        None if calls > count + count / 2 + 8 => format!(
            "`pixel` is called {calls} times for {count} pixels. Give each thread a share of its own."
        ),
        None => return None,
    })
}

fn order_case(dice: &mut Dice) -> Option<Case> {
    let (width, height) = (dice.count(1, 20), dice.count(1, 40));
    let case = case!(width, height => move |answers| {
        // The first pixel is late, so that the threads do not finish in the order in which they start.
        let fault = misplaced(answers, (width, height), &|call| thread::sleep(Duration::from_millis((call == 0).into())));
        Outcome::judged(if fault.is_some() { "not each pixel once, in its place" } else { "each pixel once, in its place" }, fault)
    });
    Some(case.when(&[
        (width != height, "the picture is not square"),
        (height % 16 != 0, "the number of rows is not a multiple of 16"),
        (height < 16, "there are few rows"),
    ]))
}

fn threads(_: u64) -> Vec<Case> {
    let case = Case::new("width = 128, height = 160, and a slow `pixel`".into(), |answers| {
        let [calls, busy, most] = [0; 3].map(AtomicUsize::new);
        (answers.render_in_parallel)(128, 160, &|_, _| {
            most.fetch_max(busy.fetch_add(1, SeqCst) + 1, SeqCst);
            // Dawdle until a second call is under way, so that no thread finishes before the others have started.
            if most.load(SeqCst) == 1 && calls.fetch_add(1, SeqCst) % 64 == 0 {
                heartbeat();
                thread::sleep(Duration::from_millis(2));
            }
            busy.fetch_sub(1, SeqCst);
            Rgb::BLACK
        });
        let is_shared =
            most.into_inner() > 1 || thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
        let hint = "No two calls of `pixel` ever run at once. Start several threads before joining any, and hold no lock while calling `pixel`.";
        Outcome::judged(
            if is_shared { "several pixels at a time" } else { "one pixel at a time" },
            (!is_shared).then(|| hint.into()),
        )
    });
    vec![case]
}

/// Styles, for G: Smith's term, height-correlated, Schlick's fit and V-cavities.
fn microfacet(n: Vec3, l: Vec3, v: Vec3, alpha: f32, f0: Rgb) -> Rgb {
    let h = at(
        "h",
        slips! { (l + v).normalize();
            "half-vector-not-normalised" => l + v, "The half vector is not of length 1. Normalise l + v.";
            "half-vector-not-normalised" => (l + v) / 2.0, "The half vector is (l + v) / 2, which is shorter than 1. Normalise it.";
        },
    );
    let (nl, nv, nh, vh) =
        (at("n·l", n.dot(&l)), at("n·v", n.dot(&v)), at("n·h", n.dot(&h)), at("v·h", v.dot(&h)));
    let (alpha, f0) = (at("α", alpha), at("f0", f0));
    let a2 = at("α² in D", alpha * alpha);
    let bracket = at(
        "the bracket that D squares",
        at("(n·h)² in D", nh * nh) * at("α² − 1 in D", at("α² in D's bracket", a2) - 1.0)
            + at("the last 1 in D", 1.0f32),
    );
    let d = at(
        "D",
        at("D's numerator", a2)
            / slips! { at("π", PI) * bracket * bracket;
                "bracket-not-squared" => PI * bracket, "The bracket in D is not squared.";
                "misplaced-bracket" => PI / (bracket * bracket), "D is divided by π, and then multiplied by the squared bracket. Put the whole denominator in brackets.";
            },
    );
    let (a2, k) = (
        at("α² in G", alpha * alpha),
        at(
            "Schlick's k",
            slips! { alpha / 2.0;
                "schlick-k" => (alpha + 1.0).powi(2) / 8.0, "G is Schlick's fit with k = (α + 1)² / 8, a remapping from real-time engines. Use k = α / 2.";
                "schlick-k" => (alpha.sqrt() + 1.0).powi(2) / 8.0, "G is Schlick's fit with k = (√α + 1)² / 8, a remapping from real-time engines. Use k = α / 2.";
            },
        ),
    );
    let root = |c: f32| {
        at(
            "the root in G₁",
            (at("the first α² in G₁", a2) + at("1 − α² in G₁", 1.0 - a2) * at("c² in G₁", c * c)).sqrt(),
        )
    };
    let g1 = |c: f32| {
        if style() == 2 {
            c / (c * (1.0 - k) + k)
        } else {
            at("the numerator 2c of G₁", 2.0 * c) / (at("the c before the root in G₁", c) + root(c))
        }
    };
    let g = at(
        "G",
        match style() {
            1 => 2.0 * nl * nv / (nv * root(nl) + nl * root(nv)),
            3 => (2.0 * nh * nl.min(nv) / vh).min(1.0),
            _ => {
                let (light, view) = (
                    at("G₁(n·l)", g1(at("the cosine of the light's G₁", nl))),
                    at("G₁(n·v)", g1(at("the cosine of the eye's G₁", nv))),
                );
                slips! { light * view; "terms-added" => light + view, "The two G₁ are added. Multiply them."; }
            }
        },
    );
    let power =
        at("1 − v·h in F", 1.0 - at("the cosine in F", vh)).max(0.0).powf(at("the exponent in F", 5.0));
    let power = slips! { power;
        "misplaced-bracket" => 1.0 - vh.powi(5), "F has 1 − (v·h)⁵. It is (1 − v·h)⁵.";
    };
    let f = at(
        "F",
        at("the first f0 in F", f0)
            + at("1 − f0 in F", Rgb::WHITE - f0) * at("the power (1 − v·h)⁵ in F", power),
    );
    let is_above = slips! { nl > 0.0 && nv > 0.0;
        "light-from-below" => true, "It is not black when l or v is below the surface.";
        "light-from-below" => nl > 0.0 || nv > 0.0, "It is black only when both l and v are below the surface. Either is enough.";
        "light-from-below" => nl * nv > 0.0, "It is not black when both l and v are below the surface, since n·l · n·v is then positive. Test each.";
        "light-from-below" => nl > 0.0, "It is not black when v is below the surface.";
        "light-from-below" => nv > 0.0, "It is not black when l is below the surface.";
    };
    let denominator = slips! { 4.0 * at("n·l in the denominator", nl) * at("n·v in the denominator", nv);
        "misplaced-bracket" => 4.0 / (nl * nv), "It divides by 4, and then multiplies by n·l · n·v. Put the whole denominator in brackets.";
        "cosine-included" => 4.0 * nv, "The result has an extra factor of n·l. The BRDF leaves out the rendering equation's cosine, and divides by 4 · n·l · n·v.";
    };
    if is_above {
        f * at("the factor D · G / (4 · n·l · n·v)", d * g / at("the denominator 4 · n·l · n·v", denominator))
    } else {
        Rgb::BLACK
    }
}

/// Tries directions for which fewer of D, G and F matter.
fn factors(answers: &Answers) -> Option<String> {
    let (n, f0) = (Vec3::z(), Rgb::new(0.3, 1.0, 0.0));
    let (left, right, steep) = (vec3(-0.96, 0.0, 0.28), vec3(0.96, 0.0, 0.28), vec3(0.0, 0.6, 0.8));
    let theirs = |l, v| (answers.microfacet)(n, l, v, 0.37, f0);
    let is_right = |l, v, part: fn(Rgb) -> f32| {
        let right = |style| Variant { style, slips: Vec::new() }.run(|| microfacet(n, l, v, 0.37, f0));
        (0..4).any(|style| is_close(part(theirs(l, v)).into(), part(right(style)).into(), 0.01))
    };
    let [without_f, only_f]: [fn(Rgb) -> f32; 2] = [|color| color.g, |color| color.r / color.g];
    let probes = [
        (
            n,
            n,
            without_f,
            "It is wrong even with l = v = n and f0 = 1, where D should be 1 / (πα²), G and F should be 1, and the denominator 4. Print each of them there.",
        ),
        (
            left,
            right,
            without_f,
            "With f0 = 1 it is right for l = v = n, but wrong for a slanted mirror pair, where h = n and D is the same. Look at G, at h and at the denominator.",
        ),
        (
            left,
            right,
            only_f,
            "For a slanted mirror pair it is right with f0 = 1 and wrong with less. Look at F.",
        ),
        (
            right,
            right,
            without_f,
            "It is right where h = n, but wrong for a slanted l = v. Look at how n·h enters D, and at which cosines G and the denominator use.",
        ),
        (
            steep,
            right,
            without_f,
            "It is right where n·l = n·v, but wrong where they differ. Look at h, and at which cosine each of D, G and the denominator uses.",
        ),
        (
            steep,
            right,
            only_f,
            "It is right with f0 = 1 at the directions tried, and wrong with less. Look at F, whose cosine is v·h.",
        ),
    ];
    probes.iter().find(|&&(l, v, part, _)| !is_right(l, v, part)).map(|probe| probed(probe.3))
}

fn microfacet_case(dice: &mut Dice) -> Option<Case> {
    let (n, l, v) = (dice.direction()?, dice.direction()?, dice.direction()?);
    let (l, v) = if dice.one_in(4) { (l, v) } else { (l * n.dot(&l).signum(), v * n.dot(&v).signum()) };
    let (alpha, f0) = (dice.number(0.15, 1.0), Rgb::new(dice.number(0.0, 1.0), 1.0, 0.0));
    let is_clear = n.dot(&l).abs().min(n.dot(&v).abs()) > 0.1 && (l + v).norm() > 0.2;
    is_clear.then(|| {
        call!(microfacet(n, l, v, alpha, f0))
            .when(&[(n.dot(&l) < 0.0, "l is below the surface"), (n.dot(&v) < 0.0, "v is below the surface")])
            .measuring(&[("the lesser of |n·l| and |n·v|", n.dot(&l).abs().min(n.dot(&v).abs()))])
    })
}

pub fn exercises(list: &mut Vec<Exercise>) {
    radiance::exercise(list);
    exercise!(list, render_in_parallel, order_case).bonus().count(40).fixed(threads);
    exercise!(list, microfacet, microfacet_case)
        .bonus()
        .model(microfacet)
        .styles(4)
        .terms(&["the factor D · G / (4 · n·l · n·v)", "the power (1 − v·h)⁵ in F"])
        .locate(|_, answers| factors(answers))
        .parts(&["red", "green (where f0 = 1, so that F = 1)", "blue (where f0 = 0)"]);
}
