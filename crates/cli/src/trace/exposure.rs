//! Keeping a picture visible when its lights were tuned for a renderer with other units.

use raster::prelude::*;

/// `light`, doubled `stops` times.
pub fn apply(light: &Image<Rgb>, stops: f32) -> Image<Rgb> {
    let scale = stops.exp2();
    light.map(|&color| color * scale)
}

/// Zero, unless four fifths of the picture would be clipped. Then the stops that bring it to the mid-tones.
pub fn rescue(light: &Image<Rgb>) -> f32 {
    let is_ruined = brightness(light, 0.2) > 1.0;
    // One colour over half of the picture is a background, and it may be bright on purpose.
    let is_backdrop = brightness(light, 0.25) == brightness(light, 0.75);
    if is_ruined && !is_backdrop { stops_to(0.25, brightness(light, 0.5)) } else { 0.0 }
}

/// The stops that would bring the brightest parts of a dark picture into view. Infinite for a black one.
pub fn lacking(light: &Image<Rgb>) -> f32 {
    stops_to(0.7, brightness(light, 0.99))
}

fn stops_to(wanted: f32, actual: f32) -> f32 {
    (wanted / actual).log2().round()
}

/// The brightness that this `share` of the pixels are below.
fn brightness(light: &Image<Rgb>, share: f32) -> f32 {
    let some = light.pixels().iter().step_by((light.pixels().len() / 4096) | 1);
    let mut values: Vec<f32> = some.map(|color| color.max_channel()).collect();
    let rank = ((values.len() - 1) as f32 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
