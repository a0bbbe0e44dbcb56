//! The pictures of assignments 0 to 3.

use raster::{Result, prelude::*};
use textbook::{
    lines::draw_line,
    rasterizer::{Corner, Fragment, Framebuffer, barycentric, sample_grid},
    transform::{model_matrix, projection_matrix, view_matrix},
};

use super::{Size, fragments::*};
use crate::{
    Answers,
    given::{screen::ScreenTriangle, shading::*},
    key::center,
    lens::lens,
};

/// How a scene is seen.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The course's camera, wherever it has been moved.
    pub camera: Camera,
    /// How far the model is turned.
    pub angle: Angle,
    /// Of the picture.
    pub size: Size,
    /// How edges are smoothed.
    pub antialias: Antialias,
    /// Which of the scene's variants is shown, counted from 0.
    pub choice: usize,
}

/// An empty framebuffer for the textbook. Under MSAA it has the same samples, but shades each of them.
pub fn framebuffer((width, height): Size, antialias: Antialias) -> Result<Framebuffer> {
    let rotated = [(3.0, 7.0), (7.0, 5.0), (1.0, 3.0), (5.0, 1.0)].map(|(x, y)| vec2(x, y) / 8.0);
    let grid = sample_grid(antialias.samples().isqrt());
    Framebuffer::new(width, height, if antialias == Antialias::Msaa4 { rotated.into() } else { grid })
}

impl View {
    /// The camera of assignments 0 to 3 at (0, 0, `distance`), with the model turned by `angle` degrees.
    pub fn new(distance: f32, angle: f32, size: Size) -> Result<Self> {
        let lens = Camera::perspective(degrees(45.0), size.0 as f32 / size.1 as f32, 0.1, 50.0)?;
        let camera = lens.look_at(Vec3::z() * distance, Vec3::zeros(), Vec3::y())?;
        Ok(Self { camera, angle: degrees(angle), size, antialias: Antialias::None, choice: 0 })
    }

    /// An empty [`framebuffer`] for this view.
    pub fn framebuffer(&self) -> Result<Framebuffer> {
        let mut frame = framebuffer(self.size, self.antialias)?;
        if is_recording() {
            frame.depth_test = |_, _| true;
        }
        Ok(frame)
    }

    /// The textbook's view matrix for the camera.
    pub fn view_matrix(&self) -> Mat4 {
        let (eye, axes) = (self.camera.eye(), self.camera.axes());
        view_matrix(eye, eye - axes * Vec3::z(), axes * Vec3::y())
    }

    /// The textbook's projection, with the lens of assignments 1 to 3.
    pub fn projection_matrix(&self) -> Mat4 {
        projection_matrix(45.0, self.size.0 as f32 / self.size.1 as f32, 0.1, 50.0)
    }
}

/// Where a point in clip space lands on the screen.
fn on_screen(frame: &Framebuffer, position: Vec4) -> Vec4 {
    frame.to_screen(Corner { position, barycentric: Vec3::x() }).position
}

/// Draws the line with this `number` between two points in clip space.
fn line(frame: &mut Framebuffer, number: usize, ends: [Vec4; 2], width: f32, color: Rgb) {
    draw_line(frame, ends, width, |Fragment { position, barycentric, .. }| {
        let clip = ends[0] * barycentric.x + ends[1] * barycentric.y;
        record(|| Recorded::flat(position, number, barycentric, clip.z / clip.w, color));
        color
    });
}

