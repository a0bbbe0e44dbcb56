//! Assignment 8, a mass-spring rope: `cargo run --example task8`
//!
//! The physics is in `crates/textbook/src/rope.rs`. This file is the scene and its clock.

mod args;

use std::time::{Duration, Instant};

use args::{Args, MOST_STEPS};
use course::{
    Figure, Flags,
    viewer::{self, App, Event, Key, Row, Size, say},
};
use homework::Answers;
use raster::{Canvas, Probe, Result, prelude::*};
use textbook::rope::{Laws, Method, Physics, Rope, Vector};

const COLORS: [Rgb; 2] = [Rgb::new(0.0, 0.0, 1.0), Rgb::new(0.0, 1.0, 0.0)];

fn main() -> std::process::ExitCode {
    course::main(|mut args: Args| {
        args.flags.start(None)?;
        let flags = &args.flags.raster;
        let start = ropes(&args);
        let mut swing = Swing {
            ropes: start.clone(),
            start,
            steps: args.steps,
            time: 0.0,
            due: Some(Instant::now()),
            frame: None,
            probe: flags.probe(None),
            flags: args.flags.clone(),
        };

        swing.simulate(args.time.into());
        let euler = if args.explicit { "explicit Euler" } else { "semi-implicit Euler" };
        for (name, rope) in [euler, "Verlet"].iter().zip(&swing.ropes) {
            match rope.length() {
                length @ ..1e6 => say!("{name}: length {length:.3}, energy {:.1}", rope.energy()),
                _ => say!("{name}: blew up; take more steps (-s) or use heavier nodes (-m)"),
            }
        }
        viewer::run(&args.flags.task.name("task8"), &flags.common, flags.frames, Encoding::Linear, &mut swing)
    })
}

/// Two ropes, held level and pinned at their right ends.
fn ropes(args: &Args) -> [Rope; 2] {
    let Answers {
        rope_nodes, spring_force, acceleration, explicit_euler, semi_implicit_euler, verlet, ..
    } = args.flags.task.answers().unwrap_or_else(Answers::key);
    let laws = Laws { rope_nodes, spring_force, acceleration, explicit_euler, semi_implicit_euler, verlet };
    let gravity = Vector::new(args.gravity[0].into(), args.gravity[1].into());
    let physics = Physics { mass: args.mass, stiffness: args.stiffness, gravity, laws };
    let (drag, loss) = (0.01 * f64::from(args.damping), 0.00005 * f64::from(args.damping));
    let euler = if args.explicit { Method::Explicit { drag } } else { Method::SemiImplicit { drag } };
    let (pin, end) = (Vector::new(0.0, 200.0), Vector::new(-400.0, 200.0));
    [euler, Method::Verlet { loss }].map(|method| Rope::new(pin, end, args.nodes.into(), physics, method))
}

struct Swing {
    ropes: [Rope; 2],
    start: [Rope; 2],
    steps: u32,
    time: f64,
    /// When the window's next frame is, unless it is paused.
    due: Option<Instant>,
    frame: Option<Frame>,
    probe: Probe,
    flags: Flags,
}

impl Swing {
    fn simulate(&mut self, seconds: f64) {
        let steps = f64::from(self.steps);
        for _ in 0..(seconds * steps).round() as u64 {
            self.ropes.iter_mut().for_each(|rope| rope.step(1.0 / steps));
        }
        self.time += seconds;
    }
}

impl App for Swing {
    fn size(&self) -> Size {
        self.flags.size((960, 640))
    }

    fn draw(&mut self, size: Size, canvas: Canvas) -> Result<()> {
        let frame = self.flags.frame(&mut self.frame, size)?;
        // The origin is in the middle. At 960x640 a unit is a pixel, and at other sizes the same scene fits.
        let size = vec2(size.0 as f32, size.1 as f32);
        let zoom = (size.x / 960.0).min(size.y / 640.0);
        let place =
            |p: &Vector| vec4(2.0 * zoom * p.x as f32 / size.x, 2.0 * zoom * p.y as f32 / size.y, 0.0, 1.0);
        let figures = self.ropes.iter().zip(COLORS).flat_map(|(rope, color)| {
            let nodes: Vec<_> = rope.positions().iter().map(|node| (place(node), color)).collect();
            [
                Figure::Polyline(nodes.clone(), (4.0 * zoom).max(1.0)),
                Figure::Dots(nodes, (8.0 * zoom).max(1.0)),
            ]
        });
        course::plot(&Vec::from_iter(figures), &self.flags, frame, &mut self.probe, canvas)
    }

    fn probe(&mut self) -> Option<&mut Probe> {
        Some(&mut self.probe)
    }

    fn handle(&mut self, event: Event) -> Result<bool> {
        let Event::Key { key, .. } = event else { return Ok(false) };
        match key {
            Key::Minus => self.steps = (self.steps / 2).max(1),
            Key::Equal => self.steps = (self.steps * 2).min(MOST_STEPS),
            Key::Space => self.due = self.due.xor(Some(Instant::now())),
            Key::R => (self.ropes, self.time) = (self.start.clone(), 0.0),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn title(&self) -> String {
        format!("task8 | {} steps | {:.0} s | Tab lists the keys", self.steps, self.time)
    }

    fn panel(&self) -> Vec<Row> {
        let rows =
            [["- =", "steps", &self.steps.to_string()], ["Space", "pause", ""], ["R", "start again", ""]];
        rows.map(|row| row.map(String::from)).into()
    }

    fn advance(&mut self) {
        self.simulate(1.0);
    }

    fn tick(&mut self) -> Result<bool> {
        let now = Instant::now();
        let Some(due) = self.due.filter(|&due| due <= now) else { return Ok(false) };
        self.due = Some(now.max(due + Duration::from_secs(1) / 60));
        self.advance();
        Ok(true)
    }
}
