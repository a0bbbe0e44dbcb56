//! `Group`, `Transform`, and the objects that are not curves.

use raster_scene::{Mesh, Result, Vertex, limits, math::*, transform::*};

use super::{
    curves::{read_bare_curve, read_rev_surface, read_revolved_curves},
    materials::ShadingModel,
    reader::Reader,
    record::Kind::*,
    tokens::Place,
};
use crate::{Material, Plane, Sphere};

const OBJECTS: [&str; 12] = [
    "Sphere",
    "Plane",
    "Triangle",
    "TriangleMesh",
    "Transform",
    "Group",
    "RevSurface",
    "Curves",
    "BezierCurve",
    "BsplineCurve",
    "BezierSurface",
    "BSplineSurface",
];
const STEPS: [&str; 8] =
    ["Translate", "Scale", "UniformScale", "XRotate", "YRotate", "ZRotate", "Rotate", "Matrix4f"];

pub(super) fn read_group(reader: &mut Reader, to_world: &Mat4, depth: usize) -> Result<()> {
    let kinds = [&["MaterialIndex"][..], &OBJECTS].concat();
    reader.list("numObjects", &kinds, |reader, kind, place| read_object(reader, kind, place, to_world, depth))
}

/// Reads an object of this `kind`, which is inside `depth` groups and transforms.
fn read_object<'a>(
    reader: &mut Reader<'a>,
    kind: &str,
    place: Place<'a>,
    to_world: &Mat4,
    depth: usize,
) -> Result<()> {
    match kind {
        "Group" | "Transform" if depth >= limits::NESTING => {
            let most = limits::NESTING;
            Err(place
                .error(format!("groups and transforms are nested past the limit of {most}; flatten them")))
        }
        "Group" => read_group(reader, to_world, depth + 1),
        "Transform" => read_transform(reader, to_world, depth + 1),
        "Sphere" => read_sphere(reader, place, to_world),
        "Plane" => read_plane(reader, place, to_world),
        "Triangle" => read_triangle(reader, place, to_world),
        "TriangleMesh" => read_mesh(reader, place, to_world),
        "RevSurface" => read_rev_surface(reader, place, to_world),
        "Curves" => read_revolved_curves(reader, to_world),
        _ => read_bare_curve(reader, kind, place),
    }
}

fn read_transform(reader: &mut Reader, to_world: &Mat4, depth: usize) -> Result<()> {
    let (words, mut product) = ([&STEPS[..], &OBJECTS].concat(), Mat4::identity());
    reader.tokens.expect("{")?;
    loop {
        let (place, word) = (reader.tokens.place(), reader.tokens.one_of(&words)?);
        if !STEPS.contains(&word) {
            let whole = to_world * product;
            if !whole.sum().is_finite() {
                return Err(place.error("the transforms round this object overflow; use smaller numbers"));
            }
            read_object(reader, word, place, &whole, depth)?;
            return reader.tokens.expect("}");
        }
        // The original multiplies a matrix on the other side from every other step.
        product = if word == "Matrix4f" {
            read_matrix(reader, place)? * product
        } else {
            product * read_step(reader, word)?
        };
    }
}

fn read_step(reader: &mut Reader, word: &str) -> Result<Mat4> {
    let tokens = &mut reader.tokens;
    Ok(match word {
        "Translate" => translation(tokens.vector()?),
        "Scale" => stretch(tokens.vector()?),
        "UniformScale" => scale(tokens.number()?),
        "XRotate" => rotation(Vec3::x_axis(), degrees(tokens.number()?)),
        "YRotate" => rotation(Vec3::y_axis(), degrees(tokens.number()?)),
        "ZRotate" => rotation(Vec3::z_axis(), degrees(tokens.number()?)),
        _ => {
            tokens.expect("{")?;
            let place = tokens.place();
            let axis = direction(tokens.vector()?).map_err(|error| place.wrap(error))?;
            let turn = rotation(axis, degrees(tokens.number()?));
            tokens.expect("}")?;
            turn
        }
    })
}

