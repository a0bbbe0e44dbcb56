//! The cow's colours and relief, as functions of a point on her surface.

use crate::field::{
    Vec2, Vec3, balls, blend, ellipse, ellipsoid, mirror, mix, rod, smoothstep, tube, vec2, vec3,
};
use crate::shape::{self, BELL, BELLY, ear_space, foot_space, head_space};
use std::f64::consts::{PI, TAU};

/// A colour and a height, both in 0..=255.
#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: Vec3,
    pub height: f64,
}

const fn paint(red: u8, green: u8, blue: u8, height: u8) -> Paint {
    Paint { colour: vec3(red as f64, green as f64, blue as f64), height: height as f64 }
}

const CREAM: Paint = paint(255, 246, 230, 115);
const CARAMEL: Paint = paint(240, 146, 66, 135);
const HOOF: Paint = paint(150, 94, 68, 140);
const PINK: Paint = paint(255, 182, 176, 145);
const ROSE: Paint = paint(226, 112, 124, 70);
const MOUTH: Paint = paint(128, 40, 54, 60);
const INK: Paint = paint(30, 18, 20, 60);
const IRIS: Paint = paint(150, 86, 40, 80);
const WHITE: Paint = paint(255, 255, 255, 130);
const HORN: Paint = paint(255, 228, 160, 115);
const TEAL: Paint = paint(30, 186, 200, 110);
const GOLD: Paint = paint(255, 208, 48, 125);

/// Half the width of a sharp edge: about a texel, which anti-aliases it.
const SHARP: f64 = 0.003;

impl Paint {
    /// Covers the region where `distance` is negative. The relief has a wider bevel than the colour.
    fn fill(self, distance: f64, top: Paint) -> Paint {
        Paint {
            colour: self.colour.lerp(&top.colour, smoothstep(SHARP, -SHARP, distance)),
            height: mix(self.height, top.height, smoothstep(2.5 * SHARP, -2.5 * SHARP, distance)),
        }
    }

    /// Mixes in some of another colour, and leaves the relief alone.
    fn tint(self, amount: f64, top: Paint) -> Paint {
        Paint { colour: self.colour.lerp(&top.colour, amount), ..self }
    }

    fn raise(self, levels: f64) -> Paint {
        Paint { height: self.height + levels, ..self }
    }
}

pub fn hide(p: Vec3) -> Paint {
    let coat = CREAM.fill(patches(p), CARAMEL).raise(quilting(p));
    if shape::above_collar(p) > 0.0 && p.z < 0.3 {
        head(coat, head_space(p))
    } else {
        hooves(coat, foot_space(p))
    }
}

/// Balls of colour, seen through warped space so that their outlines wander.
fn patches(p: Vec3) -> f64 {
    const BALLS: [(Vec3, f64); 10] = [
        (vec3(-0.12, 0.17, 0.42), 0.19),
        (vec3(-0.33, -0.03, 0.54), 0.17),
        (vec3(-0.33, -0.27, 0.62), 0.13),
        (vec3(-0.29, -0.43, -0.03), 0.1),
        (vec3(0.38, -0.15, 0.46), 0.19),
        (vec3(0.28, 0.04, 0.33), 0.13),
        (vec3(0.33, -0.2, 0.03), 0.13),
        (vec3(0.14, 0.06, 0.66), 0.1),
        (vec3(0.22, -0.42, 0.74), 0.09),
        (vec3(0.16, 0.56, 0.03), 0.16),
    ];
    let warped = p + (p.yzx() * 21.0 + p.zxy() * 11.0).map(f64::sin) * 0.024;
    balls(warped, &BALLS, 0.12).min(heart(p))
}

/// A heart on the shoulder that the default view shows.
fn heart(p: Vec3) -> f64 {
    let half = vec3((0.9 * (p.z - 0.11) - 0.44 * (p.x + 0.35)).abs(), p.y + 0.1, 0.0);
    let (tip, lobe) = (vec3(-0.005, -0.125, 0.0), vec3(0.066, 0.035, 0.0));
    rod(half, (tip, 0.016), (lobe, 0.078)).max(p.x + 0.1)
}

/// A row of cushions: 0 in the seams at whole `x`, 1 between them.
fn cushion(x: f64) -> f64 {
    1.0 - (1.0 - (PI * x).sin().abs()).powi(2)
}

/// A plush toy's relief: a diamond quilt on the body and ribbed socks on the legs.
fn quilting(p: Vec3) -> f64 {
    let b = p - BELLY;
    let around = b.x.atan2(b.y) / TAU * 15.0;
    let along = b.z.atan2(b.xy().norm() * 1.3) * 3.1;
    let quilt = cushion(around + along) * cushion(around - along) - 1.0;
    // The seams would crowd together at the chest and the rump.
    let quilt = quilt * smoothstep(0.13, 0.22, b.xy().norm());
    let foot = foot_space(p);
    let ribs = 0.45 * (cushion(foot.x.atan2(foot.z) / TAU * 14.0) - 1.0);
    let socks = smoothstep(0.26, 0.24, foot.y) * smoothstep(0.2, 0.17, foot.xz().norm());
    let covered = smoothstep(0.0, -0.03, shape::above_collar(p)).max(smoothstep(0.2, 0.3, p.z));
    80.0 * mix(quilt, ribs, socks) * covered
}

