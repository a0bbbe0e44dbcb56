//! Assignment 4.

use raster::prelude::*;
use raster_testkit::*;

fn task4(points: &str) -> std::process::Command {
    let mut command = example("task4");
    command.args(["--points", points]);
    command
}

fn lit(picture: &Picture) -> Vec<Vec2> {
    let lit = picture.packed.enumerate().filter(|(_, pixel)| **pixel != 0);
    lit.map(|((x, y), _)| vec2(x as f32 + 0.5, y as f32 + 0.5)).collect()
}

fn distance(point: &Vec2, others: &[Vec2]) -> f32 {
    others.iter().map(|other| (other.x - point.x).hypot(other.y - point.y)).fold(f32::MAX, f32::min)
}

#[test]
fn the_curve_is_yellow_and_follows_the_cubic_without_gaps() {
    let [a, b, c, d] = [vec2(100.0, 500.0), vec2(200.0, 150.0), vec2(500.0, 150.0), vec2(600.0, 500.0)];
    let cubic =
        |(s, t): (f32, f32)| a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t;
    let exact: Vec<Vec2> = (0..=1500).map(|i| i as f32 / 1500.0).map(|t| cubic((1.0 - t, t))).collect();
    for flags in [&[][..], &["--antialias"]] {
        let picture = picture(example("task4").args(flags));
        let mut lit = lit(&picture);
        assert!(exact.iter().all(|point| distance(point, &lit) < 0.75));
        lit.retain(|pixel| distance(pixel, &[a, b, c, d]) > 4.5);
        assert!(lit.iter().all(|pixel| distance(pixel, &exact) < 1.5));
        let colors = lit.iter().map(|pixel| picture.bytes(pixel.x as usize, pixel.y as usize));
        assert!(colors.filter(|[r, g, b]| r.abs_diff(*g) > 1 || *b != 0).count() < 5);
    }
}

#[test]
fn a_curve_far_longer_than_its_steps_has_no_gaps() {
    let picture = picture(task4("-50000,10.5 50000,10.5").args(["--size", "200x20"]));
    assert!((0..200).all(|x| picture.bytes(x, 10) == [255, 255, 0]));
}

#[test]
fn curves_of_any_degree_match_their_snapshots() {
    assert_snapshot!("task4", picture(example("task4").args(["--size", "160x160"])));
    let mut loops = task4("10,150 20, 10  150,10 150,150 10,80 80,-40 150,100");
    assert_snapshot!("task4_antialias", picture(loops.args(["--size", "160x160", "--antialias"])));
}

#[test]
fn bad_points_are_refused_with_an_example() {
    for points in ["1,2 3", "1,5,2,5", "nan,1", "1e30,0", "1;2"] {
        assert!(failure(&mut task4(points)).contains("100,500"), "{points}");
    }
    assert!(failure(&mut task4("")).contains("control points"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_mouse_adds_moves_and_removes_points() {
    let sized = |points| {
        let mut command = task4(points);
        command.args(["--size", "300x300"]);
        command
    };
    let display = Display::launch(&mut sized("20,200 150,20 280,200"), "task4");
    let shows = |command: &mut _| {
        let expected = picture(command);
        display.wait_for_picture((300, 300), |shown| *shown == expected);
    };
    display.drag(1, (152, 23), (100, 60));
    shows(&mut sized("20,200 100,60 280,200"));
    display.drag(1, (150, 280), (150, 280));
    shows(&mut sized("20,200 100,60 280,200 150,280"));
    display.drag(3, (20, 200), (20, 200));
    display.send("key a");
    shows(sized("100,60 280,200 150,280").arg("--antialias"));
    display.send("key c");
    display.wait_for_title("0 points");
    display.close();
}
