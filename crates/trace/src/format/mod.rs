//! The text scene files of Tsinghua University's graphics course; `docs/scene-files.md` has the grammar.
//!
//! ```
//! use raster_trace::{format::{Reading, SceneFile}, ray_cast};
//!
//! let text = "
//!     PerspectiveCamera { center 0 0 5 direction 0 0 -1 up 0 1 0 angle 30 width 8 height 8 }
//!     Lights { numLights 1 DirectionalLight { direction 0 0 -1 color 1 1 1 } }
//!     Materials { numMaterials 1 Material { diffuseColor 1 0 0 } }
//!     Group { numObjects 1 MaterialIndex 0 Sphere { center 0 0 0 radius 1 } }";
//! let file = SceneFile::parse(text, "ball.txt", Reading { for_ray_casting: true, ..Reading::default() })?;
//! let picture = ray_cast(&file.scene, &file.view.camera(8, 8)?, 8, 8)?;
//! assert!(picture[(4, 3)].r > 0.99);
//! # Ok::<(), raster_scene::Error>(())
//! ```

mod curves;
mod files;
mod lights;
mod materials;
mod objects;
mod reader;
mod reading;
mod record;
mod room;
mod tokens;

use std::path::Path;

use raster_io::read_text;
use raster_scene::{Camera, Error, Result, Rgb, limits, math::*};

pub use self::reading::{Reading, is_for_ray_casting};
use self::{
    files::Files,
    lights::{read_background, read_lights},
    materials::{read_materials, read_textures},
    objects::read_group,
    reader::Reader,
    record::Kind::*,
    room::Contents,
    tokens::Tokens,
};
use crate::{Environment, Scene, ThinLens};

/// A scene file, read and ready to trace.
pub struct SceneFile {
    /// The objects and lights.
    pub scene: Scene,
    /// The camera.
    pub view: View,
    /// Whether some light was left out, because walls keep all of it from the camera.
    pub has_hidden_lights: bool,
    /// What was ignored or missing, for the user to read.
    pub warnings: Vec<Error>,
}

/// What a file says about its camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The picture's width and height.
    pub size: (usize, usize),
    /// The lens, if the file gives one.
    pub lens: Option<ThinLens>,
    eye: Vec3,
    ahead: UnitVec3,
    up: Vec3,
    fov: Angle,
}

impl View {
    /// The camera for a picture of this size. Its vertical field of view is the file's, and pixels are square.
    ///
    /// # Errors
    /// If a side is zero.
    pub fn camera(&self, width: usize, height: usize) -> Result<Camera> {
        // A near target would lose the direction's last digits to the eye's.
        let target = self.eye + *self.ahead * 1024.0 * self.eye.amax().max(1.0);
        Camera::perspective(self.fov, width as f32 / height as f32, 1.0, 2.0)?
            .look_at(self.eye, target, self.up)
    }
}

impl SceneFile {
    /// Reads the scene at `path`, and the meshes and pictures that it names.
    ///
    /// # Errors
    /// If any of them is missing or broken. The message gives the line and column, and what was expected.
    pub fn open(path: impl AsRef<Path>, reading: Reading) -> Result<Self> {
        Self::parse(&read_text(&path)?, path, reading)
    }

    /// Like [`open`](Self::open), for a file at `path` that holds `text`.
    pub fn parse(text: &str, path: impl AsRef<Path>, reading: Reading) -> Result<Self> {
        let reader = Reader {
            tokens: Tokens::new(path.as_ref(), text),
            reading,
            files: Files::beside(path.as_ref()),
            contents: Contents::default(),
            materials: Vec::new(),
            material: None,
            warnings: Vec::new(),
        };
        read_scene(reader)
    }
}

fn read_scene(mut reader: Reader) -> Result<SceneFile> {
    let sections = ["PerspectiveCamera", "Background", "Lights", "Materials", "Textures", "Group"];
    let mut view = None;
    reader.contents.environment = Environment::uniform(Rgb::gray(0.5));
    while !reader.tokens.peek().is_empty() {
        match reader.tokens.one_of(&sections)? {
            "PerspectiveCamera" => view = Some(read_camera(&mut reader)?),
            "Background" => read_background(&mut reader)?,
            "Lights" => read_lights(&mut reader)?,
            "Materials" => read_materials(&mut reader)?,
            "Textures" => read_textures(&mut reader)?,
            _ => read_group(&mut reader, &Mat4::identity(), 1)?,
        }
    }
    let view = view.ok_or_else(|| reader.tokens.expected("a `PerspectiveCamera` somewhere in the file"))?;
    let own = reader.warnings.iter().map(|(message, place)| place.error(message));
    let warnings = own.chain(reader.files.warnings).collect();
    let (scene, has_hidden_lights) = reader.contents.build(view.eye, reader.reading);
    Ok(SceneFile { scene, view, has_hidden_lights, warnings })
}

fn read_camera(reader: &mut Reader) -> Result<View> {
    let record = reader.record(&[
        ("center", Vector),
        ("direction", Direction),
        ("up", Direction),
        ("angle", Within(0.001, 179.9)),
        ("width", Count),
        ("height", Count),
        ("aperture", Within(0.0, f32::MAX)),
        ("focusLength", Positive),
    ])?;
    let size = (record.number("width")? as usize, record.number("height")? as usize);
    limits::check_size(size.0, size.1).map_err(|error| record.place("width").wrap(error))?;
    let lens = match record.last_of(&["aperture", "focusLength"]) {
        Some(_) => {
            Some(ThinLens { radius: record.number("aperture")?, focus: record.number("focusLength")? })
        }
        None => None,
    };
    let (eye, ahead, up) = (record.vector("center")?, record.direction("direction")?, record.vector("up")?);
    let view = View { size, lens, eye, ahead, up, fov: degrees(record.number("angle")?) };
    view.camera(size.0, size.1).map_err(|error| record.place("center").wrap(error))?;
    Ok(view)
}
