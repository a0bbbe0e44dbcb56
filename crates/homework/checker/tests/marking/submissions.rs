//! A class whose files misbehave, compiled and marked in processes of their own.

use std::{fs, time::Duration};

use homework_checker::*;

const MARKUP: &str = "<script>alert(1)</script>";

#[test]
fn each_misbehaviour_costs_only_its_own_function_or_file_and_text_stays_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=1+1,<b>");
    let student = folder.path().join("class").join(if cfg!(windows) { "=1+1,b" } else { name });
    let task8 = include_str!("released/task8.rs")
        .replace("(0..count).map(", "loop { print!(\"again \"); } (0..count).map(")
        .replace("stiffness * (b", &format!("panic!(\"{MARKUP}\"); stiffness * (b"))
        .replace("dt.powi(2)", "dt")
        .replace("(force + mass", "std::process::exit(0); (force + mass")
        .replace("(x + dt * v,", "(std::hint::black_box(explicit_euler(x, v, a, dt)).0 + dt * v,");
    let task0 = "use raster::math::*;\npub fn turn_then_move(d: f32, o: Vec2) -> Mat3 { textbook::transform::turn_then_move(d, o) }";
    fs::create_dir_all(&student).unwrap();
    for (task, text) in [(0, task0), (4, "fn ("), (8, &task8)] {
        fs::write(student.join(format!("task{task}.rs")), text).unwrap();
    }
    let examiner = Examiner {
        compiler: Compiler::new(&rustc_command::rustc_command!()),
        exercises: exercises().into_iter().filter(|exercise| [0, 4, 5, 8].contains(&exercise.task)).collect(),
        patience: Duration::from_secs(3),
        pictures: Pictures::OfWrong,
    };
    let csv = folder.path().join("marks.csv");
    let table =
        String::from_utf8(class::mark(&examiner, &folder.path().join("class"), &csv, &|_| {}).unwrap())
            .unwrap();
    let statuses = [
        "calls the answer key,",
        &"does not compile,".repeat(3),
        &"not started,".repeat(2),
        &"wrong,".repeat(4),
        "right,wrong",
    ];
    assert!(table.contains("\n\"'=1+1,") && table.contains(&statuses.concat()), "{table}");

    let report = |extension| {
        fs::read_to_string(
            class::reports_folder(&csv)
                .join(format!("{}.{extension}", student.file_name().unwrap().display())),
        )
        .unwrap()
    };
    let (text, page) = (report("txt"), report("html"));
    for words in
        ["again again", "no result within", "task8.rs:", MARKUP, "ended the program", "stack overflowed"]
    {
        assert!(text.contains(words), "{words} is not in {text}");
    }
    assert!(text.contains("not marked   turn_then_move") && !text.contains("E0433"), "{text}");
    assert!(
        !page.contains("<script")
            && !page.contains("<b>")
            && page.contains("&lt;script&gt;")
            && page.contains("base64,iVBOR")
    );
}
