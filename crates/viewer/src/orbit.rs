//! A camera that the user moves: round a target, or on foot.

use minifb::{Key, MouseButton};
use raster::prelude::*;

use crate::window::{Event, Row};

/// Degrees of orbit for a pixel of dragging.
const ORBIT_RATE: f32 = 0.4;
/// The part of the field of view by which a pixel of dragging turns the head.
const LOOK_RATE: f32 = 0.005;
/// What a notch of the wheel leaves of the distance.
const ZOOM: f32 = 0.9;
/// The part of the distance that a second of walking covers, and of running.
const PACES: [f32; 2] = [0.5, 2.0];
/// The least distance, as a part of the scene's. Any nearer, floats could not tell the eye from the target.
const NEAREST: f32 = 1e-5;
/// The keys that walk, and where each leads while the camera looks along −z.
const STEPS: [(Key, Vec3); 6] = [
    (Key::W, vec3(0.0, 0.0, -1.0)),
    (Key::S, vec3(0.0, 0.0, 1.0)),
    (Key::A, vec3(-1.0, 0.0, 0.0)),
    (Key::D, vec3(1.0, 0.0, 0.0)),
    (Key::Q, vec3(0.0, -1.0, 0.0)),
    (Key::E, vec3(0.0, 1.0, 0.0)),
];

/// Where the camera stands, where it looks, and how wide. [`rows`](Self::rows) lists what moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point looked at.
    pub target: Vec3,
    /// From the target to the eye. It also sets the pace of walking.
    pub distance: f32,
    /// Degrees about the y axis. At 0 the eye is on the target's +z side.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Whether dragging turns the camera where it stands, and keys move it.
    pub is_walking: bool,
    /// A distance from which the whole scene is seen. It sets how far zooming can go.
    pub scale: f32,
}

impl Orbit {
    /// Looks at `target` along −z from `distance` away, with a field of view of 45 degrees.
    pub fn new(target: Vec3, distance: f32) -> Self {
        Self { target, distance, yaw: 0.0, pitch: 0.0, fov: 45.0, is_walking: false, scale: distance }
    }

    /// Looks at `target` from `eye`.
    pub fn from_eye(eye: Vec3, target: Vec3) -> Self {
        Self::new(target, (eye - target).norm()).looking(eye, target)
    }

    /// The same camera, moved to `eye` and aimed at `target`.
    #[must_use]
    pub fn looking(self, eye: Vec3, target: Vec3) -> Self {
        let back = eye - target;
        let (yaw, pitch) = (back.x.atan2(back.z).to_degrees(), (back.y / back.norm()).asin().to_degrees());
        Self { target, distance: back.norm(), yaw, pitch, ..self }
    }

    /// Follows the user, and returns whether `event` was for the camera. `shown` is the one that drew the picture.
    pub fn handle(&mut self, event: Event, shown: &Camera) -> bool {
        match event {
            Event::Drag { button: MouseButton::Left, by, shift: false, .. } if self.is_walking => {
                let eye = self.eye();
                self.turn(by * LOOK_RATE * self.fov);
                self.target = eye - self.turned(Vec3::z()) * self.distance;
            }
            Event::Drag { button: MouseButton::Left, by, shift: false, .. } => self.turn(by * ORBIT_RATE),
            // What is as far away as the target follows the mouse.
            Event::Drag { by, height, .. } => {
                let pixel = 2.0 * self.distance * (self.fov / 2.0).to_radians().tan() / height;
                self.target += self.turned(vec3(-by.x, by.y, 0.0)) * pixel;
            }
            Event::Scroll(notches) if self.is_walking => {
                self.walk(self.turned(-Vec3::z()), notches * (1.0 - ZOOM));
            }
            Event::Scroll(notches) => {
                let farthest = (4.0 * self.scale).max(self.distance);
                self.distance = (self.distance * ZOOM.powf(notches)).min(farthest);
            }
            Event::Pick { ndc, depth } => {
                let (origin, direction) = shown.ray(ndc);
                let ahead = depth.map_or(self.distance, |depth| shown.distance(depth));
                let point = origin + direction * (ahead / direction.dot(&(shown.axes() * -Vec3::z())));
                if (point - self.eye()).norm().is_normal() {
                    *self = Self { is_walking: false, ..self.looking(self.eye(), point) };
                }
            }
            Event::Key { key: Key::Key0, .. } => self.is_walking ^= true,
            Event::Key { key: Key::Minus, .. } => self.fov = (self.fov - 5.0).max(self.fov.min(5.0)),
            Event::Key { key: Key::Equal, .. } => self.fov = (self.fov + 5.0).min(self.fov.max(150.0)),
            Event::Key { key, .. } => return self.step(key).is_some(),
            Event::Hold { key, seconds, shift } => {
                let Some(step) = self.step(key) else { return false };
                // Up is the world's, wherever the camera looks.
                let way = if step.y == 0.0 { self.turned(step) } else { step };
                self.walk(way, seconds * PACES[usize::from(shift)]);
            }
            _ => return false,
        }
        self.distance = self.distance.max(NEAREST * self.scale.max(self.target.amax()));
        true
    }

