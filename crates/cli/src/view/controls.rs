//! The keys. One table says what each does, and what the panel shows beside it.

use std::ops::RangeInclusive;

use raster::{Material, prelude::*};
use raster_effects::Shading::{self, *};
use raster_viewer::{FILTERS, Key, Row};

use super::args::*;

/// A value that a key raises, and lowers with Shift: the key, the value's name, the shading models under which
/// the panel lists it, and how it turns.
struct Control(Key, &'static str, fn(Shading) -> bool, Turn);

/// Moves a value by 1, 0 or −1 steps, and returns how it then reads. The material is that of the largest part,
/// as it is now drawn: a parameter starts from there.
type Turn = fn(&mut Args, &Material, f32) -> String;

#[rustfmt::skip]
const CONTROLS: &[Control] = &[
    Control(Key::D, "diffuse", is_lit, |a, _, way| slide(&mut a.surface.diffuse, 0.05 * way, DIFFUSE)),
    Control(Key::S, "shininess", |s| matches!(s, Gouraud | Phong | BlinnPhong), shininess),
    Control(Key::R, "roughness", |s| matches!(s, CookTorrance(..) | Pbr), |a, m, way| {
        slide(a.surface.roughness.get_or_insert(m.roughness), 0.05 * way, UNIT_RANGE)
    }),
    Control(Key::F, "reflectance", |s| has_highlight(s) && s != Pbr, |a, m, way| {
        slide(a.surface.reflectance.insert(m.specular.max_channel()), 0.02 * way, UNIT_RANGE)
    }),
    Control(Key::M, "metallic", has_highlight, |a, m, way| {
        slide(a.surface.metallic.insert(m.metallic), 0.1 * way, UNIT_RANGE)
    }),
    Control(Key::X, "ward x", |s| s == Ward, |a, _, way| slide(&mut a.surface.ward_x, 0.02 * way, WARD_WIDTH)),
    Control(Key::Y, "ward y", |s| s == Ward, |a, _, way| slide(&mut a.surface.ward_y, 0.02 * way, WARD_WIDTH)),
    Control(Key::N, "distribution", has_facets, |a, _, way| step(&mut a.surface.distribution, way, FACETS)),
    Control(Key::G, "geometry", has_facets, |a, _, way| step(&mut a.surface.geometry, way, MASKINGS)),
    Control(Key::U, "filter", is_lit, |a, _, way| step(&mut a.surface.filter, way, FILTERS)),
    Control(Key::L, "light", is_lit, |a, _, way| step(a.lighting.light.get_or_insert(LightKind::Directional), way, LIGHTS)),
    Control(Key::Z, "light size", is_lit, |a, _, way| slide(&mut a.lighting.light_size, 0.01 * way, UNIT_RANGE)),
    Control(Key::K, "small lights", is_lit, small_lights),
    Control(Key::I, "environment", is_lit, environment),
    Control(Key::E, "exposure", is_lit, |a, _, way| slide(&mut a.lighting.exposure, 0.25 * way, EXPOSURE)),
    Control(Key::C, "tone map", is_lit, |a, _, way| step(&mut a.lighting.tone_map, way, TONE_MAPS)),
    Control(Key::O, "floor", |_| true, |a, _, way| step(&mut a.effects.floor, way, SWITCH)),
    Control(Key::H, "shadows", is_lit, |a, _, way| step(&mut a.effects.shadows, way, SHADOWS)),
    Control(Key::B, "bounce (rsm)", is_lit, |a, _, way| step(&mut a.effects.rsm, way, SWITCH)),
    Control(Key::V, "deferred", is_lit, |a, _, way| step(&mut a.effects.deferred, way, SWITCH)),
    Control(Key::T, "path trace", is_lit, |a, _, way| step(&mut a.effects.trace, way, SWITCH)),
    Control(Key::Q, "turn model", |_| true, |a, _, way| rotate(&mut a.pose.angle, way)),
    Control(Key::W, "tilt model", |_| true, |a, _, way| rotate(&mut a.pose.tilt, way)),
];

const SWITCH: Names<bool> = &[("off", false), ("on", true)];

/// Applies a key to `args`, and returns whether it is one of these. `axes` are the camera's.
pub fn press(args: &mut Args, material: &Material, axes: &Mat3, key: Key, shift: bool) -> bool {
    let arrows = [Key::Right, Key::Left, Key::Up, Key::Down, Key::PageUp, Key::PageDown];
    if let Some(choice) = raster_viewer::choice(key, SHADINGS.len()) {
        args.surface.shading = Some(SHADINGS[choice].1);
    } else if let Some(arrow) = arrows.iter().position(|&arrow| arrow == key) {
        let (way, light) = (Vec3::ith(arrow / 2, [1.0, -1.0][arrow % 2]), &mut args.lighting);
        if shift {
            let right = axes * Vec3::x();
            args.pose.offset += (right * way.x + Vec3::y() * way.y + Vec3::y().cross(&right) * way.z) * 0.05;
        } else {
            rotate(&mut light.light_yaw, way.x);
            light.light_pitch = clamp(light.light_pitch + 5.0 * way.y, LIGHT_PITCH);
            light.light_distance = clamp(light.light_distance * 1.1f32.powf(way.z), LIGHT_DISTANCE);
        }
    } else if let Some(Control(.., turn)) = CONTROLS.iter().find(|Control(own, ..)| *own == key) {
        turn(args, material, if shift { -1.0 } else { 1.0 });
    } else {
        return false;
    }
    true
}

/// The panel's rows: key, name and value.
pub fn rows(args: &Args, material: &Material) -> Vec<Row> {
    let row = |key: &str, name: &str, value: String| [key.into(), name.into(), value];
    let (light, offset, shading) = (&args.lighting, args.pose.offset, args.settings().shading);
    let mut rows = vec![row("1-9", "shading", shading_name(args))];
    for Control(key, name, is_listed, turn) in CONTROLS {
        if is_listed(shading) {
            rows.push(row(&format!("{key:?}"), name, turn(&mut args.clone(), material, 0.0)));
        }
    }
    rows.extend([
        row("Arrows", "move light", format!("{:.0}, {:.0}", light.light_yaw, light.light_pitch)),
        row("PgUp/Dn", "its distance", format!("{:.2}", light.light_distance)),
        row("+Shift", "move model", format!("{:.1},{:.1},{:.1}", offset.x, offset.y, offset.z)),
    ]);
    let hints = [
        ("Shift", "lowers a value"),
        ("Space", "spin"),
        ("P", "save a screenshot"),
        ("Home", "start again"),
        ("Tab", "hide this; Esc quits"),
    ];
    rows.extend(hints.map(|(key, hint)| row(key, hint, String::new())));
    rows
}

pub fn shading_name(args: &Args) -> String {
    step(&mut args.surface.shading.unwrap_or(BlinnPhong), 0.0, SHADINGS)
}

pub fn is_lit(shading: Shading) -> bool {
    !matches!(shading, Normal | Wireframe)
}

fn has_highlight(shading: Shading) -> bool {
    is_lit(shading) && shading != Lambert
}

fn has_facets(shading: Shading) -> bool {
    matches!(shading, CookTorrance(..))
}

fn clamp(value: f32, range: RangeInclusive<f32>) -> f32 {
    value.clamp(*range.start(), *range.end())
}

fn slide(value: &mut f32, by: f32, range: RangeInclusive<f32>) -> String {
    *value = clamp(*value + by, range);
    format!("{value:.2}")
}

fn rotate(angle: &mut f32, way: f32) -> String {
    *angle = (*angle + 5.0 * way) % 360.0;
    format!("{angle:.0}")
}

/// Goes round the list of `names`.
fn step<T: PartialEq + Copy>(value: &mut T, way: f32, names: Names<T>) -> String {
    let place = names.iter().position(|(_, named)| named == value).unwrap_or(0);
    let (name, next) = names[(place as f32 + way).rem_euclid(names.len() as f32) as usize];
    *value = next;
    name.into()
}

fn shininess(args: &mut Args, material: &Material, way: f32) -> String {
    let exponent = args.surface.shininess.get_or_insert(material.shininess);
    *exponent = clamp(*exponent * 1.25f32.powf(way), SHININESS);
    format!("{exponent:.0}")
}

fn small_lights(args: &mut Args, _: &Material, way: f32) -> String {
    let count = &mut args.lighting.lights;
    if way != 0.0 {
        *count = if way > 0.0 { (4 * *count).clamp(1, MOST_LIGHTS) } else { *count / 4 };
    }
    count.to_string()
}

/// The studio keeps the picture that it first loaded, so `sky` brings back a user's file too.
fn environment(args: &mut Args, _: &Material, way: f32) -> String {
    let mut is_on = args.lighting.environment.is_some();
    let reading = step(&mut is_on, way, SWITCH);
    args.lighting.environment = is_on.then(|| "sky".into());
    reading
}
