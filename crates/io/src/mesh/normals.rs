//! Making the normals that a file leaves out.

use std::sync::{Mutex, PoisonError};

use nalgebra::Vector3;
use raster_scene::{Mesh, Part, Vertex, fast, limits, math::*};
use rayon::prelude::*;

/// The cosine of 50°. That keeps a box sharp and makes an eight-sided cylinder round.
const CREASE: f32 = 0.643;
/// With more faces than this at a vertex, each is compared with their mean and not with all the others.
const MAX_VALENCE: usize = 32;
/// Positions in one thread's job.
const RUN: usize = 2048;

/// Which of its neighbours a face shares normals with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Smoothing {
    /// Those that meet it at less than the [`CREASE`] angle.
    #[default]
    ByAngle,
    /// None.
    Flat,
    /// Those in the same group.
    Group(u32),
}

/// The polygon that a triangle was cut from.
#[derive(Clone, Copy)]
pub(crate) struct Face {
    pub number: u32,
    pub smoothing: Smoothing,
}

/// A normal from a file at length 1, or zero if it has no direction.
pub(crate) fn unit_or_zero(normal: Vec3) -> Vec3 {
    direction(normal).map_or(Vec3::zeros(), UnitVec3::into_inner)
}

pub(crate) fn any_missing(vertices: &[Vertex]) -> bool {
    vertices.iter().any(|vertex| vertex.normal == Vec3::zeros())
}

/// Replaces each zero normal by the mean of the faces round it, weighted by their angles there.
///
/// `faces` has an entry for each triangle. Vertices with one entry in `position_ids` are one point of the surface.
/// It fails if memory is short.
pub(crate) fn fill(part: &mut Part, faces: &[Face], position_ids: &[u32]) -> Result<(), String> {
    let mesh = &part.mesh;
    limits::check_memory(80 * faces.len() as u64)?;
    let mut normals = corner_normals(mesh, faces, position_ids);
    let given = mesh.triangles.as_flattened().par_iter().map(|&i| mesh.vertices[i as usize].normal);
    let pairs = normals.par_iter_mut().zip(given).with_min_len(1 << 14);
    pairs.filter(|(_, given)| *given != Vec3::zeros()).for_each(|(normal, given)| *normal = given);
    set_at_corners(part, normals)
}

/// [`Part::set_corner_normals`], unless there is no memory for the vertices that it would make.
pub(crate) fn set_at_corners(part: &mut Part, normals: Vec<Vec3>) -> Result<(), String> {
    let mut latest = vec![Vec3::zeros(); part.mesh.vertices.len()];
    let corners = part.mesh.triangles.as_flattened().iter().zip(&normals);
    let changes =
        corners.filter(|&(&i, &normal)| std::mem::replace(&mut latest[i as usize], normal) != normal).count();
    limits::check_memory(80 * changes.max(latest.len()) as u64)?;
    part.set_corner_normals(normals);
    Ok(())
}

/// One triangle's share in the normal at one of its corners.
struct Wedge {
    /// Three times the triangle's index, plus 0, 1 or 2.
    corner: u32,
    smoothing: Smoothing,
    normal: Vec3,
    angle: f32,
}

