//! Indexed triangle meshes.

mod shapes;
mod split;
mod tangents;

use std::collections::HashMap;

use nalgebra::Vector3;

pub(crate) use self::split::split_vertices;
pub use self::tangents::orthonormal_tangent;
use crate::{math::*, transform::*};

/// The usual corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Which way the surface faces there.
    pub normal: Vec3,
    /// Its place on a texture: (0, 0) is the bottom left corner and (1, 1) the top right.
    pub uv: Vec2,
}

/// A [`Vertex`] that also knows which way the texture runs, for bump and normal maps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TangentVertex {
    /// Position, normal and uv.
    pub vertex: Vertex,
    /// `xyz` is the direction in which u grows; v grows along `w · normal × xyz`, with `w = ±1`.
    pub tangent: Vec4,
}

impl Vertex {
    /// The vertex moved by an affine `transform`, whose [`normal_matrix`] is `normals`.
    #[inline(always)]
    pub fn transformed(&self, transform: &Mat4, normals: &Mat3) -> Self {
        Self { position: apply(transform, self.position).xyz(), normal: normals * self.normal, uv: self.uv }
    }
}

/// Triangles that share vertices of any type. `Mesh::open` reads one from a file.
///
/// ```
/// # use raster_scene::prelude::*;
/// let mut snowman = Mesh::sphere(16);
/// snowman.append(Mesh::sphere(16).transformed(&(translation(vec3(0.0, 1.5, 0.0)) * scale(0.5))));
/// assert_eq!(snowman.bounds().max.y, 2.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh<V = Vertex> {
    /// The corners.
    pub vertices: Vec<V>,
    /// Three indices into `vertices` for each triangle, counter-clockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl<V> Default for Mesh<V> {
    fn default() -> Self {
        Self { vertices: Vec::new(), triangles: Vec::new() }
    }
}

impl<V> Mesh<V> {
    /// A mesh of separate triangles.
    pub fn from_triangles(triangles: impl IntoIterator<Item = [V; 3]>) -> Self {
        let vertices: Vec<V> = triangles.into_iter().flatten().collect();
        let triangles = (0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        Self { vertices, triangles }
    }

    /// The three corners of each triangle. Panics if an index is out of range.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = [&V; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|i| &self.vertices[i as usize]))
    }

    /// The same triangles with `f` applied to each vertex.
    pub fn map<W>(&self, f: impl FnMut(&V) -> W) -> Mesh<W> {
        Mesh { vertices: self.vertices.iter().map(f).collect(), triangles: self.triangles.clone() }
    }

    /// Adds the triangles of `other`.
    pub fn append(&mut self, other: Self) {
        if self.vertices.is_empty() {
            *self = other;
            return;
        }
        let base = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|i| base + i)));
        self.vertices.extend(other.vertices);
    }
}

