//! The examples' windows, under Xvfb.

use raster::{Open, Picture};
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
    display.wait_for_picture(SIZE, |shown| shown.packed.pixels().contains(&0xffffff));

    display.drag(1, (100, 100), (200, 130));
    let orbited = display.wait_for_picture(SIZE, |shown| *shown != before);
    let lit = |picture: &Picture| picture.packed.pixels().iter().filter(|&&pixel| pixel != 0).count();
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

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_fits_a_laptop_and_draws_at_the_size_that_it_has() {
    for (name, saved, opened) in [("task3", (700, 700), (640, 640)), ("task5", (1280, 960), (853, 640))] {
        let display = Display::launch(&mut example(name), name);
        assert_eq!(display.size(), opened);
        for size @ (width, height) in [opened, (900, 300)] {
            if size != opened {
                display.resize(size);
            }
            let expected = picture(example(name).args(["--size", &format!("{width}x{height}")]));
            display.wait_for_picture(size, |shown| *shown == expected);
        }
        let file = Picture::open(display.folder().join(format!("output/{name}.png"))).unwrap();
        assert_eq!(file.packed.size(), saved);
        display.close();
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_slow_scene_loses_no_click_and_is_drawn_smaller_while_it_is_dragged() {
    let display =
        Display::launch(example("deferred").args(["--lights", "1024", "--size", "400x300"]), "deferred");
    display.send("key 2");
    display.wait_for_title("forward");
    (0..10).for_each(|i| display.click(3, (200 + i, 200), 1));
    (0..10).for_each(|i| display.wait_for_output(&format!("pixel {},200\n", 200 + i)));
    display.send("mousedown 1 sleep 0.2 mousemove 260 200");
    display.wait_for_title("ms at 1/");
    display.send("mouseup 1");
    display.wait_for_title(" ms\n");
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_trace_answers_a_right_click_in_the_pixels_of_its_file() {
    let display = Display::launch(example("task7").args(["--size", "1280x1280", "--spp", "100000"]), "task7");
    display.wait_for_title(" spp");
    display.click(3, (100, 300), 1);
    display.wait_for_output("pixel 201,601 after ");
    display.wait_for_picture((640, 640), |shown| shown.packed[(105, 300)] == 0xffc860);
    display.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn task4_keeps_its_points_in_the_pixels_of_its_file() {
    let display = Display::launch(&mut example("task4"), "task4");
    display.resize((550, 350));
    display.send("sleep 0.5 key c");
    // The picture is at half its size, with 100 pixels to either side.
    [(50, 50), (150, 100), (400, 300)].into_iter().for_each(|place| display.click(1, place, 1));
    display.wait_for_title("2 points");
    display.send("key Escape");
    display.wait_for_output("--points \"100,200 600,600\"");
}
