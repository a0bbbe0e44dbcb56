//! A mesh of one material, with all that its vertices carry.

use crate::{
    Mesh, Rgba, TangentVertex, animation::Rig, math::*, mesh::split_vertices, orthonormal_tangent,
    transform::normal_matrix,
};

/// Triangles of one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The triangles. Once loaded, all its numbers are finite and its normals have length 1.
    pub mesh: Mesh,
    /// An index into [`Model::materials`](crate::Model::materials).
    pub material: usize,
    /// One for each vertex, as in [`TangentVertex::tangent`]. Present if the material
    /// [is bumpy](crate::Material::is_bumpy).
    pub tangents: Option<Vec<Vec4>>,
    /// One for each vertex, in linear light. They multiply the material's colour and opacity.
    pub colors: Option<Vec<Rgba>>,
    /// The sets of texture coordinates [from 1 on](crate::Map::uv_set). Each has one for each vertex.
    pub more_uvs: Vec<Vec<Vec2>>,
    /// How it changes shape. Empty but in the meshes of a [`SceneGraph`](crate::SceneGraph).
    pub rig: Rig,
}

impl Part {
    /// Computes the tangents, if there are none yet. See [`Mesh::with_tangents`].
    pub fn ensure_tangents(&mut self) {
        self.ensure_tangents_along(&Mat3::identity());
    }

    /// The same for a normal map that is turned or mirrored by [`uv_transform`](crate::Material::bump_transform).
    pub fn ensure_tangents_along(&mut self, uv_transform: &Mat3) {
        if self.tangents.is_none() {
            let moved = (*uv_transform != Mat3::identity()).then(|| {
                let mut mesh = self.mesh.clone();
                mesh.vertices
                    .iter_mut()
                    .for_each(|vertex| vertex.uv = uv_transform.transform_vector(&vertex.uv));
                mesh
            });
            let (mesh, origins) = moved.as_ref().unwrap_or(&self.mesh).split_by_tangent();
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
            more_uvs: self.more_uvs.iter().map(|uvs| pick(uvs, origins)).collect(),
            rig: self.rig.gather(origins),
        }
    }

    /// Adds the vertices and triangles of `other`, which must carry the same lists and no rig.
    pub fn append(&mut self, other: Self) {
        self.mesh.append(other.mesh);
        self.colors.iter_mut().zip(other.colors).for_each(|(all, more)| all.extend(more));
        self.more_uvs.iter_mut().zip(other.more_uvs).for_each(|(all, more)| all.extend(more));
        self.tangents.iter_mut().zip(other.tangents).for_each(|(all, more)| all.extend(more));
    }

    /// The part moved by an affine `transform`. Fronts stay fronts even if it mirrors.
    pub fn transformed(mut self, transform: &Mat4) -> Self {
        let (normals, is_mirrored) = (normal_matrix(transform), mirrors(transform));
        (0..self.mesh.vertices.len()).for_each(|i| self.move_vertex(i, transform, &normals));
        self.turned_over_if(is_mirrored)
    }

    /// The part morphed by `weights` and then, if it has joints and `joint_matrices` are given, skinned.
    /// The result has no rig.
    pub fn deformed(&self, weights: &[f32], joint_matrices: Option<&[Mat4]>) -> Self {
        let (mesh, tangents, colors) = (self.mesh.clone(), self.tangents.clone(), self.colors.clone());
        let more_uvs = self.more_uvs.clone();
        let mut part =
            Self { mesh, material: self.material, tangents, colors, more_uvs, rig: Rig::default() };
        part.morph(&self.rig, weights);
        if let Some(joints) = joint_matrices.filter(|_| !self.rig.influences.is_empty()) {
            let mut is_mirrored = false;
            for i in 0..part.mesh.vertices.len() {
                let transform = self.rig.skin_matrix(i, joints);
                part.move_vertex(i, &transform, &normal_matrix(&transform));
                is_mirrored |= i == 0 && mirrors(&transform);
            }
            part = part.turned_over_if(is_mirrored);
        }
        if self.rig.is_flat {
            let normal = |&triangle| part.mesh.area_vector(triangle).try_normalize(0.0);
            let faces =
                part.mesh.triangles.iter().map(|triangle| normal(triangle).map_or(Vec3::z(), |n| n.cast()));
            part.set_corner_normals(faces.flat_map(|normal| [normal; 3]).collect());
        }
        part
    }

    /// Morphing: `p + Σ wᵢ Δpᵢ`, and likewise for all else that a vertex carries.
    fn morph(&mut self, rig: &Rig, weights: &[f32]) {
        let vertices = &mut self.mesh.vertices;
        for (target, &w) in rig.targets.iter().zip(weights).filter(|&(_, &w)| w != 0.0) {
            vertices.iter_mut().zip(&target.positions).for_each(|(v, delta)| v.position += delta * w);
            vertices.iter_mut().zip(&target.normals).for_each(|(v, delta)| v.normal += delta * w);
            vertices.iter_mut().zip(&target.uvs).for_each(|(v, delta)| v.uv += delta * w);
            for (tangent, delta) in self.tangents.iter_mut().flatten().zip(&target.tangents) {
                *tangent += delta.push(0.0) * w;
            }
            for (color, delta) in self.colors.iter_mut().flatten().zip(&target.colors) {
                *color += Rgba::from([delta.x, delta.y, delta.z, delta.w]) * w;
            }
        }
        if !rig.targets.is_empty() {
            vertices.iter_mut().for_each(|vertex| vertex.normal = unit(vertex.normal));
            for Rgba { rgb, alpha } in self.colors.iter_mut().flatten() {
                (*rgb, *alpha) = (rgb.map(|channel| channel.clamp(0.0, 1.0)), alpha.clamp(0.0, 1.0));
            }
        }
    }

    fn move_vertex(&mut self, index: usize, transform: &Mat4, normals: &Mat3) {
        let vertex = &mut self.mesh.vertices[index];
        *vertex = vertex.transformed(transform, normals);
        vertex.normal = unit(vertex.normal);
        if let Some(tangent) = self.tangents.as_mut().and_then(|tangents| tangents.get_mut(index)) {
            let along = transform.fixed_view::<3, 3>(0, 0) * tangent.xyz();
            *tangent = orthonormal_tangent(along.push(tangent.w), vertex.normal);
        }
    }

    /// A mirror reverses both the winding and the handedness of the TBN basis.
    fn turned_over_if(mut self, is_mirrored: bool) -> Self {
        if is_mirrored {
            self.mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            self.tangents.iter_mut().flatten().for_each(|tangent| tangent.w = -tangent.w);
        }
        self
    }
}

fn mirrors(transform: &Mat4) -> bool {
    transform.fixed_view::<3, 3>(0, 0).into_owned().cast::<f64>().determinant() < 0.0
}