    /// The panel's rows.
    pub fn rows(&self) -> Vec<Row> {
        let fov = format!("{:.0}", self.fov);
        let moves: &[_] = if self.is_walking {
            &[
                ["0 (zero)", "walk", "on"],
                ["W A S D", "walk; with Shift, run", ""],
                ["Q E", "go down and up", ""],
                ["Drag", "look; with Shift, pan", ""],
                ["Wheel", "go forwards and back", ""],
            ]
        } else {
            &[["0 (zero)", "walk", "off"], ["Drag", "orbit; with Shift, pan", ""], ["Wheel", "zoom", ""]]
        };
        let others = [
            ["- =", "field of view", &fov],
            ["2-click", "orbit round a point", ""],
            ["R-click", "inspect a pixel", ""],
        ];
        moves.iter().chain(&others).map(|row| row.map(String::from)).collect()
    }

    /// Whether the key of this `name` now walks, whatever else it may do.
    pub fn takes(&self, name: &str) -> bool {
        self.is_walking && STEPS.iter().any(|(key, _)| format!("{key:?}") == name)
    }

    /// Where the eye is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.turned(Vec3::z()) * self.distance
    }

    /// The camera, for a picture of this `aspect` ratio; see [`Camera::perspective`].
    pub fn camera(&self, aspect: f32, near: f32, far: f32) -> raster::Result<Camera> {
        // The world's y would leave the roll open when looking straight down.
        let up = self.turned(Vec3::y());
        Camera::perspective(degrees(self.fov), aspect, near, far)?.look_at(self.eye(), self.target, up)
    }

    fn step(&self, key: Key) -> Option<Vec3> {
        STEPS.iter().find(|step| self.is_walking && step.0 == key).map(|step| step.1)
    }

    fn turn(&mut self, degrees: Vec2) {
        self.yaw -= degrees.x;
        self.pitch = (self.pitch + degrees.y).clamp(-90.0, 90.0);
    }

    /// Moves the eye along `way` by this `share` of the distance. It slows as it nears the target, down to the pace for a room,
    /// and from there pushes the target along.
    fn walk(&mut self, way: Vec3, share: f32) {
        let (step, back) = (way * (self.distance * share), self.turned(Vec3::z()));
        let eye = self.eye() + step;
        self.distance = (self.distance + step.dot(&back).min(0.0)).max(self.distance.min(self.scale / 8.0));
        self.target = eye - back * self.distance;
    }

    /// A view-space direction in world space.
    fn turned(&self, direction: Vec3) -> Vec3 {
        let turn =
            rotation(Vec3::y_axis(), degrees(self.yaw)) * rotation(Vec3::x_axis(), degrees(-self.pitch));
        turn.transform_vector(&direction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start() -> Orbit {
        Orbit::from_eye(vec3(3.0, 2.0, 4.0), vec3(0.0, 1.0, 0.0))
    }

    fn camera(orbit: &Orbit) -> Camera {
        orbit.camera(1.5, 0.1, 50.0).unwrap()
    }

    fn after(mut orbit: Orbit, events: impl IntoIterator<Item = Event>) -> Orbit {
        events.into_iter().for_each(|event| assert!(orbit.handle(event, &camera(&orbit))));
        orbit
    }

    fn drag(button: MouseButton) -> Event {
        Event::Drag { button, to: Vec2::zeros(), by: vec2(60.0, -20.0), height: 400.0, shift: false }
    }

    fn ndc(orbit: &Orbit, point: Vec3) -> Vec3 {
        camera(orbit).world_to_clip().transform_point(&point.into()).coords
    }

    #[test]
    fn zoom_is_in_proportion_to_the_scroll_and_reaches_a_speck() {
        let [trackpad, wheel] = [(0.05, 40), (2.0, 1)]
            .map(|(notches, count)| after(start(), vec![Event::Scroll(notches); count]));
        assert!((trackpad.distance / wheel.distance - 1.0).abs() < 1e-4);
        assert!((wheel.distance / start().distance - 0.81).abs() < 1e-4);
        assert!((1e-6..1e-4).contains(&after(start(), [Event::Scroll(1e4)]).distance));
    }

    #[test]
    fn panning_keeps_the_target_under_the_mouse() {
        let moved = ndc(&after(start(), [drag(MouseButton::Right)]), start().target);
        assert!((moved.xy() - vec2(60.0 / 300.0, 20.0 / 200.0)).norm() < 1e-4);
    }

    #[test]
    fn a_walker_looks_round_on_the_spot_and_goes_where_it_looks() {
        let turned = after(start(), [Event::Key { key: Key::Key0, shift: false }, drag(MouseButton::Left)]);
        assert!((turned.eye() - start().eye()).norm() < 1e-5);
        let was_ahead = ndc(&turned, start().target);
        assert!(was_ahead.x < -0.1 && was_ahead.y < -0.1);
        let walked = after(turned, [Event::Hold { key: Key::W, seconds: 0.05, shift: false }; 200]);
        let way = walked.eye() - turned.eye();
        assert!(way.angle(&(turned.target - turned.eye())) < 1e-2);
        assert!(way.norm() > turned.distance, "the target does not stop a walk");
        let risen = after(turned, [Event::Hold { key: Key::E, seconds: 1.0, shift: false }]);
        assert!((risen.eye() - turned.eye()).angle(&Vec3::y()) < 1e-2);
    }

    #[test]
    fn a_pick_becomes_the_target_and_the_eye_stays() {
        let point = vec3(1.0, 0.3, -2.0);
        let seen = ndc(&start(), point);
        let picked = after(start(), [Event::Pick { ndc: seen.xy(), depth: Some(seen.z) }]);
        assert!((picked.target - point).norm() < 1e-3 && (picked.eye() - start().eye()).norm() < 1e-4);
    }
}
