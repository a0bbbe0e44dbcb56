//! Marking assignment 1.

use homework_framework::lens::{lens, project};

use super::{
    task0::{TRANSPOSED, sin_cos},
    *,
};

fn turn(degrees: f32) -> Mat4 {
    let (sin, cos) = sin_cos(degrees);
    slips! { Mat3::new(cos, -sin, 0.0, sin, cos, 0.0, 0.0, 0.0, 1.0).to_homogeneous();
        "wrong-axis" => key::axis_rotation(Vec3::x(), degrees), "It turns about x. A turn about z mixes x with y, and leaves z alone.";
        "wrong-axis" => key::axis_rotation(Vec3::y(), degrees), "It turns about y. A turn about z mixes x with y, and leaves z alone.";
    }
}

/// The lecture's derivation, for distances (style 0), z coordinates (1), or distances that it negates (2).
fn projection(fov: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let [n, f] = [near, far].map(|plane| if style() == 2 { -plane } else { plane });
    let (n, f, aspect) = (at("`near`", n), at("`far`", f), at("`aspect`", aspect));
    let top = at(
        "the top of the near plane",
        slips! { n.abs() * slope(fov);
            "top-without-near" => slope(fov), "The top lacks the distance to the near plane. It is |n| · tan(fov / 2).";
            "top-without-near" => slope(fov) / n.abs(), "tan(fov / 2) is divided by |n|. The top is |n| · tan(fov / 2).";
            "top-inverted" => n.abs() / slope(fov), "|n| is divided by tan(fov / 2). The top is their product.";
        },
    );
    let (right, top) = slips! { (aspect * top, top);
        "upside-down" => (-aspect * top, -top), "The signs fit neither convention, so keep to one. With n and f negative, as in the lecture, w = z, top = |n| · tan(fov / 2), and the squash's third row ends in n + f and −n · f. With distances, w = −z, and that row ends in −(n + f) and −n · f.";
        "upside-down" => (aspect * top * n.signum(), top * n.signum()), "The picture is upside down and mirrored: x and y have the wrong sign for w. With w = z, as in the lecture, n is negative, so top = |n| · tan(fov / 2). With distances, w = −z.";
        "aspect-on-y" => (top, top / aspect), "The field of view is taken from side to side. It is from bottom to top, and right = aspect · top.";
        "aspect-on-y" => (top, top * aspect), "The aspect is applied to y. It belongs to x: right = aspect · top.";
        "aspect-inverted" => (top / aspect, top), "The aspect is upside down. right = aspect · top, so x is divided by it.";
    };
    let w = if style() == 0 { -1.0 } else { 1.0 };
    let (sum, product) = (
        at("n + f in the third row", at("n in n + f", n) + at("f in n + f", f)),
        at("n · f in the third row", n * f),
    );
    let mut squash = Mat4::from_diagonal(&vec4(
        at("the squash's n for x", n),
        at("the squash's n for y", n),
        w * sum,
        0.0,
    ));
    (squash.m34, squash.m43) = (-product, at("the z that is copied into w", w));
    squash.m44 = slips! { 0.0; "w-keeps-one" => 1.0, "The bottom right entry is not 0, as when it is left over from the identity. w must depend on z alone."; };
    let center = Mat4::new_translation(&vec3(
        0.0,
        0.0,
        at(
            "the move to the middle of the depth range",
            -(at("n in the move", n) + at("f in the move", f)) / 2.0,
        ),
    ));
    let across = at("the scale of x and y", 1.0f32);
    let scale = stretch(vec3(
        at("the scale of x", across / right),
        at("the scale of y", across / top),
        at("the scale of z", 2.0 / (at("f in the scale of z", f) - at("n in the scale of z", n))),
    ));
    slips! { scale * center * squash;
        "transposed" => (scale * center * squash).transpose(), TRANSPOSED;
        "no-perspective" => scale * center, "Far things are not smaller: this is an orthographic projection. The last row must copy z into w.";
        "no-orthographic" => squash, "The frustum is squashed into a box, but the box is not moved and scaled to the cube.";
        "wrong-order" => squash * scale * center, "The matrices are multiplied in the wrong order. The squash acts first, so it stands on the right.";
        "wrong-order" => center * scale * squash, "The box is scaled before it is moved to the origin. Move it first: scale * move * squash.";
        "wrong-order" => squash * center * scale, "The three matrices are in the opposite order. The first to act stands on the right: scale * move * squash.";
        "transposed" => scale * center * squash.transpose(), "The squash is transposed. The 1 that copies z into w belongs in the last row.";
        "transposed" => scale * center.transpose() * squash, "The move is in the last row of its matrix. It belongs in the last column.";
        "wrong-order" => scale * squash * center, "The move acts before the squash. The squash comes first: scale * move * squash.";
        "no-move" => scale * squash, "The box is scaled, but not moved to the origin. Move z by −(n + f) / 2 first.";
        "no-scale" => center * squash, "The box is moved to the origin, but not scaled to the cube.";
    }
}

