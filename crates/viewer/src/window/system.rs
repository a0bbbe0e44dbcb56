//! What differs between X11, Windows and macOS.

/// What minifb reports for one notch of the wheel. A trackpad gives fractions of it.
pub(super) const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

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
        crate::remark!(
            "warning: cannot restart with XMODIFIERS={NONE} ({error}); set that if the window crashes"
        );
    }
}

/// Why a window did not open, with the remedy. minifb tells only in words.
pub(super) fn explain(error: &minifb::Error) -> String {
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
