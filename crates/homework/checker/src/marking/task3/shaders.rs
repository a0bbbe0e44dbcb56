//! Marking assignment 3's shaders.

use raster::prelude::*;

use super::{super::*, texture, with_texture};
use crate::given::shading::*;

/// Shades with `normal`, at the point raised `along` a direction.
fn raised(point: &Vertex, kd: Rgb, map: &Image<Rgb>, along: Vec3, normal: Vec3) -> Rgb {
    let position = point.position + along * KN * height(map, point.uv);
    phong_shader(&Vertex { position, normal, ..*point }, kd)
}

/// One departure from the hand-out's formulas.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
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
    let (tbn, local) =
        (Mat3::from_columns(&[t, b, n]), vec3(-rise(vec2(step.x, 0.0)), -rise(vec2(0.0, step.y)), 1.0));
    match flaw {
        Flaw::Transposed => (tbn.transpose() * local).normalize(),
        Flaw::LongNormal => tbn * local,
        _ => (tbn * local).normalize(),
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

fn phong(list: &mut Vec<Exercise>) {
    let cases =
        || cases(|point| format!("{}, kd = {}", show(point), show(KD)), |a, p| lit((a.phong_shader)(p, KD)));
    exercise!(list, phong_shader, cases)
        .also_right(|p, kd| phong_shader(p, kd).map(|x| x.clamp(0.0, 1.0)))
        .mistake("no-falloff", |p, kd| flawed_phong(p, kd, Flaw::NoFalloff))
        .hint("The light does not fade with distance. Divide its intensity by r².")
        .mistake("linear-falloff", |p, kd| flawed_phong(p, kd, Flaw::LinearFalloff))
        .hint("The intensity is divided by r instead of r². Use `norm_squared()`.")
        .mistake("half-vector-not-normalised", |p, kd| flawed_phong(p, kd, Flaw::LongHalf))
        .hint("The half vector is not of length 1. Use `(l + v).normalize()`.")
        .mistake("half-vector-not-normalised", |p, kd| flawed_phong(p, kd, Flaw::ShortHalf))
        .hint("The highlight is missing. (l + v) / 2 is shorter than 1: use `(l + v).normalize()`.")
        .mistake("light-not-normalised", |p, kd| flawed_phong(p, kd, Flaw::LongLight))
        .hint("The direction to the light is not of length 1. Measure r, then normalise l.")
        .mistake("eye-not-normalised", |p, kd| flawed_phong(p, kd, Flaw::LongEye))
        .hint("The direction to the eye must have length 1 before it is added to l.")
        .mistake("phong-not-blinn", |p, kd| flawed_phong(p, kd, Flaw::Mirrored))
        .hint("This is Phong's highlight, from the mirrored ray. Blinn-Phong uses n·h.")
        .mistake("eye-at-origin", |p, kd| flawed_phong(p, kd, Flaw::EyeAtOrigin))
        .hint("In view space the eye really is at the origin, but the hand-out's pictures use `EYE`.")
        .mistake("negative-light", |p, kd| flawed_phong(p, kd, Flaw::NegativeCosine))
        .hint("A light behind the surface takes light away. Use max(0, n·l).")
        .mistake("no-ambient", |p, kd| phong_shader(p, kd) - AMBIENT * KA * 2.0)
        .hint("The ambient term `KA * AMBIENT` is missing.")
        .mistake("colours-to-255", |p, kd| phong_shader(p, kd) * 255.0)
        .hint("Colours here run from 0 to 1. Do not multiply by 255.");
}

fn bump(list: &mut Vec<Exercise>) {
    exercise!(list, bump_shader, || cases(|point| with_texture(show(point)), shown_normal))
        .mistake("bitangent-normalised", |p, map| bumped(p, map, Flaw::UnitBitangent).into())
        .hint("b is normalised, as in many copies. The hand-out leaves n × t as it is.")
        .mistake("tangent-corrected", |p, map| bumped(p, map, Flaw::PerpendicularTangent).into())
        .hint("Your t is perpendicular to n, which is better, but the hand-out's has no minus signs.")
        .mistake("step-of-one", |p, map| bumped(p, map, Flaw::WholeStep).into())
        .hint("The step in u or v is 1, which is the whole map. One texel is 1 / width by 1 / height.")
        .mistake("steps-swapped", |p, map| bumped(p, map, Flaw::SwappedSteps).into())
        .hint("The steps are swapped: u goes with the map's width, and v with its height.")
        .mistake("transposed", |p, map| bumped(p, map, Flaw::Transposed).into())
        .hint("The TBN matrix is transposed. t, b and n are its columns.")
        .mistake("normal-not-normalised", |p, map| bumped(p, map, Flaw::LongNormal).into())
        .hint("The new normal is not of length 1. Normalise it.")
        .mistake("no-bumps", |point, _| point.normal.into())
        .hint(
            "The normal does not change. `1 / map.width()` is 0 in whole numbers: write \
             `1.0 / map.width() as f32`.",
        )
        .mistake("normal-remapped", |p, map| (bump_shader(p, map) + 1.0) / 2.0)
        .hint("The normal is shown as (n + 1) / 2. This shader returns it as it is.");
}

/// On the screen, a negative channel is the same as zero.
fn shown_normal(answers: &Answers, point: &Vertex) -> Outcome {
    let color = (answers.bump_shader)(point, &texture());
    Outcome { text: show(color), ..color.map(|x| if x < 0.0 { 0.0 } else { x }).into() }
}

fn noting(note: &'static str, cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().map(|case| case.note(note)).collect()
}

pub fn exercises(list: &mut Vec<Exercise>) {
    let texture_cases = || {
        let cases = cases(|point| with_texture(show(point)), |a, p| lit((a.texture_shader)(p, &texture())));
        noting("Get `phong_shader` right first, and call it from here.", cases)
    };
    let displacement_cases = || {
        let describe = |point| with_texture(format!("{}, kd = {}", show(point), show(KD)));
        let cases = cases(describe, |a, p| lit((a.displacement_shader)(p, KD, &texture())));
        noting("Get `phong_shader` and `bump_shader` right first, and use the same code here.", cases)
    };
    phong(list);
    exercise!(list, texture_shader, texture_cases)
        .also_right(|p, t| texture_shader(p, t).map(|x| x.clamp(0.0, 1.0)))
        .mistake("unlit", |p, t| nearest(t, p.uv))
        .hint("The texel is returned unlit. Use it as kd.")
        .mistake("colours-to-255", |p, t| phong_shader(p, nearest(t, p.uv) / 255.0))
        .hint("Texels here already run from 0 to 1. Do not divide by 255.")
        .mistake("upside-down", |p, t| phong_shader(p, nearest(t, vec2(p.uv.x, 1.0 - p.uv.y))))
        .hint("The texture is upside down. `nearest` flips v for you.");
    bump(list);
    exercise!(list, displacement_shader, displacement_cases)
        .also_right(|p, kd, m| displacement_shader(p, kd, m).map(|x| x.clamp(0.0, 1.0)))
        .mistake("raised-along-new-normal", |p, kd, m| {
            raised(p, kd, m, bump_shader(p, m).into(), bump_shader(p, m).into())
        })
        .hint("The point is raised along the new normal, as in many copies. Use the old one.")
        .mistake("not-raised", |p, kd, m| raised(p, kd, m, Vec3::zeros(), bump_shader(p, m).into()))
        .hint("The point is not moved. Add KN · H(u, v) · n before shading.")
        .mistake("old-normal", |p, kd, m| raised(p, kd, m, p.normal, p.normal))
        .hint("The lighting uses the old normal. It should use the bumped one.");
}
