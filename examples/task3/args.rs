//! The command line of assignment 3, and the files that it names.

use std::path::PathBuf;

use course::viewer::{self, remark};
use homework::pictures::Shader;
use raster::{Error, Result, prelude::*, texture::Linear8};

pub const NAMES: [&str; 5] = ["normal", "phong", "texture", "bump", "displacement"];
pub const SHADERS: [Shader; 5] =
    [Shader::Normal, Shader::Phong, Shader::Texture, Shader::Bump, Shader::Displacement];

/// Shades a cow. In the window, 1 to 5 pick the shader, A and D turn it, dragging orbits and the wheel zooms.
#[derive(clap::Parser)]
#[command(name = "task3")]
pub struct Args {
    /// normal, phong (the default), texture, bump or displacement. As in the course, a file to write may come first
    #[arg(value_name = "[FILE] SHADER", num_args = 0..=2)]
    words: Vec<String>,
    /// A model to draw instead of the cow, where its file puts it. The cow is 2 units long
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Move and scale the model to the cow's place and size
    #[arg(long)]
    fit: bool,
    /// The picture for the texture shader
    #[arg(long, value_name = "FILE")]
    texture: Option<PathBuf>,
    /// The picture for the bump and displacement shaders
    #[arg(long, value_name = "FILE")]
    height_map: Option<PathBuf>,
    /// How far the model is turned about the y axis
    #[arg(long, value_name = "DEG", default_value = "140", value_parser = viewer::finite, allow_hyphen_values = true)]
    pub angle: f32,
    /// How the texture is filtered. The height map is at most bilinear
    #[arg(long, default_value = "nearest", ignore_case = true, value_parser = viewer::filter())]
    pub filter: Filter,
    /// Move the vertices by the height map, which changes the outline
    #[arg(long)]
    pub displace_vertices: bool,
    #[command(flatten)]
    pub flags: course::Flags,
}

/// The course does not decode sRGB, so its pictures are [`Linear8`].
pub struct Files {
    pub mesh: Mesh,
    pub albedo: Texture<Linear8>,
    pub height_map: Texture<Linear8>,
}

impl Args {
    /// Returns the shader's place in [`SHADERS`], and the files.
    pub fn start(&mut self) -> Result<(usize, Files)> {
        let (file, name) = match &self.words[..] {
            [file] if file.contains('.') => (Some(file), "phong"),
            [name] => (None, name.as_str()),
            [name, file] if file.contains('.') && !name.contains('.') => {
                return Err(Error::Invalid(format!(
                    "say `{name} --texture {file}` to read that file, or `{name} --output {file}` to write it"
                )));
            }
            [file, name] => (Some(file), name.as_str()),
            _ => (None, "phong"),
        };
        let shader = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        let unknown =
            || Error::Invalid(format!("there is no shader `{name}`; choose from {}", NAMES.join(", ")));
        let shader = shader.ok_or_else(unknown)?;
        if self.flags.task.textbook && !matches!(self.filter, Filter::Nearest | Filter::Bilinear) {
            return Err(Error::Invalid(
                "the textbook has no mipmaps; use --filter nearest or bilinear".into(),
            ));
        }
        self.flags.start(file.map(PathBuf::from))?;
        Ok((
            shader,
            self.open(self.displace_vertices || !matches!(SHADERS[shader], Shader::Normal | Shader::Phong))?,
        ))
    }

    fn open(&self, needs_uv: bool) -> Result<Files> {
        let path = |given: &Option<PathBuf>, ours, theirs| {
            given.clone().unwrap_or(self.flags.task.file(ours, theirs))
        };
        let model = path(&self.model, "cow.obj", "spot/spot_triangulated_good.obj");
        let albedo = path(&self.texture, "cow.png", "spot/spot_texture.png");
        let height_map = path(&self.height_map, "cow_height.png", "spot/hmap.jpg");
        let (albedo, height_map) = (|| Texture::open(albedo), || Texture::open(height_map));
        let (mesh, (albedo, height_map)) =
            rayon::join(|| Mesh::open(&model), || rayon::join(albedo, height_map));
        let files = Files { mesh: self.placed(mesh?), albedo: albedo?, height_map: height_map? };
        if needs_uv && files.mesh.vertices.iter().all(|vertex| vertex.uv == Vec2::zeros()) {
            let remedy = "export it with UVs, or use the normal or phong shader";
            return Err(Error::file(model, format!("it has no texture coordinates (`vt` lines); {remedy}")));
        }
        Ok(files)
    }

    /// The model where the hand-out's camera expects it.
    fn placed(&self, mut mesh: Mesh) -> Mesh {
        if self.model.is_none() && self.flags.task.models.is_none() {
            // Our cow faces +z, as most models do, but the course's Spot faces −z.
            mesh = mesh.transformed(&stretch(vec3(-1.0, 1.0, -1.0)));
        }
        if self.fit {
            return mesh.fitted(Vec3::zeros(), 2.0);
        }
        if let Some(model) = &self.model {
            let (model, bounds) = (model.display(), mesh.bounds());
            let (size, away) = (bounds.size().max(), bounds.center().norm());
            if !(0.5..25.0).contains(&size) || away > 3.0 {
                remark!(
                    "warning: {model} is {size} units across and {away} from the origin; --fit brings it into view"
                );
            }
        }
        mesh
    }
}
