//! `--mine`: each example's scene, drawn by the student's answers in `crates/homework`.

use std::time::Instant;

use homework::{
    Answers, Mark,
    given::world::World,
    pictures::{self, OwnTriangle, Shader, Shading, Tree},
};
use raster::{Result, prelude::*, texture::Linear8};
use raster_trace::{Film, Ray, Scene, Triangle, bvh::Split, pixel_ray};
use raster_viewer::{Progressive, say};

use crate::{Flags, Sketch, Stage, Traced};
use textbook::rope::Laws;

/// The `--mine` flag.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Mine {
    /// Draw with your own answers, from crates/homework/src/exercises
    #[arg(long = "mine")]
    pub wanted: bool,
}

impl Mine {
    /// The name of the picture, so that the student's lies beside the library's.
    pub fn name(&self, task: &str) -> String {
        format!("{task}{}", if self.wanted { "_mine" } else { "" })
    }
}

/// The student's answers. From now on, a blank or a panic ends the program with a line that points at it.
fn answers() -> Answers {
    homework::point_at_panics();
    homework::mine()
}

fn show(
    stage: Stage,
    flags: &Flags,
    draw: &dyn Fn(&pictures::View, usize) -> Result<Image<Rgb>>,
) -> Result<()> {
    let (size, antialias) = (flags.size(), flags.raster.aa.unwrap_or_default());
    // A frame refuses too many samples, before an answer tries to allocate them.
    Frame::new(size.0, size.1)?.antialias(antialias)?;
    stage.run(flags, &mut |&crate::View { camera, angle, choice }, _, mut canvas| {
        canvas.show(&draw(&pictures::View { camera, angle, size, antialias }, choice)?);
        Ok(())
    })
}

/// Prints the hand-out's result, and shows the transform.
pub fn task0(stage: Stage, flags: &Flags) -> Result<()> {
    let answers = answers();
    let result = (answers.turn_then_move)(45.0, vec2(1.0, 2.0)) * vec3(2.0, 1.0, 1.0);
    say!("your matrix takes (2, 1, 1) to ({:.6}, {:.6}, {})", result.x, result.y, result.z);
    show(stage, flags, &|view, _| pictures::transform(&answers, view))
}

/// The triangle, turned about `axis`.
pub fn task1(stage: Stage, flags: &Flags, axis: Vec3) -> Result<()> {
    let answers = answers();
    show(stage, flags, &|view, _| pictures::wireframe(&answers, view, axis))
}

/// The two triangles.
pub fn task2(stage: Stage, flags: &Flags) -> Result<()> {
    let answers = answers();
    show(stage, flags, &|view, _| pictures::two_triangles(&answers, view))
}

/// The `mesh`, with its albedo and its height map. Any `filter` but the nearest means the student's `bilinear`.
pub fn task3(
    stage: Stage,
    flags: &Flags,
    mesh: Mesh,
    maps: [&Texture<Linear8>; 2],
    filter: Filter,
) -> Result<()> {
    let [albedo, height_map] = maps.map(|map| map.to_image().map(|texel| texel.rgb));
    let (answers, scene) = (answers(), Shading { mesh, albedo, height_map });
    let textured = if filter == Filter::Nearest { Shader::Texture } else { Shader::Bilinear };
    let shaders = [Shader::Normal, Shader::Phong, textured, Shader::Bump, Shader::Displacement];
    show(stage, flags, &|view, choice| scene.draw(&answers, view, shaders[choice]))
}

/// Adds the student's curve in green.
pub fn task4(sketch: &Sketch, image: &mut Image<Rgb>) {
    let (answers, mut ink) = (answers(), image.map(|_| 0.0));
    (if sketch.antialias { answers.draw_smooth_curve } else { answers.draw_curve })(&sketch.points, &mut ink);
    image.pixels_mut().iter_mut().zip(ink.pixels()).for_each(|(pixel, &ink)| pixel.g = pixel.g.max(ink));
}

/// A triangle that is hit by the student's `ray_triangle`.
pub fn triangle(corners: [Vertex; 3]) -> OwnTriangle {
    OwnTriangle(Triangle(corners), answers())
}

/// `radiance` along the student's camera rays.
pub fn task5(
    traced: Traced,
    flags: &raster_viewer::Flags,
    radiance: &(dyn Fn(&Ray) -> Rgb + Sync),
) -> Result<()> {
    let answers = answers();
    Traced { name: "task5_mine", ..traced }.show(flags, |camera, width, height| {
        pictures::camera_rays(&answers, camera, (width, height), radiance)
    })
}

/// The `mesh` through the student's tree, and what that cost.
pub fn task6(traced: Traced, flags: &raster_viewer::Flags, mesh: &Mesh, split: Split) -> Result<()> {
    let answers = answers();
    let bonus = homework::exercises().into_iter().find(|exercise| exercise.name == "sah_split");
    let sah = split == Split::Sah
        && bonus.is_some_and(|bonus| !matches!(bonus.mark(&answers), Mark::NotStarted(_)));
    let start = Instant::now();
    let tree = Tree::new(&answers, mesh, sah)?;
    let how = if sah { "your sah_split" } else { "median split" };
    say!(
        "build: {:.2} ms for {} triangles, by {how}",
        start.elapsed().as_secs_f64() * 1e3,
        mesh.triangles.len()
    );
    let mut first = true;
    Traced { name: "task6_mine", ..traced }.show(flags, |camera, width, height| {
        let start = Instant::now();
        let (image, tested) = tree.draw(camera, (width, height))?;
        if std::mem::take(&mut first) {
            say!("trace: {:.2} ms\ntested: {tested} triangles", start.elapsed().as_secs_f64() * 1e3);
        }
        Ok(image)
    })
}

/// Assignment 7: the Cornell box by the student's `radiance`.
pub struct Paths {
    answers: Answers,
    world: World,
    camera: Camera,
    film: Film,
    seed: u64,
    develop: fn(&Image<Rgb>) -> Picture,
}

impl Paths {
    /// No paths yet. `develop` turns light into bytes.
    pub fn new(
        scene: Scene,
        camera: Camera,
        size: (usize, usize),
        seed: u64,
        develop: fn(&Image<Rgb>) -> Picture,
    ) -> Result<Self> {
        let (answers, film) = (answers(), Film::new(size.0, size.1)?);
        Ok(Self { world: pictures::cornell_box(&answers, scene), answers, camera, film, seed, develop })
    }
}

impl Progressive for Paths {
    fn refine(&mut self, spp: u32) {
        let size = self.film.size();
        self.film.expose(self.seed, spp, |corner, sampler| {
            let ray = pixel_ray(&self.camera, size, corner + sampler.pair());
            pictures::path_sample(&self.answers, &self.world, &ray, sampler)
        });
    }

    fn image(&self) -> Image<Rgb> {
        self.film.image()
    }

    fn develop(&self, light: &Image<Rgb>) -> Picture {
        (self.develop)(light)
    }
}

/// The student's physics.
pub fn task8() -> Laws {
    laws(answers())
}

/// The physics among some answers.
pub fn laws(answers: Answers) -> Laws {
    let Answers {
        rope_nodes, spring_force, acceleration, explicit_euler, semi_implicit_euler, verlet, ..
    } = answers;
    Laws { rope_nodes, spring_force, acceleration, explicit_euler, semi_implicit_euler, verlet }
}
