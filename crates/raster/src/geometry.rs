//! What a draw is made of: triangles, lines or points.

use raster_scene::Mesh;

/// Vertices of any type, and how they are joined. A `&Mesh` converts to its triangles.
///
/// A primitive with an index that is out of range, or a position that is not finite, is skipped.
#[derive(Debug)]
pub struct Geometry<'a, In> {
    pub(crate) vertices: &'a [In],
    pub(crate) topology: Topology<'a>,
}

/// How vertices are joined. Widths and sizes are in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Topology<'a> {
    Triangles(&'a [[u32; 3]]),
    Wireframe(&'a [[u32; 3]], f32),
    Lines(&'a [[u32; 2]], f32),
    Points(usize, f32),
    /// One primitive that covers everything, for [`Pass::update`](crate::Pass::update).
    Screen,
}

impl<'a, In> Geometry<'a, In> {
    /// Filled triangles.
    pub fn triangles(vertices: &'a [In], triangles: &'a [[u32; 3]]) -> Self {
        Self { vertices, topology: Topology::Triangles(triangles) }
    }

    /// The edges of each triangle, as lines `width` pixels wide. Culling applies as to the triangles.
    pub fn wireframe(mesh: &'a Mesh<In>, width: f32) -> Self {
        Self { vertices: &mesh.vertices, topology: Topology::Wireframe(&mesh.triangles, width) }
    }

    /// Lines between pairs of vertices, `width` pixels wide. At width 1 a line lights one pixel in each
    /// column or row, as Bresenham's does.
    pub fn lines(vertices: &'a [In], lines: &'a [[u32; 2]], width: f32) -> Self {
        Self { vertices, topology: Topology::Lines(lines, width) }
    }

    /// A square of `size` pixels at each vertex.
    pub fn points(vertices: &'a [In], size: f32) -> Self {
        Self { vertices, topology: Topology::Points(vertices.len(), size) }
    }
}

impl<'a, In> From<&'a Mesh<In>> for Geometry<'a, In> {
    fn from(mesh: &'a Mesh<In>) -> Self {
        Self::triangles(&mesh.vertices, &mesh.triangles)
    }
}

impl<In> Clone for Geometry<'_, In> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<In> Copy for Geometry<'_, In> {}

impl Topology<'_> {
    /// How many primitives there are.
    pub fn count(self) -> usize {
        match self {
            Self::Triangles(triangles) | Self::Wireframe(triangles, _) => triangles.len(),
            Self::Lines(lines, _) => lines.len(),
            Self::Points(count, _) => count,
            Self::Screen => 1,
        }
    }

    /// The vertices of one primitive. A line or a point repeats its first.
    #[inline(always)]
    pub fn corners(self, primitive: usize) -> [usize; 3] {
        let [a, b, c] = match self {
            Self::Triangles(triangles) | Self::Wireframe(triangles, _) => triangles[primitive],
            Self::Lines(lines, _) => [lines[primitive][0], lines[primitive][1], lines[primitive][0]],
            Self::Points(..) | Self::Screen => [primitive as u32; 3],
        };
        [a as usize, b as usize, c as usize]
    }
}
