//! What a draw is made of: triangles, lines or points.

use std::ops::Deref;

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
    /// Each instance goes through the sizes again.
    SizedPoints(usize, &'a [f32]),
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

    /// A square at each vertex, of the size in pixels that `sizes` has for it.
    ///
    /// # Panics
    /// If there are not as many sizes as vertices.
    #[track_caller]
    pub fn sized_points(vertices: &'a [In], sizes: &'a [f32]) -> Self {
        assert_eq!(sizes.len(), vertices.len(), "give one size for each point");
        Self { vertices, topology: Topology::SizedPoints(vertices.len(), sizes) }
    }

    /// `count` copies of a mesh or other geometry, for one draw. The vertex shader is given each vertex
    /// [with its IDs](Numbered), and puts each instance in its own place.
    ///
    /// ```
    /// # use raster::prelude::*;
    /// let (cube, camera) = (Mesh::cube(), Camera::orthographic(20.0, 1.0, -9.0, 9.0)?);
    /// let places = [-5.0, 0.0, 5.0].map(|x| camera.vertex_stage(translation(vec3(x, 0.0, 0.0))));
    /// Frame::new(64, 64)?.draw(Geometry::instanced(&cube, 3), |v| places[v.instance_id](v), shaders::normal);
    /// # Ok::<(), raster::Error>(())
    /// ```
    pub fn instanced(geometry: impl Into<Self>, count: usize) -> Instances<'a, In> {
        Instances { geometry: geometry.into(), count }
    }

    /// One [instance](Self::instanced), for a vertex shader that wants the vertex ID.
    pub fn numbered(geometry: impl Into<Self>) -> Instances<'a, In> {
        Self::instanced(geometry, 1)
    }
}

/// Copies of some geometry; see [`Geometry::instanced`].
#[derive(Debug)]
pub struct Instances<'a, In> {
    pub(crate) geometry: Geometry<'a, In>,
    pub(crate) count: usize,
}

/// A vertex of [`Instances`], to which it dereferences.
#[derive(Debug)]
pub struct Numbered<'a, In> {
    pub(crate) vertex: &'a In,
    /// Its index among the geometry's vertices.
    pub vertex_id: usize,
    /// Which copy it belongs to, from 0.
    pub instance_id: usize,
}

impl<In> Deref for Numbered<'_, In> {
    type Target = In;

    #[inline(always)]
    fn deref(&self) -> &In {
        self.vertex
    }
}

/// What a draw takes, whose vertex shader is given an `In`: a `&Mesh`, a [`Geometry`] or [`Instances`].
#[diagnostic::on_unimplemented(note = "draw a `&Mesh`, or make a `Geometry` of your own vertices")]
pub trait Drawable<'a, In>: Sized {
    /// The type of the geometry's own vertices.
    #[doc(hidden)]
    type Vertex: Sync + 'a;

    #[doc(hidden)]
    fn instances(self) -> Instances<'a, Self::Vertex>;

    /// `shade` of the vertex shader's argument for one vertex.
    #[doc(hidden)]
    fn with_input<R>(vertex: Numbered<'a, Self::Vertex>, shade: impl FnOnce(&In) -> R) -> R;
}

impl<'a, In: Sync + 'a, G: Into<Geometry<'a, In>>> Drawable<'a, In> for G {
    type Vertex = In;

    fn instances(self) -> Instances<'a, In> {
        Geometry::numbered(self)
    }

    #[inline(always)]
    fn with_input<R>(vertex: Numbered<'a, In>, shade: impl FnOnce(&In) -> R) -> R {
        shade(vertex.vertex)
    }
}

impl<'a, In: Sync> Drawable<'a, Numbered<'a, In>> for Instances<'a, In> {
    type Vertex = In;

    fn instances(self) -> Self {
        self
    }

    #[inline(always)]
    fn with_input<R>(vertex: Numbered<'a, In>, shade: impl FnOnce(&Numbered<'a, In>) -> R) -> R {
        shade(&vertex)
    }
}

impl<In> Clone for Instances<'_, In> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<In> Copy for Instances<'_, In> {}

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

impl<'a> Topology<'a> {
    #[inline(always)]
    pub fn is_points(self) -> bool {
        matches!(self, Self::Points(..) | Self::SizedPoints(..))
    }

    /// The indices of all its primitives, if it has any.
    pub fn indices(self) -> Option<&'a [u32]> {
        match self {
            Self::Triangles(triangles) | Self::Wireframe(triangles, _) => Some(triangles.as_flattened()),
            Self::Lines(lines, _) => Some(lines.as_flattened()),
            Self::Points(..) | Self::SizedPoints(..) | Self::Screen => None,
        }
    }

    /// The same kind of primitive, with other [`indices`](Self::indices).
    pub fn with_indices(self, indices: &'a [u32]) -> Self {
        match self {
            Self::Triangles(_) => Self::Triangles(indices.as_chunks().0),
            Self::Wireframe(_, width) => Self::Wireframe(indices.as_chunks().0, width),
            Self::Lines(_, width) => Self::Lines(indices.as_chunks().0, width),
            Self::Points(..) | Self::SizedPoints(..) | Self::Screen => self,
        }
    }

    /// How many primitives there are.
    pub fn count(self) -> usize {
        match self {
            Self::Triangles(triangles) | Self::Wireframe(triangles, _) => triangles.len(),
            Self::Lines(lines, _) => lines.len(),
            Self::Points(count, _) | Self::SizedPoints(count, _) => count,
            Self::Screen => 1,
        }
    }

    /// The vertices of one primitive. A line or a point repeats its first.
    #[inline(always)]
    pub fn corners(self, primitive: usize) -> [u32; 3] {
        match self {
            Self::Triangles(triangles) | Self::Wireframe(triangles, _) => triangles[primitive],
            Self::Lines(lines, _) => [lines[primitive][0], lines[primitive][1], lines[primitive][0]],
            Self::Points(..) | Self::SizedPoints(..) | Self::Screen => [primitive as u32; 3],
        }
    }
}
