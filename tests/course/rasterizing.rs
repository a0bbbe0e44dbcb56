//! Assignments 0 to 3.

use raster::prelude::*;
use raster_testkit::*;

fn task(name: &str, arguments: &str) -> std::process::Command {
    let mut command = example(name);
    command.args(arguments.split_whitespace());
    command
}

#[test]
fn each_task_and_shader_matches_its_snapshot() {
    for (name, arguments, snapshot) in [
        ("task0", "", "task0"),
        ("task1", "--angle 20", "task1"),
        ("task1", "--angle -50 --axis -1,1,0", "task1_axis"),
        ("task2", "", "task2"),
        ("task2", "--aa ssaa2x2", "task2_ssaa2x2"),
        ("task3", "normal", "task3_normal"),
        ("task3", "phong", "task3_phong"),
        ("task3", "texture", "task3_texture"),
        ("task3", "bump", "task3_bump"),
        ("task3", "displacement", "task3_displacement"),
        ("task3", "displacement --displace-vertices", "task3_displaced_vertices"),
        ("task3", "texture --filter bilinear --aa ssaa4x4", "task3_bilinear_ssaa4x4"),
        ("task3", "texture --filter trilinear --aa msaa4", "task3_trilinear_msaa4"),
        ("task3", "texture --filter anisotropic --angle 60", "task3_anisotropic"),
        ("task3", "--show depth", "show_depth"),
        ("task3", "--show overdraw", "show_overdraw"),
        ("task3", "--show normals", "show_normals"),
        ("task3", "--show uv", "show_uv"),
        ("task3", "--show mip", "show_mip"),
    ] {
        assert_snapshot!(snapshot, picture(task(name, arguments).args(["--size", "160x160"])));
    }
}

#[test]
fn task0_prints_the_courses_answer() {
    let folder = tempdir().unwrap();
    assert!(stdout(task("task0", "").current_dir(&folder)).contains("(1.707107, 4.121320)"));
}

#[test]
fn task1_draws_the_exact_edges_without_gaps() {
    let corners = [vec2(576.86, 267.43), vec2(267.43, 123.14), vec2(123.14, 432.57)];
    let on_edges: Vec<Vec2> = (0..3)
        .flat_map(|i| (0..=999).map(move |t| corners[i].lerp(&corners[(i + 1) % 3], t as f32 / 999.0)))
        .collect();
    let image = picture(&mut task("task1", "-r 20")).packed;
    let lit = image
        .enumerate()
        .filter(|(_, pixel)| **pixel != 0)
        .map(|((x, y), _)| vec2(x as f32 + 0.5, y as f32 + 0.5));
    let lit: Vec<Vec2> = lit.collect();
    let is_near = |point: &Vec2, others: &[Vec2]| others.iter().any(|other| (other - point).norm() < 1.0);
    assert!(
        lit.iter().all(|pixel| is_near(pixel, &on_edges))
            && on_edges.iter().all(|point| is_near(point, &lit))
    );
}

#[test]
fn task2_keeps_the_nearer_triangle_in_front() {
    let image = picture(&mut task("task2", ""));
    assert_eq!([image.bytes(400, 320), image.bytes(600, 400)], [[217, 238, 185], [185, 217, 238]]);
}

#[test]
fn displacing_vertices_changes_the_outline_and_the_shader_does_not() {
    let outline = |arguments| {
        picture(task("task3", arguments).args(["--size", "200x200"])).packed.map(|&pixel| pixel != 0)
    };
    let plain = outline("phong");
    assert!(outline("displacement") == plain && outline("displacement --displace-vertices") != plain);
}

#[test]
fn the_courses_command_lines_write_the_files_that_they_name() {
    for (name, arguments, file) in [
        ("task1", "-r 20", "output.png"),
        ("task1", "-r -20 turned.png", "turned.png"),
        ("task2", "two.png", "two.png"),
        ("task3", "cow.png normal", "cow.png"),
        ("task3", "cow.exr", "cow.exr"),
        ("task3", "texture", "task3.png"),
    ] {
        let folder = tempdir().unwrap();
        let printed = stdout(task(name, arguments).current_dir(&folder));
        let path = printed.lines().find_map(|line| line.strip_prefix("wrote ")).unwrap();
        assert!(
            path.ends_with(file) && Image::open(folder.path().join(path)).unwrap().size() == (700, 700),
            "{printed}"
        );
    }
}

