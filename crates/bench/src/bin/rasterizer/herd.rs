//! Many objects, most of them out of view or hidden, through `effects`. llvmpipe's twin is a draw for each.

use std::f32::consts::PI;

use raster::{Result, prelude::*};
use raster_bench::median;
use raster_effects::{Ambient, Object, Renderer, Scene, Shading, Source, ToneMap};

use crate::{Timed, scene::Settings};

/// Small copies of `mesh` on a plain, with a large one among them, lit from the eye.
pub fn time(mesh: &Mesh, settings: Settings) -> Result<Timed> {
    let thing = Object::new(mesh.clone());
    let small =
        (0..5000u16).map(|i| vec3(f32::from(i % 50) * 0.4 - 9.8, -0.6, 3.3 - f32::from(i / 50) * 0.4));
    let places = small.map(|at| (at, 0.15)).chain([(vec3(0.0, 0.0, -7.0), 6.0)]);
    let objects = places.map(|(at, size)| thing.clone().at(translation(at) * scale(size))).collect();
    let mut scene =
        Scene { objects, sources: Vec::new(), ambient: Ambient::NONE, background: Some(Rgb::BLACK) };
    let matt =
        raster_effects::Settings { shading: Shading::Lambert, tone_map: ToneMap::Clip, ..Default::default() };

    let (width, height) = settings.size;
    let lens = Camera::perspective(degrees(45.0), width as f32 / height as f32, 0.04, 20.0)?;
    let mut renderer = Renderer::new(width, height, settings.antialias)?;
    let mut draw = |frame: usize, picture: &mut Picture| {
        // The view of task 3, with the camera turning instead of the model.
        let (sin, cos) = (settings.angle + frame as f32).to_radians().sin_cos();
        let eye = vec3(-sin, 0.0, cos) * 4.0;
        scene.sources = vec![Source::new(Light::directional(direction(-eye)?, Rgb::gray(PI)))];
        renderer.render(&scene, &lens.look_at(eye, Vec3::zeros(), Vec3::y())?, &matt, picture).map(drop)
    };
    let mut picture = Picture::new(1, 1, Encoding::Linear)?;
    draw(0, &mut picture)?;
    let first = picture.clone();
    Ok((median(settings.frames, |frame| draw(frame, &mut picture))?, first))
}
