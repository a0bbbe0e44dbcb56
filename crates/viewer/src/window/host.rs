//! The main thread's loop: read the input, and show whatever the program last sent.
//!
//! Nothing here may use rayon, whose threads are busy with the next picture.

use std::{
    sync::{
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use minifb::{Key, MouseButton, MouseMode, WindowOptions};
use raster::{Picture, math::*};

pub(crate) use super::screen::Note;
use super::{
    input::{BUTTONS, Event, Input, Mouse},
    screen::Screen,
    system::{NOTCH, explain},
    text::Row,
    viewport::{Size, opening_size, rescale},
};
use crate::{remark, say, signals::is_interrupted};

/// minifb tells only whether a button is down now, so a click between two looks is lost.
const POLL: Duration = Duration::from_millis(1);
/// Nor does it tell when the window has been uncovered, so the pixels are sent again this often.
const REPAINT: Duration = Duration::from_millis(100);
/// When input has waited this long for the program, the window says that it is busy.
const BUSY: Duration = Duration::from_millis(250);

static HAS_INPUT: AtomicBool = AtomicBool::new(false);

/// Whether the user has done something that the program has yet to hear of. Work that can be resumed should give way.
pub fn has_input() -> bool {
    HAS_INPUT.load(SeqCst)
}

pub(super) fn input_taken() {
    HAS_INPUT.store(false, SeqCst);
}

/// What kind of window to open.
pub(crate) struct Options {
    pub title: String,
    /// Of the picture. The window is smaller if this would not fit a laptop's screen.
    pub size: Size,
    /// Whether the picture keeps its aspect ratio in a window of another.
    pub keeps_shape: bool,
    /// Whether the panel is open at the start.
    pub shows_panel: bool,
    /// Whether the program hears only of resizing.
    pub is_passive: bool,
}

/// What goes with a picture.
pub(crate) struct Contents {
    pub title: String,
    pub panel: Vec<Row>,
    /// Lets the window answer a right click itself, for a picture of this size.
    pub inspector: Option<(Size, Inspector)>,
}

type Inspector = Box<dyn Fn((usize, usize)) -> String + Send>;

pub(super) enum Message {
    Show(Picture, Contents),
    Note(Note),
}

pub(super) struct Request {
    pub options: Options,
    pub messages: Receiver<Message>,
    /// The first is a `Resize`. None comes if the window cannot be opened.
    pub events: Sender<Event>,
}

/// Opens a window, and runs it until the user or the program closes it.
pub(super) fn serve(Request { options, messages, events }: Request) {
    let mut host = match Host::open(options, events) {
        Ok(host) => host,
        Err(error) => return remark!("warning: no window was opened: {}", explain(&error)),
    };
    while host.window.is_open() && !host.input.has_quit() {
        match messages.recv_timeout(POLL) {
            Ok(first) => {
                [first].into_iter().chain(messages.try_iter()).for_each(|message| host.take(message))
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if is_interrupted() {
            // At a logout the display goes too, and Xlib's next call would end the process before it has saved.
            return std::mem::forget(host.window);
        }
        if let Err(error) = host.update() {
            remark!("warning: cannot draw in the window ({error}); use --output FILE instead");
            break;
        }
        host.read_input();
    }
    HAS_INPUT.store(true, SeqCst);
}

struct Host {
    // Windows paints from the pixels that it was last given, so the window is dropped before `screen`.
    window: minifb::Window,
    screen: Screen,
    keys: Receiver<(Key, bool)>,
    input: Input,
    events: Sender<Event>,
    is_passive: bool,
    was_active: bool,
    buttons: [bool; 3],
    /// The title that is yet to be set.
    title: Option<String>,
    inspector: Option<(Size, Inspector)>,
    painted_at: Instant,
    /// When the program last had no input waiting.
    heard_at: Instant,
}

/// Polling for keys would miss the shortest taps. This hears them all.
struct KeyListener(Sender<(Key, bool)>);

impl minifb::InputCallback for KeyListener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        // Nobody is listening only while the window is being dropped.
        _ = self.0.send((key, down));
    }
}

impl Host {
    fn open(options: Options, events: Sender<Event>) -> minifb::Result<Self> {
        let (size, resizable) =
            (opening_size(options.size), WindowOptions { resize: true, ..Default::default() });
        let mut window = minifb::Window::new(&options.title, size.0, size.1, resizable)?;
        let (sender, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        window.set_target_fps(0);
        if cfg!(windows) {
            // It would be cascaded, perhaps under the taskbar.
            window.set_position(0, 0);
        }
        // On macOS, a click before the first update is a crash.
        window.update();

        let screen = Screen::new(size, options.keeps_shape.then_some(options.size), options.shows_panel);
        _ = events.send(Event::Resize(screen.viewport().size));
        Ok(Self {
            window,
            screen,
            keys,
            input: Input::default(),
            events,
            is_passive: options.is_passive,
            was_active: false,
            buttons: [false; 3],
            title: None,
            inspector: None,
            painted_at: Instant::now(),
            heard_at: Instant::now(),
        })
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Show(picture, Contents { title, panel, inspector }) => {
                self.screen.show(picture, panel);
                (self.title, self.inspector, self.heard_at) = (Some(title), inspector, Instant::now());
            }
            Message::Note(note) => self.screen.set_note(Some(note)),
        }
    }

    /// Lets minifb take in the system's events, and gives it the pixels if they are due.
    fn update(&mut self) -> minifb::Result<()> {
        if !has_input() {
            self.heard_at = Instant::now();
        }
        self.screen.set_busy(!self.is_passive && self.heard_at.elapsed() > BUSY);
        if !self.screen.compose() && self.painted_at.elapsed() < REPAINT {
            self.window.update();
            return Ok(());
        }
        let (pixels, (width, height)) = self.screen.pixels();
        self.window.update_with_buffer(pixels, width, height)?;
        self.title.take().inspect(|title| self.window.set_title(title));
        self.painted_at = Instant::now();
        Ok(())
    }

    fn read_input(&mut self) {
        let (now, mut events) = (Instant::now(), Vec::new());
        events.extend(self.screen.resize(self.window.get_size()).map(Event::Resize));
        // A key that comes up in another window is never heard of.
        let is_active = self.window.is_active();
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            self.input.release_keys();
        }
        self.input.keys(self.keys.try_iter(), now, &mut events);

        let buttons = BUTTONS.map(|button| self.window.get_mouse_down(button));
        let mut notches = self.notches();
        if std::mem::replace(&mut self.buttons, buttons) != buttons {
            // Under X11 the position is older than the buttons, and a finger on a screen jumps as it presses.
            self.window.update();
            notches += self.notches();
        }
        let Some((x, y)) = self.window.get_mouse_pos(MouseMode::Pass) else { return self.send(events) };
        if notches != 0.0 && self.screen.scroll(vec2(x, y), notches) {
            notches = 0.0;
        }
        let viewport = self.screen.viewport();
        let position = vec2(x - viewport.corner.0 as f32, y - viewport.corner.1 as f32);
        self.input.mouse(Mouse { position, buttons, notches }, viewport.size, now, &mut events);
        self.send(events);
    }

    /// How far the wheel turned before the last update.
    fn notches(&self) -> f32 {
        self.window.get_scroll_wheel().map_or(0.0, |(_, turn)| turn / NOTCH)
    }

    /// Answers what needs no program, and passes on the rest.
    fn send(&mut self, events: Vec<Event>) {
        for event in events {
            if !matches!(event, Event::Release(_) | Event::Hold { .. }) {
                self.screen.set_note(None);
            }
            match (event, &self.inspector) {
                (Event::Key { key: Key::Tab, .. }, _) => self.screen.toggle_panel(),
                (Event::Click(MouseButton::Right, pixel), Some((size, inspect))) => {
                    let text = inspect(rescale(pixel, self.screen.viewport().size, *size));
                    say!("{text}");
                    self.screen.set_note(Some(Note { text, pixel: Some(pixel) }));
                }
                _ if self.is_passive && !matches!(event, Event::Resize(_)) => {}
                _ => {
                    _ = self.events.send(event);
                    HAS_INPUT.store(true, SeqCst);
                }
            }
        }
    }
}
