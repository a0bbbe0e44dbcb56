//! A post-process: a 3x3 blur, a vignette, a film curve and gamma, of a picture that fills the screen.

use raster::prelude::*;

#[cfg_attr(feature = "inlined", inline(always))]
pub fn shade(p: &Span, picture: &Image<Rgb>) -> Wide<Rgb> {
    let blurred = p.convolve(picture, &[[1.0, 2.0, 1.0], [2.0, 4.0, 2.0], [1.0, 2.0, 1.0]]);
    let x = blurred * ((1.5 - (p.uv() - vec2(0.5, 0.5)).norm().smoothstep(0.2, 0.8)) / 16.0);
    (x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14)).powf(1.0 / 2.2)
}
