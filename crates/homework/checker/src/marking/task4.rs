//! Marking assignment 4. There are many right ways to draw a curve, so a drawing is judged by what it must show.

use raster::{Image, math::*};
use textbook::bezier::{sharp, stamp};

use super::*;

type Draw = fn(&[Vec2], &mut Image<f32>);

fn samples(controls: &[Vec2], steps: u16) -> Vec<Vec2> {
    (0..=steps).map(|step| de_casteljau(controls, f32::from(step) / f32::from(steps))).collect()
}

fn holds(ink: &Image<f32>, point: Vec2) -> bool {
    (0.0..ink.width() as f32).contains(&point.x) && (0.0..ink.height() as f32).contains(&point.y)
}

fn plot(points: Vec<Vec2>, ink: &mut Image<f32>) {
    points.into_iter().for_each(|point| stamp(point, sharp, ink));
}

/// Round each point of the curve, sets nine pixels to `mix(their ink, the distance to their centre)`.
fn shade(controls: &[Vec2], ink: &mut Image<f32>, center: f32, mix: fn(f32, f32) -> f32) {
    for point in samples(controls, 2000) {
        for neighbor in 0..9u8 {
            let corner =
                point.map(f32::floor) + vec2(f32::from(neighbor % 3) - 1.0, f32::from(neighbor / 3) - 1.0);
            if holds(ink, corner) {
                let pixel = &mut ink[(corner.x as usize, corner.y as usize)];
                *pixel = mix(*pixel, (corner.add_scalar(center) - point).norm());
            }
        }
    }
}

/// A drawing, beside the curve that it should show.
struct Drawing {
    ink: Image<f32>,
    curve: Vec<Vec2>,
}

impl Drawing {
    fn new(controls: &[Vec2], draw: Draw) -> Self {
        let mut ink = Image::new(120, 90, 0.0).expect("the size is a possible one");
        draw(controls, &mut ink);
        Self { ink, curve: samples(controls, 800) }
    }

    /// For each pixel with ink: where it is, its ink, and the way from the curve to its centre.
    fn inked(&self) -> Vec<(Vec2, f32, Vec2)> {
        let inked = self.ink.enumerate().filter(|(_, ink)| **ink != 0.0).map(|((x, y), &ink)| {
            let (pixel, center) = (vec2(x as f32, y as f32), center(x, y));
            let squared = |p: &Vec2| (center.x - p.x).powi(2) + (center.y - p.y).powi(2);
            let nearest = self.curve.iter().min_by(|a, b| squared(a).total_cmp(&squared(b)));
            (pixel, ink, center - nearest.unwrap_or(&center))
        });
        inked.collect()
    }

    /// What is wrong with its outline, if no ink may be more than `reach` from the curve.
    fn fault(&self, inked: &[(Vec2, f32, Vec2)], reach: f32) -> Option<Outcome> {
        if let Some(&(pixel, _, offset)) = inked.iter().find(|(.., offset)| offset.norm() > reach) {
            return Some(Outcome::verdict(
                1,
                format!("pixel {} is {:.1} from the curve", show(pixel), offset.norm()),
            ));
        }
        if let Some(&(pixel, ink, _)) = inked.iter().find(|(_, ink, _)| !(0.0..1.001).contains(ink)) {
            return Some(Outcome::verdict(2, format!("pixel {} has ink {}", show(pixel), show(ink))));
        }
        let is_clear_of_sides =
            |point: &&Vec2| [-1.0, 1.0].iter().all(|&by| holds(&self.ink, point.add_scalar(by)));
        let is_near =
            |point: &Vec2, pixel: &Vec2| (pixel.x + 0.5 - point.x).hypot(pixel.y + 0.5 - point.y) < 1.5;
        let gap = self
            .curve
            .iter()
            .filter(is_clear_of_sides)
            .find(|point| !inked.iter().any(|(pixel, ..)| is_near(point, pixel)));
        gap.map(|&point| {
            Outcome::verdict(if inked.is_empty() { 3 } else { 4 }, format!("no ink near {}", show(point)))
        })
    }
}

fn judge_sharp(answers: &Answers, controls: &[Vec2]) -> Outcome {
    let drawing = Drawing::new(controls, answers.draw_curve);
    let inked = drawing.inked();
    let faint = || {
        let (pixel, ink, _) = inked.iter().find(|(_, ink, _)| *ink < 0.999)?;
        Some(Outcome::verdict(5, format!("pixel {} has ink {}, not 1", show(*pixel), show(*ink))))
    };
    drawing
        .fault(&inked, 1.5)
        .or_else(faint)
        .unwrap_or(Outcome::verdict(0, "ink all along the curve, and nowhere else"))
}

