//! The window, driven by real keys and mouse moves. Each key must give the picture that its flag gives.

use raster::{Open, Picture};
use raster_testkit::{Display, TempDir, picture, tempdir};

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
    display.drag(3, (20, 50), (45, 50));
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
        let folder = tempdir().unwrap();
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

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_large_picture_is_shown_scaled_and_saved_in_full() {
    let view = |size| {
        let mut command = raster(&format!("view --size {size}"));
        command.arg(case("clean/house.obj"));
        command
    };
    let display = Display::launch(&mut view("2000x1000"), "raster view");
    assert_eq!(display.size(), (1240, 620));
    display.resize((400, 200));
    display.send("key Tab");
    let small = picture(&mut view("400x200"));
    display.wait_for_picture((400, 200), |shown| *shown == small);
    display.send("key p");
    display.wait_for_output("screenshot-001.png");
    assert!(
        Picture::open(display.folder().join("output/screenshot-001.png")).unwrap()
            == picture(&mut view("2000x1000"))
    );
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_trace_gives_way_to_the_inspector_and_to_quick_drags() {
    let mut command = raster("view --trace --spp 100000 --shading lambert --size 640x480");
    let display = Display::launch(command.arg(case("clean/house.obj")), "raster view");
    display.wait_for_title(" spp");
    display.click(3, (320, 240), 1);
    display.wait_for_output("pixel 320,240\n  draw 0, triangle");
    for _ in 0..5 {
        display.send(
            "mousemove 400 240 mousedown 1 sleep 0.08 mousemove 410 240 sleep 0.04 mouseup 1 sleep 0.5",
        );
    }
    display.send("key t Tab");
    let mut turned = raster("view --shading lambert --size 640x480 --yaw 15 --light-yaw -25");
    let turned = picture(turned.arg(case("clean/house.obj")));
    display.wait_for_picture((640, 480), |shown| shown.psnr(&turned).unwrap() > 60.0);
    display.close();
}

/// `raster view` of this OBJ text, coloured by its normals.
fn view_of(folder: &TempDir, text: &str, flags: &str) -> std::process::Command {
    let path = folder.path().join("scene.obj");
    std::fs::write(&path, text).unwrap();
    let mut command = raster(&format!("view --size 320x240 --shading normal {flags}"));
    command.arg(path);
    command
}

const ROOM: &str = "v -1 -1 -1\nv 1 -1 -1\nv 1 -1 1\nv -1 -1 1\nv -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 1\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
/// A ground 2,000 wide with two pyramids: one 60 wide, and at x = −300 one 0.2 wide.
const GROUND: &str = "v -1e3 0 -1e3\nv -1e3 0 1e3\nv 1e3 0 1e3\nv 1e3 0 -1e3\nf 1 2 3 4\n\
    v 470 0 30\nv 530 0 30\nv 500 0 -30\nv 500 50 0\nf 5 6 8\nf 6 7 8\nf 7 5 8\n\
    v -300.1 0 .1\nv -299.9 0 .1\nv -300 0 -.1\nv -300 .2 0\nf 9 10 12\nf 10 11 12\nf 11 9 12\n";

/// The pixels of a picture of [`GROUND`] that show a pyramid's side, which is not green as the ground is, nor dark.
fn pyramids(picture: &Picture) -> Vec<(usize, usize)> {
    let is_side = |&(x, y): &(usize, usize)| picture.bytes(x, y)[1] < 235 && picture.bytes(x, y)[2] > 225;
    picture.packed.enumerate().map(|(pixel, _)| pixel).filter(is_side).collect()
}

#[test]
fn zoom_reaches_a_small_model_on_a_large_ground() {
    let near = picture(&mut view_of(&tempdir().unwrap(), GROUND, "--yaw 0 --target -300,0.1,0 --zoom 10000"));
    assert!(pyramids(&near).len() > 320 * 240 / 8);
}

#[test]
fn the_eye_and_the_target_stand_up_with_the_model() {
    let folder = tempdir().unwrap();
    // The lamp-post of a file whose z is up, seen from its own +x side.
    let post = "v 0 -1 0\nv 0 1 0\nv 0 0 9\nf 1 2 3\n";
    let seen = picture(&mut view_of(&folder, post, "--tilt -90 --eye 9,0,8 --target 0,0,8"));
    let is_post = |y| seen.packed[(160, y)] != seen.packed[(0, 0)];
    assert!(!is_post(50) && is_post(120) && is_post(239));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn in_a_room_the_user_walks_and_looks_round() {
    let folder = tempdir().unwrap();
    let mut inside = view_of(&folder, ROOM, "--eye 0,0,0.5 --target 0,0,0 --fov 90");
    let display = Display::launch(&mut inside, "raster view");
    let sees = |flags| {
        let expected = picture(&mut view_of(&folder, ROOM, flags));
        display.wait_for_picture((320, 240), |shown| shown.psnr(&expected).unwrap() > 45.0);
    };
    // A tap goes a fortieth of the way to the target.
    display.send("key Tab w w w w w w w w shift+d e e e e equal equal");
    sees("--eye 0.05,0.05,0.4 --target 0.05,0.05,0 --fov 100");
    display.drag(1, (50, 100), (230, 100));
    sees("--eye 0.05,0.05,0.4 --target 1,0.05,0.4 --fov 100");
    display.send("key 0");
    display.drag(1, (50, 100), (275, 100));
    sees("--eye 0.55,0.05,-0.1 --target 0.55,0.05,0.4 --fov 100");
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_double_click_picks_the_point_to_zoom_to() {
    let folder = tempdir().unwrap();
    let display = Display::launch(&mut view_of(&folder, GROUND, "--yaw 0"), "raster view");
    display.send("key Tab");
    let far = picture(&mut view_of(&folder, GROUND, "--yaw 0"));
    display.wait_for_picture((320, 240), |shown| *shown == far);
    let speck = pyramids(&far);
    assert!(speck.len() < 20);
    display.click(1, speck[speck.len() / 2], 2);
    display.send("click --repeat 70 --delay 5 4");
    display.wait_for_picture((320, 240), |shown| pyramids(shown).len() > 320 * 240 * 9 / 10);
    display.close();
}
