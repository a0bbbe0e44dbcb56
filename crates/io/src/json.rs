//! JSON meshes as WebGL coursework writes them: one object of flat arrays.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use raster_scene::{AlphaMode, Error, Material, Mesh, Model, Part, Result, Rgb, Rgba, Vertex, math::*};
use serde_json::value::RawValue;

use crate::{
    file,
    loader::Loader,
    mesh::colors::{vertex_color, white_of},
    mesh::normals,
    mesh::renumber::Renumbering,
    textures::Conversion,
    warnings::quote,
};

const SYNTAX: &str = "write one object, without comments, NaN or trailing commas";

pub(crate) fn read(text: &str, loader: &mut Loader) -> Result<Model> {
    let object = Object::parse(text, loader.path)?;
    let Some(positions) = object.field(&["vertices", "vertexpositions", "positions"]) else {
        let message = "a JSON mesh needs a `vertices` array of x, y, z numbers, and usually `indices`";
        return Err(Error::file(loader.path, message));
    };
    let indices = object.field(&["indices"]);
    loader
        .check_triangle_count(indices.as_ref().map_or(positions.len() / 9, |indices| indices.len() / 3), 0)?;
    loader.check_memory(40 * positions.len() + 28 * indices.as_ref().map_or(0, Field::len))?;

    let vertex = |position: [f32; 3]| Vertex { position: position.into(), ..Vertex::default() };
    let vertices: Vec<_> =
        positions.groups_around(None, loader.origin.into())?.into_iter().map(vertex).collect();
    let mesh = match indices {
        Some(indices) => Mesh { triangles: indices.triangles(vertices.len())?, vertices },
        None if vertices.len().is_multiple_of(3) => {
            Mesh::from_triangles(vertices.as_chunks().0.iter().copied())
        }
        None => return Err(positions.error(0, "does not make whole triangles; add `indices`")),
    };
    let mut part = Part { colors: object.colors(mesh.vertices.len())?, mesh, ..Part::default() };
    if let Some(uvs) = object.field(&["texturecoords", "vertextexturecoords", "uvs"]) {
        let uvs = uvs.groups::<2>(Some(part.mesh.vertices.len()))?;
        part.mesh.vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uv = uv.into());
    }
    object.set_normals(&mut part)?;

    let mut triangles = std::mem::take(&mut part.mesh.triangles);
    let used = Renumbering::default().apply(&mut triangles);
    let materials = vec![object.material(part.colors.is_some(), loader)?];
    Ok(Model { parts: vec![part.gather(&used, triangles)], materials, ..Model::default() })
}

/// The file's values, still as text, so that errors can name their lines. Keys are in lower case.
struct Object<'a> {
    text: &'a str,
    path: &'a Path,
    values: HashMap<String, (String, &'a str)>,
}

/// One of those values.
struct Field<'a> {
    object: &'a Object<'a>,
    key: &'a str,
    text: &'a str,
}

