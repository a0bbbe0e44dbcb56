//! Which animation is shown, and at what time.

use std::time::Instant;

use raster::{Error, Result, SceneGraph, animation::Pose};
use raster_viewer::{Key, Row};

use super::{args::Animation, names::choose};

/// How far one press of a key scrubs, in seconds.
const FRAME: f32 = 1.0 / 30.0;

#[derive(Clone)]
pub struct Player {
    choices: Vec<Choice>,
    /// `None` is the rest pose.
    chosen: Option<usize>,
    /// In seconds.
    pub time: f32,
    /// While it plays, when `time` was last set.
    clock: Option<Instant>,
}

#[derive(Clone)]
struct Choice {
    name: String,
    /// The numbers of a file and of a clip in it.
    clips: Vec<(usize, usize)>,
    duration: f32,
}

impl Player {
    pub fn new(graphs: &[SceneGraph], flags: &Animation) -> Result<Self> {
        let mut choices = Vec::new();
        for (file, graph) in graphs.iter().enumerate() {
            for (number, clip) in graph.clips.iter().enumerate() {
                choices.push(Choice {
                    name: clip.name.clone(),
                    clips: vec![(file, number)],
                    duration: clip.duration(),
                });
            }
        }
        // Some exporters write one clip for each object.
        if choices.len() > 1 {
            let duration = choices.iter().map(|choice| choice.duration).fold(0.0, f32::max);
            choices.push(Choice {
                name: "all".into(),
                clips: choices.iter().map(|choice| choice.clips[0]).collect(),
                duration,
            });
        }
        let mut player = Self { choices, chosen: None, time: flags.time.unwrap_or(0.0), clock: None };
        player.chosen = match (&flags.animation, flags.time) {
            (Some(name), _) => Some(choose("animation", name, &player.names())?),
            (None, Some(time)) if player.choices.is_empty() && time != 0.0 => {
                return Err(Error::Invalid("the model has no animations; leave out --time".into()));
            }
            (None, time) => time.and(player.started().chosen),
        };
        Ok(player)
    }

    pub fn names(&self) -> Vec<&str> {
        self.choices.iter().map(|choice| &*choice.name).collect()
    }

    /// The length of the chosen animation.
    pub fn duration(&self) -> f32 {
        self.chosen.map_or(0.0, |chosen| self.choices[chosen].duration)
    }

    /// The pose of each file at `time`.
    pub fn poses(&self, graphs: &[SceneGraph], time: f32) -> Vec<Pose> {
        let mut poses: Vec<_> = graphs.iter().map(SceneGraph::rest_pose).collect();
        for &(file, clip) in self.chosen.iter().flat_map(|&chosen| &self.choices[chosen].clips) {
            graphs[file].clips[clip].apply(time, &mut poses[file]);
        }
        poses
    }

    /// This player, playing the chosen animation or else the first, if there is one.
    pub fn started(&self) -> Self {
        let chosen = self.chosen.or((!self.choices.is_empty()).then_some(0));
        Self { chosen, clock: chosen.map(|_| Instant::now()), ..self.clone() }
    }

    /// Follows the clock, and returns whether it is playing.
    pub fn tick(&mut self) -> bool {
        let Some(clock) = &mut self.clock else { return false };
        let before = std::mem::replace(clock, Instant::now());
        self.skip(before.elapsed().as_secs_f32());
        true
    }

    /// Moves on by `seconds`, round the loop.
    pub fn skip(&mut self, seconds: f32) {
        self.time = (self.time + seconds).rem_euclid(self.duration().max(f32::MIN_POSITIVE));
    }

    /// Applies a key, and returns whether it is one of the player's.
    pub fn press(&mut self, key: Key, shift: bool) -> bool {
        match key {
            _ if self.choices.is_empty() => return false,
            Key::Enter if self.clock.is_some() => self.clock = None,
            Key::Enter => *self = self.started(),
            Key::Comma | Key::Period => {
                *self = Self { clock: None, ..self.started() };
                self.skip(if key == Key::Comma { -FRAME } else { FRAME } * if shift { 10.0 } else { 1.0 });
            }
            Key::A => {
                (self.chosen, self.time) = (next(self.chosen, self.choices.len(), shift), 0.0);
                self.clock = self.chosen.and(self.clock);
            }
            _ => return false,
        }
        true
    }

    /// The animation's name and time, unless the pose is the rest pose.
    pub fn status(&self) -> Option<String> {
        Some(format!(
            "{} at {:.2} s{}",
            self.name()?,
            self.time,
            if self.clock.is_some() { "" } else { ", paused" }
        ))
    }

    /// The panel's rows: key, name and value.
    pub fn rows(&self) -> Vec<Row> {
        let rows = [
            ("A", "animation", self.name().unwrap_or("rest pose".into())),
            ("Enter", "play", if self.clock.is_some() { "on" } else { "off" }.into()),
            (", .", "time", format!("{:.2} of {:.2}", self.time, self.duration())),
        ];
        rows.into_iter()
            .filter(|_| !self.choices.is_empty())
            .map(|(key, name, value)| [key.into(), name.into(), value])
            .collect()
    }

    fn name(&self) -> Option<String> {
        let name: String =
            self.choices[self.chosen?].name.chars().filter(|c| !c.is_control()).take(14).collect();
        Some(if name.is_empty() { self.chosen?.to_string() } else { name })
    }
}

/// Goes round `None` and the numbers below `count`.
pub fn next(chosen: Option<usize>, count: usize, backwards: bool) -> Option<usize> {
    let place = (chosen.unwrap_or(count) + if backwards { count } else { 1 }) % (count + 1);
    (place < count).then_some(place)
}
