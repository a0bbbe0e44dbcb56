use raster::{Image, Rgb, math::*};

use crate::given::screen::*;

pub fn inside_triangle(point: Vec2, corners: [Vec2; 3]) -> bool {
    let sides = sides(point, corners);
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}

pub fn rasterize_triangle(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    rasterize(triangle, image, depths, 0.5);
}

pub fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    for y in 0..image.height() {
        for x in 0..image.width() {
            for point in OFFSETS.map(|offset| offset + vec2(x as f32, y as f32)) {
                let covering = triangles.iter().filter(|triangle| inside_triangle(point, triangle.corners));
                let nearest = covering.min_by(|a, b| a.depth_at(point).total_cmp(&b.depth_at(point)));
                image[(x, y)] += nearest.map_or(Rgb::BLACK, |triangle| triangle.color / 4.0);
            }
        }
    }
}

pub fn sides(point: Vec2, corners: [Vec2; 3]) -> [f32; 3] {
    [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).perp(&(point - corners[i])))
}

pub fn rasterize(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>, offset: f32) {
    for y in 0..image.height() {
        for x in 0..image.width() {
            let point = vec2(x as f32 + offset, y as f32 + offset);
            if inside_triangle(point, triangle.corners) && triangle.depth_at(point) < depths[(x, y)] {
                (image[(x, y)], depths[(x, y)]) = (triangle.color, triangle.depth_at(point));
            }
        }
    }
}

pub const OFFSETS: [Vec2; 4] = [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];
