//! Marking assignment 1.

use raster::prelude::*;

use super::{task0::*, *};

type Projection = fn(f32, f32, f32, f32) -> Mat4;

/// The student's projection in the library's convention: `near` and `far` are distances, `w` is positive in
/// front of the eye, and the near plane is at −1.
pub fn lens(projection: Projection, fov: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let with_sign = |sign: f32, [fov, aspect, near, far]: [f32; 4]| {
        let matrix = projection(fov, aspect, sign * near, sign * far);
        let [near, far] = [near, far].map(|distance| project(&matrix, -Vec3::z() * distance).z);
        stretch(vec3(1.0, 1.0, if near > far { -1.0 } else { 1.0 }))
            * matrix
            * apply(&matrix, -Vec3::z()).w.signum()
    };
    // The sign that the student has in mind is the one with which more comes out right.
    let score = |sign| {
        let corner = panics::catch(|| project(&with_sign(sign, [90.0, 1.0, 1.0, 3.0]), vec3(3.0, 3.0, -3.0)));
        corner.ok().map(|corner| corner.iter().filter(|&x| (x - 1.0).abs() < 1e-3).count())
    };
    with_sign(if score(-1.0) > score(1.0) { -1.0 } else { 1.0 }, [fov, aspect, near, far])
}

fn project(matrix: &Mat4, point: Vec3) -> Vec3 {
    let clip = apply(matrix, point);
    clip.xyz() / clip.w
}

fn projection_cases() -> Vec<Case> {
    let lenses: [[f32; 4]; 4] =
        [[90.0, 1.0, 1.0, 3.0], [90.0, 2.0, 1.0, 3.0], [60.0, 0.5, 2.0, 9.0], [45.0, 1.0, 0.1, 50.0]];
    let both_cases = |[fov_degrees, aspect, near, far]: [f32; 4]| {
        let input = format!("{} (or near and far negated)", inputs!(fov_degrees, aspect, near, far));
        let matrix = move |answers: &Answers| lens(answers.projection_matrix, fov_degrees, aspect, near, far);
        let place = Case::new(input.clone(), move |answers| {
            let points = [vec3(1.0, 1.0, -2.0), vec3(-1.0, 2.0, -2.5)];
            let seen = points.map(|point| project(&matrix(answers), point).xy());
            let lines =
                [0, 1].map(|i| format!("the point {} lands at x, y = {}", show(points[i]), show(seen[i])));
            Outcome { text: lines.join("\n"), ..seen[..].into() }
        });
        let depth = Case::new(input, move |answers| {
            let ends =
                [near, far].map(|distance| project(&matrix(answers), vec3(0.2, 0.1, -1.0) * distance).z);
            Outcome {
                text: format!("the near and far planes land at z = {} and {}", show(ends[0]), show(ends[1])),
                ..ends[..].into()
            }
        });
        [place, depth.note("The third row is wrong. Keep one sign for near and far throughout: both positive, or both negative.")]
    };
    lenses.into_iter().flat_map(both_cases).collect()
}

/// A projection whose top plane is `slope` above the axis at a distance of 1.
fn with_slope(slope: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    stretch(vec3(1.0 / slope, 1.0 / slope, 1.0)) * projection_matrix(90.0, aspect, near, far)
}

fn projection(list: &mut Vec<Exercise>) {
    exercise!(list, projection_matrix, projection_cases)
        .mistake("degrees-for-radians", |v, a, n, f| with_slope((v / 2.0).tan(), a, n, f))
        .hint(RADIANS)
        .mistake("upside-down", |v, a, n, f| stretch(vec3(-1.0, -1.0, 1.0)) * projection_matrix(v, a, n, f))
        .hint(
            "The picture is upside down and mirrored. The lecture's matrix has w = z, which is negative \
             in front of the eye, and n is negative too: so top = |n| · tan(fov / 2). With distances, use \
             w = −z.",
        )
        .mistake("whole-angle", |v, a, n, f| with_slope(v.to_radians().tan().min(1e9), a, n, f))
        .hint("The top plane is only half of the field of view above the axis: use tan(fov / 2).")
        .mistake("aspect-ignored", |v, _, n, f| projection_matrix(v, 1.0, n, f))
        .hint("The aspect is not used: right = aspect · top.")
        .mistake("aspect-inverted", |v, a, n, f| projection_matrix(v, 1.0 / a, n, f))
        .hint("The aspect is width over height: right = aspect · top.")
        .mistake("half-size", |v, a, n, f| stretch(vec3(0.5, 0.5, 1.0)) * projection_matrix(v, a, n, f))
        .hint("The cube is 2 across, so the scale is 2 / (right − left), which is 1 / right.")
        .mistake("transposed", |v, a, n, f| projection_matrix(v, a, n, f).transpose())
        .hint(TRANSPOSED)
        .mistake("no-perspective", |v, a, n, f| {
            let top = n.abs() * (v / 2.0).to_radians().tan();
            orthographic(-a * top, a * top, -top, top, n.abs(), f.abs()).expect("the box has a volume")
        })
        .hint("Far things are not smaller. The last row must copy z into w.");
}

pub fn exercises(list: &mut Vec<Exercise>) {
    let model_cases = || [0f32, 90.0, 30.0, -135.0, 400.0].map(|degrees| call!(model_matrix(degrees))).into();
    let axis_cases = || {
        let axes =
            [Vec3::z(), Vec3::x(), Vec3::y(), vec3(0.6, 0.0, 0.8), vec3(0.0, 0.0, 2.0), vec3(1.0, -2.0, 3.0)];
        axes.into_iter()
            .flat_map(|axis| [90f32, -40.0].map(|degrees| call!(axis_rotation(axis, degrees))))
            .collect()
    };
    let corner = "The bottom right entry must be 1, or the point's w changes. Start from `Mat4::identity()`.";
    exercise!(list, model_matrix, model_cases)
        .mistake("degrees-for-radians", |d| model_matrix(d.to_degrees()))
        .hint(RADIANS)
        .mistake("clockwise", |d| model_matrix(-d))
        .hint(CLOCKWISE)
        .mistake("wrong-axis", |d| axis_rotation(Vec3::x(), d))
        .mistake("wrong-axis", |d| axis_rotation(Vec3::y(), d))
        .hint("It turns about x or y. A turn about z mixes x with y, and leaves z alone.");
    projection(list);
    exercise!(list, axis_rotation, axis_cases)
        .bonus()
        .mistake("degrees-for-radians", |k, d| axis_rotation(k, d.to_degrees()))
        .hint(RADIANS)
        .mistake("clockwise", |k, d| axis_rotation(k, -d))
        .hint("It turns clockwise, so the cross-product matrix is transposed. N v must be axis × v.")
        .mistake("axis-not-normalised", |k, d| rotation(UnitVec3::new_unchecked(k), degrees(d)))
        .hint("Rodrigues' formula needs an axis of length 1. Use `axis.normalize()`.")
        .mistake("w-scaled", |k, d| {
            Mat4::from_diagonal(&vec4(1.0, 1.0, 1.0, d.to_radians().cos())) * axis_rotation(k, d)
        })
        .hint(corner);
}