impl<'a> Object<'a> {
    fn parse(text: &'a str, path: &'a Path) -> Result<Self> {
        let values: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| {
            let message = format!("it is not a JSON mesh: {}; {SYNTAX}", cause(&error));
            Error::at_line(path, error.line(), message).caused_by(error)
        })?;
        let values = values.into_iter().map(|(key, value)| (key.to_lowercase(), (key, value.get())));
        Ok(Self { text, path, values: values.collect() })
    }

    /// The value of the first of `keys` that has one.
    fn field(&self, keys: &[&str]) -> Option<Field<'_>> {
        let is_empty = |text: &str| text == "null" || text.trim_start_matches('[').trim_start() == "]";
        let (key, text) =
            keys.iter().filter_map(|&key| self.values.get(key)).find(|(_, text)| !is_empty(text))?;
        Some(Field { object: self, key, text })
    }

    fn colors(&self, count: usize) -> Result<Option<Vec<Rgba>>> {
        let Some(field) = self.field(&["scalars", "colors"]) else { return Ok(None) };
        let colors: Vec<Rgba> = if field.len() == 3 * count {
            field.groups::<3>(Some(count))?.into_iter().map(|color| Rgb::from(color).into()).collect()
        } else {
            field.groups::<4>(Some(count))?.into_iter().map(Rgba::from).collect()
        };
        let white = white_of(colors.iter().map(|color| color.rgb.max_channel()));
        let full = white_of(colors.iter().map(|color| color.alpha));
        let decode =
            |color: &Rgba| vertex_color(color.rgb, white).with_alpha((color.alpha / full).clamp(0.0, 1.0));
        Ok(Some(colors.iter().map(decode).collect()))
    }

    /// Normals come one for each vertex, one for each index, or not at all.
    fn set_normals(&self, part: &mut Part) -> Result<()> {
        let Mesh { vertices, triangles } = &part.mesh;
        let computed = part.mesh.surface_normals(&Vec::from_iter(0..vertices.len()));
        let corners = triangles.as_flattened();
        let given = match self.field(&["normals", "vertexnormals"]) {
            Some(field) if field.len() == 3 * corners.len() => field.groups::<3>(None)?,
            Some(field) => field.groups(Some(vertices.len()))?,
            None => vec![[0.0; 3]; vertices.len()],
        };
        let chosen = corners.iter().enumerate().map(|(corner, &i)| {
            let given = given[if given.len() == vertices.len() { i as usize } else { corner }];
            direction(given.into()).map_or(computed[i as usize], UnitVec3::into_inner)
        });
        let chosen = chosen.collect();
        normals::set_at_corners(part, chosen).map_err(|why| Error::file(self.path, why))
    }

    fn material(&self, has_colors: bool, loader: &mut Loader) -> Result<Material> {
        let color = |keys| self.field(keys).map(|field| field.color()).transpose();
        let number = |keys| self.field(keys).map(|field| field.number()).transpose();
        let string = |keys| serde_json::from_str::<String>(self.field(keys)?.text).ok();
        let default = Material::default();
        let image = string(&["image"]).filter(|name| loader.wants_materials && !name.is_empty());
        let diffuse = color(&["kd", "diffuse", "color"])?;
        let opacity = number(&["d"])?.or(diffuse.map(|diffuse| diffuse.alpha)).unwrap_or(1.0).clamp(0.0, 1.0);
        let color_map = image.and_then(|name| self.texture(&name, loader));
        let plain = if has_colors || color_map.is_some() { Rgb::WHITE } else { default.color };
        let diffuse = diffuse.map_or(plain, |diffuse| diffuse.rgb);
        let shininess = number(&["ns", "shininess"])?.map_or(default.shininess, |n| n.clamp(1.0, 10_000.0));
        Ok(Material {
            name: string(&["alias", "name"]).unwrap_or_default(),
            // A surface cannot give back more light than it gets. Scaling keeps the hue.
            color: diffuse / diffuse.max_channel().max(1.0),
            opacity,
            alpha_mode: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            specular: color(&["ks", "specular"])?.map_or(default.specular, |color| color.rgb),
            shininess,
            roughness: Material::roughness_of(shininess),
            ior: number(&["ni"])?.filter(|&ior| ior >= 1.0).unwrap_or(default.ior),
            color_map,
            ..default
        })
    }

    fn texture(&self, name: &str, loader: &mut Loader) -> Option<raster_scene::Map> {
        // A name like `/images/a.png` starts from the web server's root, somewhere above the model.
        let model = std::path::absolute(self.path).ok()?;
        let beside: Vec<_> =
            model.ancestors().take(if name.starts_with('/') { usize::MAX } else { 1 }).collect();
        let Some(file) = loader.finder.find(name, &beside) else {
            let message = format!("cannot find the texture {}; put it beside this file", quote(name));
            loader.warnings.add(Error::file(self.path, message));
            return None;
        };
        Some(
            loader
                .textures
                .open(&file, Conversion::default(), &loader.finder, &mut loader.warnings)?
                .texture
                .into(),
        )
    }
}

