//! Marking assignment 3's shaders.

use raster::{prelude::*, shaders::Lighting};

use super::{super::*, texture, with_texture};
use crate::given::shading::*;

pub fn phong_shader(point: &Vertex, kd: Rgb) -> Rgb {
    let lights = LIGHTS.map(|light| (light.position, light.intensity));
    let lighting = Lighting { ambient: AMBIENT * KA * 2.0, ..Lighting::new(EYE, lights) };
    lighting.shade(kd, point.position, point.normal)
}

pub fn texture_shader(point: &Vertex, texture: &Image<Rgb>) -> Rgb {
    phong_shader(point, nearest(texture, point.uv))
}

pub fn bump_shader(point: &Vertex, map: &Image<Rgb>) -> Rgb {
    bumped(point, map, Flaw::None).into()
}

pub fn displacement_shader(point: &Vertex, kd: Rgb, map: &Image<Rgb>) -> Rgb {
    raised(point, kd, map, point.normal, bumped(point, map, Flaw::None))
}

/// Shades with `normal`, at the point raised `along` a direction.
fn raised(point: &Vertex, kd: Rgb, map: &Image<Rgb>, along: Vec3, normal: Vec3) -> Rgb {
    phong_shader(
        &Vertex { position: point.position + along * KN * height(map, point.uv), normal, ..*point },
        kd,
    )
}

/// One departure from the hand-out's formulas.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    NoFalloff,
    LinearFalloff,
    LongLight,
    LongEye,
    LongHalf,
    ShortHalf,
    Mirrored,
    EyeAtOrigin,
    NegativeCosine,
    UnitBitangent,
    PerpendicularTangent,
    WholeStep,
    SwappedSteps,
    Transposed,
    LongNormal,
}

fn flawed_phong(&Vertex { position, normal, .. }: &Vertex, kd: Rgb, flaw: Flaw) -> Rgb {
    let unit_unless = |when, vector: Vec3| if flaw == when { vector } else { vector.normalize() };
    let v = unit_unless(Flaw::LongEye, if flaw == Flaw::EyeAtOrigin { -position } else { EYE - position });
    let lit_by = |light: PointLight| {
        let (l, r) =
            (unit_unless(Flaw::LongLight, light.position - position), (light.position - position).norm());
        let falloff = match flaw {
            Flaw::NoFalloff => 1.0,
            Flaw::LinearFalloff => r,
            _ => r * r,
        };
        let diffuse = if flaw == Flaw::NegativeCosine { normal.dot(&l) } else { normal.dot(&l).max(0.0) };
        let aligned = match flaw {
            Flaw::Mirrored => reflect(l, normal).dot(&v),
            Flaw::ShortHalf => normal.dot(&(l + v)) / 2.0,
            _ => normal.dot(&unit_unless(Flaw::LongHalf, l + v)),
        };
        AMBIENT * KA + light.intensity / falloff * (kd * diffuse + KS * aligned.max(0.0).powf(SHININESS))
    };
    LIGHTS.map(lit_by).into_iter().sum()
}

fn bumped(&Vertex { normal: n, uv, .. }: &Vertex, map: &Image<Rgb>, flaw: Flaw) -> Vec3 {
    let s = n.x.hypot(n.z).max(1e-20);
    let y = if flaw == Flaw::PerpendicularTangent { -n.y } else { n.y };
    let t = vec3(n.x * y / s, s, n.z * y / s);
    let b = if flaw == Flaw::UnitBitangent { n.cross(&t).normalize() } else { n.cross(&t) };
    let step = match (flaw, vec2(1.0 / map.width() as f32, 1.0 / map.height() as f32)) {
        (Flaw::WholeStep, _) => vec2(1.0, 1.0),
        (Flaw::SwappedSteps, step) => step.yx(),
        (_, step) => step,
    };
    let rise = |step: Vec2| KH * KN * (height(map, uv + step) - height(map, uv));
    let (frame, local) =
        (Mat3::from_columns(&[t, b, n]), vec3(-rise(vec2(step.x, 0.0)), -rise(vec2(0.0, step.y)), 1.0));
    match flaw {
        Flaw::Transposed => (frame.transpose() * local).normalize(),
        Flaw::LongNormal => frame * local,
        _ => (frame * local).normalize(),
    }
}