fn read_matrix(reader: &mut Reader, place: Place) -> Result<Mat4> {
    let mut matrix = Mat4::zeros();
    reader.tokens.expect("{")?;
    for entry in matrix.iter_mut() {
        *entry = reader.tokens.number()?;
    }
    reader.tokens.expect("}")?;
    if matrix.row(3) != Mat4::identity().row(3) {
        return Err(place.error("expected a matrix whose last row is 0 0 0 1; list it column by column"));
    }
    Ok(matrix)
}

fn read_sphere<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    let record = reader.record(&[("center", Vector), ("radius", Positive)])?;
    let (center, radius) = (record.vector("center")?, record.number("radius")?);
    let (linear, growth) = (to_world.fixed_view::<3, 3>(0, 0), to_world.m11);
    if growth > 0.0 && linear == Mat3::identity() * growth {
        let material = reader.current_material(place);
        reader.contents.spheres.push((Sphere::new(apply(to_world, center).xyz(), radius * growth), material));
        return Ok(());
    }
    reader.add_transformed(Sphere::new(center, radius), place, to_world)
}

fn read_plane<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    let record = reader.record(&[("normal", Direction), ("offset", Number)])?;
    let (given, normal) = (record.vector("normal")?, record.direction("normal")?);
    let point = apply(to_world, *normal * (record.number("offset")? / given.dot(&normal))).xyz();
    let flattened = |_| place.error("the transforms flatten this plane; give scales that are not zero");
    let normal = direction(normal_matrix(to_world) * *normal).map_err(flattened)?;
    let material = reader.current_material(place);
    reader.contents.planes.push((Plane { normal, offset: normal.dot(&point) }, material));
    Ok(())
}

fn read_triangle<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    let record = reader.record(&[("vertex0", Vector), ("vertex1", Vector), ("vertex2", Vector)])?;
    let corner = |key, uv| record.vector(key).map(|position| Vertex { position, uv, ..Vertex::default() });
    let corners =
        [corner("vertex0", Vec2::zeros())?, corner("vertex1", Vec2::x())?, corner("vertex2", Vec2::y())?];
    count_triangles(reader, 1, place)?;
    let material = reader.current_material(place);
    reader.contents.builder.mesh(Mesh::from_triangles([corners]).transformed(to_world), material);
    Ok(())
}

/// A face's own material, from an MTL file, wins over the scene's.
fn read_mesh<'a>(reader: &mut Reader<'a>, place: Place<'a>, to_world: &Mat4) -> Result<()> {
    let record = reader.record(&[("obj_file", File)])?;
    let model = reader.files.model(&record, "obj_file", reader.reading.smooth)?;
    count_triangles(reader, model.triangle_count(), place)?;
    let instances = reader.files.instances(&model);
    for (number, part) in model.parts.iter().enumerate() {
        let own = &model.materials[part.material];
        let material = match own.name.is_empty() && own.color_map.is_none() {
            true => reader.current_material(place),
            false if reader.reading.for_ray_casting => {
                Material::mapped_with(own, |at| ShadingModel::RawPhong.bsdf(at))
            }
            false => Material::mapped(own),
        };
        match &instances {
            Some(meshes) => reader.contents.builder.instance(&meshes[number], to_world, material),
            None => reader.contents.builder.part(part.clone().transformed(to_world), material),
        };
    }
    Ok(())
}

fn count_triangles(reader: &mut Reader, more: usize, place: Place) -> Result<()> {
    reader.contents.triangles += more;
    if reader.contents.triangles > limits::TRIANGLES {
        let limit = limits::TRIANGLES / 1_000_000;
        return Err(
            place.error(format!("the scene is past the limit of {limit} million triangles; simplify it"))
        );
    }
    Ok(())
}
