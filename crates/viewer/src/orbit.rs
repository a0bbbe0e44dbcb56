//! A camera position that the mouse moves round a target.

use minifb::MouseButton;
use raster::prelude::*;

use crate::window::Event;

/// Where the camera stands. Dragging orbits, dragging with Shift or another button pans, and the wheel zooms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point looked at.
    pub target: Vec3,
    /// From the target to the eye.
    pub distance: f32,
    /// Degrees about the y axis. At 0 the eye is on the target's +z side.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// The distance at the start, which sets how far zooming can go.
    home: f32,
}

impl Orbit {
    /// Looks at `target` along −z from `distance` away.
    pub fn new(target: Vec3, distance: f32) -> Self {
        Self { target, distance, yaw: 0.0, pitch: 0.0, home: distance }
    }

    /// Looks at `target` from `eye`.
    pub fn from_eye(eye: Vec3, target: Vec3) -> Self {
        let back = eye - target;
        let (yaw, pitch) = (back.x.atan2(back.z).to_degrees(), (back.y / back.norm()).asin().to_degrees());
        Self { yaw, pitch, ..Self::new(target, back.norm()) }
    }

    /// Follows the mouse, and returns whether the camera moved.
    pub fn handle(&mut self, event: Event) -> bool {
        match event {
            Event::Drag { button: MouseButton::Left, by, shift: false, .. } => {
                self.yaw -= 0.4 * by.x;
                self.pitch = (self.pitch + 0.4 * by.y).clamp(-90.0, 90.0);
            }
            Event::Drag { by, .. } => {
                self.target += self.turned(vec3(-by.x, by.y, 0.0)) * self.distance * 0.001
            }
            Event::Scroll(turn) => {
                self.distance = (self.distance * 0.9f32.powf(turn)).clamp(self.home / 100.0, self.home * 4.0);
            }
            _ => return false,
        }
        true
    }

    /// Where the eye is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.turned(Vec3::z()) * self.distance
    }

    /// `lens`, moved here.
    pub fn aim(&self, lens: Camera) -> raster::Result<Camera> {
        // The world's y would leave the roll open when looking straight down.
        lens.look_at(self.eye(), self.target, self.turned(Vec3::y()))
    }

    /// A view-space direction in world space.
    fn turned(&self, direction: Vec3) -> Vec3 {
        let turn =
            rotation(Vec3::y_axis(), degrees(self.yaw)) * rotation(Vec3::x_axis(), degrees(-self.pitch));
        turn.transform_vector(&direction)
    }
}
