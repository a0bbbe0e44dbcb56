//! Every example fits a small stack, however many threads share its work.

use raster_testkit::*;

#[test]
fn the_examples_fit_a_small_stack() {
    let usual =
        "task0 task1 task2 task3 task4 task5 task6 task8 lights shadows deferred ibl animation".split(' ');
    let others =
        ["task7 --spp 1 --size 400x400", "task7 --spp 1 --textbook", "task6 --textbook", "task3 --textbook"];
    for words in usual.chain(others) {
        let (name, arguments) = words.split_once(' ').unwrap_or((words, ""));
        let mut command = example(name);
        command.args(arguments.split_whitespace()).args(["--threads", "24"]);
        command.args(["--size", "128x128"].iter().filter(|_| !arguments.contains("--size")));
        picture(&mut with_stack(512, &command));
    }
}

#[test]
fn the_library_fits_the_small_stack_of_a_users_own_main() {
    let folder = tempdir().unwrap();
    stdout(with_stack(512, &example("toon")).env("RAYON_NUM_THREADS", "24").current_dir(&folder));
}

#[test]
fn the_checker_and_the_answers_that_it_runs_fit_a_small_stack() {
    let folder = tempdir().unwrap();
    stdout(example("task2").args(["--output", "mine.png"]).current_dir(&folder));
    for words in ["task7 --no-bonus", "task2 --picture mine.png"] {
        let mut command = with_stack(512, example("check").args(words.split(' ')));
        let output = command.env("RAYON_NUM_THREADS", "24").current_dir(&folder).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(matches!(output.status.code(), Some(0 | 1)) && !printed.contains("overflow"), "{output:?}");
    }
}
