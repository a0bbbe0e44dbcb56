use std::f32::consts::{PI, TAU};

use super::*;

/// Calls `$check(name, brdf)` for every model, at the width `$alpha`.
macro_rules! for_each_model {
    ($check:ident, $alpha:expr) => {{
        let (white, alpha): (Rgb, f32) = (Rgb::WHITE, $alpha);
        let shininess = 2.0 / (alpha * alpha) - 2.0;
        $check("lambert", Lambert::new(white));
        $check("phong", Phong::new(white, shininess));
        $check("blinn-phong", BlinnPhong::new(white, shininess));
        $check("plastic", BlinnPhong::new(white * 0.3, shininess).over(white * 0.7));
        $check("ggx correlated", CookTorrance::<Ggx, SmithCorrelated>::new(white, alpha));
        $check("ggx separable", CookTorrance::<Ggx, SmithSeparable>::new(white, alpha));
        $check("ggx v-cavity", CookTorrance::<Ggx, VCavity>::new(white, alpha));
        $check("beckmann smith", CookTorrance::<Beckmann, SmithCorrelated>::new(white, alpha));
        $check("beckmann v-cavity", CookTorrance::<Beckmann, VCavity>::new(white, alpha));
        $check("blinn v-cavity", CookTorrance::<BlinnFacets, VCavity>::new(white, alpha));
        $check("ward", Ward::new(white, alpha, 0.6 * alpha));
        $check("pbr dielectric", Pbr::new(white, 0.0, alpha.sqrt()));
        $check("pbr metal", Pbr::new(white, 1.0, alpha.sqrt()));
    }};
}

fn polar(theta: f32, phi: f32) -> Vec3 {
    let ((sin, cos), (y, x)) = (degrees(theta).sin_cos(), degrees(phi).sin_cos());
    vec3(sin * x, sin * y, cos)
}

pub(super) fn at_cosine(z: f32, phi: f32) -> Vec3 {
    let sin = (1.0 - z * z).sqrt();
    vec3(sin * phi.cos(), sin * phi.sin(), z)
}

pub(super) fn pairs() -> [(Vec3, Vec3); 6] {
    [[0, 0, 0, 0], [30, 0, 30, 180], [45, 0, 30, 180], [60, 0, 40, 150], [20, 45, 35, 260], [85, 0, 50, 180]]
        .map(|angles| angles.map(|angle| angle as f32))
        .map(|[a, b, c, d]| (polar(a, b), polar(c, d)))
}

pub(super) fn grid(side: usize) -> impl Iterator<Item = Vec2> {
    (0..side * side).map(move |i| vec2((i % side) as f32 + 0.5, (i / side) as f32 + 0.5) / side as f32)
}

/// The share of light reflected towards `wo`, by importance sampling.
pub(super) fn albedo(brdf: impl Brdf, wo: Vec3) -> f32 {
    let weight = |wi| f64::from(brdf.reflected(wo, wi).g / brdf.pdf(wo, wi));
    grid(300).filter_map(|u| brdf.sample(wo, u)).map(weight).sum::<f64>() as f32 / 9e4
}

#[track_caller]
fn assert_table(brdf: impl Brdf, expected: [f32; 6]) {
    for ((wi, wo), expected) in pairs().into_iter().zip(expected) {
        let value = brdf.evaluate(wo, wi).g;
        assert!((value / expected - 1.0).abs() < 2e-4, "{value} is not {expected}");
    }
}

#[test]
fn cook_torrance_matches_double_precision_values() {
    fn model<D: Distribution, G: GeometryTerm>(alpha: f32) -> CookTorrance<D, G> {
        CookTorrance::new(Rgb::gray(0.04), alpha)
    }
    assert_table(
        model::<Beckmann, VCavity>(0.25),
        [0.0509296, 0.0679765, 0.0658192, 0.0251797, 0.0376022, 0.306594],
    );
    assert_table(
        model::<BlinnFacets, VCavity>(0.25),
        [0.0509296, 0.0679765, 0.0648517, 0.0251027, 0.0366063, 0.300346],
    );
    assert_table(
        model::<Ggx, VCavity>(0.25),
        [0.0509296, 0.0679765, 0.0532344, 0.0205795, 0.0264891, 0.224157],
    );
    assert_table(
        model::<Ggx, SmithCorrelated>(0.25),
        [0.0509296, 0.0672792, 0.0521614, 0.0194929, 0.0262354, 0.253507],
    );
    assert_table(
        model::<Ggx, SmithSeparable>(0.25),
        [0.0509296, 0.0672775, 0.0521574, 0.0194839, 0.026235, 0.250794],
    );
    assert_table(
        model::<Beckmann, VCavity>(0.5),
        [0.0127324, 0.0169941, 0.0202591, 0.0279253, 0.0152411, 0.252697],
    );
    assert_table(
        model::<BlinnFacets, VCavity>(0.5),
        [0.0127324, 0.0169941, 0.0199258, 0.0255592, 0.0146975, 0.23415],
    );
    assert_table(
        model::<Ggx, SmithCorrelated>(0.5),
        [0.0127324, 0.0163274, 0.0175918, 0.0170197, 0.0127958, 0.127246],
    );
    assert_table(
        model::<Ggx, SmithSeparable>(0.5),
        [0.0127324, 0.0163209, 0.0175722, 0.0169239, 0.0127927, 0.120435],
    );
}

