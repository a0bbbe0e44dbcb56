//! The lines and dots of assignments 0 and 8, drawn by the library or by the textbook.

use homework::pictures;
use raster::{Canvas, Probe, Result, prelude::*};
use textbook::lines::{draw_line, draw_point};

use crate::Flags;

channels! {
    /// Varyings that are only a colour.
    #[allow(missing_docs)]
    pub struct Colored { pub color: Rgb }
}

/// Coloured points in clip space, and a width in pixels.
pub enum Figure {
    /// A line through them.
    Polyline(Vec<(Vec4, Rgb)>, f32),
    /// A square at each.
    Dots(Vec<(Vec4, Rgb)>, f32),
}

/// Draws `figures` in order, with no z-test. The `frame` gives the size, and is drawn in unless `--textbook` is set.
pub fn plot(
    figures: &[Figure],
    flags: &Flags,
    frame: &mut Frame,
    probe: &mut Probe,
    mut canvas: Canvas,
) -> Result<()> {
    if flags.task.textbook {
        let mut frame = pictures::framebuffer(frame.size(), flags.raster.aa.unwrap_or_default())?;
        frame.depth_test = |_, _| true;
        for figure in figures {
            match figure {
                Figure::Polyline(points, width) => {
                    for (&(a, from), &(b, to)) in points.iter().zip(points.iter().skip(1)) {
                        draw_line(&mut frame, [a, b], *width, |f| from.lerp(to, f.barycentric.y));
                    }
                }
                Figure::Dots(points, size) => {
                    points.iter().for_each(|&(point, color)| draw_point(&mut frame, point, *size, |_| color));
                }
            }
        }
        canvas.show(&frame.resolve());
        return Ok(());
    }
    let longest =
        figures.iter().map(|(Figure::Polyline(points, _) | Figure::Dots(points, _))| points.len()).max();
    let links: Vec<_> = (1..longest.unwrap_or(0) as u32).map(|i| [i - 1, i]).collect();
    let drawn = probe.render(frame, canvas, |pass| {
        pass.defaults().depth_test(DepthTest::Always);
        for figure in figures {
            let geometry = match figure {
                Figure::Polyline(points, width) => {
                    Geometry::lines(points, &links[..points.len().max(1) - 1], *width)
                }
                Figure::Dots(points, size) => Geometry::points(points, *size),
            };
            pass.draw(geometry, |&(clip, color)| (clip, Colored { color }), |f| f.color);
        }
    });
    drawn.map(drop)
}
