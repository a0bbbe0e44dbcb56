//! Simple shapes, for pictures that need no files.

use std::f32::consts::{PI, TAU};

use super::{Mesh, Vertex};
use crate::math::*;

impl Mesh {
    /// A grid of `columns` by `rows` cells over uv's unit square, with `surface(uv)` giving each position
    /// and normal. The front is the side from which u runs right and v up.
    pub fn grid(columns: u32, rows: u32, surface: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let mut mesh = Self::default();
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = surface(uv);
            mesh.vertices.push(Vertex { position, normal, uv });
            if row < rows && column < columns {
                let (low, high) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
                mesh.triangles.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
            }
        }
        mesh
    }

    /// The parallelogram `center ± right ± up`, which faces along `right × up`.
    pub fn quad(center: Vec3, right: Vec3, up: Vec3) -> Self {
        let normal = unit(unit(right).cross(&unit(up)));
        Self::grid(1, 1, |uv| (center + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0), normal))
    }

    /// The cube from −1 to 1, with the whole texture on each face.
    pub fn cube() -> Self {
        let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
        let mut cube = Self::default();
        for (right, up) in [(x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z)] {
            cube.append(Self::quad(right.cross(&up), right, up));
        }
        cube
    }

    /// The sphere of radius 1, with `rings` bands from pole to pole.
    pub fn sphere(rings: u32) -> Self {
        Self::grid(2 * rings.max(2), rings.max(2), |uv| {
            let (sin, cos) = (PI * uv.y).sin_cos();
            // Rounding would otherwise leave a pinhole at the top.
            let radius = if uv.y < 1.0 { sin } else { 0.0 };
            let point = round_y(uv.x) * radius - Vec3::y() * cos;
            (point, point)
        })
    }

    /// A ring of radius 1 round the y axis, whose tube has radius `thickness` and `segments` sides.
    pub fn torus(thickness: f32, segments: u32) -> Self {
        Self::grid(2 * segments.max(3), segments.max(3), |uv| {
            let (outwards, (sin, cos)) = (round_y(uv.x), (TAU * uv.y.fract()).sin_cos());
            let normal = outwards * cos + Vec3::y() * sin;
            (outwards + normal * thickness, normal)
        })
    }
}

/// The unit circle about the y axis. One whole turn lands exactly on the start, so seams close.
fn round_y(turns: f32) -> Vec3 {
    let (sin, cos) = (TAU * turns.fract()).sin_cos();
    vec3(-sin, 0.0, -cos)
}