fn judge_smooth(answers: &Answers, controls: &[Vec2]) -> Outcome {
    let drawing = Drawing::new(controls, answers.draw_smooth_curve);
    let inked = drawing.inked();
    if let Some(fault) = drawing.fault(&inked, 3.1) {
        return fault;
    }
    let total: f32 = inked.iter().map(|(_, ink, _)| ink).sum();
    let drift = inked.iter().map(|(_, ink, offset)| offset * *ink).sum::<Vec2>() / total;
    let mean_ink = |distances: std::ops::Range<f32>| {
        let within: Vec<_> = inked.iter().filter(|(.., offset)| distances.contains(&offset.norm())).collect();
        within.iter().map(|(_, ink, _)| ink).sum::<f32>() / within.len().max(1) as f32
    };
    let (on, off) = (mean_ink(0.0..0.3), mean_ink(0.6..3.1));
    if inked.iter().filter(|(_, ink, _)| *ink < 0.95).count() < inked.len() / 10 {
        Outcome::verdict(5, "nearly every pixel has full ink or none")
    } else if drift.norm() > 0.25 {
        Outcome::verdict(6, format!("on average the ink is {} away from the curve", show(drift)))
    } else if on < 0.5 || on <= off {
        Outcome::verdict(
            7,
            format!("pixels on the curve have ink {on:.2} on average, and those beside it {off:.2}"),
        )
    } else {
        Outcome::verdict(0, "ink centred on the curve, which fades with distance")
    }
}

fn drawing_cases(judge: fn(&Answers, &[Vec2]) -> Outcome) -> Vec<Case> {
    let case = |controls: &[Vec2]| {
        let (input, controls) = (format!("{}, on a 120x90 image", inputs!(controls)), controls.to_vec());
        Case::new(input, move |answers| judge(answers, &controls))
    };
    vec![
        case(&[vec2(10.0, 20.0), vec2(80.0, 31.0)]),
        case(&[vec2(10.0, 80.0), vec2(130.0, -20.0), vec2(-30.0, -20.0), vec2(110.0, 80.0)]),
        case(&[
            vec2(-30.0, 20.0),
            vec2(60.0, -50.0),
            vec2(40.0, 170.0),
            vec2(70.0, 130.0),
            vec2(150.0, 30.0),
        ])
        .note("The curve leaves the image. Skip pixels that are outside it."),
    ]
}

fn point_cases() -> Vec<Case> {
    let points = [(0.0, 0.0), (4.0, 8.0), (8.0, 0.0), (12.0, 4.0), (3.0, -5.0), (-7.0, 2.0), (1.0, 9.0)];
    let case = |count: usize, t: f32| {
        let controls: Vec<Vec2> = points[..count].iter().map(|&(x, y)| vec2(x, y)).collect();
        let input = format!("controls = {}, t = {t}", show(&controls[..]));
        let note = if count == 4 { "" } else { "It must work for any number of control points, even one." };
        Case::new(input, move |answers| (answers.de_casteljau)(&controls, t).into()).note(note)
    };
    [2, 3, 4, 1, 5, 7].into_iter().flat_map(|count| [0.25, 0.0, 1.0, 0.6].map(|t| case(count, t))).collect()
}

pub fn exercises(list: &mut Vec<Exercise>) {
    exercise!(list, de_casteljau, point_cases)
        .mistake("t-reversed", |c, t| de_casteljau(c, 1.0 - t))
        .hint("The curve runs backwards. The point t of the way from a to b is (1 − t) · a + t · b.")
        .mistake("four-points-only", |c, t| de_casteljau(&c[..c.len().min(4)], t))
        .hint("Control points after the fourth are ignored. Use them all.")
        .mistake("one-round", |c, t| de_casteljau(&c[..c.len().min(2)], t))
        .hint("Only one round is done. Repeat on the new points until one is left.");
    exercise!(list, draw_curve, || drawing_cases(judge_sharp))
        .mistake("steps-too-long", |c, ink| plot(samples(c, 15), ink))
        .hint("The curve has gaps. Step t by 0.001 or less, all the way to 1.")
        .mistake("negative-pixels", |c, ink| {
            plot(samples(c, 1000).iter().map(|p| p.sup(&Vec2::zeros())).collect(), ink)
        })
        .hint("Points left of or above the image land on its edge, as `-3.0 as usize` is 0. Skip them.");
    exercise!(list, draw_smooth_curve, || drawing_cases(judge_smooth))
        .bonus()
        .mistake("not-smooth", draw_curve)
        .hint("The edges are still hard. Give neighbouring pixels less ink, by their distance.")
        .mistake("corner-samples", |c, ink| shade(c, ink, 0.0, |old, distance| old.max(1.0 - distance)))
        .hint("Distances are measured to the pixels' corners. Their centres are at + 0.5.")
        .mistake("ink-overwritten", |c, ink| shade(c, ink, 0.5, |_, distance| 1.0 - distance / 2.5))
        .hint("Later points overwrite the ink of nearer ones. Keep the larger value.")
        .mistake("ink-added-up", |c, ink| shade(c, ink, 0.5, |old, distance| old + (1.0 - distance).max(0.0)))
        .hint("Ink runs from 0 to 1. Many points reach each pixel, so keep the largest value, not the sum.");
}
