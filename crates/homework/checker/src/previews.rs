//! The report's small pictures: for each function, a scene that shows its mistakes.

use std::path::Path;

use base64::prelude::*;
use raster::{Result, prelude::*};

use homework_framework::{Answers, given::Vector, key::center, pictures::*};
use serde::{Deserialize, Serialize};

/// One scene drawn with the student's function and with the right one. Each picture is a PNG in base 64.
#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub(crate) yours: String,
    pub(crate) expected: String,
    pub(crate) difference: String,
}

const SIDE: usize = 200;
const SIZE: Size = (SIDE, SIDE);

/// The scene for the exercise called `name`, if it has one, with and without its function from `answers`.
pub(crate) fn compare(name: &str, answers: &Answers, assets: &Path) -> Option<Comparison> {
    let draw = |answers| Some(preview(name, &answers, assets).ok()??.encode(Encoding::Linear));
    let (yours, expected) = (draw(Answers::key().borrowing(name, answers))?, draw(Answers::key())?);
    let brighter = |&[r, g, b]: &[u8; 3]| u32::from_be_bytes([0, r, g, b].map(|byte| byte.saturating_mul(4)));
    let difference = Picture { packed: yours.difference(&expected).ok()?.map(brighter), ..yours };
    let png = |picture: &Picture| Some(BASE64_STANDARD.encode(raster::io::to_png(picture).ok()?));
    Some(Comparison { yours: png(&yours)?, expected: png(&expected)?, difference: png(&difference)? })
}

fn preview(name: &str, answers: &Answers, assets: &Path) -> Result<Option<Image<Rgb>>> {
    let cow = |shader| {
        let picture = |name| {
            Picture::open(assets.join(name))
                .map(|stored| Picture { encoding: Encoding::Linear, ..stored }.decode())
        };
        let mesh = Mesh::open(assets.join("cow.obj"))?;
        Shading { mesh, albedo: picture("cow.png")?, height_map: picture("cow_height.png")? }.draw(
            answers,
            &View::new(8.0, -40.0, SIZE)?,
            shader,
            false,
        )
    };
    // Few pixels, so that each can be seen.
    let coarse = View::new(4.5, 0.0, (60, 60))?;
    let picture = match name {
        "turn_then_move" => transform(answers, &View::new(12.0, 45.0, SIZE)?),
        "model_matrix" | "projection_matrix" => {
            wireframe(answers, &View::new(5.0, 20.0, (240, 160))?, Vec3::z())
        }
        "axis_rotation" => wireframe(answers, &View::new(7.0, 30.0, SIZE)?, vec3(1.0, 1.0, 0.0)),
        "inside_triangle" => inside(answers, &coarse),
        "rasterize_triangle" => two_triangles(answers, &coarse),
        "supersample" => two_triangles(answers, &View { antialias: Antialias::Ssaa2x2, ..coarse }),
        "barycentric" | "interpolate" => chequers(answers, false),
        "bilinear" => chequers(answers, true),
        "phong_shader" => cow(Shader::Phong),
        "texture_shader" => cow(Shader::Texture),
        "bump_shader" => cow(Shader::Bump),
        "displacement_shader" => cow(Shader::Displacement),
        "de_casteljau" | "draw_curve" | "draw_smooth_curve" => curve(answers, name),
        "camera_ray" | "ray_triangle" => floor(answers),
        "ray_hits_box" => boxes(answers),
        "bvh_intersect" => {
            let mesh =
                Mesh::open(assets.join("cow.obj"))?.transformed(&rotation(Vec3::y_axis(), degrees(-60.0)));
            whitted(&Answers::key(), &View::new(2.0, 0.0, (100, 100))?, &matt_model(answers, &mesh, false)?)
        }
        "radiance" => {
            let mut paths = Paths::new(answers, Contents::Blocks, (64, 64), 0)?;
            paths.refine(64);
            Ok(paths.image().map(|color| color.map(|light| light.powf(0.6))))
        }
        "microfacet" => metal_ball(answers),
        "spring_force" | "acceleration" | "explicit_euler" | "semi_implicit_euler" | "verlet" => {
            pendulum(answers, name)
        }
        _ => return Ok(None),
    };
    picture.map(Some)
}

/// Assignment 2's triangles, one wound each way.
fn inside(answers: &Answers, view: &View) -> Result<Image<Rgb>> {
    let mut triangles = projected(view)?;
    triangles[1].corners.reverse();
    paint(view.size, &|x, y| {
        let covering =
            triangles.iter().find(|triangle| (answers.inside_triangle)(center(x, y), triangle.corners));
        covering.map_or(Rgb::BLACK, |triangle| triangle.color)
    })
}

/// A slanted square with a texture of very few texels.
fn chequers(answers: &Answers, bilinear: bool) -> Result<Image<Rgb>> {
    let albedo = paint((6, 6), &|x, y| {
        Rgb::new(1.0, 0.4 + y as f32 / 9.0, x as f32 / 6.0) * if (x + y) % 2 == 0 { 1.0 } else { 0.2 }
    })?;
    let mesh = Mesh::quad(Vec3::zeros(), vec3(0.6, 0.0, 0.0), vec3(0.0, 0.5, -0.7));
    Shading { mesh, height_map: albedo.clone(), albedo }.draw(
        answers,
        &View::new(5.8, 0.0, SIZE)?,
        Shader::Texture,
        bilinear,
    )
}

