use raster::prelude::*;
use raster_testkit::{TempDir, failure, stdout, tempdir};

use crate::raster;

/// `a.png` is black, `b.png` differs from it in two pixels, and `c.png` is smaller.
fn pictures() -> TempDir {
    let (folder, mut picture) = (tempdir().unwrap(), Picture::new(10, 10, Encoding::Srgb).unwrap());
    picture.save(folder.path().join("a.png")).unwrap();
    (picture.packed[(2, 7)], picture.packed[(6, 3)]) = (0x00_28_00, 0x1e_00_00);
    picture.save(folder.path().join("b.png")).unwrap();
    Picture::new(5, 5, Encoding::Srgb).unwrap().save(folder.path().join("c.png")).unwrap();
    folder
}

#[test]
fn it_prints_the_psnr_and_where_the_pictures_differ() {
    let folder = pictures();
    let report = stdout(raster("diff a.png b.png --output heat.png").current_dir(&folder));
    // 10 log₁₀(255² · 300 / (40² + 30²))
    for fact in ["38.92 dB", "2 of 100 pixels", "x 2 to 6 and y 3 to 7", "40 at 2,7"] {
        assert!(report.contains(fact), "{report}");
    }
    let heat = Picture::open(folder.path().join("heat.png")).unwrap();
    let warm: Vec<_> = heat.packed.enumerate().filter(|(_, pixel)| **pixel != 0).map(|(at, _)| at).collect();
    assert_eq!(warm, [(6, 3), (2, 7)]);
    assert!(stdout(raster("diff a.png a.png --min-psnr 99").current_dir(&folder)).contains("identical"));
}

#[test]
fn min_psnr_sets_the_exit_status() {
    let folder = pictures();
    stdout(raster("diff a.png b.png --min-psnr 38.9").current_dir(&folder));
    assert!(failure(raster("diff a.png b.png --min-psnr 39").current_dir(&folder)).contains("below"));
}

#[test]
fn mistakes_are_named_and_no_input_is_overwritten() {
    let folder = pictures();
    for (words, named) in
        [("a.png c.png", "c.png"), ("a.png gone.png", "gone.png"), ("a.png b.png --output ./b.png", "inputs")]
    {
        assert!(failure(raster(&format!("diff {words}")).current_dir(&folder)).contains(named));
    }
    assert_eq!(Picture::open(folder.path().join("b.png")).unwrap().bytes(2, 7), [0, 40, 0]);
}
