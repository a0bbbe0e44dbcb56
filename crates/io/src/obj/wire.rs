//! The `l` and `p` statements of a file that has no faces. Among faces they are loose edges, which modellers do not render.

use nalgebra::Vector3;
use raster_scene::{Error, Model, Result, Rgb};

use super::{
    face::Indices,
    statement::{Statements, first_word, words},
};
use crate::{
    loader::Loader,
    mesh::{colors::vertex_colors, polygons::Polygons},
    text::precise_number,
};

/// `text` must have passed [`clean`](super::clean), which found the `colors`.
pub(super) fn read(text: &str, colors: &[Option<Rgb>], loader: &mut Loader) -> Result<Model> {
    loader.check_memory(8 * text.len())?;
    let (mut polygons, mut indices) = (Polygons::default(), Indices::default());
    for (line, statement) in Statements::new(text) {
        let (keyword, rest) = first_word(&statement);
        let mut vertices = || {
            let vertex = |word: &str| Ok(indices.corner(word.split('/').next().unwrap_or(word), line)?.0);
            words(rest)
                .map(vertex)
                .collect::<Result<Vec<_>, String>>()
                .map_err(|why| Error::at_line(loader.path, line, why))
        };
        match keyword {
            "l" | "L" => polygons.edges.extend(vertices()?.windows(2).flatten()),
            "p" | "P" => polygons.points.extend(vertices()?),
            "v" | "V" => {
                let numbers = words(rest).take(3).map(|word| precise_number(word).unwrap_or_default());
                polygons.positions.push(loader.position(Vector3::from_iterator(numbers)));
                indices.counts[0] += 1;
            }
            _ => {}
        }
    }
    // Coloured vertices alone are a scan. Plain ones are a mesh that was cut short.
    if polygons.edges.is_empty() && polygons.points.is_empty() && colors.is_empty() {
        return Ok(Model::default());
    }
    polygons.colors = vertex_colors(colors, 0..polygons.positions.len() as u32).unwrap_or_default();
    polygons.into_model(loader)
}
