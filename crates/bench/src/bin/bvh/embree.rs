//! Embree 4 with its default settings, through the few C functions that one mesh needs.
#![allow(unsafe_code)]

use std::{ffi::c_void, ptr};

use raster::prelude::Vec3;

use crate::Intersector;

type Handle = *mut c_void;

/// `RTCRayHit`.
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask_id_flags: [u32; 3],
    normal_u_v: [f32; 5],
    /// The primitive, the geometry, and two for instances.
    ids: [u32; 4],
}

#[link(name = "embree4")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const u8) -> Handle;
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcCommitScene(scene: Handle);
    fn rtcIntersect1(scene: Handle, ray: *mut RayHit, arguments: Handle);
}

const TRIANGLES: u32 = 0;
const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;

/// The scene lives until the program ends.
pub fn build(triangles: &[[Vec3; 3]]) -> Intersector {
    let corners = triangles.as_flattened();
    // SAFETY: these are the calls of Embree's tutorial, and each buffer is filled to the size asked for.
    let scene = unsafe {
        let device = rtcNewDevice(ptr::null());
        let (scene, mesh) = (rtcNewScene(device), rtcNewGeometry(device, TRIANGLES));
        let vertices =
            rtcSetNewGeometryBuffer(mesh, VERTEX_BUFFER, 0, FLOAT3, 12, corners.len()).cast::<Vec3>();
        let indices =
            rtcSetNewGeometryBuffer(mesh, INDEX_BUFFER, 0, UINT3, 12, triangles.len()).cast::<u32>();
        assert!(!vertices.is_null() && !indices.is_null(), "Embree refused the mesh");
        for (i, corner) in corners.iter().enumerate() {
            vertices.add(i).write(*corner);
            indices.add(i).write(i as u32);
        }
        rtcCommitGeometry(mesh);
        rtcAttachGeometry(scene, mesh);
        rtcCommitScene(scene);
        scene
    };
    Box::new(move |ray| {
        let mut query = RayHit {
            origin: ray.origin.into(),
            near: ray.near,
            direction: ray.direction.into(),
            time: 0.0,
            far: ray.far,
            mask_id_flags: [u32::MAX, 0, 0],
            normal_u_v: [0.0; 5],
            ids: [u32::MAX; 4],
        };
        // SAFETY: the scene is committed, and the query has the C layout.
        unsafe { rtcIntersect1(scene, &mut query, ptr::null_mut()) };
        query.far
    })
}
