//! Marking assignment 7's bonus items. The path tracer itself is beside this file.

use std::{
    f32::consts::PI,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Duration,
};

use super::*;
use crate::protocol::heartbeat;

fn order_case(dice: &mut Dice) -> Option<Case> {
    let (width, height) = (dice.count(1, 20), dice.count(1, 40));
    let case = case!(width, height => move |answers| {
        let (calls, pixel) = (AtomicUsize::new(0), |x: usize, y: usize| Rgb::new(x as f32, y as f32, 1.0));
        let pixels = (answers.render_in_parallel)(width, height, &|x, y| (calls.fetch_add(1, SeqCst), pixel(x, y)).1);
        let (calls, count) = (calls.into_inner(), width * height);
        let wrong = (0..pixels.len().min(count)).find(|&i| pixels[i] != pixel(i % width, i / width));
        let fault = match wrong {
            _ if pixels.len() != count => Some(format!("It returns {} pixels, not {count}. Do the threads' shares cover every row once, even when the rows do not divide evenly?", pixels.len())),
            Some(i) if pixels[i].b != 1.0 => Some(format!("Pixel ({}, {}) is never filled in. Do the threads' shares cover every row and column?", i % width, i / width)),
            Some(i) => Some(format!("The place of pixel ({}, {}) holds pixel({}, {}). Number y · width + x is pixel(x, y), whichever thread works it out and whenever that finishes.", i % width, i / width, pixels[i].r, pixels[i].g)),
            None => (calls > count + count / 2 + 8).then(|| format!("`pixel` is called {calls} times for {count} pixels. Give each thread a share of its own.")),
        };
        Outcome::judged(format!("{} pixels, {}", pixels.len(), if wrong.is_some() { "not all in their places" } else { "each in its place" }), fault)
    });
    Some(case.when(&[
        (width != height, "the picture is not square"),
        (height % 16 != 0, "the rows do not divide evenly"),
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
    let bracket =
        at("the bracket that D squares", at("(n·h)² in D", nh * nh) * at("α² − 1 in D", a2 - 1.0) + 1.0);
    let d = at("D", at("D's numerator", a2) / (at("π", PI) * bracket * bracket));
    let (a2, k) = (at("α² in G", alpha * alpha), at("Schlick's k", alpha / 2.0));
    let root =
        |c: f32| at("the root in G₁", (a2 + at("1 − α² in G₁", 1.0 - a2) * at("c² in G₁", c * c)).sqrt());
    let g1 = |c: f32| if style() == 2 { c / (c * (1.0 - k) + k) } else { 2.0 * c / (c + root(c)) };
    let g = at(
        "G",
        match style() {
            1 => 2.0 * nl * nv / (nv * root(nl) + nl * root(nv)),
            3 => (2.0 * nh * nl.min(nv) / vh).min(1.0),
            _ => at("G₁(n·l)", g1(nl)) * at("G₁(n·v)", g1(nv)),
        },
    );
    let power =
        at("1 − v·h in F", 1.0 - at("the cosine in F", vh)).max(0.0).powf(at("the exponent in F", 5.0));
    let f = at("F", f0 + at("1 − f0 in F", Rgb::WHITE - f0) * power);
    let is_above = slips! { nl > 0.0 && nv > 0.0;
        "light-from-below" => true, "It is not black when l or v is below the surface.";
        "light-from-below" => nl > 0.0 || nv > 0.0, "It is black only when both l and v are below the surface. Either is enough.";
    };
    if is_above { f * (d * g / at("the denominator 4 · n·l · n·v", 4.0 * nl * nv)) } else { Rgb::BLACK }
}

fn microfacet_case(dice: &mut Dice) -> Option<Case> {
    let (n, l, v) = (dice.direction()?, dice.direction()?, dice.direction()?);
    let (l, v) = if dice.one_in(4) { (l, v) } else { (l * n.dot(&l).signum(), v * n.dot(&v).signum()) };
    let (alpha, f0) = (dice.number(0.15, 1.0), Rgb::new(dice.number(0.0, 1.0), 1.0, 0.0));
    let is_clear = n.dot(&l).abs().min(n.dot(&v).abs()) > 0.1 && (l + v).norm() > 0.2;
    is_clear.then(|| {
        call!(microfacet(n, l, v, alpha, f0))
            .when(&[(n.dot(&l) < 0.0, "l is below the surface"), (n.dot(&v) < 0.0, "v is below the surface")])
    })
}

pub fn exercises(list: &mut Vec<Exercise>) {
    radiance::exercise(list);
    exercise!(list, render_in_parallel, order_case).bonus().count(40).fixed(threads);
    exercise!(list, microfacet, microfacet_case).bonus().model(microfacet).styles(4).parts(&[
        "red",
        "green (where f0 = 1, so that F = 1)",
        "blue (where f0 = 0)",
    ]);
}