#[test]
fn timing_frames_or_changing_threads_leaves_the_picture_alone() {
    let small = |arguments| picture(task("task3", arguments).args(["--size", "97x131"]));
    assert!(small("texture --frames 3 --threads 3") == small("texture --threads 1"));
    let folder = tempdir().unwrap();
    assert!(stdout(task("task2", "--frames 2").current_dir(&folder)).contains("frame: median "));
}

#[test]
fn bad_input_is_refused_with_its_remedy() {
    for (name, arguments, message) in [
        ("task3", "toon", "normal, phong, texture, bump, displacement"),
        ("task3", "out.png toon", "no shader `toon`"),
        ("task3", "--model gone.obj", "gone.obj"),
        ("task3", "--models nowhere", "nowhere"),
        ("task3", "--size 0x5", "from 1 to 16384"),
        ("task3", "--size 16384x16384 --aa ssaa2x2", "2^28"),
        ("task3", "--angle nan", "finite"),
        ("task2", "out.xyz", ".png"),
        ("task2", "out.pgm", ".ppm"),
        ("task2", "Cargo.toml/out.png", "Cargo.toml is not a folder"),
        ("task3", "texture mine.png", "--texture mine.png"),
        ("task2", "--inspect 700,3", "outside the 700x700"),
        ("task1", "--axis 0,0,0", "no direction"),
    ] {
        let said = failure(&mut task(name, arguments));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn inspecting_lists_both_of_task2s_triangles() {
    let folder = tempdir().unwrap();
    let printed = stdout(task("task2", "--inspect 400,320").current_dir(&folder));
    let (first, second) = printed.split_once("triangle 1").unwrap();
    assert!(first.contains("passed") && second.contains("failed the depth test"), "{printed}");
    assert!(second.contains("ends as [0.8510, 0.9333, 0.7255]"), "{printed}");
}

#[test]
fn a_picture_that_is_read_is_not_written_over() {
    let folder = tempdir().unwrap();
    std::fs::copy(course::asset("cow.png"), folder.path().join("mine.png")).unwrap();
    assert!(
        failure(task("task3", "mine.png texture --texture ./mine.png").current_dir(&folder))
            .contains("inputs")
    );
}

#[test]
fn a_fitted_model_looks_the_same_at_any_scale() {
    let folder = tempdir().unwrap();
    let pictures = [("1", "0"), ("5000", "4000")].map(|(high, low)| {
        let path = folder.path().join("model.obj");
        std::fs::write(&path, format!("v {low} {low} 0\nv {high} {low} 0\nv {low} {high} 0\nf 1 2 3\n"))
            .unwrap();
        picture(task("task3", "normal --fit --size 60x60 --model").arg(path))
    });
    assert!(pictures[0] == pictures[1] && pictures[0].packed.pixels().iter().any(|&pixel| pixel != 0));
}

#[test]
fn a_closed_pipe_does_not_cost_the_picture() {
    let folder = tempdir().unwrap();
    let tiny = folder.path().join("tiny.obj");
    std::fs::write(&tiny, "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n").unwrap();
    let mut warning = task("task3", "--inspect 1,1 --model");
    warning.arg(tiny);
    for mut command in [task("task0", ""), warning, task("task6", ""), task("task7", "--spp 1")] {
        command.args(["--size", "8x8"]).stdout(closed_pipe()).stderr(closed_pipe());
        assert_eq!(picture(&mut command).packed.size(), (8, 8));
    }
}

#[test]
fn a_closed_pipe_does_not_turn_an_error_into_a_panic() {
    failure(task("task3", "no-such-shader").stderr(closed_pipe()));
    failure(example("check").arg("task9").stderr(closed_pipe()));
}

#[test]
fn a_models_texture_and_a_read_only_file_are_not_saved_over() {
    let folder = tempdir().unwrap();
    for name in ["cow.obj", "cow.mtl", "cow.png", "cow_height.png"] {
        std::fs::copy(course::asset(name), folder.path().join(name)).unwrap();
    }
    let kept = folder.path().join("kept.png");
    std::fs::write(&kept, "kept").unwrap();
    let mut permissions = kept.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&kept, permissions).unwrap();
    for (output, cause) in [("cow.png", "one of the inputs"), ("kept.png", "read-only")] {
        let before = std::fs::read(folder.path().join(output)).unwrap();
        let run = task("task3", "normal --model cow.obj --size 8x8 --output")
            .arg(output)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&run.stderr).contains(cause), "{run:?}");
        assert_eq!(std::fs::read(folder.path().join(output)).unwrap(), before);
    }
}
