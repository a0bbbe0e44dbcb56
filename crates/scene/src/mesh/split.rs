//! Turning values at the corners of triangles into values at vertices.

/// How many copies of a vertex are searched for an equal one. Without a bound, the hub of a large
/// fan would take quadratic time.
const SEARCH: usize = 8;

/// Gives each of `count` vertices the value of its corners, and copies it where they disagree.
///
/// `triangles` are renumbered. Returns, for each vertex old or new, the old one that it comes from,
/// and its value, which is `unused` if it has no corners.
pub(crate) fn split_vertices<T: Copy + PartialEq>(
    triangles: &mut [[u32; 3]],
    count: usize,
    corner_values: impl IntoIterator<Item = T>,
    unused: T,
) -> (Vec<u32>, Vec<T>) {
    let mut vertices: Vec<_> = (0..count as u32).map(|origin| (origin, None)).collect();
    // Each vertex heads a list of its copies, newest first.
    let mut next: Vec<Option<u32>> = vec![None; count];
    for (index, value) in triangles.as_flattened_mut().iter_mut().zip(corner_values) {
        let origin = *index;
        vertices[origin as usize].1.get_or_insert(value);
        let mut copies = std::iter::successors(Some(origin), |&i| next[i as usize]).take(SEARCH);
        *index = copies.find(|&i| vertices[i as usize].1 == Some(value)).unwrap_or_else(|| {
            let copy = vertices.len() as u32;
            vertices.push((origin, Some(value)));
            let older = next[origin as usize].replace(copy);
            next.push(older);
            copy
        });
    }
    vertices.into_iter().map(|(origin, value)| (origin, value.unwrap_or(unused))).unzip()
}
