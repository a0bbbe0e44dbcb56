//! Triangulating polygons: as a fan if convex, and otherwise by ear clipping.

use nalgebra::{Vector2, Vector3};
use raster_scene::Vertex;

/// The most corners of a concave polygon. Ear clipping can take quadratic time or worse.
pub(crate) const CONCAVE_CORNERS: usize = 4096;

/// A concave polygon has more than [`CONCAVE_CORNERS`].
pub(crate) struct TooManyCorners;

/// Holds the buffers that all polygons share.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: earcut::Earcut<f64>,
    outline: Vec<Vector2<f64>>,
    ears: Vec<u32>,
}

impl Triangulator {
    /// Adds triangles that cover the polygon with these `corners` and wind the same way.
    pub(crate) fn triangulate(
        &mut self,
        corners: &[u32],
        vertices: &[Vertex],
        triangles: &mut Vec<[u32; 3]>,
    ) -> Result<(), TooManyCorners> {
        if corners.len() == 3 || self.flatten(corners, vertices).is_fan() {
            triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
            return Ok(());
        }
        if corners.len() > CONCAVE_CORNERS {
            return Err(TooManyCorners);
        }
        self.earcut.earcut(self.outline.iter().map(|p| [p.x, p.y]), &[], &mut self.ears);
        for &[a, b, c] in self.ears.as_chunks().0 {
            let [p, q, r] = [a, b, c].map(|i| self.outline[i as usize]);
            let ear = if (q - p).perp(&(r - p)) < 0.0 { [a, c, b] } else { [a, b, c] };
            triangles.push(ear.map(|i| corners[i as usize]));
        }
        Ok(())
    }

    /// Sets the outline: the polygon seen counter-clockwise along its main axis, from its first corner.
    fn flatten(&mut self, corners: &[u32], vertices: &[Vertex]) -> &Self {
        let position = |i: u32| vertices[i as usize].position.cast::<f64>();
        let offset = |i: u32| position(i) - position(corners[0]);
        let normal: Vector3<f64> =
            corners.windows(2).map(|edge| offset(edge[0]).cross(&offset(edge[1]))).sum();
        let axis = normal.iamax();
        let project =
            |p: Vector3<f64>| Vector2::new(p[(axis + 1) % 3], p[(axis + 2) % 3] * normal[axis].signum());
        self.outline.clear();
        self.outline.extend(corners.iter().map(|&i| project(offset(i))));
        self
    }

    /// Whether no triangle of the fan from the first corner is turned over, as in any convex polygon.
    fn is_fan(&self) -> bool {
        // Rounding in the file dents straight and finely curved edges, by far too little to see.
        let areas = || self.outline.windows(2).map(|edge| edge[0].perp(&edge[1]));
        -areas().map(|area| area.min(0.0)).sum::<f64>() <= 1e-6 * areas().sum::<f64>().abs()
    }
}
