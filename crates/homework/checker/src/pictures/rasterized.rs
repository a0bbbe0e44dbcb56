//! The pictures of assignments 0 to 3.

use raster::{Result, prelude::*};

use super::Size;
use crate::{
    Answers,
    given::{screen::ScreenTriangle, shading::*},
    marking::{task1::lens, task2::rasterize_all},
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
}

channels! {
    /// What the vertex stage hands on: a vertex, and its place in clip space.
    struct Corner { vertex: Vertex, clip: Vec4 }
}

impl View {
    /// Every picture here goes through this one draw, so that the pipeline is compiled only once.
    fn draw(
        &self,
        geometry: Geometry<Corner>,
        shade: &(dyn Fn(&Fragment<Corner>) -> Rgb + Sync),
    ) -> Result<Image<Rgb>> {
        let mut frame = Frame::new(self.size.0, self.size.1)?.antialias(self.antialias)?;
        frame.draw(geometry, |corner| (corner.clip, *corner), shade);
        Ok(frame.resolve())
    }

    /// Lines between pairs of clip-space points, each of one colour.
    fn lines(&self, lines: &[([Vec4; 2], Rgb)], width: f32) -> Result<Image<Rgb>> {
        let ends = |&(ends, color): &([Vec4; 2], Rgb)| {
            ends.map(|clip| Corner { clip, vertex: Vertex { normal: color.into(), ..Vertex::default() } })
        };
        let corners: Vec<Corner> = lines.iter().flat_map(ends).collect();
        let pairs: Vec<_> = (0..lines.len() as u32).map(|i| [2 * i, 2 * i + 1]).collect();
        self.draw(Geometry::lines(&corners, &pairs, width), &|f| f.vertex.normal.into())
    }

    /// A clip-space position in pixels, with its depth.
    fn on_screen(&self, clip: Vec4) -> Vec3 {
        let ndc = clip.xyz() / clip.w;
        vec3((ndc.x + 1.0) * self.size.0 as f32 / 2.0, (1.0 - ndc.y) * self.size.1 as f32 / 2.0, ndc.z)
    }
}

/// Assignment 0: a flag from the origin to (2, 1) in white, and in green after turning and moving by (1, 2).
pub fn transform(answers: &Answers, view: &View) -> Result<Image<Rgb>> {
    let line = |matrix: Mat3, ends: [Vec2; 2], color| {
        let moved = ends.map(|end| matrix * end.push(1.0));
        (moved.map(|end| apply(&view.camera.world_to_clip(), (end.xy() / end.z).push(0.0))), color)
    };
    let flag = [Vec2::zeros(), vec2(2.0, 1.0), vec2(1.4, 1.3), vec2(1.3, 0.65)];
    let moved = (answers.turn_then_move)(view.angle.to_degrees(), vec2(1.0, 2.0));
    let mut lines = Vec::new();
    for (matrix, color) in [(moved, Rgb::new(0.3, 1.0, 0.4)), (Mat3::identity(), Rgb::WHITE)] {
        lines.extend(flag.windows(2).map(|ends| line(matrix, [ends[0], ends[1]], color)));
    }
    lines.extend(
        [Vec2::x(), Vec2::y()].map(|axis| line(Mat3::identity(), [axis * -4.5, axis * 4.5], Rgb::gray(0.5))),
    );
    view.lines(&lines, 2.0)
}

const FRONT: [Vec3; 3] = [vec3(2.0, 0.0, -2.0), vec3(0.0, 2.0, -2.0), vec3(-2.0, 0.0, -2.0)];
const BACK: [Vec3; 3] = [vec3(3.5, -1.0, -5.0), vec3(2.5, 1.5, -5.0), vec3(-1.0, 0.5, -5.0)];