/// Assignment 0: a flag from the origin to (2, 1) in white, and in green after turning and moving by (1, 2).
pub fn transform(answers: &Answers, view: &View) -> Result<Image<Rgb>> {
    let (mut frame, to_clip) = (view.framebuffer()?, view.projection_matrix() * view.view_matrix());
    let mut numbers = 0..;
    let mut line = |matrix: Mat3, ends: [Vec2; 2], color| {
        let moved = ends.map(|end| matrix * end.push(1.0));
        let ends = moved.map(|end| apply(&to_clip, (end.xy() / end.z).push(0.0)));
        line(&mut frame, numbers.next().unwrap_or(0), ends, 2.0, color);
    };
    let flag = [Vec2::zeros(), vec2(2.0, 1.0), vec2(1.4, 1.3), vec2(1.3, 0.65)];
    let moved = (answers.turn_then_move)(view.angle.to_degrees(), vec2(1.0, 2.0));
    for (matrix, color) in [(moved, Rgb::new(0.3, 1.0, 0.4)), (Mat3::identity(), Rgb::WHITE)] {
        flag.windows(2).for_each(|ends| line(matrix, [ends[0], ends[1]], color));
    }
    for axis in [Vec2::x(), Vec2::y()] {
        line(Mat3::identity(), [axis * -4.5, axis * 4.5], Rgb::gray(0.5));
    }
    Ok(frame.resolve())
}

/// The corners and colours of assignment 2's triangles. The first, which is the nearer, is assignment 1's too.
pub const TRIANGLES: [([Vec3; 3], Rgb); 2] = [
    ([vec3(2.0, 0.0, -2.0), vec3(0.0, 2.0, -2.0), vec3(-2.0, 0.0, -2.0)], bytes(217, 238, 185)),
    ([vec3(3.5, -1.0, -5.0), vec3(2.5, 1.5, -5.0), vec3(-1.0, 0.5, -5.0)], bytes(185, 217, 238)),
];

const fn bytes(r: u8, g: u8, b: u8) -> Rgb {
    Rgb::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
}

/// Assignment 1. About any `axis` but z, it needs the bonus.
pub fn wireframe(answers: &Answers, view: &View, axis: Vec3) -> Result<Image<Rgb>> {
    let angle = view.angle.to_degrees();
    let model =
        if axis == Vec3::z() { (answers.model_matrix)(angle) } else { (answers.axis_rotation)(axis, angle) };
    let projection =
        lens(answers.projection_matrix, 45.0, view.size.0 as f32 / view.size.1 as f32, 0.1, 50.0);
    let (mut frame, mvp) = (view.framebuffer()?, projection * view.view_matrix() * model);
    // Like the hand-out's, this picture ignores the third row, so a wrong one does not clip it all away.
    let [a, b, c] = TRIANGLES[0].0.map(|corner| apply(&mvp, corner)).map(|p| vec4(p.x, p.y, p.w - 0.02, p.w));
    for (number, ends) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
        line(&mut frame, number, ends, 1.0, Rgb::WHITE);
    }
    Ok(frame.resolve())
}

/// Assignment 2, by the student's own rasterizer. With any anti-aliasing, it needs the bonus.
pub fn two_triangles(answers: &Answers, view: &View) -> Result<Image<Rgb>> {
    let triangles = projected(view)?;
    let mut image = Image::new(view.size.0, view.size.1, Rgb::BLACK)?;
    match view.antialias {
        Antialias::None => _ = rasterize_all(answers, &triangles, &mut image),
        _ => (answers.supersample)(&triangles, &mut image),
    }
    Ok(image)
}

/// Draws with [`Answers::rasterize_triangle`] and a fresh depth buffer, which it returns.
pub fn rasterize_all(answers: &Answers, triangles: &[ScreenTriangle], image: &mut Image<Rgb>) -> Image<f32> {
    let mut depths = image.map(|_| f32::INFINITY);
    for (number, triangle) in triangles.iter().enumerate() {
        (answers.rasterize_triangle)(triangle, image, &mut depths);
        if is_recording() {
            // Drawn alone, a triangle shows all that the answer takes it to cover.
            let (mut alone, mut its_depths) = (image.map(|_| Rgb::BLACK), image.map(|_| f32::INFINITY));
            (answers.rasterize_triangle)(triangle, &mut alone, &mut its_depths);
            for ((x, y), &color) in alone.enumerate().filter(|(_, color)| **color != Rgb::BLACK) {
                let (at, passed) = (center(x, y), Some(image[(x, y)] == color));
                let weights = barycentric(at, triangle.corners);
                record(|| Recorded {
                    passed,
                    ..Recorded::flat(at, number, weights, its_depths[(x, y)], color)
                });
            }
        }
    }
    depths
}

