//! The keys. One table says what each does, and what the panel shows beside it.

use raster::{Material, prelude::*};
use raster_effects::Shading::{self, *};
use raster_viewer::{FILTERS, Key};

use super::args::{Args, FACETS, LIGHTS, MASKINGS, Names, SHADINGS, SHADOWS, TONE_MAPS};

/// A value that a key raises, and lowers with Shift. `Material` is the model's first, as it is now drawn:
/// a parameter starts from there.
struct Control {
    key: Key,
    name: &'static str,
    /// Whether the panel lists it under this shading model.
    matters: fn(Shading) -> bool,
    show: fn(&Args, &Material) -> String,
    /// The number is 1, or −1 with Shift.
    change: fn(&mut Args, &Material, f32),
}

const CONTROLS: &[Control] = &[
    Control {
        key: Key::D,
        name: "diffuse",
        matters: is_lit,
        show: |a, _| format!("{:.2}", a.surface.diffuse),
        change: |a, _, way| a.surface.diffuse = (a.surface.diffuse + 0.05 * way).clamp(0.0, 4.0),
    },
    Control {
        key: Key::S,
        name: "shininess",
        matters: |shading| matches!(shading, Gouraud | Phong | BlinnPhong),
        show: |a, m| format!("{:.0}", a.surface.shininess.unwrap_or(m.shininess)),
        change: |a, m, way| {
            a.surface.shininess =
                Some((a.surface.shininess.unwrap_or(m.shininess) * 1.25f32.powf(way)).clamp(1.0, 1e4))
        },
    },
    Control {
        key: Key::R,
        name: "roughness",
        matters: |shading| matches!(shading, CookTorrance(..) | Pbr),
        show: |_, m| format!("{:.2}", m.roughness),
        change: |a, m, way| {
            a.surface.roughness = Some(share(a.surface.roughness.unwrap_or(m.roughness), 0.05 * way))
        },
    },
    Control {
        key: Key::F,
        name: "reflectance",
        matters: |shading| is_lit(shading) && !matches!(shading, Lambert | Pbr),
        show: |_, m| format!("{:.2}", m.specular.max_channel()),
        change: |a, m, way| a.surface.reflectance = Some(share(m.specular.max_channel(), 0.02 * way)),
    },
    Control {
        key: Key::M,
        name: "metallic",
        matters: |shading| is_lit(shading) && shading != Lambert,
        show: |_, m| format!("{:.2}", m.metallic),
        change: |a, m, way| a.surface.metallic = Some(share(m.metallic, 0.1 * way)),
    },
    Control {
        key: Key::X,
        name: "ward x",
        matters: |shading| shading == Ward,
        show: |a, _| format!("{:.2}", a.surface.ward_x),
        change: |a, _, way| a.surface.ward_x = share(a.surface.ward_x, 0.02 * way).max(0.01),
    },
    Control {
        key: Key::Y,
        name: "ward y",
        matters: |shading| shading == Ward,
        show: |a, _| format!("{:.2}", a.surface.ward_y),
        change: |a, _, way| a.surface.ward_y = share(a.surface.ward_y, 0.02 * way).max(0.01),
    },
    Control {
        key: Key::N,
        name: "distribution",
        matters: |shading| matches!(shading, CookTorrance(..)),
        show: |a, _| name(FACETS, a.surface.distribution),
        change: |a, _, way| step(FACETS, &mut a.surface.distribution, way),
    },
    Control {
        key: Key::G,
        name: "geometry",
        matters: |shading| matches!(shading, CookTorrance(..)),
        show: |a, _| name(MASKINGS, a.surface.geometry),
        change: |a, _, way| step(MASKINGS, &mut a.surface.geometry, way),
    },
    Control {
        key: Key::U,
        name: "filter",
        matters: is_lit,
        show: |a, _| name(FILTERS, a.surface.filter),
        change: |a, _, way| step(FILTERS, &mut a.surface.filter, way),
    },
    Control {
        key: Key::L,
        name: "light",
        matters: is_lit,
        show: |a, _| name(LIGHTS, a.lighting.light),
        change: |a, _, way| step(LIGHTS, &mut a.lighting.light, way),
    },
    Control {
        key: Key::Z,
        name: "light size",
        matters: is_lit,
        show: |a, _| format!("{:.2}", a.lighting.light_size),
        change: |a, _, way| a.lighting.light_size = share(a.lighting.light_size, 0.01 * way),
    },
    Control {
        key: Key::K,
        name: "small lights",
        matters: is_lit,
        show: |a, _| a.lighting.lights.to_string(),
        change: |a, _, way| {
            let count = a.lighting.lights;
            a.lighting.lights = if way > 0.0 { (4 * count).clamp(1, 4096) } else { count / 4 };
        },
    },
    Control {
        key: Key::I,
        name: "environment",
        matters: is_lit,
        show: |a, _| switch(a.lighting.environment.is_some()),
        change: |a, _, _| a.lighting.environment = a.lighting.environment.take().xor(Some("sky".into())),
    },
    Control {
        key: Key::E,
        name: "exposure",
        matters: is_lit,
        show: |a, _| format!("{:+.2}", a.lighting.exposure),
        change: |a, _, way| a.lighting.exposure = (a.lighting.exposure + 0.25 * way).clamp(-30.0, 30.0),
    },
    Control {
        key: Key::C,
        name: "tone map",
        matters: is_lit,
        show: |a, _| name(TONE_MAPS, a.lighting.tone_map),
        change: |a, _, way| step(TONE_MAPS, &mut a.lighting.tone_map, way),
    },
    Control {
        key: Key::O,
        name: "floor",
        matters: |_| true,
        show: |a, _| switch(a.effects.floor),
        change: |a, _, _| a.effects.floor ^= true,
    },
    Control {
        key: Key::H,
        name: "shadows",
        matters: is_lit,
        show: |a, _| name(SHADOWS, a.effects.shadows),
        change: |a, _, way| step(SHADOWS, &mut a.effects.shadows, way),
    },
    Control {
        key: Key::B,
        name: "bounce (rsm)",
        matters: is_lit,
        show: |a, _| switch(a.effects.rsm),
        change: |a, _, _| a.effects.rsm ^= true,
    },
    Control {
        key: Key::V,
        name: "deferred",
        matters: is_lit,
        show: |a, _| switch(a.effects.deferred),
        change: |a, _, _| a.effects.deferred ^= true,
    },
    Control {
        key: Key::T,
        name: "path trace",
        matters: is_lit,
        show: |a, _| switch(a.effects.trace),
        change: |a, _, _| a.effects.trace ^= true,
    },
    Control {
        key: Key::Q,
        name: "turn model",
        matters: |_| true,
        show: |a, _| format!("{:.0}", a.pose.angle),
        change: |a, _, way| a.pose.angle = (a.pose.angle + 5.0 * way) % 360.0,
    },
    Control {
        key: Key::W,
        name: "tilt model",
        matters: |_| true,
        show: |a, _| format!("{:.0}", a.pose.tilt),
        change: |a, _, way| a.pose.tilt = (a.pose.tilt + 5.0 * way) % 360.0,
    },
];