/// Assignment 1. About any `axis` but z, it needs the bonus.
pub fn wireframe(answers: &Answers, view: &View, axis: Vec3) -> Result<Image<Rgb>> {
    let angle = view.angle.to_degrees();
    let model =
        if axis == Vec3::z() { (answers.model_matrix)(angle) } else { (answers.axis_rotation)(axis, angle) };
    let projection =
        lens(answers.projection_matrix, 45.0, view.size.0 as f32 / view.size.1 as f32, 0.1, 50.0);
    // Like the hand-out's, this picture ignores depth, so a wrong third row does not clip it all away.
    let model_to_clip = stretch(vec3(1.0, 1.0, 0.0)) * projection * view.camera.world_to_view() * model;
    let [a, b, c] = FRONT.map(|corner| apply(&model_to_clip, corner));
    view.lines(&[[a, b], [b, c], [c, a]].map(|ends| (ends, Rgb::WHITE)), 1.0)
}

/// Assignment 2, by the student's own rasterizer. With any anti-aliasing, it needs the bonus.
pub fn two_triangles(answers: &Answers, view: &View) -> Result<Image<Rgb>> {
    let triangles = projected(view);
    let mut image = Image::new(view.size.0, view.size.1, Rgb::BLACK)?;
    match view.antialias {
        Antialias::None => rasterize_all(answers, &triangles, &mut image),
        _ => (answers.supersample)(&triangles, &mut image),
    }
    Ok(image)
}

/// Assignment 2's triangles, less any that reaches behind the eye: the student's rasterizer does not clip.
pub(super) fn projected(view: &View) -> Vec<ScreenTriangle> {
    let model_to_clip = view.camera.world_to_clip() * rotation(Vec3::z_axis(), view.angle);
    let project = |(corners, color): ([Vec3; 3], Rgb)| {
        let clip = corners.map(|corner| apply(&model_to_clip, corner));
        let screen = clip.map(|clip| view.on_screen(clip));
        let (corners, depths) = (screen.map(|corner| corner.xy()), screen.map(|corner| corner.z).into());
        clip.iter().all(|clip| clip.w > 0.1).then_some(ScreenTriangle {
            corners,
            depths,
            color: color / 255.0,
        })
    };
    [(FRONT, Rgb::new(217.0, 238.0, 185.0)), (BACK, Rgb::new(185.0, 217.0, 238.0))]
        .into_iter()
        .filter_map(project)
        .collect()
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
    /// The texture through the bonus filter, lit by the Phong shader.
    Bilinear,
}

/// The scene of assignment 3.
#[allow(missing_docs)]
pub struct Shading {
    pub mesh: Mesh,
    pub albedo: Image<Rgb>,
    pub height_map: Image<Rgb>,
}

impl Shading {
    /// The library finds which triangle each pixel sees. The answers interpolate its corners and shade it.
    pub fn draw(&self, answers: &Answers, view: &View, shader: Shader) -> Result<Image<Rgb>> {
        let model_to_view = view.camera.world_to_view() * rotation(Vec3::y_axis(), view.angle) * scale(2.5);
        let normals = normal_matrix(&model_to_view);
        let mesh = self.mesh.map(|vertex| {
            let vertex = vertex.transformed(&model_to_view, &normals);
            Corner { vertex, clip: apply(&view.camera.view_to_clip(), vertex.position) }
        });
        view.draw((&mesh).into(), &|f| {
            let corners = [0, 1, 2].map(|i| f.corner(i));
            let weights =
                (answers.barycentric)(f.pixel(), corners.map(|corner| view.on_screen(corner.clip).xy()));
            let w = corners.map(|corner| corner.clip.w).into();
            let blend = |part: fn(Vertex) -> Vec3| {
                (answers.interpolate)(weights, w, corners.map(|corner| part(corner.vertex)))
            };
            let point = Vertex {
                position: blend(|v| v.position),
                normal: unit(blend(|v| v.normal)),
                uv: blend(|v| v.uv.push(0.0)).xy(),
            };
            match shader {
                Shader::Normal => normal_shader(&point),
                Shader::Phong => (answers.phong_shader)(&point, BROWN),
                Shader::Texture => (answers.texture_shader)(&point, &self.albedo),
                Shader::Bump => (answers.bump_shader)(&point, &self.height_map),
                Shader::Displacement => (answers.displacement_shader)(&point, BROWN, &self.height_map),
                Shader::Bilinear => {
                    (answers.phong_shader)(&point, (answers.bilinear)(&self.albedo, point.uv))
                }
            }
        })
    }
}
