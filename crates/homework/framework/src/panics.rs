//! Turning a panic in a student's code into one line that points at it.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

/// Where the first panic since the last [`catch`] was. It is the cause of any that follow, on other threads.
static FIRST: Mutex<Option<Panic>> = Mutex::new(None);

/// How many calls of [`catch`] are under way.
static CATCHING: AtomicUsize = AtomicUsize::new(0);

/// Why a function did not return.
#[derive(Clone, Debug)]
pub struct Panic {
    /// What it said.
    pub message: String,
    /// `file:line`, known after [`point_at_panics`].
    place: Option<String>,
}

/// From now on, a panic ends the program with one line that says where it was, or which function is still
/// blank. While an answer is being marked, that line goes into its mark instead.
pub fn point_at_panics() {
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(|at| format!("{}:{}", at.file(), at.line()));
        // The lock is held to the end, so that only one of many panicking threads speaks.
        let mut first = first();
        let panic = first.get_or_insert(Panic { place, ..Panic::new(info.payload()) });
        if CATCHING.load(Ordering::SeqCst) == 0 {
            eprintln!("error: {panic}");
            std::process::exit(1);
        }
    }));
}

/// Runs `work`, which may panic.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    CATCHING.fetch_add(1, Ordering::SeqCst);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.fetch_sub(1, Ordering::SeqCst);
    let heard = first().take();
    result.map_err(|payload| heard.unwrap_or_else(|| Panic::new(&*payload)))
}

fn first() -> std::sync::MutexGuard<'static, Option<Panic>> {
    FIRST.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Panic {
    fn new(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref().map(String::as_str));
        Self { message: text.unwrap_or("no message").chars().take(500).collect(), place: None }
    }

    /// If this is a `todo!` or an `unimplemented!`, the name in it, which may be empty.
    pub fn blank(&self) -> Option<&str> {
        let rest =
            ["not yet implemented", "not implemented"].iter().find_map(|s| self.message.strip_prefix(s));
        rest.map(|name| name.trim_start_matches([':', ' ']))
    }
}

impl std::fmt::Display for Panic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let at = self.place.as_ref().map_or(String::new(), |place| format!(" at {place}"));
        match self.blank() {
            Some("") => write!(f, "the todo!{at} is not filled in yet"),
            Some(name) => write!(f, "`{name}`{at} is not written yet"),
            None => write!(f, "a panic{at}: {}", self.message),
        }
    }
}