#[test]
fn ward_matches_double_precision_values() {
    let ward = |x, y| Ward::new(Rgb::WHITE, x, y);
    assert_table(ward(0.15, 0.09), [5.89463, 6.80653, 3.48658, 0.00023506, 0.0780953, 0.300193]);
    assert_table(ward(0.2, 0.2), [1.98944, 2.2972, 1.64831, 0.144274, 0.828588, 0.700135]);
    assert_table(ward(0.1, 0.4), [1.98944, 2.2972, 0.449248, 0.0054854, 0.954886, 0.000404653]);
    for (cosine, expected) in [(1.0, 0.81579), (0.5, 0.41068), (0.1, 0.10842)] {
        assert!((albedo(ward(0.1, 0.4), at_cosine(cosine, 0.0)) - expected).abs() < 2e-3);
    }
}

#[test]
fn ggx_albedo_matches_the_split_sum_table() {
    for (roughness, cosine, a, b) in
        [(0.3, 0.1, 0.56296, 0.32136), (0.5, 0.5, 0.83492, 0.02235), (0.9, 0.9, 0.43537, 0.00023)]
    {
        let brdf = <CookTorrance>::new(Rgb::gray(0.5), roughness * roughness);
        let albedo = albedo(brdf, at_cosine(cosine, 0.0));
        assert!((albedo - (0.5 * a + b)).abs() < 2e-3, "{albedo} at roughness {roughness}");
    }
}

#[test]
fn light_and_eye_can_change_places() {
    fn check(name: &str, brdf: impl Brdf) {
        for (a, b) in pairs() {
            let (there, back) = (brdf.evaluate(a, b).g, brdf.evaluate(b, a).g);
            assert!((there - back).abs() <= 1e-4 * there, "{name}: {there} and {back}");
        }
    }
    for_each_model!(check, 0.3);
}

#[test]
fn no_model_reflects_more_than_it_receives() {
    fn check(name: &str, brdf: impl Brdf) {
        for cosine in [1.0, 0.7, 0.3, 0.05] {
            let albedo = albedo(brdf, at_cosine(cosine, 1.0));
            assert!(albedo < 1.005, "{name} reflects {albedo} at {cosine}");
        }
    }
    for alpha in [0.0, 0.05, 0.3, 1.0] {
        for_each_model!(check, alpha);
    }
}

#[test]
fn white_metal_reflects_everything_at_any_roughness() {
    for roughness in (0..=10).map(|step| step as f32 / 10.0) {
        for wo in [1.0, 0.7, 0.4, 0.15].map(|cosine| at_cosine(cosine, 0.0)) {
            let ggx = albedo(Pbr::new(Rgb::WHITE, 1.0, roughness), wo);
            let beckmann = albedo(Pbr::<Beckmann>::with_distribution(Rgb::WHITE, 1.0, roughness), wo);
            assert!((0.985..1.015).contains(&ggx), "GGX reflects {ggx} at {roughness}, {wo:?}");
            assert!((0.97..1.03).contains(&beckmann), "Beckmann reflects {beckmann} at {roughness}, {wo:?}");
        }
    }
}

#[test]
fn white_non_metal_reflects_everything_at_its_rim_too() {
    for (roughness, f0) in (0..=5).flat_map(|step| [0.04, 0.3].map(|f0| (step as f32 / 5.0, f0))) {
        for wo in [1.0, 0.7, 0.4, 0.15, 0.06].map(|cosine| at_cosine(cosine, 0.0)) {
            let albedo = albedo(Pbr::new(Rgb::WHITE, 0.0, roughness).with_specular(Rgb::gray(f0)), wo);
            assert!((0.98..1.02).contains(&albedo), "it reflects {albedo} at {roughness}, {wo:?}");
        }
    }
}

#[test]
fn white_phong_lobes_and_smooth_facets_lose_nothing_head_on() {
    fn check(name: &str, brdf: impl Brdf) {
        let albedo = albedo(brdf, Vec3::z());
        assert!((albedo - 1.0).abs() < 5e-3, "{name} reflects {albedo}");
    }
    for_each_model!(check, 0.0);
    for shininess in [0.0, 3.0, 50.0] {
        check("phong", Phong::new(Rgb::WHITE, shininess));
        check("blinn-phong", BlinnPhong::new(Rgb::WHITE, shininess));
    }
}

