//! Working out the surfaces at hits on meshes, in vectorised loops.
//!
//! Each step is the scalar tracers' own code, in a loop over the paths. Whatever is too rare for that is left over, for
//! [`Objects::interaction`](crate::objects::Objects::interaction).

use raster_scene::{Rgb, Vertex, brdf::Lambert, inline, math::*};

use super::{
    maps::{BatchSampler, Footprints},
    state::Wavefront,
};
use crate::{
    Bsdf, Interaction, Surface,
    batch::{BATCH, Column, Rays, Triples, padded, select},
    material::{Mapped, tbn},
    objects::Objects,
    shape::{FacePlane, Triangle},
};

/// Fewer hits on a mapped material are quicker one by one.
const FEWEST: usize = 3;

/// The triangle that each path has hit, with one array for each number. Other paths keep earlier triangles.
#[repr(C)]
pub struct TriangleHits {
    positions: [Triples; 3],
    normals: [Triples; 3],
    plane_normal: Triples,
    margin: Column,
    object: Column<u32>,

    /// The rest is only for mapped materials.
    uvs: [[Column; 2]; 3],
    footprints: Footprints,
    sampler: Option<Box<BatchSampler>>,
    /// 1 where there is a normal or height map; the normal that it gives; and the mesh's own tangent.
    is_bumpy: Column<u32>,
    mapped_normal: Triples,
    tangent: Triples,
    handedness: Column,
}

impl TriangleHits {
    pub const ZERO: Self = Self {
        positions: [Triples::ZERO; 3],
        normals: [Triples::ZERO; 3],
        plane_normal: Triples::ZERO,
        margin: [0.0; _],
        object: [0; _],
        uvs: [[[0.0; _]; 2]; 3],
        footprints: Footprints::ZERO,
        sampler: None,
        is_bumpy: [0; _],
        mapped_normal: Triples::ZERO,
        tangent: Triples::ZERO,
        handedness: [0.0; _],
    };

    /// Stores the surfaces at the hits on meshes, or adds their paths to `wave.left_over`.
    #[inline(always)]
    pub(super) fn interact(&mut self, wave: &mut Wavefront, objects: &Objects) {
        let (mut on_meshes, mut plain, mut mapped) = ([0; BATCH], [0; BATCH], [0; BATCH]);
        let on_meshes = select(wave.count, &mut on_meshes, |i| wave.rays.target[i] == Rays::MESH);
        if on_meshes.is_empty() {
            return;
        }
        let (mut plain_count, mut mapped_count) = (0, 0);
        for &path in on_meshes {
            let is_plain = objects.is_plain[self.load(path.into(), &wave.rays, objects)];
            (plain[plain_count], mapped[mapped_count]) = (path, path);
            (plain_count, mapped_count) =
                (plain_count + usize::from(is_plain), mapped_count + usize::from(!is_plain));
        }
        for i in plain[..plain_count].iter().map(|&path| usize::from(path)) {
            wave.set_bsdf(
                i,
                objects.materials[self.object[i] as usize].as_plain().expect("it is plain"),
                1.0,
            );
        }
        let is_bumpy = mapped_count > 0 && self.read_maps(wave, objects, &mut mapped[..mapped_count]);

        let is_second_bounce = if is_bumpy {
            self.store_geometry(wave, inline!(|i, surface: &Surface| self.bumped_normal(i, surface)))
        } else {
            self.store_geometry(wave, inline!(|_, surface: &Surface| surface.shading_normal))
        };
        wave.second_bounces
            .extend(on_meshes.iter().map(|&i| usize::from(i)).filter(|&i| is_second_bounce[i] != 0));
    }

    /// Copies the triangle that path `i` has hit, and returns its object.
    #[inline(always)]
    fn load(&mut self, i: usize, rays: &Rays, objects: &Objects) -> usize {
        let (object, (plane, vertices)) =
            (objects.meshes.part_of(rays.piece[i]), objects.meshes.face(rays.piece[i]));
        for (corner, vertex) in vertices.into_iter().enumerate() {
            self.positions[corner].set(i, vertex.position);
            self.normals[corner].set(i, vertex.normal);
            if objects.has_maps {
                [self.uvs[corner][0][i], self.uvs[corner][1][i]] = vertex.uv.into();
            }
        }
        self.plane_normal.set(i, plane.normal);
        (self.margin[i], self.object[i]) = (plane.margin, object as u32);
        object
    }

