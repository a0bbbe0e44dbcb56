use raster::prelude::*;
use raster_effects::*;

use crate::support::*;

const FILTERS: [Shadows; 3] = [Shadows::Hard, Shadows::Pcf, Shadows::Pcss];

/// The share of the light that each pixel keeps when shadows are turned on, or NaN where there is hardly any.
fn shares(scene: &Scene, camera: &Camera, shadows: Shadows, side: usize) -> Image<Rgb> {
    let [with, without] = [shadows, Shadows::None]
        .map(|shadows| render(scene, camera, Settings { shadows, ..lambert() }, side));
    let share =
        |x, y| if without[(x, y)].g > 1e-3 { with[(x, y)] / without[(x, y)] } else { Rgb::gray(f32::NAN) };
    Image::from_fn(side, side, share).unwrap()
}

/// A directional, a point and a spot light, all towards `position` from the origin.
fn lights(position: Vec3) -> [Light; 3] {
    let intensity = Rgb::gray(2.0 * position.norm_squared());
    let spot = Light::spot(position, direction(-position).unwrap(), intensity, degrees(30.0), degrees(50.0));
    [sun(position), Light::point(position, intensity), spot]
}

#[test]
fn hard_shadows_lie_where_geometry_puts_them_at_any_scale() {
    for size in [1e-9, 1.0, 1e9] {
        let slab = |center: Vec3| Object::new(level(0.0, 0.4)).at(scale(size) * translation(center));
        let near_by = vec3(0.1, 1.5, 0.2) * size;
        let surrounded = Light::point(near_by, Rgb::gray(4.0 * size * size));
        for light in lights(vec3(1.0, 4.0, 0.5) * size).into_iter().chain([surrounded]) {
            // The second slab is above the last light, which therefore needs a whole cube of maps.
            let mut objects =
                vec![slab(vec3(0.2, 1.0, 0.0)), Object::new(level(0.0, 3.0 * size)).without_shadow()];
            objects.extend((light == surrounded).then(|| slab(vec3(0.0, 3.0, 0.0))));
            let camera = from_above(2.0 * size, 0.5 * size);
            let image =
                shares(&lit_by(Source::new(light).with_shadow(0.0), objects), &camera, Shadows::Hard, 40);
            let mut dark = 0;
            for (point, share) in on_floor(&image, &camera).filter(|(_, share)| !share.g.is_nan()) {
                let to_light = light.illuminate(point).to_light;
                let crossing = point / size + to_light / to_light.y;
                let outside = (crossing.x - 0.2).abs().max(crossing.z.abs()) - 0.4;
                assert!(
                    outside.abs() < 0.005 || share.g == f32::from(outside > 0.0),
                    "{light:?} at {point:?}"
                );
                dark += usize::from(share.g == 0.0);
            }
            assert!(dark > 40, "{light:?}");
        }
    }
}

#[test]
fn a_floor_does_not_shadow_itself_even_at_two_degrees() {
    for (size, elevation) in [(1e-6, 40.0), (1.0, 10.0), (1.0, 2.0), (1e6, 2.0)] {
        let (sin, cos) = degrees(elevation).sin_cos();
        for (light, shadows) in lights(vec3(0.8 * cos, sin, 0.6 * cos) * 3.0 * size)
            .into_iter()
            .flat_map(|l| FILTERS.map(|f| (l, f)))
        {
            let radius = if matches!(light, Light::Directional { .. }) { 0.02 } else { 0.05 * size };
            let scene = lit_by(Source::new(light).with_shadow(radius), vec![Object::new(level(0.0, size))]);
            let image = shares(&scene, &from_above(0.9 * size, size), shadows, 12);
            assert!(image.pixels().iter().all(|share| share.g > 0.999), "{shadows:?} {light:?}");
        }
    }
}

#[test]
fn a_ball_does_not_shadow_its_own_lit_side() {
    for (light, shadows) in
        lights(vec3(4.0, 2.0, 1.0)).into_iter().flat_map(|light| FILTERS.map(|f| (light, f)))
    {
        let scene = lit_by(Source::new(light).with_shadow(0.05), vec![Object::new(Mesh::sphere(24))]);
        let [with, without] = [shadows, Shadows::None]
            .map(|shadows| render(&scene, &from_above(1.0, 2.0), Settings { shadows, ..lambert() }, 32));
        let lost = with.pixels().iter().zip(without.pixels()).map(|(a, b)| b.g - a.g).fold(0.0, f32::max);
        assert!(lost < 0.015, "{shadows:?} {light:?} loses {lost}");
    }
}

#[test]
fn a_shadow_starts_at_the_foot_of_a_thin_wall() {
    let wall = Object::new(Mesh::quad(Vec3::y() * 0.5, Vec3::z(), Vec3::y() * 0.5));
    for (height, shadows) in [0.2, 3.0].into_iter().flat_map(|height| FILTERS.map(|filter| (height, filter)))
    {
        for light in lights(vec3(3.0, height, 0.3)) {
            let objects = vec![wall.clone(), Object::new(level(0.0, 1.0))];
            let camera = from_above(0.1, 0.01);
            let image = shares(&lit_by(Source::new(light).with_shadow(0.01), objects), &camera, shadows, 10);
            // The nearest pixels are 0.01 from the wall: half a percent of the scene's width.
            for (point, share) in on_floor(&image, &camera) {
                assert!(
                    (share.g - f32::from(point.x > 0.0)).abs() < 0.3,
                    "{shadows:?} {light:?} at {point:?}: {share:?}"
                );
            }
        }
    }
}

#[test]
fn a_penumbra_is_as_wide_as_similar_triangles_say() {
    // An edge hides from a tenth to nine tenths of a disc while it crosses the middle 68.7% of it.
    const MIDDLE: f32 = 0.687;
    for height in [0.5, 1.0, 2.0] {
        let point = Source::new(Light::point(Vec3::y() * 5.0, Rgb::gray(50.0))).with_shadow(0.3);
        let far = Source::new(sun(Vec3::y())).with_shadow(0.06);
        for (source, expected) in [(point, 0.6 * height / (5.0 - height)), (far, 0.12 * height)] {
            let blocker = Object::new(level(height, 1.0)).at(translation(-Vec3::x()));
            let scene = lit_by(source, vec![blocker, Object::new(level(0.0, 3.0)).without_shadow()]);
            let image = shares(&scene, &from_above(expected, 0.1), Shadows::Pcss, 48);
            let column = |x| (0..48).map(|y| image[(x, y)].g).sum::<f32>() / 48.0;
            let partly_lit = (0..48).filter(|&x| (0.1..0.9).contains(&column(x))).count();
            let width = partly_lit as f32 / 48.0 * 2.0 * expected / MIDDLE;
            assert!(
                (width / expected - 1.0).abs() < 0.12,
                "{source:?} at {height}: {width} is not {expected}"
            );
        }
    }
}
