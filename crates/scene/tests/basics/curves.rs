use raster_scene::{curve::*, prelude::*};

fn zigzag(count: usize) -> Vec<Vec3> {
    (0..count).map(|i| i as f32).map(|i| vec3((i * 1.7).sin(), (i * 2.9).cos(), (i * 0.4).sin())).collect()
}

/// The Cox-de Boor recursion: the textbook's definition of a B-spline's weights.
fn basis(knots: &[f32], degree: usize, t: f32) -> f32 {
    if degree == 0 {
        return f32::from((knots[0]..knots[1]).contains(&t));
    }
    let ratio = |a: f32, b: f32| if b == 0.0 { 0.0 } else { a / b };
    ratio(t - knots[0], knots[degree] - knots[0]) * basis(knots, degree - 1, t)
        + ratio(knots[degree + 1] - t, knots[degree + 1] - knots[1]) * basis(&knots[1..], degree - 1, t)
}

#[test]
fn de_casteljau_and_bernstein_agree_at_any_degree() {
    for count in [1, 2, 3, 4, 9, 200, 1000] {
        let curve = Bezier::new(zigzag(count)).unwrap();
        for t in curve.parameters(4) {
            assert!((curve.point(t) - curve.bernstein(t)).norm() < 1e-4, "{count} points at {t}");
        }
        assert_eq!([curve.point(0.0), curve.point(1.0)], [curve.controls()[0], curve.controls()[count - 1]]);
    }
}

#[test]
fn a_spline_is_the_sum_of_its_basis_functions() {
    let knots = [0.0, 0.0, 0.5, 1.0, 2.0, 2.0, 3.5, 4.0, 6.0, 6.0, 7.0];
    for degree in 1..=4 {
        let controls = zigzag(knots.len() - degree - 1);
        let spline = BSpline::new(controls.clone(), knots.into()).unwrap();
        for &t in &spline.parameters(37)[..37] {
            let sum: Vec3 = controls.iter().enumerate().map(|(i, p)| p * basis(&knots[i..], degree, t)).sum();
            assert!((spline.point(t) - sum).norm() < 1e-5, "degree {degree} at {t}");
        }
    }
}

#[test]
fn a_spline_with_all_its_knots_at_the_ends_is_a_bezier_curve() {
    let spline = BSpline::new(zigzag(5), [[0.0; 5], [1.0; 5]].concat()).unwrap();
    let curve = Bezier::new(zigzag(5)).unwrap();
    for t in curve.parameters(10) {
        assert!((spline.point(t) - curve.point(t)).norm() < 1e-5);
        assert!((spline.derivative(t) - curve.derivative(t)).norm() < 1e-4);
    }
}

#[test]
fn derivatives_match_differences() {
    let curves: [&dyn Curve<3>; 3] = [
        &Bezier::new(zigzag(1)).unwrap(),
        &Bezier::new(zigzag(6)).unwrap(),
        &BSpline::uniform(zigzag(7), 3).unwrap(),
    ];
    for curve in curves {
        for &t in &curve.parameters(9)[1..9] {
            let difference = (curve.point(t + 1e-3) - curve.point(t - 1e-3)) / 2e-3;
            assert!((curve.derivative(t) - difference).norm() < 5e-3, "at {t}");
        }
    }
}

#[test]
fn curves_that_are_not_defined_are_refused() {
    assert!(Bezier::new(zigzag(0)).is_err() && Bezier::new(zigzag(1001)).is_err());
    assert!(Bezier::new(vec![vec2(0.0, f32::NAN)]).is_err());
    assert!([0, 3, usize::MAX].iter().all(|&degree| BSpline::uniform(zigzag(3), degree).is_err()));
    for knots in
        [&[][..], &[0.0, 1.0, 2.0], &[0.0, 2.0, 1.0, 3.0], &[0.0, 1.0, 1.0, 2.0], &[0.0, 1.0, 2.0, f32::NAN]]
    {
        assert!(BSpline::new(zigzag(2), knots.into()).is_err(), "{knots:?}");
    }
}