    /// The compiler leaves out the parts of it that a loop does not use.
    #[inline(always)]
    fn surface(&self, i: usize, rays: &Rays) -> Surface {
        let vertex = inline!(|corner: usize| Vertex {
            position: self.positions[corner].get(i),
            normal: self.normals[corner].get(i),
            uv: vec2(self.uvs[corner][0][i], self.uvs[corner][1][i]),
        });
        let (a, b, c) = (vertex(0), vertex(1), vertex(2));
        let plane = FacePlane { normal: self.plane_normal.get(i), margin: self.margin[i] };
        let uv_gradients = Triangle([a, b, c]).uv_gradients();
        Surface { uv_gradients, ..plane.surface([&a, &b, &c], rays.hit(i).coordinates) }
    }

    /// Gives these `paths` the BRDFs that their maps describe, and returns whether any is bumpy.
    #[inline(always)]
    fn read_maps(&mut self, wave: &mut Wavefront, objects: &Objects, paths: &mut [u16]) -> bool {
        self.store_footprints(wave);
        self.is_bumpy = [0; BATCH];
        let (object, mut is_bumpy) = (self.object, false);
        let object = |path: &u16| object[usize::from(*path)] as usize;
        paths.sort_unstable_by_key(object);
        for paths in paths.chunk_by(|a, b| object(a) == object(b)) {
            let part = object(&paths[0]);
            let mapped = objects.materials[part].as_mapped().filter(|_| objects.meshes.has_one_uv_set(part));
            match mapped {
                Some(mapped) if paths.len() >= FEWEST => {
                    self.read_material(wave, objects, mapped, paths);
                    is_bumpy |= mapped.maps.is_bumpy();
                }
                _ => wave.left_over.extend(paths),
            }
        }
        is_bumpy
    }

    #[inline(always)]
    fn store_footprints(&mut self, wave: &Wavefront) {
        for i in 0..padded(wave.count) {
            let width = wave.cone(i).after(wave.rays.far[i]).width.abs();
            let own = self.surface(i, &wave.rays).footprint(wave.rays.direction.get(i), width);
            self.footprints.set(i, own);
        }
    }

    #[inline(always)]
    fn read_material(&mut self, wave: &mut Wavefront, objects: &Objects, mapped: Mapped, paths: &[u16]) {
        let sampler = self.sampler.get_or_insert_with(BatchSampler::new);
        sampler.read(mapped.maps, mapped.filter, &self.footprints, paths);
        for (place, &path) in paths.iter().enumerate() {
            let (i, hit) = (usize::from(path), wave.rays.hit(path.into()));
            let Surface { tangent, color, .. } = objects.meshes.attributes(
                Surface::new(Vec3::zeros(), Vec3::z(), 0.0),
                hit.piece,
                hit.coordinates,
            );
            let point = sampler.point(mapped.maps, place);
            let bsdf = mapped.bsdf(point, color.rgb);
            if point.emission == Rgb::BLACK && bsdf.is_common() {
                wave.set_bsdf(i, &bsdf, point.occlusion);
            } else {
                wave.left_over.push(path);
            }
            if mapped.maps.is_bumpy() {
                self.mapped_normal.set(i, point.normal);
                self.tangent.set(i, tangent.xyz());
                (self.handedness[i], self.is_bumpy[i]) = (tangent.w, 1);
            }
        }
    }

    #[inline(always)]
    fn bumped_normal(&self, i: usize, surface: &Surface) -> Vec3 {
        let along = self.tangent.get(i);
        let tangent = vec4(along.x, along.y, along.z, self.handedness[i]);
        let bumped = tbn(&Surface { tangent, ..*surface }).to_world(self.mapped_normal.get(i));
        if self.is_bumpy[i] != 0 { bumped } else { surface.shading_normal }
    }

    /// Stores the geometry of every hit, whose normal after any map is `shading_normal(i, surface)`. Returns 1 for
    /// each [second bounce](Interaction::is_second_bounce).
    #[inline(always)]
    fn store_geometry(
        &self,
        wave: &mut Wavefront,
        shading_normal: impl Fn(usize, &Surface) -> Vec3,
    ) -> Column<u32> {
        let mut is_second_bounce = [0; BATCH];
        for (i, is_second_bounce) in is_second_bounce[..padded(wave.count)].iter_mut().enumerate() {
            let (ray, surface) = (wave.rays.ray(i), self.surface(i, &wave.rays));
            let look = (Bsdf::Lambert(Lambert::new(Rgb::BLACK)), shading_normal(i, &surface));
            let at = Interaction::new(&ray, ray.far, surface, 0, look, Rgb::BLACK);
            wave.set_geometry(i, &at);
            *is_second_bounce = u32::from(at.is_second_bounce);
        }
        is_second_bounce
    }
}
