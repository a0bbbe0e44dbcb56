//! Frame times of the real-time effects at 1280x720 with 4x MSAA: `cargo run -p raster-bench --bin effects`

use raster::{AlphaMode, Result, prelude::*, simd};
use raster_bench::{camera, median};
use raster_effects::{Shading::*, *};

fn main() -> Result<()> {
    println!("{} threads, {}\n\n| scene | ms |\n|---|---|", rayon::current_num_threads(), simd::name());
    let (to_sun, plain) = (direction(vec3(-0.5, 0.8, 0.6))?, Settings::default());
    for width in [2048, 4096, 8192] {
        let panorama = sky(to_sun, width)?;
        let (_, seconds) = raster_bench::timed(|| Environment::new(&panorama));
        println!("| prefiltering a panorama {width} wide | {:.0} |", seconds * 1e3);
    }

    let cow = || raster::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/cow.obj"));
    let (mut fine, mut glass) = (cow()?, cow()?);
    fine.parts[0].mesh = fine.parts[0].mesh.subdivided().subdivided();
    (glass.materials[0].opacity, glass.materials[0].alpha_mode) = (0.5, AlphaMode::Blend);
    let sun = Source::new(Light::directional(-to_sun, Rgb::gray(2.0))).with_shadow(0.08);
    let background = Some(Rgb::gray(0.05));
    let scene = |objects| Scene { objects, sources: vec![sun], background, ..Scene::default() };
    row(&format!("cow of {} triangles", fine.triangle_count()), &scene(vec![Object::new(fine)]), plain)?;
    row("transparent cow", &scene(vec![Object::new(glass)]), plain)?;

    let floor = Mesh::quad(Vec3::y() * -0.737, Vec3::x() * 50.0, Vec3::z() * -50.0);
    let mut scene = scene(vec![Object::new(cow()?), Object::new(floor).without_shadow()]);
    let cook_torrance = CookTorrance(Facets::Beckmann, Masking::Smith);
    for shading in [Lambert, Gouraud, Phong, BlinnPhong, cook_torrance, Ward, Pbr] {
        row(&format!("cow on a floor, {shading:?}"), &scene, Settings { shading, ..plain })?;
    }
    row("cow on a floor, RSM", &scene, Settings { rsm: true, ..plain })?;
    for count in [16, 256] {
        let lit = Scene { sources: (0..count).map(|i| small_light(i, count)).collect(), ..scene.clone() };
        row(&format!("{count} lights, forward"), &lit, plain)?;
        row(&format!("{count} lights, deferred"), &lit, Settings { deferred: true, ..plain })?;
    }
    (scene.ambient, scene.background) = (Environment::new(&sky(to_sun, 2048)?).into(), None);
    for shadows in [Shadows::None, Shadows::Hard, Shadows::Pcf, Shadows::Pcss] {
        row(&format!("cow on a floor, IBL, shadows: {shadows:?}"), &scene, Settings { shadows, ..plain })?;
    }
    crowd("cows", Object::new(cow()?), sun)?;
    crowd("balls of 256 triangles", Object::new(Mesh::sphere(8)), sun)
}

/// 5,000 copies of `thing` on a plain, of which a wall hides most of those in view; and the same without those that do not show.
fn crowd(name: &str, thing: Object, sun: Source) -> Result<()> {
    // The camera looks down this frame's −z, from 4.4 along its +z.
    let place = |at: Vec3| rotation(Vec3::y_axis(), radians(3f32.atan2(-3.2))) * translation(at);
    let wall = Object::new(Mesh::cube()).at(place(vec3(0.0, 0.0, -1.0)) * stretch(vec3(9.0, 2.0, 0.05)));
    let floor = Object::new(Mesh::quad(Vec3::y() * -0.74, Vec3::x() * 50.0, Vec3::z() * -50.0));
    let spots =
        (0..5000u16).map(|i| vec3(f32::from(i % 50) * 0.4 - 9.8, -0.6, 3.3 - f32::from(i / 50) * 0.4));
    let camera = view()?;
    let herd = |by_hand: bool| {
        let all = spots.clone().map(|spot| (spot, thing.clone().at(place(spot) * scale(0.18))));
        let kept = all
            .filter(|(spot, copy)| !by_hand || spot.z > -1.0 && camera.sees(copy.bounds(), Mat4::identity()));
        let objects = kept.map(|(_, copy)| copy).chain([wall.clone(), floor.clone()]).collect();
        Scene { objects, sources: vec![sun], background: Some(Rgb::BLACK), ..Scene::default() }
    };
    row(&format!("5,000 {name}, most out of view or hidden"), &herd(false), Settings::default())?;
    let few = herd(true);
    row(&format!("the {} that show, culled by hand", few.objects.len() - 2), &few, Settings::default())
}

fn view() -> Result<Camera> {
    camera(30.0, 16.0 / 9.0, vec3(3.0, 1.6, -3.2))
}

/// Light number `i` of `count`, on a spiral just above the floor.
fn small_light(i: usize, count: usize) -> Source {
    let (radius, (sin, cos)) = (3.0 * ((i as f32 + 0.5) / count as f32).sqrt(), (2.4 * i as f32).sin_cos());
    let color = Rgb::new(0.0, 2.0, 4.0).map(|shift| 0.04 + 0.04 * (i as f32 + shift).cos());
    Source::new(Light::point(vec3(radius * sin, -0.55, radius * cos), color)).with_range(0.5)
}

fn row(name: &str, scene: &Scene, settings: Settings) -> Result<()> {
    let camera = view()?;
    let mut renderer = Renderer::new(1280, 720, Antialias::Msaa4)?;
    let mut picture = Picture::new(1, 1, Encoding::Srgb)?;
    let time = median(15, |_| renderer.render(scene, &camera, &settings, &mut picture).map(drop))?;
    println!("| {name} | {time:.1} |");
    Ok(())
}
