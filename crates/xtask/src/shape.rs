//! The cow's anatomy as distance fields. She stands on [`GROUND`] and faces -z.

use crate::field::{Vec3, blend, carve, ellipse, ellipsoid, mirror, rod, tube, vec2, vec3};
use nalgebra::Rotation3;
use std::sync::LazyLock;

pub const GROUND: f64 = -0.737;
pub const BELLY: Vec3 = vec3(0.0, -0.17, 0.31);
pub const BELL: Vec3 = vec3(-0.03, -0.105, -0.345);

/// Coordinates about the middle of the skull. The head is cocked, and turned towards the default view.
pub fn head_space(p: Vec3) -> Vec3 {
    static POSE: LazyLock<Rotation3<f64>> = LazyLock::new(|| {
        Rotation3::from_euler_angles(-0.02, 0.3, 0.0) * Rotation3::from_euler_angles(0.0, 0.0, -0.11)
    });
    POSE.inverse_transform_vector(&(p - vec3(0.0, 0.445, -0.225)))
}

/// From head space to coordinates about the middle of an ear: x runs to its tip, and it opens to -z.
pub fn ear_space(h: Vec3) -> Vec3 {
    static POSE: LazyLock<Rotation3<f64>> = LazyLock::new(|| Rotation3::from_euler_angles(-0.1, 0.0, 0.08));
    POSE.inverse_transform_vector(&(mirror(h) - vec3(0.4, 0.125, 0.02)))
}

/// Coordinates about the middle of the nearest sole.
pub fn foot_space(p: Vec3) -> Vec3 {
    mirror(p) - vec3(0.215, GROUND, if p.z < BELLY.z { 0.03 } else { 0.6 })
}

/// Body, legs, head and ears: one smooth skin.
pub fn hide(p: Vec3) -> f64 {
    let h = head_space(p);
    let head = blend(blend(skull(h), muzzle(h), 0.08), ear(ear_space(h)), 0.07);
    blend(blend(torso(p), legs(p), 0.17), head, 0.08)
}

fn torso(p: Vec3) -> f64 {
    let belly = ellipsoid(p - BELLY, vec3(0.395, 0.355, 0.54));
    let neck = rod(p, (vec3(0.0, -0.1, 0.04), 0.27), (vec3(0.0, 0.3, -0.14), 0.19));
    blend(belly, neck, 0.15)
}

fn legs(p: Vec3) -> f64 {
    let leg = |hip: Vec3, foot_z: f64| {
        let foot = vec3(0.215, GROUND + 0.04, foot_z);
        let shank = rod(mirror(p), (hip, 0.145), (foot, 0.118));
        blend(shank, ellipsoid(mirror(p) - foot, vec3(0.135, 0.15, 0.142)), 0.05)
    };
    carve(leg(vec3(0.19, -0.25, 0.06), 0.03).min(leg(vec3(0.2, -0.25, 0.57), 0.6)), p.y - GROUND, 0.07)
}

pub fn skull(h: Vec3) -> f64 {
    let cheeks = ellipsoid(h - vec3(0.0, -0.09, -0.01), vec3(0.345, 0.23, 0.28));
    blend(ellipsoid(h - vec3(0.0, 0.03, 0.0), vec3(0.325, 0.32, 0.295)), cheeks, 0.08)
}

pub fn muzzle(h: Vec3) -> f64 {
    ellipsoid(h - vec3(0.0, -0.155, -0.22), vec3(0.285, 0.16, 0.215))
}

fn ear(e: Vec3) -> f64 {
    // Bending space cups the ear without thinning it.
    let cupped = e + Vec3::z() * (3.2 * e.y * e.y + 0.6 * e.x * e.x);
    vec2(ellipse(cupped.xy(), 0.11, 0.062).max(0.0), cupped.z).norm() - 0.034
}

pub fn horns(p: Vec3) -> f64 {
    let (root, bend, tip) = (vec3(0.18, 0.27, 0.0), vec3(0.255, 0.325, 0.0), vec3(0.245, 0.405, -0.01));
    tube(mirror(head_space(p)), [(root, 0.066), (bend, 0.06), (tip, 0.036)])
}

/// Three locks that spring from the forehead and flick sideways.
pub fn forelock(p: Vec3) -> f64 {
    let root = vec3(-0.015, 0.27, -0.125);
    let lock = |bend: Vec3, tip: Vec3| tube(head_space(p), [(root, 0.04), (bend, 0.066), (tip, 0.021)]);
    let tall = lock(vec3(-0.04, 0.41, -0.11), vec3(0.045, 0.455, -0.1));
    let long = lock(vec3(0.03, 0.37, -0.15), vec3(0.125, 0.345, -0.15));
    let short = lock(vec3(-0.07, 0.35, -0.13), vec3(-0.135, 0.365, -0.125));
    blend(blend(long, short, 0.025), tall, 0.025)
}

/// Held high, so that it shows from the front.
pub fn tail(p: Vec3) -> f64 {
    let (root, bend, tip) = (vec3(0.0, -0.03, 0.77), vec3(-0.03, -0.02, 1.0), vec3(-0.15, 0.14, 0.96));
    blend(tube(p, [(root, 0.042), (bend, 0.028), (tip, 0.03)]), tuft(p), 0.03)
}

pub fn tuft(p: Vec3) -> f64 {
    let (root, bend, tip) = (vec3(-0.15, 0.14, 0.96), vec3(-0.19, 0.27, 0.95), vec3(-0.3, 0.27, 0.98));
    tube(p, [(root, 0.04), (bend, 0.12), (tip, 0.018)])
}

/// The signed distance from the plane of the collar.
pub fn above_collar(p: Vec3) -> f64 {
    (p - vec3(0.0, 0.115, -0.06)).dot(&vec3(0.0, 0.89, -0.456))
}

/// A band that hugs the neck.
pub fn collar(p: Vec3) -> f64 {
    vec2(torso(p) - 0.004, above_collar(p) * 0.68).norm() - 0.032
}

pub fn bell(p: Vec3) -> f64 {
    let b = p - BELL;
    blend(b.norm() - 0.085, rod(b, (Vec3::zeros(), 0.03), (vec3(0.0, 0.1, 0.035), 0.027)), 0.03)
}
