//! Curves, and the two ways in which files turn them into surfaces.

use raster_scene::{
    Error, Result,
    curve::{BSpline, Bezier},
    math::*,
};

use super::{reader::Reader, record::Kind::*, tokens::Place};
use crate::Revolution;

/// A point of a profile costs its degree squared, and thousands of points may be needed.
const HIGHEST_DEGREE: usize = 99;

/// A curve that stands alone. It is checked, though it has no width for a ray to hit.
pub(super) fn read_bare_curve<'a>(reader: &mut Reader<'a>, kind: &str, place: Place<'a>) -> Result<()> {
    let checked = match kind {
        "BezierCurve" => Bezier::new(read_controls(reader)?).map(drop),
        "BsplineCurve" => BSpline::uniform(read_controls(reader)?, 3).map(drop),
        _ => return Err(not_supported(kind, place)),
    };
    reader
        .warn(place, "rays cannot hit a curve on its own; make it the `profile` of a `RevSurface` to see it");
    checked.map_err(|error| place.wrap(error))
}

/// `{ controls [ x y z ] [ x y z ] ... }`
fn read_controls(reader: &mut Reader) -> Result<Vec<Vec3>> {
    reader.tokens.expect("{")?;
    reader.tokens.expect("controls")?;
    let mut points = Vec::new();
    while reader.tokens.one_of(&["[", "}"])? == "[" {
        points.push(reader.tokens.vector()?);
        reader.tokens.expect("]")?;
    }
    Ok(points)
}

pub(super) fn read_rev_surface<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    reader.tokens.expect("{")?;
    reader.tokens.expect("profile")?;
    let (start, kind) = (reader.tokens.place(), reader.tokens.one_of(&["BezierCurve", "BsplineCurve"])?);
    let controls = read_controls(reader)?;
    reader.tokens.expect("}")?;
    if let Some(index) = controls.iter().position(|point| point.z != 0.0) {
        return Err(
            start.error(format!("expected z to be 0 all along a profile, but not so at point {}", index + 1))
        );
    }
    let degree = if kind == "BezierCurve" { controls.len().saturating_sub(1) } else { 3 };
    let profile = profile(&controls, degree, start)?;
    let surface = match kind {
        "BezierCurve" => Bezier::new(profile).map(|curve| Revolution::new(&curve)),
        _ => BSpline::uniform(profile, degree).map(|curve| Revolution::new(&curve)),
    };
    let surface = surface.map_err(|error| start.wrap(error))?;
    let is_solid = surface.is_closed() && !reader.reading.for_ray_casting;
    reader.add_transformed(if is_solid { surface.facing_outwards() } else { surface }, place, to_world)
}

pub(super) fn read_revolved_curves(reader: &mut Reader, to_world: &Mat4) -> Result<()> {
    let kinds = [
        "MaterialIndex",
        "BSplineCurve",
        "BezierCurve",
        "CatmullRomCurve",
        "BezierSurface",
        "BSplineSurface",
    ];
    reader.list("numCurves", &kinds, |reader, kind, place| match kind {
        "BSplineCurve" => read_revolved_spline(reader, place, to_world),
        _ => Err(not_supported(kind, place)),
    })
}

/// `{ controls [ x y z ... ] knots [ ... ] axis { point1 x y z point2 x y z } }`
fn read_revolved_spline<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    let (tokens, mut controls, mut knots) = (&mut reader.tokens, Vec::new(), Vec::new());
    ["{", "controls", "["].into_iter().try_for_each(|word| tokens.expect(word))?;
    while !tokens.accept("]") {
        controls.push(tokens.vector()?);
    }
    ["knots", "["].into_iter().try_for_each(|word| tokens.expect(word))?;
    while !tokens.accept("]") {
        knots.push(tokens.number()?);
    }
    tokens.expect("axis")?;
    let axis = reader.record(&[("point1", Vector), ("point2", Vector)])?;
    reader.tokens.expect("}")?;

    let origin = axis.vector("point1")?;
    let same_points = |_| axis.place("point2").error("expected `point2` to differ from `point1`");
    let up = *direction(axis.vector("point2")? - origin).map_err(same_points)?;
    let (z, x) = perpendiculars(up);
    let frame = Mat4::from_columns(&[x.push(0.0), up.push(0.0), z.push(0.0), origin.push(1.0)]);
    let profile = profile(&controls, knots.len().saturating_sub(controls.len() + 1), place)?;
    let spline = BSpline::new(profile, knots).map_err(|error| place.wrap(error))?;
    reader.add_transformed(Revolution::new(&spline).facing_outwards(), place, &(to_world * frame))
}

/// The `controls` without their z, if a profile may have this `degree`.
fn profile(controls: &[Vec3], degree: usize, place: Place) -> Result<Vec<Vec2>> {
    if degree > HIGHEST_DEGREE {
        let message =
            format!("a profile's degree is at most {HIGHEST_DEGREE}, not {degree}; use a cubic B-spline");
        return Err(place.error(message));
    }
    Ok(controls.iter().map(|point| point.xy()).collect())
}

fn not_supported(kind: &str, place: Place) -> Error {
    place.error(format!(
        "`{kind}` is not supported here, nor does the original program draw it; \
         use a `RevSurface`, a `BSplineCurve` in `Curves`, or a mesh"
    ))
}
