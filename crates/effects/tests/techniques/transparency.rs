use raster::{AlphaMode, Material, prelude::*};
use raster_effects::*;

use crate::support::*;

/// A glowing pane whose height is `height + slope · x`.
#[derive(Clone, Copy)]
struct Pane {
    height: f32,
    slope: f32,
    color: Rgba,
}

/// Compares every pixel with the panes blended in their order at that pixel.
fn check(panes: &[Pane]) {
    let object = |pane: &Pane| {
        let Rgba { rgb: emission, alpha: opacity } = pane.color;
        let mesh = Mesh::quad(Vec3::y() * pane.height, vec3(1.0, pane.slope, 0.0), -Vec3::z());
        Object::of(mesh, Material { emission, opacity, alpha_mode: AlphaMode::Blend, ..matt(Rgb::BLACK) })
    };
    let mut objects: Vec<_> = panes.iter().map(object).collect();
    objects.push(Object::of(level(0.0, 1.0), Material { emission: Rgb::gray(0.3), ..matt(Rgb::BLACK) }));
    let (scene, camera) = (lit_by(Source::new(sun(Vec3::y())), objects), from_above(1.0, 20.0));
    for deferred in [false, true] {
        for (point, color) in
            on_floor(&render(&scene, &camera, Settings { deferred, ..lambert() }, 16), &camera)
        {
            let height = |pane: &Pane| pane.height + pane.slope * point.x;
            let mut above: Vec<_> = panes.iter().filter(|pane| height(pane) > 0.0).collect();
            above.sort_by(|a, b| height(a).total_cmp(&height(b)));
            assert_near(
                color,
                above.iter().fold(Rgb::gray(0.3), |behind, pane| blend::alpha(pane.color, behind)),
                1e-4,
            );
        }
    }
}

fn color(i: usize) -> Rgba {
    Rgb::new(0.0, 2.0, 4.0)
        .map(|shift| 0.5 + 0.5 * (1.7 * i as f32 + shift).sin())
        .with_alpha(0.3 + 0.05 * (i % 9) as f32)
}

#[test]
fn many_layers_blend_from_far_to_near_in_whatever_order_they_are_listed() {
    check(&std::array::from_fn::<_, 9, _>(|i| Pane {
        height: (i * 4 % 9 + 1) as f32,
        slope: 0.1,
        color: color(i),
    }));
}

#[test]
fn panes_that_cross_each_other_and_the_floor_are_right_at_every_pixel() {
    let pane = |i, height, slope| Pane { height, slope, color: color(i) };
    check(&[pane(0, 0.5, 1.0), pane(1, 0.5, -1.0), pane(2, 0.61, 0.0)]);
}

#[test]
fn close_slanted_panes_are_right() {
    check(&[0, 1, 2].map(|i| Pane { height: 5.0 - 0.01 * i as f32, slope: 2.0, color: color(i) }));
}

#[test]
fn any_number_of_panes_that_all_cross_each_other_are_right_at_every_pixel() {
    // They are faint, so that the farthest still counts.
    let pane = |i| Pane {
        height: 5.0,
        slope: (i * 37 % 100) as f32 / 25.0 - 2.0,
        color: color(i).rgb.with_alpha(0.03),
    };
    check(&(0..100).map(pane).collect::<Vec<_>>());
}

#[test]
fn a_transparent_skin_shows_on_top_of_an_opaque_surface() {
    let glowing = |emission| Material { emission, ..matt(Rgb::BLACK) };
    let (red, green) = (Rgb::new(1.0, 0.0, 0.0), Rgb::new(0.0, 1.0, 0.0));
    let clear = Material { opacity: 0.75, alpha_mode: AlphaMode::Blend, ..glowing(green) };
    let (across, along) = (vec3(3.1, 2.3, 0.0), vec3(0.0, 0.7, -2.9));
    // The very same triangles, and then others in the same plane.
    for skin in
        [Mesh::quad(Vec3::zeros(), across, along), Mesh::quad(Vec3::zeros(), along * 0.77, across * -0.61)]
    {
        let objects = vec![
            Object::of(skin, clear.clone()),
            Object::of(Mesh::quad(Vec3::zeros(), across, along), glowing(red)),
        ];
        let (scene, camera) = (lit_by(Source::new(sun(Vec3::y())), objects), from_above(1.0, 20.0));
        for deferred in [false, true] {
            for &color in render(&scene, &camera, Settings { deferred, ..lambert() }, 40).pixels() {
                assert_near(color, red.lerp(green, 0.75), 1e-4);
            }
        }
    }
}
