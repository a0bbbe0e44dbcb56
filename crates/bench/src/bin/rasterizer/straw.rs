//! A workload that the yardstick lacks: long, thin triangles, which miss nearly all of their bounding boxes.

use std::hash::{DefaultHasher, Hash, Hasher};

use raster::prelude::*;

/// 5,000 straws as OBJ text. In task 3's view at 1080p, each is a few pixels wide and hundreds long.
pub fn obj(seed: u32) -> String {
    let straw = |number: u32| {
        let point = |which: u8| Vec3::from_fn(|axis, _| random((seed, number, which, axis)));
        let (foot, tip) = (1.5 * point(0), 1.5 * point(1));
        let corners = [foot, foot + 0.01 * point(2), tip];
        let normal = (corners[1] - foot).cross(&(tip - foot)).normalize();
        let vertices = corners.map(|p| format!("v {0} {1} {2}\nvt {0} {1}\n", p.x, p.y, p.z)).concat();
        let face = [1, 2, 3].map(|corner| format!(" {0}/{0}/{1}", 3 * number + corner, number + 1)).concat();
        format!("{vertices}vn {} {} {}\nf{face}\n", normal.x, normal.y, normal.z)
    };
    (0..5000).map(straw).collect()
}

/// A number from −1 to 1.
fn random(key: impl Hash) -> f32 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    hasher.finish() as i32 as f32 / i32::MAX as f32
}
