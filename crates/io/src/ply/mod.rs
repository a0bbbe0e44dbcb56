//! PLY, as text or binary: meshes, lines and point clouds. A file is tables, called elements, with named columns.

mod values;

use nalgebra::Vector3;
use ply_rs_bw::ply::{ElementDef, Header, PropertyType, ScalarType};
use raster_scene::{Error, Map, Model, Result, Rgb, Rgba, math::*};

use self::values::Values;
use crate::{
    loader::Loader,
    mesh::{
        colors::{vertex_color, white_of},
        polygons::Polygons,
    },
    textures::Conversion,
    warnings::quote,
};

/// The zeroth spherical harmonic, in which Gaussian splats store their colour.
const SH_0: f32 = 0.282_094_8;

pub(crate) fn read(bytes: Vec<u8>, loader: &mut Loader) -> Result<Model> {
    let (header, mut values) = values::split(&bytes, loader.path)?;
    let mut polygons = Polygons::default();
    for element in
        header.elements.values().filter(|element| element.count > 0 && !element.properties.is_empty())
    {
        if element.count > values.most() {
            return Err(values.error(&format!(
                "it is cut short of its {} {} rows",
                element.count,
                quote(&element.name)
            )));
        }
        let mut table = Table { element, values: &mut values, scalars: Vec::new(), lists: Vec::new() };
        loader.check_triangle_count(element.count, 130)?;
        match element.name.as_str() {
            "vertex" => read_vertices(&mut table, &mut polygons, loader)?,
            "face" | "tristrips" => read_faces(&mut table, &mut polygons)?,
            "edge" => read_edges(&mut table, &mut polygons)?,
            _ => (0..element.count).try_for_each(|_| table.read_row())?,
        }
    }
    drop(bytes);
    let has_uvs = !polygons.uvs.is_empty() || !polygons.corner_uvs.is_empty();
    let mut model = polygons.into_model(loader)?;
    if let Some(map) = (has_uvs && loader.wants_materials).then(|| texture(&header, loader)).flatten() {
        (model.materials[0].color, model.materials[0].color_map) = (Rgb::WHITE, Some(map));
    }
    Ok(model)
}

/// The picture that a `comment TextureFile NAME` names, as MeshLab writes it.
fn texture(header: &Header, loader: &mut Loader) -> Option<Map> {
    let mut names = header.comments.iter().filter_map(|line| {
        let (keyword, name) =
            line.split_once(char::is_whitespace)?.1.trim().split_once(char::is_whitespace)?;
        keyword.eq_ignore_ascii_case("TextureFile").then_some(name.trim())
    });
    let name = names.next()?;
    if names.next().is_some() {
        loader
            .warnings
            .add(Error::file(loader.path, "only the first of its textures is used; export it as OBJ"));
    }
    let Some(path) = loader.finder.find(name, &[loader.path]) else {
        loader
            .warnings
            .add(Error::file(loader.path, format!("cannot find {}; put it beside this file", quote(name))));
        return None;
    };
    Some(
        loader
            .textures
            .open(&path, Conversion::default(), &loader.finder, &mut loader.warnings)?
            .texture
            .into(),
    )
}

