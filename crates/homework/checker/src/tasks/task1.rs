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
    };
    let w = if style() == 0 { -1.0 } else { 1.0 };
    let (sum, product) = (at("n + f in the third row", n + f), at("n · f in the third row", n * f));
    let mut squash = Mat4::from_diagonal(&vec4(n, n, w * sum, 0.0));
    (squash.m34, squash.m43) = (-product, at("the z that is copied into w", w));
    squash.m44 = slips! { 0.0; "w-keeps-one" => 1.0, "The bottom right entry is not 0, as when it is left over from the identity. w must depend on z alone."; };
    let center = Mat4::new_translation(&vec3(
        0.0,
        0.0,
        at("the move to the middle of the depth range", -(n + f) / 2.0),
    ));
    let across = at("the scale of x and y", 1.0f32);
    let scale = stretch(vec3(
        at("the scale of x", across / right),
        at("the scale of y", across / top),
        at("the scale of z", 2.0 / (f - n)),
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
    let convention = |_: &[Trial], _: &Answers| {
        Some("(Entries are compared with the matrix scaled so that w = −z.)".into())
    };
    exercise!(list, model_matrix, model_case).model(turn).matrix(4);
    exercise!(list, projection_matrix, projection_case)
        .model(projection)
        .model_styles(3)
        .matrix(4)
        .locate(convention);
    exercise!(list, axis_rotation, axis_case).bonus().model(rodrigues).matrix(4);
}