/// A case for each of some points, in shade and in highlights. `shade` runs one of the shaders.
fn cases(describe: fn(Vertex) -> String, shade: fn(&Answers, &Vertex) -> Outcome) -> Vec<Case> {
    let points = [
        (Vec3::zeros(), vec3(0.0, 0.0, 1.0), vec2(0.125, 0.5)),
        (Vec3::zeros(), vec3(0.0, 0.6, 0.8), vec2(0.375, 0.2)),
        (Vec3::zeros(), vec3(0.8, 0.0, 0.6), vec2(0.7, 0.05)),
        (Vec3::zeros(), vec3(1.0, 1.0, 3.0), vec2(0.2, 0.4)),
        (vec3(1.0, -1.0, -9.0), vec3(-3.0, 4.0, 8.0), vec2(0.45, 0.1)),
        (vec3(2.0, 1.0, -8.0), vec3(2.0, 3.0, 9.0), vec2(0.6, 0.6)),
        (vec3(0.0, -2.0, -10.0), vec3(0.0, -0.8, 0.6), vec2(0.3, 0.55)),
    ];
    let case = |(position, normal, uv): (Vec3, Vec3, Vec2)| {
        let point = Vertex { position, normal: normal.normalize(), uv };
        Case::new(describe(point), move |answers| shade(answers, &point))
    };
    points.map(case).into()
}

const KD: Rgb = Rgb::new(0.5, 0.25, 0.0);

/// A lit colour, in which the ambient term may be counted once instead of twice.
fn lit(color: Rgb) -> Outcome {
    Outcome { discount: (AMBIENT.r * KA).into(), ..color.into() }
}

fn phong() -> Exercise {
    let cases =
        || cases(|point| format!("{}, kd = {}", show(point), show(KD)), |a, p| lit((a.phong_shader)(p, KD)));
    macro_rules! flawed {
        ($flaw:ident) => {
            |a| a.phong_shader = |point, kd| flawed_phong(point, kd, Flaw::$flaw)
        };
    }
    Exercise::new("phong_shader", cases)
        .also_right(|a| a.phong_shader = |p, kd| phong_shader(p, kd).map(fast::saturate))
        .mistake(
            "no-falloff",
            "The light does not fade with distance. Divide its intensity by r².",
            flawed!(NoFalloff),
        )
        .mistake(
            "linear-falloff",
            "The intensity is divided by r instead of r². Use `norm_squared()`.",
            flawed!(LinearFalloff),
        )
        .mistake(
            "half-vector-not-normalised",
            "The half vector is not of length 1. Use `(l + v).normalize()`.",
            flawed!(LongHalf),
        )
        .mistake(
            "half-vector-not-normalised",
            "The highlight is missing. (l + v) / 2 is shorter than 1: use `(l + v).normalize()`.",
            flawed!(ShortHalf),
        )
        .mistake(
            "light-not-normalised",
            "The direction to the light is not of length 1. Measure r, then normalise l.",
            flawed!(LongLight),
        )
        .mistake(
            "eye-not-normalised",
            "The direction to the eye must have length 1 before it is added to l.",
            flawed!(LongEye),
        )
        .mistake(
            "phong-not-blinn",
            "This is Phong's highlight, from the mirrored ray. Blinn-Phong uses n·h.",
            flawed!(Mirrored),
        )
        .mistake(
            "eye-at-origin",
            "In view space the eye really is at the origin, but the hand-out's pictures use `EYE`.",
            flawed!(EyeAtOrigin),
        )
        .mistake(
            "negative-light",
            "A light behind the surface takes light away. Use max(0, n·l).",
            flawed!(NegativeCosine),
        )
        .mistake("no-ambient", "The ambient term `KA * AMBIENT` is missing.", |a| {
            a.phong_shader = |p, kd| phong_shader(p, kd) - AMBIENT * KA * 2.0
        })
        .mistake("colours-to-255", "Colours here run from 0 to 1. Do not multiply by 255.", |a| {
            a.phong_shader = |p, kd| phong_shader(p, kd) * 255.0
        })
}