fn read_vertices(table: &mut Table, polygons: &mut Polygons, loader: &Loader) -> Result<()> {
    let position = table.columns(&[["x", "y", "z"]]);
    let position = position.ok_or_else(|| {
        Error::file(loader.path, "its vertices have no x, y and z; export it as a plain mesh")
    })?;
    let normal = table.columns(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
    let uv = table.columns(&[["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]]);
    let mut colors = Colors::of(table);
    for _ in 0..table.element.count {
        table.read_row()?;
        polygons.positions.push(loader.position(Vector3::from(position.map(|i| table.scalars[i]))));
        polygons.normals.extend(normal.map(|columns| Vec3::from(table.floats(columns))));
        polygons.uvs.extend(uv.map(|columns| Vec2::from(table.floats(columns))));
        colors.add(table);
    }
    polygons.colors = colors.finish();
    Ok(())
}

fn read_faces(table: &mut Table, polygons: &mut Polygons) -> Result<()> {
    let (indices, uvs) =
        (table.columns(&[["vertex_indices"], ["vertex_index"]]), table.columns(&[["texcoord"]]));
    let [indices] = indices.ok_or_else(|| table.values.error("its faces have no `vertex_indices`"))?;
    let mut colors = Colors::of(table);
    for _ in 0..table.element.count {
        table.read_row()?;
        if table.element.name == "tristrips" {
            for strip in table.lists[indices].split(|&index| index < 0.0) {
                for i in 2..strip.len() {
                    let corners = [i - 2 + i % 2, i - 1 - i % 2, i];
                    polygons.corners.extend(corners.map(|corner| strip[corner] as u32));
                    polygons.end_face();
                }
            }
            continue;
        }
        for &index in &table.lists[indices] {
            polygons.corners.push(table.index(index)?);
        }
        polygons.end_face();
        if let Some([uvs]) = uvs {
            let pairs = table.lists[uvs].as_chunks().0.iter();
            polygons.corner_uvs.extend(pairs.map(|&[u, v]| vec2(u as f32, v as f32)));
            polygons.corner_uvs.resize(polygons.corners.len(), Vec2::zeros());
        }
        colors.add(table);
    }
    polygons.face_colors =
        Some(colors.finish()).filter(|all| all.len() == polygons.ends.len()).unwrap_or_default();
    Ok(())
}

fn read_edges(table: &mut Table, polygons: &mut Polygons) -> Result<()> {
    let ends = table.columns(&[["vertex1", "vertex2"]]);
    for _ in 0..table.element.count {
        table.read_row()?;
        for &column in ends.iter().flatten() {
            polygons.edges.push(table.index(table.scalars[column])?);
        }
    }
    Ok(())
}

/// An element, and its latest row. Each column has an entry in both `scalars` and `lists`.
struct Table<'a, 'b> {
    element: &'a ElementDef,
    values: &'a mut Values<'b>,
    scalars: Vec<f64>,
    lists: Vec<Vec<f64>>,
}

impl Table<'_, '_> {
    fn read_row(&mut self) -> Result<()> {
        self.scalars.resize(self.element.properties.len(), 0.0);
        self.lists.resize(self.element.properties.len(), Vec::new());
        self.values.start_row()?;
        for (column, property) in self.element.properties.values().enumerate() {
            match property.data_type.clone() {
                PropertyType::Scalar(kind) => self.scalars[column] = self.values.next(kind)?,
                PropertyType::List(length, kind) => {
                    self.lists[column].clear();
                    for _ in 0..self.values.list_length(length)? {
                        self.lists[column].push(self.values.next(kind.clone())?);
                    }
                }
            }
        }
        Ok(())
    }

    /// Where the columns are, under the first of these sets of names that the element has.
    fn columns<const N: usize>(&self, spellings: &[[&str; N]]) -> Option<[usize; N]> {
        spellings.iter().find_map(|names| {
            let found: Option<Vec<_>> =
                names.iter().map(|&name| self.element.properties.get_index_of(name)).collect();
            found?.try_into().ok()
        })
    }

    fn floats<const N: usize>(&self, columns: [usize; N]) -> [f32; N] {
        columns.map(|column| self.scalars[column] as f32)
    }

    fn index(&self, value: f64) -> Result<u32> {
        let index = Some(value as u32).filter(|&index| f64::from(index) == value);
        index.ok_or_else(|| self.values.error(&format!("{value} is not the number of a vertex")))
    }
}

/// An element's colours, which are sRGB. Alpha is ignored: many programs leave it at zero.
struct Colors {
    columns: Option<[usize; 3]>,
    is_splat: bool,
    /// Known if the type is an integer.
    white: Option<f32>,
    read: Vec<Rgb>,
}

impl Colors {
    fn of(table: &Table) -> Self {
        let plain = table.columns(&[
            ["red", "green", "blue"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
            ["r", "g", "b"],
        ]);
        let white = plain.and_then(|[red, ..]| match table.element.properties[red].data_type {
            PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => None,
            PropertyType::Scalar(ScalarType::UShort) => Some(65_535.0),
            _ => Some(255.0),
        });
        let columns = plain.or(table.columns(&[["f_dc_0", "f_dc_1", "f_dc_2"]]));
        Self { columns, is_splat: plain.is_none(), white, read: Vec::new() }
    }

    fn add(&mut self, table: &Table) {
        let channel = |value: f32| if self.is_splat { (0.5 + SH_0 * value).min(1.0) } else { value };
        self.read.extend(self.columns.map(|columns| Rgb::from(table.floats(columns).map(channel))));
    }

    fn finish(self) -> Vec<Rgba> {
        let white = self.white.unwrap_or_else(|| white_of(self.read.iter().map(|color| color.max_channel())));
        self.read.iter().map(|&color| vertex_color(color, white).into()).collect()
    }
}