/// Applies a key to `args`, and returns whether it is one of these. `axes` are the camera's.
pub fn press(args: &mut Args, material: &Material, axes: &Mat3, key: Key, shift: bool) -> bool {
    use Key::*;
    let digits = [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9];
    let arrows = [Right, Left, Up, Down, PageUp, PageDown];
    if let Some(digit) = digits.iter().position(|&digit| digit == key) {
        args.surface.shading = Some(SHADINGS[digit].1);
    } else if let Some(arrow) = arrows.iter().position(|&arrow| arrow == key) {
        let (way, light) = (Vec3::ith(arrow / 2, [1.0, -1.0][arrow % 2]), &mut args.lighting);
        if shift {
            let right = axes * Vec3::x();
            args.pose.offset += (right * way.x + Vec3::y() * way.y + Vec3::y().cross(&right) * way.z) * 0.05;
        } else {
            light.light_yaw = (light.light_yaw + 5.0 * way.x) % 360.0;
            light.light_pitch = (light.light_pitch + 5.0 * way.y).clamp(-90.0, 90.0);
            light.light_distance = (light.light_distance * 1.1f32.powf(way.z)).clamp(0.01, 100.0);
        }
    } else if let Some(control) = CONTROLS.iter().find(|control| control.key == key) {
        (control.change)(args, material, if shift { -1.0 } else { 1.0 });
    } else {
        return false;
    }
    true
}

/// The panel's rows: key, name and value.
pub fn rows(args: &Args, material: &Material) -> Vec<[String; 3]> {
    let row = |key: &str, name: &str, value: String| [key.into(), name.into(), value];
    let (light, offset) = (&args.lighting, args.pose.offset);
    let mut rows = vec![row("1-9", "shading", shading_name(args))];
    let listed = CONTROLS.iter().filter(|control| (control.matters)(args.settings().shading));
    rows.extend(
        listed
            .map(|control| row(&format!("{:?}", control.key), control.name, (control.show)(args, material))),
    );
    rows.extend([
        row("Arrows", "move light", format!("{:.0}, {:.0}", light.light_yaw, light.light_pitch)),
        row("PgUp/Dn", "its distance", format!("{:.2}", light.light_distance)),
        row("+Shift", "move model", format!("{:.1},{:.1},{:.1}", offset.x, offset.y, offset.z)),
    ]);
    let hints = [
        ("Shift", "lowers a value"),
        ("Drag", "orbit; with Shift, pan"),
        ("Wheel", "zoom"),
        ("Space", "spin"),
        ("P", "save a screenshot"),
        ("Home", "start again"),
        ("Tab", "hide this; Esc quits"),
    ];
    rows.extend(hints.map(|(key, hint)| row(key, hint, String::new())));
    rows
}

pub fn shading_name(args: &Args) -> String {
    name(SHADINGS, args.surface.shading.unwrap_or(BlinnPhong))
}

pub fn is_lit(shading: Shading) -> bool {
    !matches!(shading, Normal | Wireframe)
}

fn share(value: f32, change: f32) -> f32 {
    (value + change).clamp(0.0, 1.0)
}

fn switch(on: bool) -> String {
    if on { "on" } else { "off" }.into()
}

fn place<T: PartialEq>(names: Names<T>, value: &T) -> usize {
    names.iter().position(|(_, named)| named == value).unwrap_or(0)
}

fn name<T: PartialEq>(names: Names<T>, value: T) -> String {
    names[place(names, &value)].0.into()
}

fn step<T: PartialEq + Copy>(names: Names<T>, value: &mut T, way: f32) {
    *value = names[(place(names, value) + if way > 0.0 { 1 } else { names.len() - 1 }) % names.len()].1;
}
