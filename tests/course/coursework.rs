//! The checker and `--mine`. These tests hold whatever a student has written in the exercises.

use homework::{
    Answers,
    pictures::{self, Shader, Shading, View},
};
use raster::prelude::*;
use raster_testkit::*;
use serde_json::Value;

/// Whether the function's body is still its blank and nothing else.
fn is_blank(task: u8, name: &str) -> bool {
    let path = format!("{}/crates/homework/src/exercises/task{task}.rs", env!("CARGO_MANIFEST_DIR"));
    let source: String = std::fs::read_to_string(path).unwrap().split_whitespace().collect();
    let after_name = source.split_once(&format!("pubfn{name}(")).map_or("", |(_, rest)| rest);
    after_name.split_once('{').is_some_and(|(_, body)| body.starts_with(&format!("todo!(\"{name}\")}}")))
}

#[test]
fn check_marks_every_function_and_succeeds_only_if_all_are_right() {
    let folder = tempdir().unwrap();
    let output = example("check")
        .args(["--json", "--report", "new/marks.html"])
        .current_dir(&folder)
        .output()
        .unwrap();
    let json = serde_json::from_slice::<Value>(&output.stdout).unwrap();
    let page = std::fs::read_to_string(folder.path().join("new/marks.html")).unwrap();
    let entries = json["exercises"].as_array().unwrap();
    assert_eq!((entries.len(), output.status.success()), (31, json["right"] == 31));
    for entry in entries {
        let (task, name) = (entry["task"].as_u64().unwrap() as u8, entry["name"].as_str().unwrap());
        assert!(
            page.contains(name) && (entry["status"] == "not started" || !is_blank(task, name)),
            "{entry}"
        );
    }
}

#[test]
fn check_marks_what_it_is_asked_to_and_refuses_other_names() {
    let printed = example("check").args(["Task1", "verlet", "--no-bonus", "--json"]).output().unwrap().stdout;
    let json = serde_json::from_slice::<Value>(&printed).unwrap();
    let names: Vec<_> = json["exercises"].as_array().unwrap().iter().map(|entry| &entry["name"]).collect();
    assert_eq!(names, ["model_matrix", "projection_matrix", "verlet"]);
    assert!(failure(example("check").arg("task9")).contains("task0 to task8"));
    assert!(failure(example("check").args(["--report", "task1.rs"])).contains(".html"));
}

#[test]
fn mine_points_at_a_blank_in_one_line() {
    let first_called = [
        "turn_then_move",
        "model_matrix",
        "rasterize_triangle",
        "barycentric",
        "draw_curve",
        "camera_ray",
        "bvh_intersect",
        "radiance",
        "rope_nodes",
    ];
    for (task, name) in (0..).zip(first_called) {
        let (folder, mut command) = (tempdir().unwrap(), example(&format!("task{task}")));
        // An answer that has been started may run for ever.
        if !is_blank(task, name) || (task == 6 && !is_blank(task, "sah_split")) {
            assert!(stdout(command.arg("--help")).contains("--mine"));
            continue;
        }
        let said = failure(
            command.args(["--mine", "--size", "40x40"]).env("RUST_BACKTRACE", "1").current_dir(&folder),
        );
        let points =
            said.starts_with(&format!("error: `{name}` at ")) && said.contains(&format!("task{task}.rs:"));
        assert!(points && said.lines().count() == 1, "{said}");
    }
}

fn view(distance: f32, angle: f32, antialias: Antialias) -> View {
    let lens = Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0).unwrap();
    let camera = lens.look_at(Vec3::z() * distance, Vec3::zeros(), Vec3::y()).unwrap();
    View { camera, angle: degrees(angle), size: (160, 160), antialias, choice: 0 }
}

#[test]
fn right_answers_draw_the_pictures_of_the_rasterizing_examples() {
    let open =
        |name| Picture { encoding: Encoding::Linear, ..Picture::open(course::asset(name)).unwrap() }.decode();
    let cow = Shading {
        mesh: Mesh::open(course::asset("cow.obj")).unwrap(),
        albedo: open("cow.png"),
        height_map: open("cow_height.png"),
    };
    let (key, plain) = (Answers::key(), Antialias::None);
    // The example turns our cow round, to face the way that Spot does.
    let shaded = |shader| cow.draw(&key, &view(10.0, 140.0 - 180.0, plain), shader, false);
    for (command, drawn, least) in [
        ("task1 --angle 20", pictures::wireframe(&key, &view(5.0, 20.0, plain), Vec3::z()), 50.0),
        ("task2", pictures::two_triangles(&key, &view(5.0, 0.0, plain)), 40.0),
        ("task2 --aa ssaa2x2", pictures::two_triangles(&key, &view(5.0, 0.0, Antialias::Ssaa2x2)), 45.0),
        ("task3 normal", shaded(Shader::Normal), 50.0),
        ("task3 phong", shaded(Shader::Phong), 50.0),
        ("task3 texture", shaded(Shader::Texture), 50.0),
        (
            "task3 texture --filter bilinear",
            cow.draw(&key, &view(10.0, -40.0, plain), Shader::Texture, true),
            50.0,
        ),
        ("task3 bump", shaded(Shader::Bump), 40.0),
        ("task3 displacement", shaded(Shader::Displacement), 40.0),
    ] {
        let words: Vec<_> = command.split(' ').collect();
        let expected = picture(example(words[0]).args(&words[1..]).args(["--size", "160x160"]));
        let psnr = drawn.unwrap().encode(Encoding::Linear).psnr(&expected).unwrap();
        assert!(psnr >= least, "{command}: {psnr} dB");
    }
}
