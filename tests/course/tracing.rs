//! Assignments 5 to 7.

use std::process::Command;

use raster::prelude::*;
use raster_testkit::*;

fn task(name: &str, arguments: &str) -> Command {
    let mut command = example(name);
    command.args(arguments.split(' '));
    command
}

#[test]
fn task5_matches_its_snapshot() {
    assert_snapshot!("task5", picture(&mut task("task5", "--size 200x150")));
}

#[test]
fn task6_draws_the_same_with_either_split_and_counts_its_tests() {
    for split in ["median", "sah"] {
        assert_snapshot!("task6", picture(&mut task("task6", &format!("--size 200x150 --split {split}"))));
    }
    let folder = tempdir().unwrap();
    let printed = stdout(task("task6", "--size 40x30").current_dir(&folder));
    assert!(["build: ", "trace: ", " boxes, "].iter().all(|part| printed.contains(part)), "{printed}");
    assert!(failure(&mut task("task6", "--model absent.obj")).contains("absent.obj"));
}

#[test]
fn task7_matches_its_snapshots_on_any_number_of_threads() {
    for (scene, threads) in [("cornell", 1), ("cornell", 3), ("spheres", 2)] {
        let arguments = format!("--size 48x48 --spp 32 --scene {scene} --threads {threads}");
        assert_snapshot!(format!("task7_{scene}"), picture(&mut task("task7", &arguments)));
    }
}

#[test]
fn task7_writes_unclamped_light_and_refuses_no_samples() {
    let folder = tempdir().unwrap();
    let printed =
        stdout(task("task7", "--size 32x32 --spp 1 --max-depth 0 --output lamp.exr").current_dir(&folder));
    assert!(printed.starts_with("render: "), "{printed}");
    let light = Image::open(folder.path().join("lamp.exr")).unwrap();
    assert_eq!(light.pixels().iter().map(|color| color.r).fold(0.0, f32::max), 47.8348);
    assert!(failure(&mut task("task7", "--spp 0")).contains("--spp"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_picture_so_far() {
    let folder = tempdir().unwrap();
    let saved = folder.path().join("part.png");
    // A signal that comes before the program is listening just ends it, so try later and later.
    for milliseconds in [200, 1000, 5000] {
        let mut command = task("task7", "--size 32x32 --spp 1000000000 --threads 1 --output part.png");
        let child = command.current_dir(&folder).stderr(std::process::Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        stdout(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
        if String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr).contains("stopped after") {
            break;
        }
    }
    assert!(mean_byte(&Picture::open(saved).unwrap()) > 30);
}

fn mean_byte(picture: &Picture) -> usize {
    let pixels = picture.packed.pixels();
    pixels.iter().map(|pixel| (pixel >> 16) as usize).sum::<usize>() / pixels.len()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn task7_refines_in_its_window_and_saves_when_that_is_closed() {
    let display = Display::launch(&mut task("task7", "--size 100x100 --spp 1000000 --threads 1"), "task7");
    display.wait_for_title("of 1000000 spp");
    let early = display.wait_for_picture((100, 100), |shown| mean_byte(shown) > 30);
    display.wait_for_picture((100, 100), |shown| *shown != early);
    display.send("key Escape");
    display.wait_for_output("wrote");
    assert!(mean_byte(&Picture::open(display.folder().join("output/task7.png")).unwrap()) > 30);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn task6_orbits_in_its_window() {
    let expected = picture(&mut task("task6", "--size 200x150"));
    let display = Display::launch(&mut task("task6", "--size 200x150"), "task6");
    display.wait_for_picture((200, 150), |shown| *shown == expected);
    display.drag(1, (50, 50), (150, 70));
    display.wait_for_picture((200, 150), |shown| *shown != expected);
    display.close();
}