impl Mesh {
    /// The box round the triangles. Vertices that no triangle uses do not count.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners().flatten().map(|vertex| vertex.position))
    }

    /// The box round the triangles that are not degenerate, which are those that can be seen.
    pub fn visible_bounds(&self) -> Bounds {
        let visible = self.triangles.iter().filter(|&&triangle| !self.is_degenerate(triangle));
        Bounds::of(visible.flatten().map(|&i| self.vertices[i as usize].position))
    }

    /// Whether a triangle's corners lie on one line, as nearly as floats can tell.
    pub fn is_degenerate(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = triangle.map(|i| self.vertices[i as usize].position.cast::<f64>());
        let longest_squared = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
        // Twice the area is the longest side times the height.
        self.area_vector(triangle).amax() <= f64::from(f32::EPSILON) * longest_squared
    }

    /// The mesh moved by an affine `transform`. Fronts stay fronts even if it mirrors.
    pub fn transformed(mut self, transform: &Mat4) -> Self {
        let normals = normal_matrix(transform);
        for vertex in &mut self.vertices {
            *vertex = vertex.transformed(transform, &normals);
            vertex.normal = unit(vertex.normal);
        }
        if transform.cast::<f64>().determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// The mesh moved and scaled so that its [visible bounds](Self::visible_bounds) have this `center`, and a
    /// longest side of `size`.
    pub fn fitted(self, center: Vec3, size: f32) -> Self {
        let bounds =
            Some(self.visible_bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or_else(|| self.bounds());
        let factor = size / bounds.size().max().max(f32::MIN_POSITIVE * size);
        // In two steps, so that a model far from the origin keeps its detail.
        self.transformed(&translation(-bounds.center())).transformed(&(translation(center) * scale(factor)))
    }

    /// Sets each normal to the area-weighted mean of the triangles that meet at its position.
    pub fn smooth_normals(&mut self) {
        for (i, normal) in self.surface_normals(&self.position_ids()).into_iter().enumerate() {
            self.vertices[i].normal = normal;
        }
    }

    /// Twice a triangle's area, along its normal. In doubles, since areas outgrow a float long before lengths.
    pub fn area_vector(&self, triangle: [u32; 3]) -> Vector3<f64> {
        let [a, b, c] = triangle.map(|i| self.vertices[i as usize].position.cast::<f64>());
        (b - a).cross(&(c - a))
    }

    /// For each vertex, the area-weighted mean normal of the triangles at all vertices with its entry in `position_ids`.
    pub fn surface_normals(&self, position_ids: &[usize]) -> Vec<Vec3> {
        let mut sums = vec![Vector3::zeros(); position_ids.len()];
        for &triangle in &self.triangles {
            let area = self.area_vector(triangle);
            triangle.iter().for_each(|&i| sums[position_ids[i as usize]] += area);
        }
        position_ids
            .iter()
            .map(|&id| sums[id].try_normalize(0.0).map_or(Vec3::z(), |normal| normal.cast()))
            .collect()
    }

    /// Real displacement: moves each vertex along its normal by `height(uv)`, and renews the normals.
    ///
    /// Vertices at one position move together, so seams in the uv or the normals do not tear open.
    /// A coarse mesh needs [`subdivided`](Self::subdivided) first, to have vertices where the detail is.
    pub fn displaced(mut self, height: impl Fn(Vec2) -> f32) -> Self {
        let position_ids = self.position_ids();
        let mut moves = vec![(Vec3::zeros(), 0.0); position_ids.len()];
        for (vertex, &id) in self.vertices.iter().zip(&position_ids) {
            moves[id].0 += unit(vertex.normal) * height(vertex.uv);
            moves[id].1 += 1.0;
        }
        let before = self.surface_normals(&position_ids);
        for (vertex, &id) in self.vertices.iter_mut().zip(&position_ids) {
            vertex.position += moves[id].0 / moves[id].1;
        }
        // Adding only the change keeps the smoothness, and the creases, that the normals had.
        for (i, after) in self.surface_normals(&position_ids).into_iter().enumerate() {
            self.vertices[i].normal = unit(unit(self.vertices[i].normal) + after - before[i]);
        }
        self
    }

    /// The same surface with each triangle cut into four at the middles of its edges.
    pub fn subdivided(&self) -> Self {
        let mut vertices = self.vertices.clone();
        let mut middles = HashMap::new();
        let mut middle = |i: u32, j: u32| {
            *middles.entry((i.min(j), i.max(j))).or_insert_with(|| {
                let (a, b) = (vertices[i as usize], vertices[j as usize]);
                let (position, uv) = ((a.position + b.position) / 2.0, (a.uv + b.uv) / 2.0);
                vertices.push(Vertex { position, normal: unit(a.normal + b.normal), uv });
                vertices.len() as u32 - 1
            })
        };
        let quarters = self.triangles.iter().flat_map(|&[a, b, c]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        });
        let triangles = quarters.collect();
        Self { vertices, triangles }
    }

    /// For each vertex, the index of the first one at the same position.
    fn position_ids(&self) -> Vec<usize> {
        let mut first = HashMap::with_capacity(self.vertices.len());
        // Adding zero turns −0 into +0.
        let key = |vertex: &Vertex| vertex.position.map(|c| (c + 0.0).to_bits());
        self.vertices.iter().enumerate().map(|(i, vertex)| *first.entry(key(vertex)).or_insert(i)).collect()
    }
}
