//! The cow's colours and relief, as functions of a point on her surface.

use crate::field::{Vec2, Vec3, blend, ellipse, ellipsoid, mirror, mix, smoothstep, tube, vec2, vec3};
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

const CREAM: Paint = paint(255, 250, 238, 110);
const CARAMEL: Paint = paint(226, 134, 62, 128);
const CHESTNUT: Paint = paint(158, 84, 44, 115);
const HOOF: Paint = paint(122, 76, 58, 130);
const PINK: Paint = paint(255, 184, 180, 135);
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
    const BALLS: [(Vec3, f64); 9] = [
        (vec3(-0.36, -0.03, 0.24), 0.19),
        (vec3(-0.2, 0.12, 0.36), 0.15),
        (vec3(-0.33, -0.25, 0.64), 0.14),
        (vec3(-0.3, -0.36, -0.04), 0.085),
        (vec3(0.36, -0.1, 0.46), 0.22),
        (vec3(0.31, -0.17, 0.0), 0.13),
        (vec3(0.03, 0.05, 0.74), 0.16),
        (vec3(0.22, -0.42, 0.74), 0.09),
        (vec3(0.16, 0.6, 0.03), 0.16),
    ];
    let warped = p + (p.yzx() * 17.0 + p.zxy() * 9.0).map(f64::sin) * 0.022;
    BALLS.iter().fold(1.0, |all, (centre, radius)| blend(all, (warped - centre).norm() - radius, 0.1))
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
    let quilt = quilt * smoothstep(0.05, 0.16, b.xy().norm());
    let foot = foot_space(p);
    let ribs = 0.45 * (cushion(foot.x.atan2(foot.z) / TAU * 14.0) - 1.0);
    let socks = smoothstep(0.26, 0.24, foot.y) * smoothstep(0.2, 0.17, foot.xz().norm());
    let covered = smoothstep(0.0, -0.03, shape::above_collar(p)).max(smoothstep(0.2, 0.3, p.z));
    60.0 * mix(quilt, ribs, socks) * covered
}

fn hooves(coat: Paint, foot: Vec3) -> Paint {
    let cleft = (foot.x.abs() - 0.1 * (0.085 - foot.y)).max(foot.z);
    coat.fill(foot.y - 0.115, HOOF.fill(cleft, INK.tint(0.3, HOOF)))
}

fn head(coat: Paint, h: Vec3) -> Paint {
    let ear = ear_space(h);
    let eye_patch = ellipsoid(h - vec3(-0.25, 0.14, -0.14), vec3(0.215, 0.2, 0.24));
    let lining = ellipse(ear.xy() - vec2(0.015, 0.0), 0.098, 0.058).max(ear.z + 0.005);
    let blush = smoothstep(0.095, 0.02, (mirror(h) - vec3(0.285, -0.03, -0.17)).norm());
    let skin = coat
        .fill(
            blend(eye_patch, (shape::skull(h) * -1.0 + 0.02).max(-0.1 - ear.y).max(-0.13 - ear.x), 0.02),
            CARAMEL,
        )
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
    let iris = e - vec2(-0.006, -0.003);
    // The catchlights are not mirrored: both eyes reflect the same lamp.
    let gleam = vec2(iris.x * side, iris.y);
    let lash = stroke(e, [(0.04, 0.055), (0.07, 0.05), (0.088, 0.07)], 0.013);
    skin.fill(ellipse(e - vec2(0.001, 0.006), 0.073, 0.086).min(lash), INK)
        .fill(ellipse(e, 0.069, 0.08), WHITE)
        .fill(ellipse(iris, 0.057, 0.069), INK)
        .fill(ellipse(iris, 0.051, 0.063), INK.tint(smoothstep(0.02, -0.05, iris.y), IRIS))
        .fill(ellipse(iris - vec2(0.0, 0.006), 0.036, 0.044), INK)
        .fill((gleam - vec2(-0.018, 0.028)).norm() - 0.02, WHITE)
        .fill((gleam - vec2(0.02, -0.026)).norm() - 0.009, WHITE)
}

fn snout(p: Vec2) -> Paint {
    let m = vec2(p.x.abs(), p.y);
    let nostril = m - vec2(0.095, -0.095);
    let lip = -0.205 + 2.0 * p.x * p.x;
    let smile = ((p.y - lip).abs() - 0.007).max(m.x - 0.15);
    let dimple = stroke(m, [(0.135, -0.145), (0.155, -0.15), (0.168, -0.17)], 0.012);
    let open = ellipse(p - vec2(0.0, -0.19), 0.085, 0.078).max(p.y - lip);
    let tongue = ellipse(p - vec2(0.0, -0.265), 0.058, 0.036);
    PINK.fill(ellipse(nostril - vec2(0.3 * nostril.y, 0.0), 0.023, 0.028), ROSE.tint(0.35, MOUTH))
        .fill(open, MOUTH.fill(tongue, ROSE.tint(0.3, PINK).raise(30.0)))
        .fill(smile.min(dimple), MOUTH)
}

pub fn horns(p: Vec3) -> Paint {
    let h = mirror(head_space(p));
    HORN.tint(smoothstep(0.33, 0.46, h.y), CREAM).raise(25.0 * (cushion((h.y + 0.4 * h.x) * 20.0) - 1.0))
}

pub fn hair(p: Vec3) -> Paint {
    let h = head_space(p);
    let strands = cushion(h.x.atan2(0.1 - h.z) * 9.0);
    CHESTNUT.tint(0.25 * strands, CARAMEL).raise(25.0 * (strands - 1.0))
}

pub fn tail(p: Vec3) -> Paint {
    CARAMEL.fill(shape::tuft(p) - 0.008, CHESTNUT)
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
        .fill(slot, INK.tint(0.4, CHESTNUT))
}
