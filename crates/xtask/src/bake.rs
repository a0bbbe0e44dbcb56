//! Fills the textures: each texel finds its point on the cow and takes the paint there.

use crate::atlas::{PADDING, SIZE, bounds};
use crate::field::{Vec2, Vec3, project, rod, vec2};
use crate::model::Model;
use crate::paint::Paint;
use image::{GrayImage, Luma, Rgb, RgbImage};
use rayon::prelude::*;
use std::collections::VecDeque;

const SIDE: usize = SIZE as usize;

/// The colour texture and the height map.
pub fn bake(model: &Model) -> (RgbImage, GrayImage) {
    let paint_texel = |(texel, face): (usize, Option<usize>)| {
        let face = face?;
        // Outside the triangle barycentric coordinates extrapolate, so the padding continues the picture.
        let coordinates = barycentric(model.texels[face], centre(texel));
        let point =
            nalgebra::Matrix3::from_columns(&model.mesh.corners(model.mesh.faces[face])) * coordinates;
        let part = model.parts[face];
        Some((part.paint)(project(part.shape, point)))
    };
    let paints = flood(nearest_faces(model).into_par_iter().enumerate().map(paint_texel).collect());
    let at = |x: u32, y: u32| paints[((SIZE - 1 - y) * SIZE + x) as usize];
    let byte = |level: f64| level.round() as u8;
    (
        RgbImage::from_fn(SIZE, SIZE, |x, y| Rgb(at(x, y).colour.map(byte).into())),
        GrayImage::from_fn(SIZE, SIZE, |x, y| Luma([byte(at(x, y).height)])),
    )
}

fn centre(texel: usize) -> Vec2 {
    vec2((texel % SIDE) as f64, (texel / SIDE) as f64).add_scalar(0.5)
}

pub fn barycentric([a, b, c]: [Vec2; 3], p: Vec2) -> Vec3 {
    let areas = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (from - p).perp(&(to - p))));
    areas / areas.sum()
}

fn distance_to_triangle([a, b, c]: [Vec2; 3], p: Vec2) -> f64 {
    if barycentric([a, b, c], p).min() >= 0.0 {
        return 0.0;
    }
    let to_edge = |from: Vec2, to: Vec2| rod(p.push(0.0), (from.push(0.0), 0.0), (to.push(0.0), 0.0));
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a))
}

/// For each texel, the nearest face within the padding.
fn nearest_faces(model: &Model) -> Vec<Option<usize>> {
    let mut nearest = vec![(PADDING, None); SIDE * SIDE];
    for (face, &corners) in model.texels.iter().enumerate() {
        let (low, high) = bounds(&corners);
        let range = |axis: usize| (low[axis] - PADDING) as usize..(high[axis] + PADDING).ceil() as usize;
        for texel in range(1).flat_map(|y| range(0).map(move |x| y * SIDE + x)) {
            let distance = distance_to_triangle(corners, centre(texel));
            if distance < nearest[texel].0 {
                nearest[texel] = (distance, Some(face));
            }
        }
    }
    nearest.into_iter().map(|(_, face)| face).collect()
}

/// Spreads the charts' edges over the unused texels, which small mipmap levels average in.
fn flood(mut paints: Vec<Option<Paint>>) -> Vec<Paint> {
    let mut queue: VecDeque<_> = (0..paints.len()).filter(|&texel| paints[texel].is_some()).collect();
    while let Some(texel) = queue.pop_front() {
        let (x, y) = (texel % SIDE, texel / SIDE);
        for (x, y) in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
            if x < SIDE && y < SIDE && paints[y * SIDE + x].is_none() {
                paints[y * SIDE + x] = paints[texel];
                queue.push_back(y * SIDE + x);
            }
        }
    }
    paints.into_iter().flatten().collect()
}
