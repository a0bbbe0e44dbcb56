//! `--textbook` draws the picture that the library does.

use raster::prelude::*;
use raster_testkit::*;

/// The library's picture, and the textbook's.
fn both(command: &str) -> [Picture; 2] {
    let words: Vec<_> = command.split(' ').collect();
    [&[][..], &["--textbook"]].map(|flag| picture(example(words[0]).args(&words[1..]).args(flag)))
}

#[test]
fn the_pictures_agree() {
    let mut apart = Vec::new();
    for (command, least) in [
        ("task0", 50.0),
        ("task1 --angle 20", 50.0),
        ("task1 --angle -50 --axis -1,1,0", 50.0),
        ("task2", 50.0),
        ("task2 --aa ssaa4x4", 50.0),
        ("task2 --aa msaa4", 50.0),
        ("task3 normal", 50.0),
        ("task3 phong --aa ssaa2x2", 50.0),
        ("task3 texture", 50.0),
        ("task3 texture --filter bilinear", 50.0),
        ("task3 bump", 50.0),
        ("task3 bump --filter bilinear", 50.0),
        ("task3 displacement", 50.0),
        ("task3 displacement --displace-vertices", 50.0),
        ("task4", 50.0),
        ("task4 --antialias", 50.0),
        // Edges of the chequers run exactly through pixel centres, where rounding picks the side.
        ("task5", 45.0),
        ("task6 --split median", 50.0),
        ("task6 --split sah", 50.0),
        ("task8", 50.0),
    ] {
        let [library, textbook] = both(&format!("{command} --size 400x302"));
        let psnr = textbook.psnr(&library).unwrap();
        apart.extend((psnr < least).then(|| format!("{command}: {psnr:.1} dB")));
    }
    assert!(apart.is_empty(), "{apart:#?}");
}

#[test]
fn the_path_tracers_agree_in_each_part_of_the_box() {
    let folder = tempdir().unwrap();
    for scene in ["cornell", "spheres"] {
        // Below the lamp, whose edge is noisy, in six blocks.
        let [library, textbook] = [&[][..], &["--textbook"]].map(|flag| {
            let mut task7 = example("task7");
            task7.args(["--size", "24x24", "--spp", "512", "--scene", scene, "--output", "box.exr"]);
            stdout(task7.args(flag).current_dir(&folder));
            let mut blocks = [Vec3::zeros(); 6];
            for ((x, y), &light) in
                Image::open(folder.path().join("box.exr")).unwrap().enumerate().skip(6 * 24)
            {
                blocks[x / 8 + 3 * (y / 15)] += Vec3::from(light);
            }
            blocks
        });
        for (expected, actual) in library.iter().zip(textbook) {
            assert!(
                (actual - expected).norm() < 0.05 * expected.norm(),
                "{scene}: {actual:?}, not {expected:?}"
            );
        }
    }
}

#[test]
fn the_textbooks_paths_depend_on_the_seed_and_not_on_the_threads() {
    let traced =
        |flags: [&str; 2]| picture(example("task7").args(["--textbook", "--size", "16x16"]).args(flags));
    let one = traced(["--threads", "1"]);
    assert!(one == traced(["--threads", "3"]) && one != traced(["--seed", "1"]));
}

#[test]
fn what_the_textbook_lacks_is_refused() {
    for (task, flag, message) in [
        ("task3", "--filter=trilinear", "no mipmaps"),
        ("task2", "--show=depth", "--textbook"),
        ("task2", "--mine", "--mine"),
        ("task7", "--max-depth=1", "--max-depth"),
    ] {
        assert!(failure(example(task).args(["--textbook", flag])).contains(message), "{task} {flag}");
    }
}