impl Field<'_> {
    /// How many entries the array has, without reading them.
    fn len(&self) -> usize {
        self.text.bytes().filter(|&byte| byte == b',').count() + 1
    }

    fn line_at(&self, offset: usize) -> usize {
        let start = self.text.as_ptr().addr() - self.object.text.as_ptr().addr();
        1 + self.object.text[..start + offset].matches('\n').count()
    }

    /// An error on the line of the array's entry number `entry`.
    fn error(&self, entry: usize, message: &str) -> Error {
        let comma = entry.checked_sub(1).and_then(|before| self.text.match_indices(',').nth(before));
        let offset =
            comma.map_or(0, |(comma, _)| self.text.len() - self.text[comma + 1..].trim_start().len());
        Error::at_line(self.object.path, self.line_at(offset), format!("{} {message}", quote(self.key)))
    }

    fn numbers(&self) -> Result<Vec<f64>> {
        // Doubles, in a vector that may be twice their size, and then floats.
        file::check_memory(self.object.path, 20 * self.len())?;
        let numbers: Vec<f64> = serde_json::from_str(self.text).map_err(|error| {
            let message = format!("{} must be a flat array of numbers: {}", quote(self.key), cause(&error));
            Error::at_line(self.object.path, self.line_at(0) + error.line().max(1) - 1, message)
                .caused_by(error)
        })?;
        match numbers.iter().position(|&number| !(number as f32).is_finite()) {
            Some(entry) => Err(self.error(entry, "holds a number too large for a float")),
            None => Ok(numbers),
        }
    }

    /// The numbers in groups of `N`, of which there must be `count` if that is given.
    fn groups<const N: usize>(&self, count: Option<usize>) -> Result<Vec<[f32; N]>> {
        self.groups_around(count, [0.0; N])
    }

    /// The same, measured from `origin`.
    fn groups_around<const N: usize>(&self, count: Option<usize>, origin: [f32; N]) -> Result<Vec<[f32; N]>> {
        let numbers = self.numbers()?;
        let (groups, rest) = numbers.as_chunks::<N>();
        let fault = match count {
            Some(count) if numbers.len() != N * count => {
                format!("but needs {N} for each of {count} vertices")
            }
            None if !rest.is_empty() => format!("which is not a multiple of {N}"),
            _ => {
                let relative =
                    |group: &[f64; N]| std::array::from_fn(|i| (group[i] - f64::from(origin[i])) as f32);
                return Ok(groups.iter().map(relative).collect());
            }
        };
        Err(self.error(0, &format!("has {} numbers, {fault}", numbers.len())))
    }

    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let indices = self.numbers()?;
        let is_vertex = |index: f64| index.fract() == 0.0 && (0.0..vertex_count as f64).contains(&index);
        if let Some(entry) = indices.iter().position(|&index| !is_vertex(index)) {
            let message =
                format!("holds {}, but the {vertex_count} vertices are numbered from 0", indices[entry]);
            return Err(self.error(entry, &message));
        }
        let (triangles, []) = indices.as_chunks() else {
            let message = format!("has {} numbers, which do not make whole triangles", indices.len());
            return Err(self.error(0, &message));
        };
        Ok(triangles.iter().map(|triangle| triangle.map(|i| i as u32)).collect())
    }

    fn number(&self) -> Result<f32> {
        let number = self.text.trim_matches('"').parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| self.error(0, "must be a number"))
    }

    fn color(&self) -> Result<Rgba> {
        match self.numbers()?.iter().map(|&channel| (channel as f32).max(0.0)).collect::<Vec<_>>()[..] {
            [r, g, b] => Ok(Rgb::new(r, g, b).into()),
            [r, g, b, a] => Ok([r, g, b, a].into()),
            _ => Err(self.error(0, "must be a colour of three or four numbers")),
        }
    }
}

/// The parser's complaint, without the place.
fn cause(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    quote(whole.rsplit_once(" at line ").map_or(&whole, |(cause, _)| cause))
}
