//! Copying vertices between parts, with all that belongs to them.

use crate::{Mesh, Part};

impl Part {
    /// A part of `triangles`, whose vertices are copies of this part's at `origins`.
    pub(crate) fn gather(&self, origins: &[u32], triangles: Vec<[u32; 3]>) -> Self {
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

/// Numbers the vertices that some triangles use from 0, in time that does not depend on how many
/// others there are.
#[derive(Default)]
pub(super) struct Renumbering {
    /// One more than the new number of each vertex. All zero between calls.
    numbers: Vec<u32>,
}

impl Renumbering {
    /// Renumbers `triangles`, and returns the old number of each new vertex.
    pub(super) fn apply(&mut self, triangles: &mut [[u32; 3]]) -> Vec<u32> {
        let mut origins = Vec::new();
        for index in triangles.as_flattened_mut() {
            if self.numbers.len() <= *index as usize {
                self.numbers.resize(*index as usize + 1, 0);
            }
            let number = &mut self.numbers[*index as usize];
            if *number == 0 {
                origins.push(*index);
                *number = origins.len() as u32;
            }
            *index = *number - 1;
        }
        origins.iter().for_each(|&origin| self.numbers[origin as usize] = 0);
        origins
    }
}

/// The light that a vertex colour of an OBJ or JSON file stands for. They are sRGB, from 0 to `white`.
pub(super) fn vertex_color(color: crate::Rgb, white: f32) -> crate::Rgb {
    crate::Encoding::Srgb.unpack(crate::Encoding::Linear.pack(color / white))
}

/// What white is among `channels`: some programs write 255 where others write 1.
pub(super) fn white_of(mut channels: impl Iterator<Item = f32>) -> f32 {
    if channels.any(|channel| channel >= 2.0) { 255.0 } else { 1.0 }
}
