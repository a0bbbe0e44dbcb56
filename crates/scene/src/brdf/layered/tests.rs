use super::*;
use crate::brdf::tests::{at_cosine, grid, pairs};

const COSINES: [f32; 5] = [1.0, 0.7, 0.4, 0.2, 0.08];

fn white(metallic: f32, roughness: f32, layers: Layers) -> Layered {
    Layered::new(Pbr::new(Rgb::WHITE, metallic, roughness), layers)
}

fn glass(roughness: f32, thickness: f32) -> Layered {
    white(0.0, roughness, Layers { transmission: 1.0, thickness, ..Layers::default() })
}

/// The share of light that the BRDF reflects, by importance sampling.
fn albedo(material: Layered, wo: Vec3) -> f32 {
    // A rank-1 lattice has as many steps along each axis as it has points, which rare lobes need.
    let points = (0..4181).map(|i| vec2(i as f32 + 0.5, (i * 2584 % 4181) as f32 + 0.5) / 4181.0);
    let weight = |wi| material.reflected(wo, wi).g / material.pdf(wo, wi);
    points.filter_map(|u| material.sample(wo, u)).map(weight).sum::<f32>() / 4181.0
}

/// The share of light that crosses, and the share that the walk turns back.
fn crossing(material: Layered, wo: Vec3) -> [f32; 2] {
    let mut sums = [0.0; 2];
    for step in grid(50).filter_map(|u| material.transmit(wo, u)) {
        sums[usize::from(step.wi.z > 0.0)] += step.weight.g / 2500.0;
    }
    sums
}

fn each_layer() -> [Layers; 8] {
    let none = Layers::default();
    [
        Layers { specular: 0.3, ..none },
        Layers { anisotropy: 0.7, grain: vec3(1.0, 2.0, 0.0), ..none },
        Layers { iridescence: 1.0, ..none },
        Layers { iridescence: 0.8, film_ior: 1.8, film_thickness: 250.0, ..none },
        Layers { sheen: Rgb::WHITE, ..none },
        Layers { sheen: Rgb::WHITE, sheen_roughness: 0.6, ..none },
        Layers { coat: 1.0, coat_roughness: 0.2, ..none },
        Layers {
            coat: 0.7,
            sheen: Rgb::gray(0.5),
            sheen_roughness: 0.4,
            anisotropy: 1.0,
            iridescence: 0.5,
            ..none
        },
    ]
}

#[test]
fn without_layers_it_is_the_plain_material() {
    let base = Pbr::new(Rgb::new(0.8, 0.5, 0.1), 0.4, 0.5).with_specular(Rgb::new(0.1, 0.05, 0.0));
    for (wo, wi) in pairs() {
        let error = Layered::new(base, Layers::default()).evaluate(wo, wi) / base.evaluate(wo, wi) - 1.0;
        assert!(error.map(f32::abs).max_channel() < 1e-4);
    }
}

#[test]
fn every_layer_is_reciprocal() {
    for (layers, (a, b)) in each_layer().into_iter().flat_map(|layers| pairs().map(|pair| (layers, pair))) {
        let material = white(0.3, 0.4, layers);
        let (there, back) = (material.evaluate(a, b).g, material.evaluate(b, a).g);
        assert!((there - back).abs() <= 1e-4 * there, "{layers:?}: {there} and {back}");
    }
}

#[test]
fn no_layer_makes_light_and_the_albedos_are_near_the_integral() {
    for layers in each_layer() {
        for (metallic, roughness) in [(0.0, 0.2), (0.0, 0.8), (1.0, 0.2), (1.0, 0.8)] {
            for wo in COSINES.map(|cosine| at_cosine(cosine, 1.0)) {
                let material = white(metallic, roughness, layers);
                let (exact, parts) = (albedo(material, wo), material.albedos(wo));
                let estimate = (parts.sheen + parts.specular + parts.multiple + parts.diffuse + parts.coat).g;
                let case = format!("{exact} and {estimate} for {material:?} at {}", wo.z);
                assert!(exact < 1.02 && estimate < 1.02 && (exact - estimate).abs() < 0.25, "{case}");
            }
        }
    }
}

