//! STL, as text or binary: loose, flat facets. The stored normals are often zero or wrong, so they are made anew.

use nalgebra::Vector3;
use raster_scene::{Error, Model, Result, Rgb, Rgba, math::Vec3};

use crate::{
    loader::Loader,
    mesh::{colors::vertex_color, polygons::Polygons},
    text::precise_number,
    warnings::quote,
};

const HEADER: usize = 84;
const RECORD: usize = 50;
/// What reading takes for each triangle.
const TRIANGLE_BYTES: usize = 180;

/// The number of triangles that `bytes` would have as binary STL, and whether its length is just right for them.
pub(crate) fn binary_count(bytes: &[u8]) -> Option<(usize, bool)> {
    let count = u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?) as usize;
    Some((count, count.checked_mul(RECORD) == Some(bytes.len() - HEADER)))
}

pub(crate) fn read_binary(bytes: &[u8], loader: &mut Loader) -> Result<Model> {
    let path = loader.path;
    let cut_short =
        |why: String| Error::file(path, format!("it is cut short: {why}; export or download it again"));
    let (count, _) = binary_count(bytes).ok_or_else(|| cut_short("an STL header is longer".into()))?;
    let records = bytes[HEADER..].as_chunks::<RECORD>().0;
    // Programs that write as they go may leave the count at zero.
    let records = if count == 0 { Some(records) } else { records.get(..count) }
        .ok_or_else(|| cut_short(format!("it has {} of its {count} triangles", records.len())))?;
    loader.check_triangle_count(records.len(), TRIANGLE_BYTES)?;

    let mut facets = Polygons::default();
    for record in records {
        let number = |i: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[i]));
        (1..4).for_each(|corner| {
            add_corner(&mut facets, Vector3::from_fn(|axis, _| number(3 * corner + axis)), loader)
        });
        end_facet(&mut facets);
    }
    let default = bytes[..HEADER].windows(9).find_map(|text| text.strip_prefix(b"COLOR="));
    let color = |record: &[u8; RECORD]| face_color(u16::from_le_bytes([record[48], record[49]]), default);
    if records.iter().any(|record| color(record).is_some()) {
        facets.face_colors =
            records.iter().map(|record| color(record).unwrap_or(Rgb::gray(0.8).into())).collect();
    }
    facets.into_model(loader)
}

/// A face's colour, in five bits a channel. Materialise's files have a `default` in their header, put red lowest,
/// and clear the top bit for a face's own colour. VisCAM's put blue lowest, and set it.
fn face_color(bits: u16, default: Option<&[u8]>) -> Option<Rgba> {
    let [low, middle, high] = [0, 5, 10].map(|shift| f32::from(bits >> shift & 31));
    let color = match (default, bits >> 15) {
        (Some(_), 0) if bits != 0 => vertex_color(Rgb::new(low, middle, high), 31.0),
        (Some(&[r, g, b]), _) => vertex_color([r, g, b].map(f32::from).into(), 255.0),
        (None, 1) => vertex_color(Rgb::new(high, middle, low), 31.0),
        _ => return None,
    };
    Some(color.into())
}

pub(crate) fn read_text(text: &str, loader: &mut Loader) -> Result<Model> {
    // No facet is shorter than this.
    loader.check_memory(text.len() / 80 * TRIANGLE_BYTES)?;
    let (mut facets, mut corners, mut is_open, mut last) = (Polygons::default(), 0, false, 0);
    for (number, line) in (1..).zip(text.lines()) {
        let broken = |why: String| Error::at_line(loader.path, number, format!("{why}; export it again"));
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            last = number;
            if is("solid") || is("endsolid") {
                // The rest of the line is a name.
                is_open = is("solid");
                break;
            } else if is("vertex") {
                let mut next = || precise_number(words.next().ok_or("a vertex needs three numbers")?);
                let position = [next(), next(), next()].into_iter().collect::<Result<Vec<_>, _>>();
                add_corner(&mut facets, Vector3::from_vec(position.map_err(broken)?), loader);
                corners += 1;
            } else if is("endloop") || is("endfacet") && corners > 0 {
                if std::mem::take(&mut corners) < 3 {
                    return Err(broken("a facet needs three vertices".into()));
                }
                end_facet(&mut facets);
            } else if is("normal") || is("color") {
                words.by_ref().take(3).for_each(drop);
            } else if !["facet", "outer", "loop", "endfacet"].into_iter().any(is) {
                return Err(broken(format!("{} is not a word of STL", quote(word))));
            }
        }
    }
    if corners > 0 {
        return Err(Error::at_line(loader.path, last, "it is cut short within a facet; export it again"));
    }
    if is_open {
        loader.warnings.add(Error::at_line(loader.path, last, "it has no `endsolid`, and may be cut short"));
    }
    facets.into_model(loader)
}

/// Gives the facet's corners its normal.
fn end_facet(facets: &mut Polygons) {
    let corners = &facets.positions[facets.normals.len()..];
    let offset = |corner: Vec3| corner.cast::<f64>() - corners[0].cast();
    let area: Vector3<f64> = corners.windows(2).map(|edge| offset(edge[0]).cross(&offset(edge[1]))).sum();
    facets.normals.resize(facets.positions.len(), area.try_normalize(0.0).map_or(Vec3::z(), Vector3::cast));
    facets.end_face();
}

fn add_corner(facets: &mut Polygons, position: Vector3<f64>, loader: &Loader) {
    facets.corners.push(facets.positions.len() as u32);
    facets.positions.push(loader.position(position));
}
