//! A program's window on a private X server, driven by real key presses and mouse moves.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use raster_scene::{Encoding, Image, Picture};

/// The smallest desktop that a window must fit.
const SCREEN: (usize, usize) = (1280, 720);

/// A child process that does not outlive the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// One program running under Xvfb. It needs the `Xvfb` and `xdotool` commands, so mark such tests `#[ignore]`.
pub struct Display {
    program: Running,
    _server: Running,
    folder: tempfile::TempDir,
    name: String,
    window: String,
}

impl Display {
    /// Starts `program` in an empty folder, and waits for a window whose title contains `title`.
    pub fn launch(program: &mut Command, title: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{}x{}x24", SCREEN.0, SCREEN.1),
                "-fbdir",
            ])
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let name =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        // An input method that is named but not running is what crashes an unguarded minifb.
        program.env("DISPLAY", &name).env("XMODIFIERS", "@im=fcitx").current_dir(&folder);
        program.env_remove("RASTER_NO_WINDOW");
        program.stdout(std::fs::File::create(folder.path().join("stdout")).unwrap());
        let program = Running(program.spawn().unwrap());
        let mut display = Self { program, _server: server, folder, name, window: String::new() };
        display.window = wait("a window", || {
            display.xdotool(&["search", "--onlyvisible", "--name", title]).lines().next().map(String::from)
        });
        display
            .send(&format!("windowmove --sync {0} 0 0 windowfocus --sync {0} mousemove 5 5", display.window));
        display
    }

    /// The folder that the program runs in.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs xdotool's commands, such as `key a a d` or `click 4`. The window is at the screen's origin.
    pub fn send(&self, commands: &str) {
        self.xdotool(&commands.split_whitespace().collect::<Vec<_>>());
    }

    /// Drags with a mouse button (1 left, 2 middle, 3 right), as slowly as a hand would.
    pub fn drag(&self, button: u8, (x, y): (i32, i32), (to_x, to_y): (i32, i32)) {
        self.send(&format!(
            "mousemove {x} {y} sleep 0.2 mousedown {button} sleep 0.4 mousemove {to_x} {to_y} sleep 0.4 mouseup {button} sleep 0.2"
        ));
    }

    /// Clicks a mouse button `count` times, as briefly as a hand does.
    pub fn click(&self, button: u8, (x, y): (usize, usize), count: usize) {
        let click = format!(" mousedown {button} sleep 0.08 mouseup {button} sleep 0.08");
        self.send(&format!("mousemove {x} {y}{}", click.repeat(count)));
    }

    /// The window's width and height.
    pub fn size(&self) -> (usize, usize) {
        let geometry = self.xdotool(&["getwindowgeometry", "--shell", &self.window]);
        let side = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap();
        (side("WIDTH="), side("HEIGHT="))
    }

    /// Resizes the window.
    pub fn resize(&self, (width, height): (usize, usize)) {
        self.send(&format!("windowsize --sync {} {width} {height}", self.window));
    }

    /// Waits until the title contains `text`, and returns all of it.
    #[track_caller]
    pub fn wait_for_title(&self, text: &str) -> String {
        let title =
            || Some(self.xdotool(&["getwindowname", &self.window])).filter(|title| title.contains(text));
        wait(&format!("`{text}` in the title"), title)
    }

    /// Waits until the program has printed `text`.
    #[track_caller]
    pub fn wait_for_output(&self, text: &str) {
        let printed =
            || std::fs::read_to_string(self.folder().join("stdout")).ok().filter(|all| all.contains(text));
        wait(&format!("`{text}` to be printed"), printed);
    }

    /// Waits until the top left `size` pixels of the screen are `wanted`, and returns them.
    #[track_caller]
    pub fn wait_for_picture(&self, size: (usize, usize), wanted: impl Fn(&Picture) -> bool) -> Picture {
        wait("the picture", || Some(self.screenshot(size)).filter(&wanted))
    }

    /// Presses Esc, and asserts that the program ends well.
    #[track_caller]
    pub fn close(mut self) {
        self.send("key Escape");
        assert!(wait("the program to end", || self.program.0.try_wait().unwrap()).success());
    }

    /// Reads the server's frame buffer, an XWD file that ends with the screen's rows.
    fn screenshot(&self, (width, height): (usize, usize)) -> Picture {
        let file = std::fs::read(self.folder().join("Xvfb_screen0")).unwrap();
        let screen = file[file.len() - SCREEN.0 * SCREEN.1 * 4..].as_chunks().0;
        let packed =
            Image::from_fn(width, height, |x, y| u32::from_ne_bytes(screen[y * SCREEN.0 + x]) & 0xff_ffff);
        Picture { packed: packed.unwrap(), encoding: Encoding::Srgb }
    }

    fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.name).output();
        String::from_utf8_lossy(&output.expect("xdotool is installed").stdout).into()
    }
}

#[track_caller]
fn wait<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "waited a minute for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
