//! Nothing that a user does by mistake, and no signal, costs a file or a picture.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::symlink,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use raster::prelude::*;
use raster_testkit::{closed_pipe, failure, stdout, tempdir};

use crate::{case, raster};

/// The command, started by a shell after `setup`.
fn after(setup: &str, words: &str) -> Command {
    let mut shell = raster_testkit::windowless("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" {words}"), env!("CARGO_BIN_EXE_raster")]);
    shell
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn no_spelling_of_an_input_is_saved_over() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let texture = fs::read(case("clean/tex.png")).unwrap();
    let write = |name, text: &str| fs::write(path(name), text).unwrap();
    for name in ["tex.png", "spare.png"] {
        fs::write(path(name), &texture).unwrap();
    }
    Image::new(8, 4, Rgb::WHITE).unwrap().save(path("sky.hdr")).unwrap();
    write("a.obj", "mtllib materials.png\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    write("materials.png", "newmtl a\nmap_Kd tex.png\nnewmtl unused\nmap_Ka spare.png");
    fs::copy(path("a.obj"), path("model.png")).unwrap();
    write(
        "scene.png",
        "PerspectiveCamera { center 0 0 5 direction 0 0 -1 up 0 1 0 angle 30 width 8 height 8 }
         Materials { numMaterials 1 PhongMaterial { diffuseColor 1 1 1 } }
         Group { numObjects 1 MaterialIndex 0 TriangleMesh { obj_file a.obj } }",
    );
    fs::create_dir_all(path("deep/er")).unwrap();
    symlink("deep/er", path("shortcut")).unwrap();
    symlink("tex.png", path("soft.png")).unwrap();
    fs::hard_link(path("tex.png"), path("hard.png")).unwrap();

    let before = names(folder.path());
    let refuses = |command: &str, output: &str| {
        let message = failure(raster(&format!("{command} --output {output}")).current_dir(&folder));
        assert!(message.contains("one of the inputs"), "{command} {output}: {message}");
    };
    for command in ["view a.obj", "view a.obj --trace", "trace --input scene.png", "diff spare.png tex.png"] {
        for output in [
            "x/../tex.png",
            "x/y/../../soft.png",
            "shortcut/../../tex.png",
            "hard.png",
            "TEX.PNG",
            "spare.png",
        ] {
            refuses(command, output);
        }
    }
    refuses("view model.png", "x/../model.png");
    refuses("view a.obj", "x/../materials.png");
    refuses("view a.obj --environment sky.hdr", "x/../sky.hdr");
    refuses("trace --input scene.png", "x/../scene.png");
    assert_eq!((names(folder.path()), fs::read(path("tex.png")).unwrap()), (before, texture));
    stdout(raster("view a.obj --size 8x8 --output shortcut/../tex.png").current_dir(&folder));
    assert!(path("deep/tex.png").exists());
}

/// Starts a trace that would take days, with nobody to read what it prints, and waits until it catches signals.
fn long_trace(setup: &str, folder: &Path) -> Child {
    let words = "view --trace --spp 1000000000 --size 16x16 --threads 1 --output part.png \"$1\"";
    let mut command = after(setup, words);
    command.arg(case("clean/house.obj")).current_dir(folder).stdout(Stdio::piped()).stderr(closed_pipe());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    // The thread that waits for signals starts once they are caught.
    while fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    child
}

fn send(signal: &str, child: &Child) {
    stdout(
        Command::new("sh").args(["-c", &format!("kill -{signal} {0}; kill -{signal} {0}; true", child.id())]),
    );
}

#[test]
fn a_signal_saves_the_picture_so_far_even_if_it_comes_twice() {
    // If the tests run under `nohup`, so does what they start.
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    for signal in ["INT", "TERM", "HUP"].into_iter().take(3 - (ignored.unwrap() & 1) as usize) {
        let folder = tempdir().unwrap();
        let mut child = long_trace("true", folder.path());
        send(signal, &child);
        assert!(child.wait().unwrap().success(), "{signal}");
        assert_eq!(Picture::open(folder.path().join("part.png")).unwrap().packed.size(), (16, 16));
        assert_eq!(names(folder.path()), ["part.png"]);
    }
}

#[test]
fn under_nohup_a_trace_outlives_its_terminal() {
    let folder = tempdir().unwrap();
    let mut child = long_trace("trap '' HUP", folder.path());
    send("HUP", &child);
    sleep(Duration::from_millis(1000));
    let is_running = child.try_wait().unwrap().is_none();
    send("TERM", &child);
    assert!(child.wait().unwrap().success() && is_running);
}

#[test]
fn a_program_that_is_killed_in_mid_write_leaves_only_the_earlier_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.bmp"), "earlier").unwrap();
    // Past this size, the write itself raises SIGXFSZ.
    let mut command = after("ulimit -c 0; ulimit -f 8", "view --size 128x128 --output a.bmp \"$1\"");
    assert!(!command.arg(case("clean/house.obj")).current_dir(&folder).output().unwrap().status.success());
    assert_eq!(names(folder.path()), ["a.bmp"]);
    assert_eq!(fs::read(folder.path().join("a.bmp")).unwrap(), b"earlier");
}

#[test]
fn a_model_too_large_for_a_memory_cap_is_an_error() {
    let folder = tempdir().unwrap();
    let flat =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns off\n".to_owned() + &"f 1 2 3 4\nf 4 3 1 2\n".repeat(400_000);
    fs::write(folder.path().join("a.obj"), flat).unwrap();
    fs::write(folder.path().join("a.json"), format!("{{\"vertices\": [{}0]}}", "0,".repeat(8_999_999)))
        .unwrap();
    fs::write(folder.path().join("a.ppm"), "P6 16000 16000 255\n").unwrap();
    for words in
        ["view a.obj --size 8x8 --threads 1", "view a.json --size 8x8 --threads 1", "diff a.ppm a.ppm"]
    {
        let message = failure(after("ulimit -v 150000", words).current_dir(&folder));
        assert!(message.contains("not enough memory") && message.contains("a."), "{words}: {message}");
    }
}
