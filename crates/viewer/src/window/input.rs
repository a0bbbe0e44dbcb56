//! Turning the state of the keys and the mouse into events.

use std::time::{Duration, Instant};

use minifb::{Key, MouseButton};
use raster::math::*;

use super::viewport::Size;

/// A press becomes a drag once the mouse has moved this many pixels.
const SLOP: f32 = 4.0;
/// The most time between the clicks of a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// The shortest tap counts as a key held for this long.
const TAP: Duration = Duration::from_millis(50);
/// How often a held key is reported.
const HOLD: Duration = Duration::from_millis(8);

pub(super) const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

/// Something that the user did. Positions are in the viewport's pixels, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The viewport, the part of the window that shows the picture, now has this size.
    Resize(Size),
    /// A key went down, or is repeating.
    Key {
        /// Which one.
        key: Key,
        /// Whether Shift is held.
        shift: bool,
    },
    /// A letter's key has been down for some more time.
    Hold {
        /// Which one.
        key: Key,
        /// How much more.
        seconds: f32,
        /// Whether Shift is held.
        shift: bool,
    },
    /// A mouse button went down at this position.
    Press(MouseButton, Vec2),
    /// The mouse moved with a button held.
    Drag {
        /// Which one.
        button: MouseButton,
        /// Where the mouse is now.
        to: Vec2,
        /// How far it moved.
        by: Vec2,
        /// The viewport's height, by which to tell how far that is in the scene.
        height: f32,
        /// Whether Shift is held.
        shift: bool,
    },
    /// A mouse button came up.
    Release(MouseButton),
    /// A mouse button came up, at this pixel, without having been dragged.
    Click(MouseButton, (usize, usize)),
    /// The left button was clicked a second time at this pixel.
    DoubleClick((usize, usize)),
    /// What a double click was on. None follows if the inspector finds nothing there.
    Pick {
        /// Where it is in the picture: x and y from −1 to 1, with y upwards.
        ndc: Vec2,
        /// Its depth, if the picture has fragments to inspect.
        depth: Option<f32>,
    },
    /// The wheel turned by this many notches, away from the user. A trackpad gives fractions.
    Scroll(f32),
}

/// Which of `count` choices a number key picks: the key 1 gives 0.
pub fn choice(key: Key, count: usize) -> Option<usize> {
    use Key::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9].iter().take(count).position(|&digit| digit == key)
}

/// `events`, with each run of drags or of resizes as one.
pub(super) fn merge(events: impl Iterator<Item = Event>) -> Vec<Event> {
    let mut merged = Vec::new();
    for event in events {
        match (merged.last_mut(), event) {
            (Some(last @ Event::Resize(_)), Event::Resize(_)) => *last = event,
            (
                Some(Event::Drag { button, to, by, shift, .. }),
                Event::Drag { button: same, to: end, by: more, shift: still, .. },
            ) if (*button, *shift) == (same, still) => (*to, *by) = (end, *by + more),
            _ => merged.push(event),
        }
    }
    merged
}

/// The mouse at one moment.
pub(super) struct Mouse {
    pub position: Vec2,
    /// Which of [`BUTTONS`] are down.
    pub buttons: [bool; 3],
    /// How far the wheel has turned since the last moment.
    pub notches: f32,
}

/// What is remembered from one moment to the next.
#[derive(Default)]
pub(super) struct Input {
    shift: bool,
    has_quit: bool,
    /// The keys that are down, and up to when each has been reported.
    held: Vec<(Key, Instant)>,
    /// For each button that is down: where it was last reported, and whether that was as a drag.
    grips: [Option<(Vec2, bool)>; 3],
    last_click: Option<(Vec2, Instant)>,
}