/// Assignment 2's triangles, less any that reaches behind the eye: the student's rasterizer does not clip.
pub fn projected(view: &View) -> Result<Vec<ScreenTriangle>> {
    let frame = framebuffer(view.size, Antialias::None)?;
    let mvp = view.projection_matrix() * view.view_matrix() * model_matrix(view.angle.to_degrees());
    let project = |(corners, color): ([Vec3; 3], Rgb)| {
        let screen = corners.map(|corner| on_screen(&frame, apply(&mvp, corner)));
        let (corners, depths) = (screen.map(|corner| corner.xy()), screen.map(|corner| corner.z).into());
        screen.iter().all(|corner| corner.w > 0.1).then_some(ScreenTriangle { corners, depths, color })
    };
    Ok(TRIANGLES.into_iter().filter_map(project).collect())
}

/// The shaders of assignment 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shader {
    Normal,
    Phong,
    Texture,
    Bump,
    Displacement,
}

/// The scene of assignment 3.
#[allow(missing_docs)]
pub struct Shading {
    pub mesh: Mesh,
    pub albedo: Image<Rgb>,
    pub height_map: Image<Rgb>,
}

impl Shading {
    /// The textbook finds which triangle each sample sees. The answers interpolate its corners and shade it,
    /// and filter the texture if `bilinear` is set.
    pub fn draw(&self, answers: &Answers, view: &View, shader: Shader, bilinear: bool) -> Result<Image<Rgb>> {
        let model_to_view = view.view_matrix() * rotation(Vec3::y_axis(), view.angle) * scale(2.5);
        let (mut frame, projection) = (view.framebuffer()?, view.projection_matrix());
        for (number, corners) in self.mesh.clone().transformed(&model_to_view).corners().enumerate() {
            let clip = corners.map(|corner| apply(&projection, corner.position));
            let screen = clip.map(|position| on_screen(&frame, position).xy());
            frame.draw_triangle(clip, |fragment| {
                let (at, w) = (fragment.position, Vec3::from(clip.map(|p| p.w)));
                let weights = (answers.barycentric)(at, screen);
                let blend =
                    |weights, part: fn(&Vertex) -> Vec3| (answers.interpolate)(weights, w, corners.map(part));
                let uv = |weights| blend(weights, |v| v.uv.push(0.0)).xy();
                let (position, normal) = (blend(weights, |v| v.position), unit(blend(weights, |v| v.normal)));
                let point = Vertex { position, normal, uv: uv(weights) };
                let color = match shader {
                    Shader::Normal => normal_shader(&point),
                    Shader::Phong => (answers.phong_shader)(&point, BROWN),
                    Shader::Texture if bilinear => {
                        (answers.phong_shader)(&point, (answers.bilinear)(&self.albedo, point.uv))
                    }
                    Shader::Texture => (answers.texture_shader)(&point, &self.albedo),
                    Shader::Bump => (answers.bump_shader)(&point, &self.height_map),
                    Shader::Displacement => (answers.displacement_shader)(&point, BROWN, &self.height_map),
                };
                record(|| {
                    let slopes = [Vec2::x(), Vec2::y()]
                        .map(|step| uv((answers.barycentric)(at + step, screen)) - point.uv);
                    let depth = barycentric(at, screen).dot(&Vec3::from(clip.map(|p| p.z / p.w)));
                    Recorded {
                        varyings: Some((point, slopes)),
                        ..Recorded::flat(at, number, weights, depth, color)
                    }
                });
                color
            });
        }
        Ok(frame.resolve())
    }
}