fn projection_case(dice: &mut Dice) -> Option<Case> {
    let (fov_degrees, aspect) = (dice.number(10.0, 150.0), dice.number(0.25, 3.0));
    let near = dice.number(1.0, 9.0) * dice.scale(-2..=2);
    let far = near * (1.0 + dice.number(0.5, 5.0) * dice.scale(0..=2));
    let case = case!(fov_degrees, aspect, near, far => move |answers| {
        let matrix = lens(answers.projection_matrix, fov_degrees, aspect, near, far);
        let lands = |point: Vec3| format!("{} lands at {}", show(point), show(project(&matrix, point)));
        let text = [vec3(near, near, -near), vec3(-near, near, -far)].map(lands).join("\n");
        Outcome { text, ..matrix.into() }
    });
    Some(case.showing(" (or near and far negated)").unit(near.min(0.2)))
}

/// What the wrong rows of a projection do to a point.
fn rows(trials: &[Trial], answers: &Answers) -> Option<String> {
    let matrix = lens(answers.projection_matrix, 90.0, 1.5, 2.0, 7.0);
    let [near, far] = [2.0, 7.0].map(|distance| project(&matrix, vec3(1.5, 1.0, -1.0) * distance));
    let is_right = |row: usize| are_right(trials, &[0, 1, 2, 3].map(|column| 4 * row + column));
    // The fault need not show in the example.
    let example = |actual: Vec2, right: Vec2, what: &str| match are_near(actual.push(0.0), right.push(0.0)) {
        true => String::new(),
        false => format!(
            " With a fov of 90°, an aspect of 1.5 and planes at 2 and 7, {what} {}, not {}.",
            show(actual),
            show(right)
        ),
    };
    let finding = if !is_right(3) {
        "The last row is wrong: w must be z or −z, and nothing else.".into()
    } else if is_right(0) && is_right(1) {
        format!(
            "x, y and w are right, and the depth is not.{} Look at the third row: the squash's n + f and −n · f, the move by −(n + f) / 2, and the scale 2 / (f − n).",
            example(vec2(near.z, far.z), vec2(-1.0, 1.0), "the planes land at the depths")
        )
    } else {
        format!(
            "The depth is {} x or y is wrong.{}",
            if is_right(2) { "right, but" } else { "wrong, and" },
            example(near.xy(), vec2(1.0, 1.0), "the top right corner of the view lands at")
        )
    };
    Some(format!(
        "{finding} (The matrix is taken with whichever sign of near and far fits best, and scaled so that w = −z.)"
    ))
}

