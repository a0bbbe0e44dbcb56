//! The window, which has a thread to itself so that it answers however long a frame takes.
//!
//! ```text
//!  the program's thread                        the main thread
//!  `Window` (this file)  --- `Message`s -->    `host.rs`, with `input.rs` and `screen.rs`
//!                        <--- `Event`s ----
//! ```

mod font;
mod host;
mod input;
mod screen;
mod system;
mod text;
mod viewport;

use std::{
    cell::OnceCell,
    io, panic,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use raster::Picture;

use self::host::{Message, Request};
#[cfg(all(unix, not(target_os = "macos")))]
pub(crate) use self::system::restart_without_input_method;
pub use self::{
    host::has_input,
    input::{Event, choice},
    text::Row,
    viewport::{Size, opening_size},
};
pub(crate) use self::{
    host::{Contents, Note, Options},
    system::has_display,
    viewport::rescale,
};

/// The program's stack: what Linux and macOS give a main thread.
const STACK: usize = 8 << 20;

thread_local! {
    /// The program's way to the main thread, which stops serving when this is dropped.
    static HOST: OnceCell<Sender<Request>> = const { OnceCell::new() };
}

/// Runs `program` on a new thread, and its windows on this one. macOS allows them on the main thread only.
pub(crate) fn host<T: Send>(program: impl FnOnce() -> T + Send) -> io::Result<T> {
    let (sender, requests) = mpsc::channel();
    thread::scope(|scope| {
        let program =
            thread::Builder::new().name("main".into()).stack_size(STACK).spawn_scoped(scope, || {
                HOST.with(|host| _ = host.set(sender));
                program()
            })?;
        requests.into_iter().for_each(host::serve);
        Ok(program.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

/// The program's end of an open window. Dropping it closes the window.
pub(crate) struct Window {
    messages: Sender<Message>,
    events: Receiver<Event>,
    viewport: Size,
}

impl Window {
    /// Opens a window, unless there is no display. Any other failure gets a warning.
    pub fn open(options: Options) -> Option<Self> {
        let ((messages, their_messages), (their_events, events)) = (mpsc::channel(), mpsc::channel());
        let request = Request { options, messages: their_messages, events: their_events };
        HOST.with(|host| host.get()?.send(request).ok())?;
        let Ok(Event::Resize(viewport)) = events.recv() else { return None };
        Some(Self { messages, events, viewport })
    }

    /// The size at which pictures are shown.
    pub fn viewport(&self) -> Size {
        self.viewport
    }

    /// Shows `picture`, scaled to the viewport, with these `contents`.
    pub fn show(&self, picture: &Picture, contents: Contents) {
        // A closed window makes itself known in `events`.
        _ = self.messages.send(Message::Show(viewport::shrink(picture, self.viewport), contents));
    }

    /// Shows `note` until the user next does something.
    pub fn note(&self, note: Note) {
        _ = self.messages.send(Message::Note(note));
    }

    /// What the user has done since the last call, or `None` once the window is closed. If that is nothing,
    /// it waits up to `patience` for something.
    pub fn events(&mut self, patience: Duration) -> Option<Vec<Event>> {
        let first = match self.events.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => return None,
            first => first.ok(),
        };
        host::input_taken();
        let events = input::merge(first.into_iter().chain(self.events.try_iter()));
        for event in &events {
            if let Event::Resize(viewport) = *event {
                self.viewport = viewport;
            }
        }
        Some(events)
    }
}
