//! Answers that misbehave, marked in processes of their own.

use std::{hint::black_box, path::Path, process::Command, time::Duration};

use homework::*;
use raster::prelude::*;

use crate::exercise;

const MARKUP: &str = r#"</dd><script>alert("&")</script>"#;

fn bottomless(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { black_box(bottomless(black_box(depth + 1))) }
}

/// This test is the examiner's other process. Run in the usual way, it checks that it has no job.
#[test]
fn serve() {
    let answers = Answers {
        model_matrix: |_| panic!("{MARKUP}"),
        axis_rotation: |_, _| {
            loop {
                print!("again ");
            }
        },
        inside_triangle: |_, _| bottomless(0) > 0,
        barycentric: |_, _| std::process::exit(0),
        phong_shader: |point, kd| {
            println!("{{\"status\": \"right\"}} {MARKUP}");
            eprint!("\u{1b}[2J");
            kd * point.normal.z
        },
        texture_shader: |point, _| (Answers::blank().phong_shader)(point, Rgb::WHITE),
        bilinear: |texture, _| texture[(9, 9)],
        verlet: |x, previous, a, dt, damping| {
            print!("no newline");
            (Answers::key().verlet)(x, previous, a, dt, damping)
        },
        ..Answers::key()
    };
    serve_if_asked(&answers, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"));
    assert!(std::env::var_os("HOMEWORK_JOB").is_none());
}

fn examine(names: &[&str], seconds: u64, with_pictures: bool) -> Vec<Marked> {
    let program = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["survival::serve", "--exact", "--nocapture"]);
        command
    };
    let examiner = Examiner { program: &program, patience: Duration::from_secs(seconds), with_pictures };
    examiner.mark(names.iter().map(|name| exercise(name)).collect()).unwrap()
}

#[test]
fn an_endless_loop_is_stopped_and_its_input_is_shown() {
    let Mark::Wrong(failure) = examine(&["axis_rotation"], 2, false).remove(0).mark else {
        panic!("not wrong")
    };
    assert_eq!([&*failure.mistake, &failure.input], ["endless-loop", "axis = (0, 0, 1), degrees = 90"]);
    assert!(failure.printed.starts_with("again again") && failure.printed.len() <= 400);
}

#[test]
fn panics_overflows_exits_and_printing_leave_the_json_whole() {
    let names =
        ["model_matrix", "inside_triangle", "barycentric", "phong_shader", "texture_shader", "verlet"];
    let json: serde_json::Value = serde_json::from_str(&report::json(&examine(&names, 60, false))).unwrap();
    let [panics, overflows, exits, prints, waits, right] = [0, 1, 2, 3, 4, 5].map(|i| &json["exercises"][i]);
    let actual = panics["failure"]["actual"].as_str().unwrap();
    assert!(actual.contains("survival.rs:") && actual.ends_with(MARKUP), "{actual}");
    assert_eq!(overflows["failure"]["mistake"], "stack-overflow");
    assert_eq!(exits["failure"]["mistake"], "crash");
    assert!(prints["status"] == "wrong" && prints["failure"]["printed"].as_str().unwrap().contains(MARKUP));
    assert!(waits["pointer"].as_str().unwrap().starts_with("`phong_shader` at "));
    assert_eq!(right["status"], "right");
    assert!(json["right"] == 1 && json["wrong"] == 4 && json["not_started"] == 1);
}

#[test]
fn a_pixel_outside_the_image_is_blamed_on_the_line_that_asked_for_it() {
    let Mark::Wrong(failure) = examine(&["bilinear"], 60, false).remove(0).mark else { panic!("not wrong") };
    assert!(
        failure.actual.contains("survival.rs:") && failure.actual.contains("(9, 9)"),
        "{}",
        failure.actual
    );
}

#[test]
fn a_students_text_stays_text_and_the_page_holds_its_own_pictures() {
    let marks = examine(&["model_matrix", "phong_shader", "verlet"], 60, true);
    let page = report::html(&marks);
    assert!(!page.contains("<script") && page.matches("&lt;script&gt;").count() == 2);
    assert!(
        page.matches("src=").count() == 6 && page.matches(r#"src="data:image/png;base64,iVBOR"#).count() == 6
    );
    assert!(!report::text(&marks).contains('\u{1b}'));
}
