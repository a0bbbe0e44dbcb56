use raster_io::{Open, Save};
use raster_scene::prelude::*;

use crate::support::*;

fn gradient() -> Image<Rgb> {
    Image::from_fn(9, 5, |x, y| Rgb::new(x as f32 / 2.0, y as f32 / 8.0, 0.25)).unwrap()
}

#[test]
fn saved_pictures_open_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["new/folder/a.png", "a.BMP", "a.tga", "a.ppm"] {
        gradient().save(folder.path().join(name)).unwrap();
        assert_eq!(
            Picture::open(folder.path().join(name)).unwrap(),
            gradient().encode(Encoding::Srgb),
            "{name}"
        );
    }
    assert!(std::fs::read(folder.path().join("a.ppm")).unwrap().starts_with(b"P6"));
    gradient().save(folder.path().join("a.hdr")).unwrap();
    assert_eq!(Image::open(folder.path().join("a.hdr")).unwrap(), gradient());
}

#[test]
fn a_failed_save_leaves_the_earlier_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (notes, blocked) = (folder.path().join("notes.txt"), folder.path().join("folder.png"));
    std::fs::write(&notes, "kept").unwrap();
    std::fs::create_dir(&blocked).unwrap();
    assert!(gradient().save(&notes).unwrap_err().to_string().contains(".png"));
    assert!(gradient().save(&blocked).unwrap_err().to_string().contains("folder.png"));
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "kept");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn psnr_follows_its_formula() {
    let gray = |level: f32| Image::new(4, 4, Rgb::gray(level / 255.0)).unwrap().encode(Encoding::Linear);
    assert!((gray(10.0).psnr(&gray(61.0)).unwrap() - 20.0 * 5f64.log10()).abs() < 1e-9);
    assert!(gray(0.0).psnr(&gradient().encode(Encoding::Srgb)).is_err());
}

#[test]
fn errors_keep_their_source() {
    let folder = Folder::new();
    let missing = Picture::open(case("gone.png")).unwrap_err();
    assert_eq!(source::<std::io::Error>(&missing).kind(), std::io::ErrorKind::NotFound);
    let cut = folder.write("cut.png", &png(&[[0; 4]])[..20]);
    assert!(source::<image::ImageError>(&Picture::open(&cut).unwrap_err()).to_string().len() > 5);
    assert!(
        source::<std::io::Error>(&gradient().save(cut.join("a.png")).unwrap_err()).raw_os_error().is_some()
    );
}

#[test]
#[cfg(not(any(feature = "exr", feature = "tiff")))]
fn saving_a_format_that_is_left_out_names_its_feature() {
    assert_refused(gradient().save("a.exr"), &["a.exr", "`exr` cargo feature"]);
    assert_refused(gradient().save("a.tif"), &["`tiff` cargo feature"]);
}
