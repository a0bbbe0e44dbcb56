//! The window of assignment 4, in which the mouse places and moves control points.

use raster::{Antialias, Canvas, Error, Result, curve::Bezier, prelude::*};
use raster_viewer::{App, Event, Key, MouseButton, Row, Size, say};

use crate::Flags;

/// How near a click must come to a point to take hold of it, in the window's pixels.
const REACH: f32 = 12.0;

/// What the user has chosen to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    /// The control points, in pixels from the top left corner.
    pub points: Vec<Vec2>,
    /// Whether the curve is to be smooth.
    pub antialias: bool,
}

impl Sketch {
    /// Saves, times or shows what `draw` adds to a black image. What the user changes is saved on leaving.
    pub fn show(mut self, flags: &Flags, draw: impl Fn(&Self, &mut Image<Rgb>) -> Result<()>) -> Result<()> {
        if flags.is_probing() {
            return Err(Error::Invalid("task4 draws no triangles; leave out --inspect and --show".into()));
        }
        let mut common = flags.raster.common.clone();
        let (name, size) = (flags.task.name("task4"), common.size.unwrap_or((700, 700)));
        self.antialias |= flags.raster.aa.is_some_and(|aa| aa != Antialias::None);
        let mut app = SketchApp { sketch: self.clone(), size, viewport: size, held: None, draw: &draw };
        raster_viewer::run(&name, &common, flags.raster.frames, Encoding::Linear, &mut app)?;
        if app.sketch != self && !app.sketch.points.is_empty() {
            let points: Vec<_> = app.sketch.points.iter().map(|p| format!("{},{}", p.x, p.y)).collect();
            say!("--points \"{}\"", points.join(" "));
            common.output = Some(common.path(&name));
            raster_viewer::run(&name, &common, None, Encoding::Linear, &mut app)?;
        }
        Ok(())
    }

    /// Parses `X,Y X,Y ...`.
    pub fn parse_points(text: &str) -> Result<Bezier<2>, String> {
        if text.trim().is_empty() {
            return Err("give one or more control points, like \"100,500 200,150\"".into());
        }
        // A space after a comma does not start another point.
        let text = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let point = |word: &str| match word.split(',').map(raster_viewer::finite).collect::<Vec<_>>()[..] {
            [Ok(x), Ok(y)] if x.abs().max(y.abs()) <= 1e5 => Ok(vec2(x, y)),
            _ => Err(format!(
                "`{word}` is not a point; write them like \"100,500 200.5,150\", within 100000 pixels of the corner"
            )),
        };
        Bezier::new(text.split_whitespace().map(point).collect::<Result<_, _>>()?).map_err(|e| e.to_string())
    }

    fn point_near(&self, place: Vec2, reach: f32) -> Option<usize> {
        let distances = self.points.iter().map(|point| (point - place).norm()).enumerate();
        distances
            .filter(|&(_, distance)| distance <= reach)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(i, _)| i)
    }
}

struct SketchApp<'a> {
    sketch: Sketch,
    /// Of the saved picture, in whose pixels the points are.
    size: Size,
    viewport: Size,
    held: Option<usize>,
    draw: &'a dyn Fn(&Sketch, &mut Image<Rgb>) -> Result<()>,
}

/// What takes a place in a picture of size `from` to the same place in one of size `to`.
fn magnification(from: Size, to: Size) -> Vec2 {
    vec2(to.0 as f32 / from.0 as f32, to.1 as f32 / from.1 as f32)
}

impl App for SketchApp<'_> {
    fn size(&self) -> Size {
        self.size
    }

    fn keeps_shape(&self) -> bool {
        true
    }

    fn draw(&mut self, size: Size, mut canvas: Canvas) -> Result<()> {
        let mut image = Image::new(size.0, size.1, Rgb::BLACK)?;
        if !self.sketch.points.is_empty() {
            let points =
                self.sketch.points.iter().map(|point| point.component_mul(&magnification(self.size, size)));
            (self.draw)(&Sketch { points: points.collect(), ..self.sketch }, &mut image)?;
        }
        canvas.show(&image);
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let (sketch, corner) = (&mut self.sketch, vec2(self.size.0 as f32, self.size.1 as f32));
        let scale = magnification(self.viewport, self.size);
        let (in_picture, reach) =
            (|place: Vec2| place.component_mul(&scale).map(f32::round), REACH * scale.x);
        match (event, self.held) {
            (Event::Resize(size), _) => self.viewport = size,
            (Event::Press(MouseButton::Left, place), _) => {
                self.held = sketch.point_near(in_picture(place), reach);
                if self.held.is_none() && sketch.points.len() <= raster::curve::HIGHEST_DEGREE {
                    self.held = Some(sketch.points.len());
                    sketch.points.push(in_picture(place));
                }
            }
            // A point stays in the window, where it can be reached again.
            (Event::Drag { button: MouseButton::Left, to, .. }, Some(held)) => {
                sketch.points[held] = in_picture(to).sup(&Vec2::zeros()).inf(&corner);
            }
            (Event::Release(MouseButton::Left), _) => self.held = None,
            (Event::Press(MouseButton::Right, place), None) => {
                sketch.point_near(in_picture(place), reach).map(|i| sketch.points.remove(i));
            }
            (Event::Key { key: Key::C, .. }, None) => sketch.points.clear(),
            (Event::Key { key: Key::A, .. }, _) => sketch.antialias ^= true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn title(&self) -> String {
        format!("task4 | {} points | Tab lists the keys", self.sketch.points.len())
    }

    fn panel(&self) -> Vec<Row> {
        let rows = [
            ["Click", "add a point", ""],
            ["Drag", "move a point", ""],
            ["R-click", "remove a point", ""],
            ["C", "clear", ""],
            ["A", "anti-aliasing", if self.sketch.antialias { "on" } else { "off" }],
            ["Tab", "hide this; Esc saves and quits", ""],
        ];
        rows.map(|row| row.map(String::from)).into()
    }
}