fn bump() -> Exercise {
    macro_rules! flawed {
        ($flaw:ident) => {
            |a| a.bump_shader = |point, map| bumped(point, map, Flaw::$flaw).into()
        };
    }
    Exercise::new("bump_shader", || cases(|point| with_texture(show(point)), shown_normal))
        .mistake(
            "bitangent-normalised",
            "b is normalised, as in many copies. The hand-out leaves n × t as it is.",
            flawed!(UnitBitangent),
        )
        .mistake(
            "tangent-corrected",
            "Your t is perpendicular to n, which is better, but the hand-out's has no minus signs.",
            flawed!(PerpendicularTangent),
        )
        .mistake(
            "step-of-one",
            "The step in u or v is 1, which is the whole map. One texel is 1 / width by 1 / height.",
            flawed!(WholeStep),
        )
        .mistake(
            "steps-swapped",
            "The steps are swapped: u goes with the map's width, and v with its height.",
            flawed!(SwappedSteps),
        )
        .mistake(
            "transposed",
            "The TBN matrix is transposed. t, b and n are its columns.",
            flawed!(Transposed),
        )
        .mistake(
            "normal-not-normalised",
            "The new normal is not of length 1. Normalise it.",
            flawed!(LongNormal),
        )
        .mistake(
            "no-bumps",
            "The normal does not change. `1 / map.width()` is 0 in whole numbers: write `1.0 / map.width() as f32`.",
            |a| a.bump_shader = |point, _| point.normal.into(),
        )
        .mistake("normal-remapped",
            "The normal is shown as (n + 1) / 2. This shader returns it as it is.",
            |a| a.bump_shader = |p, map| (bump_shader(p, map) + 1.0) / 2.0,
        )
}

/// On the screen, a negative channel is the same as zero.
fn shown_normal(answers: &Answers, point: &Vertex) -> Outcome {
    let color = (answers.bump_shader)(point, &texture());
    Outcome { text: show(color), ..color.map(|x| if x < 0.0 { 0.0 } else { x }).into() }
}

fn noting(note: &'static str, cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().map(|case| case.note(note)).collect()
}

pub fn exercises() -> Vec<Exercise> {
    let texture_cases = || {
        let cases = cases(|point| with_texture(show(point)), |a, p| lit((a.texture_shader)(p, &texture())));
        noting("Get `phong_shader` right first, and call it from here.", cases)
    };
    let displacement_cases = || {
        let describe = |point| with_texture(format!("{}, kd = {}", show(point), show(KD)));
        let cases = cases(describe, |a, p| lit((a.displacement_shader)(p, KD, &texture())));
        noting("Get `phong_shader` and `bump_shader` right first, and use the same code here.", cases)
    };
    vec![
        phong(),
        Exercise::new("texture_shader", texture_cases)
            .also_right(|a| a.texture_shader = |p, t| texture_shader(p, t).map(fast::saturate))
            .mistake("unlit", "The texel is returned unlit. Use it as kd.", |a| {
                a.texture_shader = |p, t| nearest(t, p.uv)
            })
            .mistake("colours-to-255", "Texels here already run from 0 to 1. Do not divide by 255.", |a| {
                a.texture_shader = |p, t| phong_shader(p, nearest(t, p.uv) / 255.0)
            })
            .mistake("upside-down", "The texture is upside down. `nearest` flips v for you.", |a| {
                a.texture_shader = |p, t| phong_shader(p, nearest(t, vec2(p.uv.x, 1.0 - p.uv.y)))
            }),
        bump(),
        Exercise::new("displacement_shader", displacement_cases)
            .also_right(|a| {
                a.displacement_shader = |p, kd, m| displacement_shader(p, kd, m).map(fast::saturate)
            })
            .mistake(
                "raised-along-new-normal",
                "The point is raised along the new normal, as in many copies. Use the old one.",
                |a| {
                    a.displacement_shader =
                        |p, kd, m| raised(p, kd, m, bump_shader(p, m).into(), bump_shader(p, m).into())
                },
            )
            .mistake("not-raised", "The point is not moved. Add KN · H(u, v) · n before shading.", |a| {
                a.displacement_shader = |p, kd, m| raised(p, kd, m, Vec3::zeros(), bump_shader(p, m).into())
            })
            .mistake("old-normal", "The lighting uses the old normal. It should use the bumped one.", |a| {
                a.displacement_shader = |p, kd, m| raised(p, kd, m, p.normal, p.normal)
            }),
    ]
}
