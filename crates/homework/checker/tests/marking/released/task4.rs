use raster::{Image, math::*};

pub fn de_casteljau(controls: &[Vec2], t: f32) -> Vec2 {
    match controls {
        [point] => *point,
        _ => de_casteljau(
            &controls.windows(2).map(|pair| pair[0] * (1.0 - t) + pair[1] * t).collect::<Vec<_>>(),
            t,
        ),
    }
}

pub fn draw_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    stroke(controls, ink, |point, corner| f32::from(point.map(f32::floor) == corner));
}

pub fn draw_smooth_curve(controls: &[Vec2], ink: &mut Image<f32>) {
    stroke(controls, ink, |point, corner| 1.0 - (corner.add_scalar(0.5) - point).norm() / 1.5);
}

/// Gives the nine pixels round each point at least `pen(point, the pixel's corner)`.
pub fn stroke(controls: &[Vec2], ink: &mut Image<f32>, pen: fn(Vec2, Vec2) -> f32) {
    for point in (0..=1000).map(|i| de_casteljau(controls, i as f32 / 1000.0)) {
        for corner in (0..9).map(|i| point.map(f32::floor) + vec2((i % 3 - 1) as f32, (i / 3 - 1) as f32)) {
            let place = (corner.x as usize, corner.y as usize);
            if corner.min() >= 0.0 && place.0 < ink.width() && place.1 < ink.height() {
                ink[place] = ink[place].max(pen(point, corner));
            }
        }
    }
}
