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

/// What to tell the user about a picture that was rescued, or that is too dark to see.
pub fn advice(light: &Image<Rgb>) -> Option<String> {
    let (stops, brightest) = (rescue(light), brightness(light, 0.99));
    if stops != 0.0 {
        Some(format!(
            "the scene is very bright, so --exposure {stops} was used; --exposure 0 leaves it as it is"
        ))
    } else {
        let stops = stops_to(0.7, brightest);
        (stops >= 4.0 && stops.is_finite()).then(|| {
            format!("the picture is very dark; try --exposure {stops}, or --integrator raycast, whose lights do not fade")
        })
    }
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
