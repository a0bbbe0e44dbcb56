//! A window that shows pictures and reports input as events.

use std::sync::mpsc;

use minifb::{Key, MouseButton, MouseMode};
use raster::{Error, Picture, Result, math::*};

use crate::remark;

/// Something that the user did. Positions are in the shown picture's pixels, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key went down, or is repeating.
    Key {
        /// Which one.
        key: Key,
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
        /// Whether Shift is held.
        shift: bool,
    },
    /// A mouse button came up.
    Release(MouseButton),
    /// A mouse button came up, at this pixel, without having been dragged.
    Click(MouseButton, (usize, usize)),
    /// The wheel turned: +1 away from the user, −1 towards.
    Scroll(f32),
}

/// Which of `count` choices a number key picks: the key 1 gives 0.
pub fn choice(key: Key, count: usize) -> Option<usize> {
    use Key::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9].iter().take(count).position(|&digit| digit == key)
}

const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];

/// Whether there is a screen to open a window on. Under X11 there may be none, and anywhere `RASTER_NO_WINDOW` hides it.
pub(crate) fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !is_set("RASTER_NO_WINDOW") && (cfg!(any(not(unix), target_os = "macos")) || is_set("DISPLAY"))
}

/// minifb crashes if `XMODIFIERS` names an input method that is not running. A process cannot soundly change
/// its own environment while it may have threads, so this replaces the process by one that names none.
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) fn restart_without_input_method() {
    use std::{env, os::unix::process::CommandExt, process::Command};
    const NONE: &str = "@im=none";
    if has_display() && env::var_os("XMODIFIERS").is_some_and(|modifiers| modifiers != NONE) {
        let restart =
            |program| Command::new(program).args(env::args_os().skip(1)).env("XMODIFIERS", NONE).exec();
        let error = env::current_exe().map_or_else(|error| error, restart);
        remark!("warning: cannot restart with XMODIFIERS={NONE} ({error}); set that if the window crashes");
    }
}

/// Why a window did not open, with the remedy. minifb tells only in words.
fn explain(error: &minifb::Error) -> String {
    let missing = |library, package| {
        format!("{library} cannot be loaded; install it (on Debian and Ubuntu, the package {package})")
    };
    match error.to_string() {
        text if text.contains("load Xlib") => missing("libX11.so.6", "libx11-6"),
        text if text.contains("load XCursor") => missing("libXcursor.so.1", "libxcursor1"),
        text if text.contains("XOpenDisplay") => "the X server that DISPLAY names does not answer".into(),
        text => text,
    }
}

/// An open window. Esc closes it.
pub(crate) struct Window {
    window: minifb::Window,
    keys: mpsc::Receiver<(Key, bool)>,
    shift: bool,
    closed: bool,
    /// Where each button went down, if it is held.
    held: [Option<Vec2>; 3],
    mouse: Vec2,
}

/// Polling for keys would miss taps that are shorter than a frame. This hears them all.
struct KeyListener(mpsc::Sender<(Key, bool)>);

impl minifb::InputCallback for KeyListener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        // Nobody is listening only while the window is being dropped.
        _ = self.0.send((key, down));
    }
}

impl Window {
    /// Opens a window, unless there is no display. Any other failure gets a warning.
    pub fn open(title: &str, (width, height): (usize, usize)) -> Option<Self> {
        let opened = has_display().then(|| minifb::Window::new(title, width, height, Default::default()))?;
        let mut window =
            opened.inspect_err(|error| remark!("warning: no window was opened: {}", explain(error))).ok()?;
        let (sender, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        window.set_target_fps(120);
        Some(Self { window, keys, shift: false, closed: false, held: [None; 3], mouse: Vec2::zeros() })
    }

    /// Whether the user has yet to close it.
    pub fn is_open(&self) -> bool {
        self.window.is_open() && !self.closed
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) {
        self.window.set_title(title);
    }

    /// Shows `picture`, and returns what the user has done since the last call. It waits if called
    /// more than 120 times a second.
    pub fn show(&mut self, picture: &Picture) -> Result<Vec<Event>> {
        let (width, height) = picture.packed.size();
        self.window.update_with_buffer(picture.packed.pixels(), width, height).map_err(|error| {
            Error::Invalid(format!("cannot draw in the window ({error}); use --output FILE instead"))
                .caused_by(error)
        })?;
        let mut events = self.key_events();
        self.add_mouse_events(&mut events);
        Ok(events)
    }

    fn key_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for (key, down) in self.keys.try_iter() {
            match key {
                Key::LeftShift | Key::RightShift => self.shift = down,
                Key::Escape => self.closed |= down,
                _ if down => events.push(Event::Key { key, shift: self.shift }),
                _ => {}
            }
        }
        events
    }

    fn add_mouse_events(&mut self, events: &mut Vec<Event>) {
        let to = self.window.get_mouse_pos(MouseMode::Pass).map_or(self.mouse, |(x, y)| vec2(x, y));
        let by = to - std::mem::replace(&mut self.mouse, to);
        for (button, held) in BUTTONS.into_iter().zip(&mut self.held) {
            let down = self.window.get_mouse_down(button);
            if held.is_some() && by != Vec2::zeros() {
                events.push(Event::Drag { button, to, by, shift: self.shift });
            }
            match (*held, down) {
                (None, true) => events.push(Event::Press(button, *held.insert(to))),
                (Some(from), false) => {
                    *held = None;
                    events.push(Event::Release(button));
                    events.extend(
                        ((to - from).norm() < 3.0)
                            .then_some(Event::Click(button, (from.x as usize, from.y as usize))),
                    );
                }
                _ => {}
            }
        }
        // Each platform measures the wheel in units of its own, so only the sign is of use.
        let turn = self.window.get_scroll_wheel().map(|(_, turn)| turn).filter(|&turn| turn != 0.0);
        events.extend(turn.map(|turn| Event::Scroll(turn.signum())));
    }
}