#[test]
fn the_pdf_is_that_of_the_samples() {
    // Sampling gives the same integral as a plain sum only if it is.
    for layers in each_layer() {
        let (material, wo) = (white(0.5, 0.6, Layers { coat_roughness: 0.5, ..layers }), at_cosine(0.6, 2.0));
        let summed: f32 = grid(200).map(|u| material.reflected(wo, warp::cap(u, 1.0)).g * TAU / 4e4).sum();
        assert!((albedo(material, wo) / summed - 1.0).abs() < 0.01, "{layers:?}");
    }
}

#[test]
fn no_specular_leaves_lambert() {
    let chalk = white(0.0, 0.3, Layers { specular: 0.0, ..Layers::default() });
    assert!(pairs().iter().all(|&(wo, wi)| (chalk.evaluate(wo, wi).g * TAU - 2.0).abs() < 1e-4));
}

#[test]
fn anisotropy_stretches_the_highlight_along_the_grain() {
    let brushed = white(1.0, 0.2, Layers { anisotropy: 0.6, grain: Vec3::y(), ..Layers::default() });
    let [across, along] = [0.0, TAU / 4.0].map(|phi| brushed.evaluate(Vec3::z(), at_cosine(0.8, phi)).g);
    assert!(along > 20.0 * across);
}

#[test]
fn a_quarter_wave_film_cancels_green_and_a_film_of_no_thickness_is_not_there() {
    let film = |thickness| ThinFilm::new(1.5f32.sqrt(), thickness, Rgb::gray(0.04), 1.0).reflectance();
    assert!((film(0.0) - 0.04).map(f32::abs).max_channel() < 1e-4);
    // A coated lens looks purple.
    let lens = film(545.0 / 4.0 / 1.5f32.sqrt());
    assert!(lens.g < 1e-3 && lens.b > 2e-3, "{lens:?}");
    // In a thick film the fringes average out, and the two faces reflect 1% each.
    assert!((film(5000.0) - 0.0202).map(f32::abs).max_channel() < 1e-3);
}

#[test]
fn clear_glass_loses_no_light_at_any_roughness_from_either_side() {
    for roughness in [0.0, 0.3, 0.6, 1.0] {
        let solid = glass(roughness, 1.0);
        for material in [glass(roughness, 0.0), solid, solid.seen_from_inside(Rgb::WHITE)] {
            for wo in COSINES.map(|cosine| at_cosine(cosine, 0.0)) {
                let all = albedo(material, wo) + crossing(material, wo).iter().sum::<f32>();
                assert!((0.985..1.015).contains(&all), "{all} for {material:?} at {}", wo.z);
            }
        }
    }
}

#[test]
fn as_much_diffuse_light_leaves_rough_glass_as_enters_it() {
    // By reciprocity the mean transmittance from outside is η² times that from inside.
    for roughness in [0.0, 0.5, 1.0] {
        let solid = glass(roughness, 1.0);
        let [entering, leaving] = [solid, solid.seen_from_inside(Rgb::WHITE)].map(|material| {
            (0..60)
                .map(|i| crossing(material, at_cosine(((i as f32 + 0.5) / 60.0).sqrt(), 0.0))[0])
                .sum::<f32>()
        });
        assert!((entering / leaving / 2.25 - 1.0).abs() < 0.015, "{entering} and {leaving} at {roughness}");
    }
}

#[test]
fn smooth_glass_bends_light_by_snells_law_and_a_thin_wall_does_not() {
    let (wo, u) = (at_cosine(0.6, 0.0), vec2(0.4, 0.7));
    let [thin, solid] = [0.0, 1.0].map(|thickness| glass(0.0, thickness).transmit(wo, u).unwrap());
    assert!((thin.wi + wo).norm() < 0.01 && thin.eta == 1.0);
    assert!((solid.wi.x + 0.8 / 1.5).abs() < 0.01 && solid.eta == 1.5);
}
