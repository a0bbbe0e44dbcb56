//! The examples that show real-time effects.

use raster::prelude::*;
use raster_testkit::{assert_snapshot, example, failure, picture, tempdir};

const SMALL: [&str; 4] = ["--size", "128x72", "--aa", "none"];

#[test]
fn shadows_deferred_and_animation_look_as_they_did() {
    for name in ["shadows", "deferred", "animation"] {
        assert_snapshot!(name, picture(example(name).args(SMALL)));
    }
}

#[test]
fn ibl_looks_as_it_did_under_a_sky_from_a_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("sky.hdr");
    raster_effects::sky(Vec3::y_axis(), 256).unwrap().save(&path).unwrap();
    assert_snapshot!("ibl", picture(example("ibl").args(SMALL).arg("--environment").arg(path)));
}

#[test]
fn ibl_does_not_write_over_its_environment() {
    let folder = tempdir().unwrap();
    Image::new(8, 4, Rgb::WHITE).unwrap().save(folder.path().join("sky.hdr")).unwrap();
    let flags = ["--environment", "sky.hdr", "--output", "./sky.hdr"];
    assert!(failure(example("ibl").args(SMALL).args(flags).current_dir(&folder)).contains("inputs"));
}

#[test]
fn lights_shares_one_ring_of_light_among_any_number_of_lights() {
    let draw = |count: &str| picture(example("lights").args(["--size", "120x120", "--lights", count]));
    assert_snapshot!("lights", draw("8"));
    // The ring's total intensity is fixed, so the sum over its lights converges.
    assert!(draw("100").psnr(&draw("300")).unwrap() > 55.0 && draw("1").psnr(&draw("300")).unwrap() < 35.0);
}
