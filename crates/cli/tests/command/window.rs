//! The window, driven by real keys and mouse moves. Each key must give the picture that its flag gives.

use raster::{Open, Picture};
use raster_testkit::{Display, picture};

use crate::{case, raster};

const SIZE: (usize, usize) = (160, 120);

fn command(flags: &str) -> std::process::Command {
    let mut command = raster(&format!("view --size 160x120 --spp 2 {flags}"));
    command.arg(case("clean/house.obj"));
    command
}

/// Waits until the window shows what `flags` give.
#[track_caller]
fn shows(display: &Display, flags: &str) -> Picture {
    let expected = picture(&mut command(flags));
    display.wait_for_picture(SIZE, |shown| shown.psnr(&expected).unwrap() > 60.0)
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_key_does_what_its_flag_does() {
    let display = Display::launch(&mut command(""), "raster view");
    display.send("key Tab");
    let steps = [
        ("1 shift+d shift+d", "--shading lambert --diffuse 0.9"),
        ("2", "--shading gouraud"),
        ("3 m m m m m shift+s", "--shading phong --metallic 0.5 --shininess 25.6"),
        (
            "5 n g f f f f f",
            "--shading cook-torrance --distribution blinn-phong --geometry v-cavity --reflectance 0.15",
        ),
        ("6 x x x y", "--shading ward --ward-x 0.14 --ward-y 0.32"),
        ("7 r r r r r r r r r r r r", "--shading pbr --roughness 1"),
        ("8 q q shift+w", "--shading normal --angle 10 --tilt -5"),
        ("9 shift+Up shift+Up", "--shading wireframe --offset 0,0.1,0"),
        ("Right Right Down l Prior", "--light-yaw -35 --light-pitch 40 --light point --light-distance 3.3"),
        ("o h h h z", "--floor --shadows pcss --light-size 0.09"),
        ("o b", "--floor --rsm"),
        ("k k v", "--lights 4 --deferred"),
        ("e e c u u", "--exposure 0.5 --tone-map aces --filter nearest"),
        ("t", "--trace"),
        ("i", "--environment sky"),
    ];
    for (keys, flags) in steps {
        display.send(&format!("key Home {keys}"));
        shows(&display, flags);
    }
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_mouse_orbits_zooms_and_pans() {
    let display = Display::launch(&mut command(""), "raster view");
    display.send("key Tab");
    display.drag(1, (50, 50), (100, 75));
    shows(&display, "--yaw 15 --pitch 30 --light-yaw -25");
    display.send("key Home click 4");
    let zoomed = shows(&display, "--zoom 1.1111111");
    display.drag(3, (20, 50), (150, 50));
    let middle = |picture: &Picture| {
        let drawn: Vec<_> =
            picture.packed.enumerate().filter(|(_, pixel)| **pixel != picture.packed[(0, 0)]).collect();
        drawn.iter().map(|((x, _), _)| x).sum::<usize>() / drawn.len().max(1)
    };
    display.wait_for_picture(SIZE, |panned| middle(panned) > middle(&zoomed) + 15);
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_panel_follows_the_values_and_screenshots_leave_it_out_and_overwrite_nothing() {
    let display = Display::launch(&mut command("--shading normal"), "raster view");
    let (bare, output) = (picture(&mut command("--shading lambert")), display.folder().join("output"));
    std::fs::write(output.join("screenshot-001.png"), "mine").unwrap();
    display.send("key 1 p p");
    display.wait_for_title("lambert");
    // Keys are drawn in amber, which the house has none of.
    display.wait_for_picture(SIZE, |shown| {
        shown.packed.pixels().iter().filter(|&&pixel| pixel == 0xffc860).count() > 3
    });
    display.send("key 7");
    display.wait_for_title("pbr");
    assert_eq!(std::fs::read(output.join("screenshot-001.png")).unwrap(), b"mine");
    for name in ["screenshot-002.png", "screenshot-003.png"] {
        assert!(Picture::open(output.join(name)).unwrap() == bare);
    }
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_traced_window_saves_its_picture_and_switches_to_the_rasterizer() {
    let display = Display::launch(&mut command("--trace"), "raster view");
    display.wait_for_title("2 of 2 spp");
    assert!(
        Picture::open(display.folder().join("output/view.png")).unwrap() == picture(&mut command("--trace"))
    );
    display.send("key Tab t");
    shows(&display, "");
    display.close();
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_opens_where_nothing_can_be_saved() {
    for (flags, title) in [("", "ms"), ("--trace", "2 of 2 spp")] {
        // Not even root can write in /proc.
        let (mut shell, viewer) = (std::process::Command::new("sh"), command(flags));
        shell.args(["-c", "cd /proc && exec \"$@\"", "sh"]).arg(viewer.get_program()).args(viewer.get_args());
        let display = Display::launch(&mut shell, "raster view");
        display.wait_for_title(title);
        display.close();
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the X11 libraries"]
fn a_missing_library_is_named() {
    for library in ["libX11.so.6", "libXcursor.so.1"] {
        // A library with nothing in it hides the real one.
        let folder = raster_testkit::tempdir().unwrap();
        let mut compiler = std::process::Command::new("cc");
        raster_testkit::stdout(
            compiler.args(["-shared", "-x", "c", "/dev/null", "-o", library]).current_dir(&folder),
        );
        let mut viewer = command("");
        viewer.env("LD_LIBRARY_PATH", folder.path()).env("DISPLAY", "none").current_dir(&folder);
        let output = viewer.env_remove("RASTER_NO_WINDOW").output().unwrap();
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stderr).contains(library),
            "{output:?}"
        );
    }
}
