//! Texture coordinates: cuts a surface into nearly flat charts and packs them into a square.

use crate::field::{Vec2, Vec3};
use crate::mesh::{Mesh, area_normal, turns};
use std::cmp::Reverse;

/// The side of the texture, in texels.
pub const SIZE: u32 = 1024;
/// Texels around each chart that belong to it alone, so that filtering does not mix charts.
pub const PADDING: f64 = 5.0;
/// Charts are packed on a grid with one `u128` for each row.
const GRID: usize = u128::BITS as usize;
const CELL: f64 = SIZE as f64 / GRID as f64;
/// The cosine of the steepest angle between a face and the plane of its chart.
const FLATNESS: f64 = 0.62;

/// Connected faces, with their corners projected onto a plane.
struct Chart {
    faces: Vec<usize>,
    corners: Vec<[Vec2; 3]>,
}

/// The corners of each face, in texels from the bottom left.
pub fn unwrap(mesh: &Mesh) -> Vec<[Vec2; 3]> {
    let charts = cut(mesh);
    let mut scales = (1..100).rev().map(|step| f64::from(step) * 5.0);
    scales.find_map(|scale| pack(&charts, scale)).expect("the charts fit at some scale")
}

/// Repeatedly takes the largest patch of the remaining faces that looks one way.
fn cut(mesh: &Mesh) -> Vec<Chart> {
    let edges = mesh.edges();
    let neighbours: Vec<_> = mesh.faces.iter().map(|&f| turns(f).map(|[a, b, _]| edges[&(b, a)].0)).collect();
    let normals: Vec<_> =
        mesh.faces.iter().map(|&face| area_normal(mesh.corners(face)).normalize()).collect();
    let centres: Vec<Vec3> = mesh.faces.iter().map(|&f| mesh.corners(f).iter().sum::<Vec3>() / 3.0).collect();
    let grow = |seed: usize, mut taken: Vec<bool>, avoid_overlap: bool| {
        let (mut patch, mut next) = (vec![seed], 0);
        taken[seed] = true;
        while let Some(&face) = patch.get(next) {
            for other in neighbours[face] {
                let hides = |&face: &usize| is_stacked(centres[face] - centres[other], normals[seed]);
                let fits = !taken[other] && normals[other].dot(&normals[seed]) > FLATNESS;
                if fits && !(avoid_overlap && patch.iter().any(hides)) {
                    taken[other] = true;
                    patch.push(other);
                }
            }
            next += 1;
        }
        patch
    };

    let mut taken = vec![false; mesh.faces.len()];
    let mut charts = Vec::new();
    loop {
        let free: Vec<_> = (0..taken.len()).filter(|&face| !taken[face]).collect();
        // Checking for overlap is slow and seldom matters, so seeds are compared without it.
        let seeds = free.iter().step_by(free.len() / 200 + 1);
        let Some(&seed) = seeds.max_by_key(|&&seed| grow(seed, taken.clone(), false).len()) else {
            return charts;
        };
        let patch = grow(seed, taken.clone(), true);
        patch.iter().for_each(|&face| taken[face] = true);
        charts.push(flatten(mesh, normals[seed], patch));
    }
}

/// Whether two faces `offset` apart lie on different sheets, like two turns of a spiral ramp:
/// they are close when seen along `normal`, yet no slope that a chart allows could join them.
fn is_stacked(offset: Vec3, normal: Vec3) -> bool {
    let across = offset.cross(&normal).norm();
    across < 0.15 && across < FLATNESS * offset.norm()
}

/// Charts stay upright, because the course's bump shader assumes one orientation everywhere.
fn flatten(mesh: &Mesh, normal: Vec3, faces: Vec<usize>) -> Chart {
    let right = Vec3::y().cross(&normal).try_normalize(1e-6).unwrap_or(Vec3::x());
    let up = normal.cross(&right);
    let flat = |&face: &usize| mesh.corners(mesh.faces[face]).map(|p| Vec2::new(p.dot(&right), p.dot(&up)));
    let corners: Vec<_> = faces.iter().map(flat).collect();
    let (low, _) = bounds(corners.as_flattened());
    Chart { faces, corners: corners.iter().map(|triangle| triangle.map(|p| p - low)).collect() }
}

/// The lowest and highest corner of the box around `points`.
pub fn bounds(points: &[Vec2]) -> (Vec2, Vec2) {
    points.iter().fold((points[0], points[0]), |(low, high), p| (low.inf(p), high.sup(p)))
}

/// Puts each chart, largest first, in the first gap that holds it. `scale` is in texels per unit.
fn pack(charts: &[Chart], scale: f64) -> Option<Vec<[Vec2; 3]>> {
    let mut footprints: Vec<_> = charts.iter().map(|chart| (chart, footprint(chart, scale))).collect();
    footprints.sort_by_key(|(_, rows)| Reverse(rows.iter().map(|row| row.count_ones()).sum::<u32>()));

    let mut used = [0u128; GRID];
    let mut texels = vec![[Vec2::zeros(); 3]; charts.iter().map(|chart| chart.faces.len()).sum()];
    for (chart, rows) in footprints {
        let slack = rows.iter().map(|row| row.leading_zeros()).min()?;
        let mut places = (0..=GRID - rows.len()).flat_map(|y| (0..=slack).map(move |x| (x, y)));
        let (x, y) =
            places.find(|&(x, y)| rows.iter().zip(&used[y..]).all(|(row, used)| (row << x) & used == 0))?;
        rows.iter().zip(&mut used[y..]).for_each(|(row, used)| *used |= row << x);
        let offset = (Vec2::new(f64::from(x), y as f64) * CELL).add_scalar(PADDING);
        for (&face, corners) in chart.faces.iter().zip(&chart.corners) {
            texels[face] = corners.map(|p| p * scale + offset);
        }
    }
    Some(texels)
}

/// The grid cells that a padded chart touches, one bit each.
fn footprint(chart: &Chart, scale: f64) -> Vec<u128> {
    let mut rows = Vec::new();
    for corners in &chart.corners {
        let (low, high) = bounds(corners);
        let first = (low * scale / CELL).map(|x| x as usize);
        let last = ((high * scale).add_scalar(2.0 * PADDING) / CELL).map(|x| x as usize);
        rows.resize(rows.len().max(last.y + 1), 0);
        let span = (first.x..=last.x).fold(0, |bits, x| bits | (1 << x));
        rows[first.y..=last.y].iter_mut().for_each(|row| *row |= span);
    }
    rows
}