fn hooves(coat: Paint, foot: Vec3) -> Paint {
    let cleft = (foot.x.abs() - 0.1 * (0.085 - foot.y)).max(foot.z);
    coat.fill(foot.y - 0.115, HOOF.fill(cleft, INK.tint(0.3, HOOF)))
}

fn head(coat: Paint, h: Vec3) -> Paint {
    let ear = ear_space(h);
    let eye_patch = ellipsoid(h - vec3(-0.25, 0.15, -0.12), vec3(0.225, 0.2, 0.25));
    let outer_ear = (0.02 - shape::skull(h)).max(-0.1 - ear.y).max(-0.13 - ear.x);
    let lining = ellipse(ear.xy() - vec2(0.015, 0.0), 0.098, 0.058).max(ear.z + 0.005);
    let blush = smoothstep(0.095, 0.02, (mirror(h) - vec3(0.29, -0.05, -0.15)).norm());
    let skin = coat
        .fill(blend(eye_patch, outer_ear, 0.02), CARAMEL)
        .fill(lining, PINK.tint(smoothstep(0.0, -0.07, lining) * 0.7, ROSE).raise(-60.0))
        .tint(blush * 0.75, paint(255, 140, 150, 0));
    if h.z > -0.1 {
        return skin;
    }
    eyes(skin, h.xy()).fill(shape::muzzle(h) - shape::skull(h), snout(h.xy()))
}

/// The distance from a brush stroke along a Bézier curve, which swells in the middle.
fn stroke(p: Vec2, [a, b, c]: [(f64, f64); 3], width: f64) -> f64 {
    let control = |(x, y), radius| (vec3(x, y, 0.0), radius);
    tube(p.push(0.0), [control(a, 0.3 * width), control(b, 0.7 * width), control(c, 0.3 * width)])
}

/// `p` is a point of the face, seen from the front.
fn eyes(skin: Paint, p: Vec2) -> Paint {
    let side = p.x.signum();
    let e = vec2(p.x.abs() - 0.14, p.y - 0.095);
    let iris = e - vec2(-0.005, 0.0);
    // The catchlights are not mirrored: both eyes reflect the same lamp.
    let gleam = vec2(iris.x * side, iris.y);
    let lash = stroke(e, [(0.04, 0.055), (0.07, 0.05), (0.088, 0.07)], 0.013);
    skin.fill(ellipse(e - vec2(0.001, 0.006), 0.073, 0.086).min(lash), INK)
        .fill(ellipse(e, 0.069, 0.08), WHITE)
        .fill(ellipse(iris, 0.06, 0.073), INK)
        .fill(ellipse(iris, 0.054, 0.067), INK.tint(smoothstep(0.02, -0.05, iris.y), IRIS))
        .fill(ellipse(iris - vec2(0.0, 0.006), 0.04, 0.049), INK)
        .fill((gleam - vec2(-0.018, 0.028)).norm() - 0.022, WHITE)
        .fill((gleam - vec2(0.02, -0.026)).norm() - 0.009, WHITE)
}

fn snout(p: Vec2) -> Paint {
    let m = vec2(p.x.abs(), p.y);
    let nostril = m - vec2(0.09, -0.074);
    let lip = -0.184 + 2.45 * p.x * p.x;
    let smile = ((p.y - lip).abs() - 0.0065).max(m.x - 0.15);
    let dimple = stroke(m, [(0.135, -0.113), (0.155, -0.118), (0.168, -0.138)], 0.012);
    PINK.fill(ellipse(nostril - vec2(0.3 * nostril.y, 0.0), 0.023, 0.022), ROSE.tint(0.35, MOUTH))
        .fill(smile.min(dimple), MOUTH)
}

pub fn horns(p: Vec3) -> Paint {
    let h = mirror(head_space(p));
    HORN.tint(smoothstep(0.33, 0.46, h.y), CREAM).raise(25.0 * (cushion((h.y + 0.4 * h.x) * 20.0) - 1.0))
}

/// Hair, with a wavy nap.
pub fn hair(p: Vec3) -> Paint {
    let nap = (p * 90.0 + (p.yzx() * 50.0).map(f64::sin)).map(f64::sin).mean();
    CARAMEL.tint(0.15 + 0.1 * nap, GOLD).raise(12.0 * nap)
}

pub fn tail(p: Vec3) -> Paint {
    CREAM.fill(shape::tuft(p) - 0.008, hair(p))
}

pub fn collar(p: Vec3) -> Paint {
    let around = (p.x.atan2(p.z + 0.05) / TAU * 16.0).rem_euclid(1.0) - 0.5;
    TEAL.fill(vec2(around * 0.1, shape::above_collar(p)).norm() - 0.014, WHITE.raise(20.0))
}

pub fn bell(p: Vec3) -> Paint {
    let b = p - BELL;
    let across = b.x * 0.92 - b.z * 0.39;
    let slot = (across.abs() - 0.006).max(b.y + 0.03).min(vec2(across, b.y + 0.026).norm() - 0.016);
    GOLD.fill((b.y - 0.015).abs() - 0.005, GOLD.tint(0.7, CARAMEL).raise(-40.0))
        .fill(slot, INK.tint(0.4, HOOF))
}