/// Rodrigues' formula is a symmetric matrix plus an antisymmetric one, which can be told apart in the result.
fn halves(trials: &[Trial], answers: &Answers) -> Option<String> {
    let is_right = |sign: f64| {
        let half = |m: &Outcome, i: usize| m.numbers[i / 3 * 4 + i % 3] + sign * m.numbers[i % 3 * 4 + i / 3];
        wrong_results(trials)
            .all(|(actual, right)| (0..9).all(|i| is_close(half(actual, i), half(right, i), 2.0)))
    };
    let hint = match [1.0, -1.0].map(is_right) {
        [true, false] => {
            "The symmetric part, cos α · I + (1 − cos α) · n nᵀ, is right. Look at sin α · N, whose rows are (0, −z, y), (z, 0, −x) and (−y, x, 0) of the unit axis."
        }
        [false, true] => {
            "The antisymmetric part, sin α · N, is right. Look at cos α · I + (1 − cos α) · n nᵀ."
        }
        [true, true] => "The 3x3 rotation is right. The last row and column should be those of the identity.",
        [false, false] => {
            let stages = [
                (
                    Vec3::z(),
                    0.0,
                    "It is not the identity even at 0°. Look at the factors: cos α for I, 1 − cos α for n nᵀ, and sin α for N.",
                ),
                (
                    Vec3::z(),
                    30.0,
                    "It is right at 0°, but not for 30° about z. Look at the angle, and at the three factors.",
                ),
                (
                    vec3(0.0, 0.0, 3.0),
                    30.0,
                    "It is right about (0, 0, 1), but not about (0, 0, 3). Look at how the axis is normalised.",
                ),
                (
                    vec3(2.0, 3.0, 6.0) / 7.0,
                    30.0,
                    "It is right about z, but not about a slanted axis. Look at the length of the axis and of any vector made from it, and at each term that is 0 about z.",
                ),
            ];
            let is_wrong = |&(axis, degrees, _): &(Vec3, f32, _)| {
                let errors = (answers.axis_rotation)(axis, degrees) - key::axis_rotation(axis, degrees);
                !is_close(errors.norm().into(), 0.0, 1.0)
            };
            return stages.into_iter().find(is_wrong).map(|stage| probed(stage.2));
        }
    };
    Some(hint.into())
}

fn rodrigues(axis: Vec3, degrees: f32) -> Mat4 {
    let (sin, cos) = sin_cos(degrees);
    let axis = at("`axis`", axis);
    let n = at(
        "the unit axis",
        slips! { axis.normalize();
            "axis-not-normalised" => axis, "The axis is used as it is given. Rodrigues' formula needs one of length 1.";
            "axis-not-normalised" => axis / axis.norm_squared(), "The axis is divided by its squared length, not by its length.";
        },
    );
    let (outer, cross) = (at("the axis in n nᵀ", n), at("the axis in the cross-product matrix", n));
    let (a, b) = (at("the factor cos α of I", cos), at("the factor 1 − cos α", 1.0 - cos));
    let b =
        slips! { b; "one-plus-cosine" => 1.0 + cos, "n nᵀ is multiplied by 1 + cos α. It is 1 − cos α."; };
    let outer = slips! { outer * outer.transpose();
        "inner-product" => Mat3::identity(), "The middle term has nᵀ n, a number, in place of the matrix n nᵀ.";
        "entry-by-entry" => Mat3::from_diagonal(&outer.component_mul(&outer)), "n nᵀ has only its diagonal. Its entry (i, j) is nᵢ · nⱼ.";
        "outer-product-missing" => outer.cross_matrix() * outer.cross_matrix(), "The middle term is N² in place of n nᵀ. That form of the formula starts with I, not with cos α · I.";
    };
    let turn = a * Mat3::identity() + b * outer + at("the factor sin α of N", sin) * cross.cross_matrix();
    turn.to_homogeneous()
}

pub fn exercises(list: &mut Vec<Exercise>) {
    let model_case = |dice: &mut Dice| {
        let degrees = dice.number(-400.0, 400.0);
        Some(call!(model_matrix(degrees)))
    };
    let axis_case = |dice: &mut Dice| {
        let (axis, degrees) = (dice.vec3(3.0) * dice.scale(-2..=3), dice.number(-400.0, 400.0));
        let axis = if dice.one_in(5) { axis.normalize() } else { axis };
        let case = call!(axis_rotation(axis, degrees))
            .when(&[((axis.norm() - 1.0).abs() > 1e-4, "`axis` is not of length 1")]);
        (axis.norm() > 2e-3).then_some(case)
    };
    exercise!(list, model_matrix, model_case).model(turn).matrix(4).terms(&[
        "the angle",
        "the sine",
        "the cosine",
    ]);
    exercise!(list, projection_matrix, projection_case)
        .model(projection)
        .model_styles(3)
        .matrix(4)
        .terms(&["the scale of x", "the scale of y", "the scale of x and y"])
        .locate(rows);
    exercise!(list, axis_rotation, axis_case).bonus().model(rodrigues).matrix(4).locate(halves).terms(&[
        "the factor cos α of I",
        "the factor 1 − cos α",
        "the factor sin α of N",
        "the angle",
    ]);
}
