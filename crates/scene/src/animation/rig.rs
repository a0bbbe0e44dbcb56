//! The two ways in which a mesh changes shape: morph targets, and linear blend skinning.

use crate::math::*;

/// What ties a [`Part`](crate::Part)'s vertices to a pose. Each inner list has an entry for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rig {
    /// The other shapes that the part can be blended towards.
    pub targets: Vec<MorphTarget>,
    /// Each vertex's first joint, each vertex's second joint, and so on. A vertex's weights add up to 1.
    pub influences: Vec<Vec<Influence>>,
    /// Whether the normals are those of the faces, and must be made again when the shape changes.
    pub is_flat: bool,
}

/// Another shape, as differences from the mesh's own. A list is empty if nothing in it differs.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec4>,
}

/// How strongly one joint pulls a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into [`Skin::joints`].
    pub joint: u32,
    /// From 0 to 1.
    pub weight: f32,
}

/// A skeleton: the nodes that a mesh's vertices follow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// The nodes.
    pub joints: Vec<usize>,
    /// For each joint, the way from the mesh as it was modelled into that joint's space.
    pub inverse_bind_matrices: Vec<Mat4>,
}

impl Skin {
    /// For each joint, the matrix that carries a vertex along with it: into the joint's space as the skeleton was
    /// bound, and out again as it now stands.
    pub fn joint_matrices(&self, node_to_world: &[Mat4]) -> Vec<Mat4> {
        let joints = self.joints.iter().zip(&self.inverse_bind_matrices);
        joints.map(|(&node, inverse_bind)| node_to_world[node] * inverse_bind).collect()
    }
}

impl Rig {
    /// Linear blend skinning: a vertex moves by the weighted mean of its joints' matrices, `Σ wⱼ Mⱼ`.
    pub fn skin_matrix(&self, vertex: usize, joint_matrices: &[Mat4]) -> Mat4 {
        let influences = self.influences.iter().map(|list| list[vertex]);
        influences.map(|Influence { joint, weight }| joint_matrices[joint as usize] * weight).sum()
    }

    /// The rig of copies of the vertices at `origins`.
    pub(crate) fn gather(&self, origins: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], origins: &[u32]) -> Vec<T> {
            origins.iter().map_while(|&i| values.get(i as usize).copied()).collect()
        }
        let target = |target: &MorphTarget| MorphTarget {
            positions: pick(&target.positions, origins),
            normals: pick(&target.normals, origins),
            tangents: pick(&target.tangents, origins),
            uvs: pick(&target.uvs, origins),
            colors: pick(&target.colors, origins),
        };
        Self {
            targets: self.targets.iter().map(target).collect(),
            influences: self.influences.iter().map(|list| pick(list, origins)).collect(),
            is_flat: self.is_flat,
        }
    }
}
