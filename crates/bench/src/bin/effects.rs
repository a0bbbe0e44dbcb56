//! Frame times of the real-time effects at 1280x720 with 4x MSAA: `cargo run -p raster-bench --bin effects`

use std::time::Instant;

use raster::{Material, Model, Result, prelude::*, simd};
use raster_effects::*;

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global()
        .expect("no threads have been started");
    println!("{} threads, {}", rayon::current_num_threads(), simd::name());
    let to_sun = direction(vec3(-0.5, 0.8, 0.6))?;

    for width in [512, 2048, 4096, 8192] {
        let (panorama, start) = (sky(to_sun, width)?, Instant::now());
        let prepared = Environment::new(&panorama);
        println!(
            "{:<52}{:8.1} ms",
            format!("prefilter {width}x{}", width / 2),
            start.elapsed().as_secs_f64() * 1e3
        );
        drop(prepared);
    }
    let cow = || raster::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/cow.obj"));
    let floor = Mesh::quad(Vec3::y() * -0.737, Vec3::x() * 50.0, Vec3::z() * -50.0);
    let sun = Source::new(Light::directional(-to_sun, Rgb::gray(2.0))).with_shadow(0.08);
    let alone = |model: Model| Scene {
        objects: vec![Object::new(model)],
        sources: vec![sun],
        background: Some(Rgb::gray(0.05)),
        ..Scene::default()
    };
    let mut on_floor = alone(cow()?);
    on_floor.objects.push(Object::new(floor).without_shadow());

    let mut fine = cow()?;
    while fine.triangle_count() < 100_000 {
        fine.parts[0].mesh = fine.parts[0].mesh.subdivided();
    }
    time(&format!("cow of {} triangles, PBR", fine.triangle_count()), &alone(fine), Settings::default())?;
    let mut glass = cow()?;
    glass.materials[0] =
        Material { opacity: 0.5, alpha_mode: raster::AlphaMode::Blend, ..glass.materials[0].clone() };
    time("transparent cow", &alone(glass), Settings::default())?;
    shading_models(&on_floor)?;

    let outdoors =
        Scene { ambient: Environment::new(&sky(to_sun, 2048)?).into(), background: None, ..on_floor.clone() };
    for shadows in [Shadows::None, Shadows::Hard, Shadows::Pcf, Shadows::Pcss] {
        time(
            &format!("cow on a floor, PBR, IBL, shadows: {shadows:?}"),
            &outdoors,
            Settings { shadows, ..Settings::default() },
        )?;
    }
    time("cow on a floor, PBR, RSM", &on_floor, Settings { rsm: true, ..Settings::default() })?;
    many_lights(&on_floor, 16)?;
    many_lights(&on_floor, 256)
}

/// Each model beside its run on 128-bit vectors. A shader that is no longer vectorised shows as a low ratio.
fn shading_models(scene: &Scene) -> Result<()> {
    use Shading::*;
    for shading in
        [Lambert, Gouraud, Phong, BlinnPhong, CookTorrance(Facets::Beckmann, Masking::Smith), Ward, Pbr]
    {
        let settings = Settings { shading, ..Settings::default() };
        simd::limit(simd::Limit::Sse4);
        let (narrow, _) = measure(scene, settings)?;
        simd::limit(simd::Limit::Widest);
        let (wide, _) = measure(scene, settings)?;
        println!(
            "{:<52}{wide:8.1} ms, {:.1}x as fast as on 128 bits",
            format!("cow on a floor, {shading:?}"),
            narrow / wide
        );
    }
    Ok(())
}

fn many_lights(scene: &Scene, count: usize) -> Result<()> {
    let light = |i: usize| {
        let (radius, (sin, cos)) =
            (3.0 * ((i as f32 + 0.5) / count as f32).sqrt(), (2.4 * i as f32).sin_cos());
        let color = Rgb::new(0.0, 2.0, 4.0).map(|shift| 0.04 + 0.04 * (i as f32 + shift).cos());
        Source::new(Light::point(vec3(radius * sin, -0.55, radius * cos), color)).with_range(0.5)
    };
    let scene = Scene { sources: (0..count).map(light).collect(), ..scene.clone() };
    let (forward, expected) = measure(&scene, Settings::default())?;
    let (deferred, picture) = measure(&scene, Settings { deferred: true, ..Settings::default() })?;
    let (name, psnr) = (format!("{count} small lights, deferred"), picture.psnr(&expected)?);
    println!(
        "{name:<52}{deferred:8.1} ms, {:.1}x forward ({forward:.1} ms), {psnr:.1} dB from it",
        forward / deferred
    );
    Ok(())
}

fn time(name: &str, scene: &Scene, settings: Settings) -> Result<()> {
    println!("{name:<52}{:8.1} ms", measure(scene, settings)?.0);
    Ok(())
}

/// The median milliseconds of a frame, over half a second and at least five frames, and the picture.
fn measure(scene: &Scene, settings: Settings) -> Result<(f64, Picture)> {
    let camera = Camera::perspective(degrees(30.0), 16.0 / 9.0, 0.2, 100.0)?.look_at(
        vec3(3.0, 1.6, -3.2),
        Vec3::zeros(),
        Vec3::y(),
    )?;
    let (mut renderer, mut picture) =
        (Renderer::new(1280, 720, Antialias::Msaa4)?, Picture::new(1, 1, Encoding::Srgb)?);
    let mut times = Vec::new();
    while times.len() < 5 || times.iter().sum::<f64>() < 500.0 {
        let start = Instant::now();
        renderer.render(scene, &camera, &settings, &mut picture)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok((times[times.len() / 2], picture))
}
