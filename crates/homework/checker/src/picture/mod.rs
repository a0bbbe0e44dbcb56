//! Judging a picture that a program in the course's C++ framework wrote.
//!
//! Only the pixels are known. So draw the scene in every right way, the framework's quirks included, and then with
//! mistakes, and see which the picture is most like.

mod cornell;
mod fit;
mod lines;
mod scenes;

use std::path::{Path, PathBuf};

use homework_framework::pictures::Shader;
use raster::{Result, prelude::*};

/// The names of assignment 3's shaders.
pub const SHADERS: [(&str, Shader); 5] = [
    ("normal", Shader::Normal),
    ("phong", Shader::Phong),
    ("texture", Shader::Texture),
    ("bump", Shader::Bump),
    ("displacement", Shader::Displacement),
];
const SPOT: &str = "spot/spot_triangulated_good.obj";
const BUNNY: &str = "bunny/bunny.obj";

/// What a picture is meant to show.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The assignment, from 1 to 7.
    pub task: u8,
    /// Assignment 3's shader, if it is known.
    pub shader: Option<Shader>,
    /// The course's models folder. Without it, assignments 3 and 6 are taken to show our cow.
    pub models: Option<PathBuf>,
    /// Assignment 1's angle in degrees, if it is known.
    pub angle: Option<f32>,
}

/// Whether a picture is right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Verdict {
    Right,
    Wrong,
    Unsure,
}

/// The verdict on a picture, and its reasons.
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// What the picture matches, or the likeliest mistake.
    pub hint: String,
    /// The picture, the expected one and their difference, side by side.
    pub comparison: Option<Picture>,
}

/// A verdict, its reasons and the expected picture.
type Finding = (Verdict, String, Option<Image<Rgb>>);

/// The course's models folder for `task`, if there is one beside `picture` or a little above it.
pub fn models_near(picture: &Path, task: u8) -> Option<PathBuf> {
    let picture = picture.canonicalize().ok()?;
    let mut folders = picture.ancestors().skip(1).take(3).map(|folder| folder.join("models"));
    folders.find(|folder| folder.join(if task == 3 { SPOT } else { BUNNY }).is_file())
}

/// Judges `picture`.
///
/// # Errors
/// If a model cannot be read.
pub fn judge(picture: &Picture, question: &Question) -> Result<Judgement> {
    let image = as_stored(picture.clone());
    let (width, height) = image.size();
    let has_course_size = match question.task {
        1..=3 => (width, height) == (700, 700),
        4 => true,
        5 | 6 => 3 * width == 4 * height && (320..=2560).contains(&width),
        _ => width == height && width >= 128,
    };
    let (verdict, hint, expected) = match question.task {
        _ if !has_course_size => (Verdict::Unsure, format!("It is {width}x{height}, which is not this assignment's size. Give the file that your program wrote, not a screenshot."), None),
        _ if image.pixels().iter().all(|&color| color == image[(0, 0)]) => (Verdict::Wrong, "The picture is all one colour. Nothing is in view, or no sample passes the inside, depth or intersection test.".into(), None),
        1 => lines::wireframe(&image, question.angle),
        2 => scenes::triangles(&image)?,
        3 => scenes::shading(&image, question)?,
        4 => lines::curve(&image),
        5 => scenes::balls(&image),
        6 => scenes::bunny(&image, question)?,
        _ => cornell::judge(&image)?,
    };
    let panel = |expected: &Image<Rgb>, x: usize, y: usize| {
        let (yours, expected) = (image[(x % width, y)], expected[(x % width, y)].map(|x| x.clamp(0.0, 1.0)));
        [yours, expected, (yours - expected).map(f32::abs) * 4.0][x / width]
    };
    let comparison =
        expected.and_then(|expected| Image::from_fn(3 * width, height, |x, y| panel(&expected, x, y)).ok());
    Ok(Judgement { verdict, hint, comparison: comparison.map(|image| image.encode(Encoding::Linear)) })
}

/// The bytes over 255: the course does not decode sRGB.
fn as_stored(picture: Picture) -> Image<Rgb> {
    Picture { encoding: Encoding::Linear, ..picture }.decode()
}

/// An image of the same size.
fn like(image: &Image<Rgb>, pixel: &(dyn Fn(usize, usize) -> Rgb + Sync)) -> Image<Rgb> {
    homework_framework::pictures::paint(image.size(), pixel).expect("there is one of this size already")
}