#[test]
fn awkward_directions_give_finite_values_and_black_below_the_surface() {
    fn check(name: &str, brdf: impl Brdf) {
        let some = [Vec3::z(), Vec3::x(), vec3(1.0, 0.0, 1e-30), vec3(-1.0, 0.0, 1e-30), polar(45.0, 10.0)];
        let all = || some.into_iter().flat_map(|w| [w, -w]);
        for (wo, wi) in all().flat_map(|wo| all().map(move |wi| (wo, wi))) {
            for value in [brdf.evaluate(wo, wi).g, brdf.pdf(wo, wi)] {
                assert!(value.is_finite() && value >= 0.0, "{name}: {value} for {wo:?}, {wi:?}");
                assert!(value == 0.0 || (wo.z > 0.0 && wi.z > 0.0), "{name} leaks");
            }
            for u in [vec2(0.0, 0.0), vec2(0.5, 0.5), vec2(0.999_999_94, 0.999_999_94)] {
                assert!(brdf.sample(wo, u).is_none_or(|wi| (wi.norm() - 1.0).abs() < 1e-3), "{name}");
            }
        }
    }
    for alpha in [0.0, 0.5, 1.0] {
        for_each_model!(check, alpha);
    }
}

#[test]
fn samples_follow_their_pdf_by_chi_square() {
    const SIDE: usize = 12;
    const SAMPLES: usize = 50_000;
    fn check(name: &str, brdf: impl Brdf) {
        for wo in [polar(20.0, 40.0), polar(70.0, 200.0)] {
            // Cells of equal solid angle, and a last one for the samples that fail.
            let (mut seen, mut expected) = ([0.0; SIDE * SIDE + 1], [0.0; SIDE * SIDE + 1]);
            let cell = |w: Vec3| {
                let step = |x: f32| ((x * SIDE as f32) as usize).min(SIDE - 1);
                step(w.z) * SIDE + step(w.y.atan2(w.x) / TAU + 0.5)
            };
            let mut state = 1u64;
            let mut random = || {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (state >> 40) as f32 / (1 << 24) as f32
            };
            for _ in 0..SAMPLES {
                seen[brdf.sample(wo, vec2(random(), random())).map_or(SIDE * SIDE, cell)] += 1.0;
            }
            let fine = SIDE * 20;
            for wi in grid(fine).map(|u| at_cosine(u.x, TAU * u.y - PI)) {
                expected[cell(wi)] += brdf.pdf(wo, wi) * TAU * SAMPLES as f32 / (fine * fine) as f32;
            }
            expected[SIDE * SIDE] = (SAMPLES as f32 - expected.iter().sum::<f32>()).max(0.0);
            let chi_square: f32 = seen.iter().zip(expected).map(|(s, e)| (s - e).powi(2) / e.max(5.0)).sum();
            // With 144 degrees of freedom, chance exceeds this once in 10,000 times.
            assert!(chi_square < 216.0, "{name}: {chi_square}");
        }
    }
    for alpha in [0.3, 0.7] {
        for_each_model!(check, alpha);
    }
}

#[test]
fn glass_obeys_snell_and_brewster() {
    let refracted = fresnel::refract(polar(60.0, 0.0), Vec3::z(), 1.5).unwrap();
    assert!((refracted.x + 60f32.to_radians().sin() / 1.5).abs() < 1e-6 && refracted.z < 0.0);
    assert!((refracted.norm() - 1.0).abs() < 1e-6);
    assert!((fresnel::dielectric(0.5, 1.5) - fresnel::dielectric(-refracted.z, 1.0 / 1.5)).abs() < 1e-6);
    assert_eq!(fresnel::refract(polar(42.0, 0.0), Vec3::z(), 1.0 / 1.5), None);
    // At Brewster's angle one polarisation passes whole, and the other reflects ((η² − 1) / (η² + 1))².
    assert!((fresnel::dielectric(1.5f32.atan().cos(), 1.5) - 0.5 * fresnel::head_on(2.25)).abs() < 1e-6);
}

#[test]
fn a_basis_is_orthonormal_whatever_the_tangent() {
    let normal = polar(130.0, 20.0);
    for tangent in [Vec3::x(), normal, Vec3::zeros()] {
        let basis = Basis::with_tangent(normal, tangent);
        let matrix = Mat3::from_columns(&[basis.tangent, basis.bitangent, basis.normal]);
        assert!((matrix.transpose() * matrix - Mat3::identity()).norm() < 1e-5 && matrix.determinant() > 0.0);
    }
}

#[test]
fn a_white_half_metal_loses_no_light() {
    for (metallic, cosine) in [(0.2, 0.9f32), (0.5, 0.5), (0.8, 0.3)] {
        let wo = vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
        let albedo = albedo(Pbr::new(Rgb::WHITE, metallic, 1.0), wo);
        assert!((albedo - 1.0).abs() < 0.02, "{metallic}: {albedo}");
    }
}
