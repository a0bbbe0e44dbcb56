//! `Group`, `Transform`, and the objects that are not curves.

use raster_scene::{Mesh, Part, Result, Vertex, limits, math::*, transform::*};

use super::{Reader, materials::Finish, record::Kind::*, tokens::Place};
use crate::{Material, Plane, Shape, Sphere, Transformed};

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

impl<'a> Reader<'a> {
    pub(super) fn group(&mut self, to_world: &Mat4, depth: usize) -> Result<()> {
        let kinds = [&["MaterialIndex"][..], &OBJECTS].concat();
        self.list("numObjects", &kinds, |reader, kind, place| reader.object(kind, place, to_world, depth))
    }

    /// Reads an object of this `kind`, which is inside `depth` groups and transforms.
    fn object(&mut self, kind: &str, place: Place<'a>, to_world: &Mat4, depth: usize) -> Result<()> {
        match kind {
            "Group" | "Transform" if depth >= limits::NESTING => {
                let most = limits::NESTING;
                Err(place.error(format!(
                    "groups and transforms are nested past the limit of {most}; flatten them"
                )))
            }
            "Group" => self.group(to_world, depth + 1),
            "Transform" => self.transform(to_world, depth + 1),
            "Sphere" => self.sphere(place, to_world),
            "Plane" => self.plane(place, to_world),
            "Triangle" => self.triangle(place, to_world),
            "TriangleMesh" => self.mesh(place, to_world),
            "RevSurface" => self.rev_surface(place, to_world),
            "Curves" => self.revolved_curves(to_world),
            _ => self.bare_curve(kind, place),
        }
    }

    fn transform(&mut self, to_world: &Mat4, depth: usize) -> Result<()> {
        let (words, mut product) = ([&STEPS[..], &OBJECTS].concat(), Mat4::identity());
        self.tokens.expect("{")?;
        loop {
            let (place, word) = (self.tokens.place(), self.tokens.one_of(&words)?);
            if !STEPS.contains(&word) {
                let whole = to_world * product;
                if !whole.sum().is_finite() {
                    return Err(place.error("the transforms round this object overflow; use smaller numbers"));
                }
                self.object(word, place, &whole, depth)?;
                return self.tokens.expect("}");
            }
            // The original multiplies a matrix on the other side from every other step.
            product =
                if word == "Matrix4f" { self.matrix(place)? * product } else { product * self.step(word)? };
        }
    }

    fn step(&mut self, word: &str) -> Result<Mat4> {
        let tokens = &mut self.tokens;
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
                let axis = direction(tokens.vector()?).map_err(|error| place.error(error))?;
                let turn = rotation(axis, degrees(tokens.number()?));
                tokens.expect("}")?;
                turn
            }
        })
    }

    fn matrix(&mut self, place: Place) -> Result<Mat4> {
        let mut matrix = Mat4::zeros();
        self.tokens.expect("{")?;
        for entry in matrix.iter_mut() {
            *entry = self.tokens.number()?;
        }
        self.tokens.expect("}")?;
        if matrix.row(3) != Mat4::identity().row(3) {
            return Err(place.error("expected a matrix whose last row is 0 0 0 1; list it column by column"));
        }
        Ok(matrix)
    }

    fn sphere(&mut self, place: Place<'a>, to_world: &Mat4) -> Result<()> {
        let record = self.record(&[("center", Vector), ("radius", Positive)])?;
        let (center, radius) = (record.vector("center")?, record.number("radius")?);
        let (linear, growth) = (to_world.fixed_view::<3, 3>(0, 0), to_world.m11);
        if growth > 0.0 && linear == Mat3::identity() * growth {
            let material = self.current_material(place);
            self.contents
                .spheres
                .push((Sphere::new(apply(to_world, center).xyz(), radius * growth), material));
            return Ok(());
        }
        self.add_transformed(Sphere::new(center, radius), place, to_world)
    }

    pub(super) fn add_transformed(
        &mut self,
        shape: impl Shape + 'static,
        place: Place<'a>,
        to_world: &Mat4,
    ) -> Result<()> {
        let shape = Transformed::new(shape, to_world).map_err(|error| place.error(error))?;
        let material = self.current_material(place);
        self.contents.builder.shape(shape, material);
        Ok(())
    }

    fn plane(&mut self, place: Place<'a>, to_world: &Mat4) -> Result<()> {
        let record = self.record(&[("normal", Direction), ("offset", Number)])?;
        let (given, normal) = (record.vector("normal")?, record.direction("normal")?);
        let point = apply(to_world, *normal * (record.number("offset")? / given.dot(&normal))).xyz();
        let flattened = |_| place.error("the transforms flatten this plane; give scales that are not zero");
        let normal = direction(normal_matrix(to_world) * *normal).map_err(flattened)?;
        let material = self.current_material(place);
        self.contents.planes.push((Plane { normal, offset: normal.dot(&point) }, material));
        Ok(())
    }

    fn triangle(&mut self, place: Place<'a>, to_world: &Mat4) -> Result<()> {
        let record = self.record(&[("vertex0", Vector), ("vertex1", Vector), ("vertex2", Vector)])?;
        let corner =
            |key, uv| record.vector(key).map(|position| Vertex { position, uv, ..Vertex::default() });
        let corners =
            [corner("vertex0", Vec2::zeros())?, corner("vertex1", Vec2::x())?, corner("vertex2", Vec2::y())?];
        self.count_triangles(1, place)?;
        let material = self.current_material(place);
        self.contents.builder.mesh(Mesh::from_triangles([corners]).transformed(to_world), material);
        Ok(())
    }

    /// A face's own material, from an MTL file, wins over the scene's.
    fn mesh(&mut self, place: Place<'a>, to_world: &Mat4) -> Result<()> {
        let record = self.record(&[("obj_file", File)])?;
        let model = self.files.model(&record, "obj_file", self.reading.smooth)?;
        self.count_triangles(model.triangle_count(), place)?;
        for part in &model.parts {
            let own = &model.materials[part.material];
            let material = match own.name.is_empty() && own.color_map.is_none() {
                true => self.current_material(place),
                false if self.reading.for_ray_casting => {
                    Material::mapped_with(own, |at| Finish::RawPhong.bsdf(at))
                }
                false => Material::mapped(own),
            };
            let mesh = part.mesh.clone().transformed(to_world);
            self.contents
                .builder
                .part(Part { mesh, colors: part.colors.clone(), ..Part::default() }, material);
        }
        Ok(())
    }

    fn count_triangles(&mut self, more: usize, place: Place) -> Result<()> {
        self.contents.triangles += more;
        if self.contents.triangles > limits::TRIANGLES {
            let limit = limits::TRIANGLES / 1_000_000;
            return Err(
                place.error(format!("the scene is past the limit of {limit} million triangles; simplify it"))
            );
        }
        Ok(())
    }
}