/// Plots `points` in white.
fn dots(side: usize, points: &mut dyn Iterator<Item = Vec2>) -> Result<Image<Rgb>> {
    let mut image = Image::new(side, side, Rgb::BLACK)?;
    for point in points.filter(|point| point.iter().all(|x| (0.0..side as f32).contains(x))) {
        image[(point.x as usize, point.y as usize)] = Rgb::WHITE;
    }
    Ok(image)
}

fn curve(answers: &Answers, name: &str) -> Result<Image<Rgb>> {
    let controls =
        [vec2(8.0, 90.0), vec2(-50.0, -40.0), vec2(190.0, 0.0), vec2(0.0, 120.0), vec2(92.0, 80.0)];
    let mut ink = Image::new(100, 100, 0.0)?;
    match name {
        // The dots crowd towards t = 0, which shows the curve's direction.
        "de_casteljau" => {
            return dots(
                100,
                &mut (0..=150u8).map(|i| (answers.de_casteljau)(&controls, (f32::from(i) / 150.0).powi(2))),
            );
        }
        "draw_curve" => (answers.draw_curve)(&controls, &mut ink),
        _ => (answers.draw_smooth_curve)(&controls, &mut ink),
    }
    Ok(ink.map(|&ink| Rgb::gray(ink)))
}

/// One triangle that passes under the eye, coloured by its coordinates.
fn floor(answers: &Answers) -> Result<Image<Rgb>> {
    let corners = [vec3(-5.0, -2.0, 9.0), vec3(6.0, -2.0, -5.0), vec3(-5.0, -2.0, -9.0)];
    paint((90, 60), &|x, y| {
        let hit = (answers.ray_triangle)(Vec3::z(), (answers.camera_ray)(x, y, 90, 60, 90.0), corners);
        hit.map_or(SKY, |(t, u, v)| Rgb::new(u, v, t / 20.0))
    })
}

/// A red box, a green flat one, a faint blue one round the eye, and a white one behind it.
fn boxes(answers: &Answers) -> Result<Image<Rgb>> {
    let boxes = [
        ([vec3(-1.6, 0.1, -1.0), vec3(0.4, 1.4, 0.0)], Rgb::new(0.8, 0.0, 0.0)),
        ([vec3(-1.0, -1.0, -3.0), vec3(1.5, -1.0, 1.0)], Rgb::new(0.0, 0.7, 0.0)),
        ([vec3(-1.0, -1.0, 4.0), vec3(1.0, 1.0, 6.0)], Rgb::new(0.0, 0.0, 0.3)),
        ([vec3(-1.6, -1.4, 10.0), vec3(-0.8, -0.6, 11.0)], Rgb::WHITE),
    ];
    paint(SIZE, &|x, y| {
        let d = homework_framework::key::camera_ray(x, y, SIDE, SIDE, 45.0);
        let hit =
            boxes.iter().filter(|(ends, _)| (answers.ray_hits_box)(Vec3::z() * 5.0, d, Bounds::of(*ends)));
        hit.map(|&(_, color)| color).sum()
    })
}

fn metal_ball(answers: &Answers) -> Result<Image<Rgb>> {
    let (l, gold) = (unit(vec3(-1.0, 1.0, 0.7)), Rgb::new(0.9, 0.7, 0.4));
    paint(SIZE, &|x, y| {
        let across = (center(x, SIDE - 1 - y) / SIDE as f32).add_scalar(-0.5) * 2.2;
        let n = across.push((1.0 - across.norm_squared()).sqrt());
        let lit = || (answers.microfacet)(n, l, Vec3::z(), 0.4, gold) * n.dot(&l) * 2.0;
        if n.z > 0.0 { lit().map(|light| light.powf(0.6)) } else { Rgb::gray(0.1) }
    })
}

/// The trail of one mass on a spring.
fn pendulum(answers: &Answers, name: &str) -> Result<Image<Rgb>> {
    let (pin, dt) = (Vector::new(100.0, 30.0), 0.02);
    let (mut x, mut v) = (Vector::new(170.0, 30.0), Vector::zeros());
    let mut trail = (0..2000).map(|_| {
        let a = (answers.acceleration)(
            (answers.spring_force)(x, pin, 60.0, 4.0),
            v,
            2.0,
            Vector::new(0.0, 40.0),
            0.1,
        );
        (x, v) = match name {
            "explicit_euler" => (answers.explicit_euler)(x, v, a, dt),
            "verlet" => {
                let next = (answers.verlet)(x, x - v * dt, a, dt, 0.001);
                (next, (next - x) / dt)
            }
            _ => (answers.semi_implicit_euler)(x, v, a, dt),
        };
        vec2(x.x as f32, x.y as f32)
    });
    dots(SIDE, &mut trail)
}
