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
mod record;
mod room;
mod tokens;

use std::path::Path;

use raster_io::read_text;
use raster_scene::{Camera, Error, Result, Rgb, limits, math::*};

use self::{
    files::Files,
    record::{Keys, Kind::*, Record},
    room::Contents,
    tokens::{Place, Tokens},
};
use crate::{Environment, Material, Scene, ThinLens};

/// How a file is to be understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Keeps what [`ray_cast`](crate::ray_cast) needs: Phong colours that reflect more than they receive,
    /// and lights behind walls.
    pub for_ray_casting: bool,
    /// Gives smooth normals to meshes that have none. Otherwise they are shaded flat.
    pub smooth: bool,
}

/// A scene file, read and ready to trace.
pub struct SceneFile {
    /// The objects and lights.
    pub scene: Scene,
    /// The camera.
    pub view: View,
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
        reader.scene()
    }
}

/// A recursive-descent parser. Each of the other modules adds the methods for its part of the grammar.
struct Reader<'a> {
    tokens: Tokens<'a>,
    reading: Reading,
    files: Files,
    contents: Contents,
    materials: Vec<Material>,
    /// What the last `MaterialIndex` chose. It outlives its group.
    material: Option<Material>,
    warnings: Vec<(&'static str, Place<'a>)>,
}

impl<'a> Reader<'a> {
    fn scene(mut self) -> Result<SceneFile> {
        let sections = ["PerspectiveCamera", "Background", "Lights", "Materials", "Textures", "Group"];
        let mut view = None;
        self.contents.environment = Environment::uniform(Rgb::gray(0.5));
        while !self.tokens.peek().is_empty() {
            match self.tokens.one_of(&sections)? {
                "PerspectiveCamera" => view = Some(self.camera()?),
                "Background" => self.background()?,
                "Lights" => self.lights()?,
                "Materials" => self.materials()?,
                "Textures" => self.textures()?,
                _ => self.group(&Mat4::identity(), 1)?,
            }
        }
        let view = view.ok_or_else(|| self.tokens.expected("a `PerspectiveCamera` somewhere in the file"))?;
        let own = self.warnings.iter().map(|(message, place)| place.error(message));
        let warnings = own.chain(self.files.warnings).collect();
        let scene = self.contents.build(view.eye, self.reading);
        Ok(SceneFile { scene, view, warnings })
    }

    fn camera(&mut self) -> Result<View> {
        let record = self.record(&[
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
        limits::check_size(size.0, size.1).map_err(|error| record.place("width").error(error))?;
        let lens = match record.last_of(&["aperture", "focusLength"]) {
            Some(_) => {
                Some(ThinLens { radius: record.number("aperture")?, focus: record.number("focusLength")? })
            }
            None => None,
        };
        let (eye, ahead, up) =
            (record.vector("center")?, record.direction("direction")?, record.vector("up")?);
        let view = View { size, lens, eye, ahead, up, fov: degrees(record.number("angle")?) };
        view.camera(size.0, size.1).map_err(|error| record.place("center").error(error))?;
        Ok(view)
    }

    fn record(&mut self, keys: &Keys) -> Result<Record<'a>> {
        Record::read(&mut self.tokens, keys)
    }

    /// Reads `{ counter N ... }`, calling `entry` after each of the words `kinds`. There must be N of them,
    /// not counting `MaterialIndex`.
    fn list(
        &mut self,
        counter: &'static str,
        kinds: &[&'static str],
        mut entry: impl FnMut(&mut Self, &'static str, Place<'a>) -> Result<()>,
    ) -> Result<()> {
        self.tokens.expect("{")?;
        self.tokens.expect(counter)?;
        let (count, mut found) = (self.tokens.count()?, 0);
        let words = [kinds, &["}"]].concat();
        loop {
            let place = self.tokens.place();
            let wrong_count = |wanted| {
                place.error(format!("expected {wanted}, since `{counter}` is {count}; correct that count"))
            };
            match self.tokens.one_of(&words)? {
                "}" if found == count => return Ok(()),
                "}" => return Err(wrong_count(format!("more than {found} entries"))),
                "MaterialIndex" => self.material_index()?,
                _ if found == count => return Err(wrong_count("`}`".into())),
                kind => {
                    entry(self, kind, place)?;
                    found += 1;
                }
            }
        }
    }

    /// Warns if `record` has this `key`.
    fn warn_of(&mut self, record: &Record<'a>, key: &str, message: &'static str) {
        if record.last_of(&[key]).is_some() {
            self.warn(record.place(key), message);
        }
    }

    /// Each `message` is given once, at the first place that deserves it.
    fn warn(&mut self, place: Place<'a>, message: &'static str) {
        if self.warnings.iter().all(|&(known, _)| known != message) {
            self.warnings.push((message, place));
        }
    }
}