fn corner_normals(mesh: &Mesh, faces: &[Face], position_ids: &[u32]) -> Vec<Vec3> {
    let position_of = |corner: u32| position_ids[mesh.triangles.as_flattened()[corner as usize] as usize];
    let ((face_normals, angles), buckets) = rayon::join(
        || rayon::join(|| face_normals(mesh, faces), || angles(mesh)),
        || Buckets::new(3 * faces.len() as u32, position_of),
    );
    let wedge = |&corner: &u32| {
        let triangle = corner as usize / 3;
        let angle = angles[triangle][corner as usize % 3];
        Wedge { corner, smoothing: faces[triangle].smoothing, normal: face_normals[triangle], angle }
    };
    let normals = Mutex::new(vec![Vec3::z(); 3 * faces.len()]);
    // Each job does a run of positions by itself, and then stores what it found.
    let runs = (0..buckets.len()).into_par_iter().step_by(RUN);
    runs.for_each_init(<(Vec<_>, Vec<_>)>::default, |(wedges, found), first| {
        for position in first..buckets.len().min(first + RUN) {
            wedges.clear();
            wedges.extend(buckets.get(position).iter().map(wedge));
            wedges.sort_by_key(|wedge| wedge.smoothing);
            wedges.chunk_by(|a, b| a.smoothing == b.smoothing).for_each(|group| average(group, found));
        }
        let mut normals = normals.lock().unwrap_or_else(PoisonError::into_inner);
        found.drain(..).for_each(|(corner, normal)| normals[corner as usize] = normal);
    });
    normals.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Lists the normals of corners that are at one position and of one smoothing.
fn average(wedges: &[Wedge], found: &mut Vec<(u32, Vec3)>) {
    let mean_of = |chosen: &dyn Fn(&Wedge) -> bool| {
        let sum: Vec3 =
            wedges.iter().filter(|wedge| chosen(wedge)).map(|wedge| wedge.normal * wedge.angle).sum();
        // Faces set back to back cancel.
        sum.try_normalize(1e-5)
    };
    let mean = mean_of(&|_| true);
    // Within half the crease angle of their mean, all are within the whole angle of each other.
    let half_crease = ((1.0 + CREASE) / 2.0).sqrt();
    let is_gentle = mean.is_some_and(|mean| wedges.iter().all(|wedge| wedge.normal.dot(&mean) > half_crease));
    if let Some(mean) = mean.filter(|_| is_gentle && wedges[0].smoothing != Smoothing::Flat) {
        return found.extend(wedges.iter().map(|wedge| (wedge.corner, mean)));
    }
    for wedge in wedges {
        let is_near = |normal: &Vec3| normal.dot(&wedge.normal) > CREASE;
        let shared = match wedge.smoothing {
            Smoothing::Flat => None,
            Smoothing::Group(_) => mean,
            Smoothing::ByAngle if wedges.len() > MAX_VALENCE => mean.filter(is_near),
            Smoothing::ByAngle => mean_of(&|other| is_near(&other.normal)),
        };
        let own = Some(wedge.normal).filter(|normal| *normal != Vec3::zeros());
        found.push((wedge.corner, shared.or(own).or(mean).unwrap_or(Vec3::z())));
    }
}

/// For each triangle the normal of its whole polygon, so that a warped quad shows no diagonal.
fn face_normals(mesh: &Mesh, faces: &[Face]) -> Vec<Vec3> {
    let mut normals = Vec::with_capacity(faces.len());
    for polygon in faces.chunk_by(|a, b| a.number == b.number) {
        let triangles = &mesh.triangles[normals.len()..][..polygon.len()];
        let area: Vector3<f64> = triangles.iter().map(|&triangle| mesh.area_vector(triangle)).sum();
        let normal = area.try_normalize(0.0).unwrap_or_default().cast();
        normals.extend(std::iter::repeat_n(normal, polygon.len()));
    }
    normals
}

/// The three angles of each triangle.
fn angles(mesh: &Mesh) -> Vec<[f32; 3]> {
    let of = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|i| mesh.vertices[i as usize].position.cast::<f64>());
        let between = |p: Vector3<f64>, q: Vector3<f64>| {
            let cosine = p.dot(&q) / (p.norm_squared() * q.norm_squared() + f64::MIN_POSITIVE).sqrt();
            let cosine = (cosine as f32).clamp(-1.0, 1.0);
            fast::atan2((1.0 - cosine * cosine).sqrt(), cosine)
        };
        let (at_a, at_b) = (between(b - a, c - a), between(a - b, c - b));
        [at_a, at_b, (std::f32::consts::PI - at_a - at_b).max(0.0)]
    };
    mesh.triangles.par_iter().with_min_len(4096).map(of).collect()
}

/// The numbers below some count, grouped by a small key with a counting sort.
struct Buckets {
    items: Vec<u32>,
    starts: Vec<u32>,
}

impl Buckets {
    fn new(count: u32, key: impl Fn(u32) -> u32) -> Self {
        let mut starts = vec![0; (0..count).map(&key).max().map_or(0, |most| most as usize + 2)];
        (0..count).for_each(|item| starts[key(item) as usize] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        // Each entry is now its bucket's end, and moves down to its start as the bucket fills.
        let mut items = vec![0; count as usize];
        for item in (0..count).rev() {
            let start = &mut starts[key(item) as usize];
            *start -= 1;
            items[*start as usize] = item;
        }
        Self { items, starts }
    }

    fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    fn get(&self, key: usize) -> &[u32] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
