//! Meshes together with their materials.

use crate::{AlphaMode, Error, Material, Mesh, Rgba, TangentVertex, math::*, mesh::split_vertices};

/// Triangles in several materials, as `raster::load` reads them from a file.
#[derive(Debug, Default)]
pub struct Model {
    /// The triangles, with every transform in the file applied. A loaded model has no empty part.
    pub parts: Vec<Part>,
    /// The materials that the parts use.
    pub materials: Vec<Material>,
    /// What was missing or left out, for the user to read. Each names its file.
    pub warnings: Vec<Error>,
}

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The triangles. Once loaded, all its numbers are finite and its normals have length 1.
    pub mesh: Mesh,
    /// An index into [`Model::materials`].
    pub material: usize,
    /// One for each vertex, as in [`TangentVertex::tangent`]. Present if the material
    /// [is bumpy](Material::is_bumpy).
    pub tangents: Option<Vec<Vec4>>,
    /// One for each vertex, in linear light. They multiply the material's colour and opacity.
    pub colors: Option<Vec<Rgba>>,
}

impl Model {
    /// The box round the triangles.
    pub fn bounds(&self) -> Bounds {
        self.parts.iter().fold(Bounds::EMPTY, |bounds, part| bounds.union(part.mesh.bounds()))
    }

    /// Whether `part` is of a material that is not wholly clear.
    pub fn is_visible(&self, part: &Part) -> bool {
        let material = &self.materials[part.material];
        match material.alpha_mode {
            AlphaMode::Opaque => true,
            AlphaMode::CutOut(threshold) => material.opacity >= threshold,
            AlphaMode::Blend => material.opacity > 0.0,
        }
    }

    /// The box round the triangles that can be seen: those that are neither degenerate nor wholly clear.
    pub fn visible_bounds(&self) -> Bounds {
        let visible = self.parts.iter().filter(|part| self.is_visible(part));
        visible.fold(Bounds::EMPTY, |bounds, part| bounds.union(part.mesh.visible_bounds()))
    }

    /// The number of triangles in all parts.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles.len()).sum()
    }

    /// Adds the parts, materials and warnings of `other`.
    pub fn append(&mut self, other: Self) {
        let base = self.materials.len();
        self.parts
            .extend(other.parts.into_iter().map(|part| Part { material: base + part.material, ..part }));
        self.materials.extend(other.materials);
        self.warnings.extend(other.warnings);
    }
}

/// A model of one part, in the default material.
impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        let parts = vec![Part { mesh, ..Part::default() }];
        Self { parts, materials: vec![Material::default()], ..Self::default() }
    }
}

impl Part {
    /// Computes the tangents, if there are none yet. See [`Mesh::with_tangents`].
    pub fn ensure_tangents(&mut self) {
        if self.tangents.is_none() {
            let (mesh, origins) = self.mesh.split_by_tangent();
            *self = self.gather(&origins, mesh.triangles);
            self.tangents =
                Some(mesh.vertices.iter().map(|TangentVertex { tangent, .. }| *tangent).collect());
        }
    }

    /// Sets the normal at each corner of each triangle, and copies vertices where their corners differ.
    pub fn set_corner_normals(&mut self, normals: Vec<Vec3>) {
        let mut triangles = std::mem::take(&mut self.mesh.triangles);
        let (origins, normals) = split_vertices(&mut triangles, self.mesh.vertices.len(), normals, Vec3::z());
        *self = self.gather(&origins, triangles);
        self.mesh.vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| vertex.normal = normal);
    }

    /// A part of `triangles`, whose vertices are copies of this part's at `origins`.
    pub fn gather(&self, origins: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Copy>(values: &[T], origins: &[u32]) -> Vec<T> {
            origins.iter().map(|&i| values[i as usize]).collect()
        }
        Self {
            mesh: Mesh { vertices: pick(&self.mesh.vertices, origins), triangles },
            material: self.material,
            tangents: self.tangents.as_deref().map(|tangents| pick(tangents, origins)),
            colors: self.colors.as_deref().map(|colors| pick(colors, origins)),
        }
    }
}
