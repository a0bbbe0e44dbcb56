//! The examples' windows, under Xvfb.

use raster_testkit::*;

const SIZE: (usize, usize) = (300, 300);

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn task3_obeys_the_keys_and_the_mouse() {
    let task3 = |arguments: &str| {
        let mut command = example("task3");
        command.args(arguments.split(' ')).args(["--size", "300x300"]);
        command
    };
    let display = Display::launch(&mut task3("texture"), "task3");
    let shows = |arguments| {
        let expected = picture(&mut task3(arguments));
        display.wait_for_picture(SIZE, |shown| *shown == expected)
    };
    shows("texture");
    assert!(display.wait_for_title("task3 texture").trim().ends_with(" ms"));
    assert!(display.folder().join("output/task3.png").exists());

    // xdotool's taps are far shorter than a frame, and each must count.
    display.send("key d d d d d a a");
    shows("texture --angle 170");
    for (key, shader) in [(1, "normal"), (2, "phong"), (4, "bump"), (5, "displacement"), (3, "texture")] {
        display.send(&format!("key {key}"));
        display.wait_for_title(shader);
    }
    let before = shows("texture --angle 170");

    display.drag(3, (150, 160), (150, 160));
    display.wait_for_output("pixel 150,160\n  draw 0, triangle");

    display.drag(1, (100, 100), (200, 130));
    let orbited = display.wait_for_picture(SIZE, |shown| *shown != before);
    let lit = |picture: &raster::Picture| picture.packed.pixels().iter().filter(|&&pixel| pixel != 0).count();
    display.send("click --repeat 4 --delay 200 4");
    display.wait_for_picture(SIZE, |shown| lit(shown) > lit(&orbited) * 11 / 10);
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn task1_turns_ten_degrees_for_each_key() {
    let display = Display::launch(example("task1").args(["--size", "300x300"]), "task1");
    display.send("key a a a d");
    let expected = picture(example("task1").args(["--size", "300x300", "-r", "20"]));
    display.wait_for_picture(SIZE, |shown| *shown == expected);
    display.close();
}

#[test]
fn a_display_that_is_hidden_is_not_even_tried() {
    let folder = tempdir().unwrap();
    let printed =
        stdout(example("task1").args(["--size", "8x8"]).env("DISPLAY", "none").current_dir(&folder));
    assert!(printed.contains("no window was opened") && folder.path().join("output/task1.png").exists());
}