impl Input {
    /// Whether Esc has been pressed.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn release_keys(&mut self) {
        (self.shift, self.held) = (false, Vec::new());
    }

    /// Adds the events for the keys that went down or up, and for those that are still held.
    pub fn keys(
        &mut self,
        changes: impl Iterator<Item = (Key, bool)>,
        now: Instant,
        events: &mut Vec<Event>,
    ) {
        for (key, down) in changes {
            match key {
                Key::LeftShift | Key::RightShift => self.shift = down,
                Key::Escape => self.has_quit |= down,
                // They are held for the system's shortcuts, such as the one that takes a screenshot.
                Key::LeftCtrl
                | Key::RightCtrl
                | Key::LeftAlt
                | Key::RightAlt
                | Key::LeftSuper
                | Key::RightSuper => {}
                _ if !down => self.held.retain(|&(held, _)| held != key),
                _ => {
                    events.push(Event::Key { key, shift: self.shift });
                    // Only letters: macOS has Caps Lock held for as long as it is on.
                    if (Key::A..=Key::Z).contains(&key) && self.held.iter().all(|&(held, _)| held != key) {
                        self.held.push((key, now + TAP));
                        events.push(Event::Hold { key, seconds: TAP.as_secs_f32(), shift: self.shift });
                    }
                }
            }
        }
        for (key, reported) in self.held.iter_mut().filter(|(_, reported)| now >= *reported + HOLD) {
            let seconds = (now - std::mem::replace(reported, now)).as_secs_f32();
            events.push(Event::Hold { key: *key, seconds, shift: self.shift });
        }
    }

    /// Adds the events for what the mouse has done, in a viewport of this size.
    pub fn mouse(&mut self, mouse: Mouse, (width, height): Size, now: Instant, events: &mut Vec<Event>) {
        let (to, corner) = (mouse.position, vec2(width as f32, height as f32));
        for ((button, down), grip) in BUTTONS.into_iter().zip(mouse.buttons).zip(&mut self.grips) {
            let Some((from, is_dragging)) = grip else {
                if down && to >= Vec2::zeros() && to < corner {
                    *grip = Some((to, false));
                    events.push(Event::Press(button, to));
                }
                continue;
            };
            let by = to - *from;
            if by.norm() >= if *is_dragging { f32::MIN_POSITIVE } else { SLOP } {
                events.push(Event::Drag { button, to, by, height: corner.y, shift: self.shift });
                (*from, *is_dragging) = (to, true);
            }
            let Some((from, is_dragging)) = grip.take_if(|_| !down) else { continue };
            events.push(Event::Release(button));
            let (pixel, last_click) = ((from.x as usize, from.y as usize), self.last_click.take());
            if !is_dragging {
                events.push(Event::Click(button, pixel));
            }
            if !is_dragging && button == MouseButton::Left {
                match last_click
                    .filter(|&(at, time)| (at - from).norm() < 2.0 * SLOP && now < time + DOUBLE_CLICK)
                {
                    Some(_) => events.push(Event::DoubleClick(pixel)),
                    None => self.last_click = Some((from, now)),
                }
            }
        }
        events.extend((mouse.notches != 0.0).then_some(Event::Scroll(mouse.notches)));
    }
}

#[cfg(test)]
mod tests {
    use super::{
        Event::{Click, DoubleClick, Drag, Hold, Press, Release},
        MouseButton::Left,
        *,
    };

    /// The events for the left button at these moments: milliseconds, x, and whether it is down.
    fn hear(moments: &[(u64, f32, bool)]) -> Vec<Event> {
        let (mut input, mut events, start) = (Input::default(), Vec::new(), Instant::now());
        for &(time, x, down) in moments {
            let mouse = Mouse { position: vec2(x, 5.0), buttons: [down, false, false], notches: 0.0 };
            input.mouse(mouse, (100, 50), start + Duration::from_millis(time), &mut events);
        }
        merge(events.into_iter())
    }

    #[test]
    fn a_shaky_click_is_a_click_and_a_drag_that_returns_is_not() {
        let press = Press(Left, vec2(10.0, 5.0));
        let shaky = hear(&[(0, 10.0, true), (1, 12.0, true), (2, 11.0, false)]);
        assert_eq!(shaky, [press, Release(Left), Click(Left, (10, 5))]);
        let drag = Drag { button: Left, to: vec2(11.0, 5.0), by: vec2(1.0, 0.0), height: 50.0, shift: false };
        let returning = hear(&[(0, 10.0, true), (1, 12.0, true), (2, 300.0, true), (3, 11.0, false)]);
        assert_eq!(returning, [press, drag, Release(Left)]);
        assert_eq!(hear(&[(0, 100.0, true), (1, 100.0, false)]), []);
    }

    #[test]
    fn a_double_click_is_two_clicks_close_in_time_and_place() {
        for (time, x, is_double) in [(200, 12.0, true), (900, 12.0, false), (200, 40.0, false)] {
            let events = hear(&[(0, 10.0, true), (9, 10.0, false), (time, x, true), (time + 9, x, false)]);
            assert_eq!(events.contains(&DoubleClick((x as usize, 5))), is_double);
        }
    }

    #[test]
    fn a_held_key_is_reported_for_as_long_as_it_is_held_however_it_repeats() {
        let (mut input, mut events, start) = (Input::default(), Vec::new(), Instant::now());
        for time in (0..2000).step_by(10) {
            let change = (time % 30 == 0 && time <= 1020).then_some((Key::W, time < 1020));
            input.keys(change.into_iter(), start + Duration::from_millis(time), &mut events);
        }
        let held: f32 =
            events.iter().map(|event| if let Hold { seconds, .. } = event { *seconds } else { 0.0 }).sum();
        assert!((held - 1.01).abs() < 1e-3, "{held}");
    }
}
