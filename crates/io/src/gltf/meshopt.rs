//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use ::gltf::json::Value;
use meshoptimizer_rs::{Limits, Workspace, codec};

use crate::loader::Loader;

/// The view that `extension` describes, from its compressed bytes.
pub(super) fn decode(extension: &Value, source: &[u8], loader: &mut Loader) -> Result<Vec<u8>, String> {
    let [count, stride] = ["count", "byteStride"].map(|key| extension[key].as_u64().unwrap_or(0) as usize);
    loader.unpack(count.saturating_mul(stride))?;
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, ..Limits::default() });
    let damaged = |error| format!("its meshopt data is damaged or cut short ({error})");
    let mut bytes = match extension["mode"].as_str() {
        Some("ATTRIBUTES") => codec::decode_vertex_buffer(count, stride, source, workspace),
        Some("TRIANGLES") => codec::decode_index_buffer(count, stride, source, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, stride, source, workspace),
        _ => return Err("its meshopt mode is unknown".into()),
    }
    .map_err(damaged)?;
    let filter = match extension["filter"].as_str() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(_) => return Err("its meshopt filter is unknown".into()),
    };
    filter(&mut bytes, count, stride, workspace).map_err(damaged)?;
    Ok(bytes)
}
