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

#[test]
fn alpha_is_saved_or_refused() {
    let (folder, clear) = (tempfile::tempdir().unwrap(), gradient().map(|color| color.with_alpha(color.g)));
    for name in ["a.png", "a.tga"] {
        clear.save(folder.path().join(name)).unwrap();
        assert_eq!(Picture::open(folder.path().join(name)).unwrap(), clear.encode_rgba(Encoding::Srgb));
    }
    assert_eq!(image::open(folder.path().join("a.png")).unwrap().into_rgba8()[(0, 2)].0, [0, 137, 137, 64]);
    for path in ["a.jpg", "a.ppm", "a.bmp", "a.hdr"].map(|name| folder.path().join(name)) {
        assert!(clear.save(&path).unwrap_err().to_string().contains("transparency") && !path.exists());
        clear.map(|color| Rgba::from(color.rgb)).save(&path).unwrap();
    }
}

#[test]
fn depths_normals_and_ids_go_in_16_bit_png_or_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    Image::from_pixels(3, 1, vec![-1.0, 0.5, 1.0]).unwrap().save(&path).unwrap();
    assert_eq!(image::open(&path).unwrap().as_luma16().unwrap().as_raw(), &[0, 49_151, 65_535]);
    Image::new(1, 1, vec3(0.0, -1.0, 0.5)).unwrap().save(&path).unwrap();
    assert_eq!(image::open(&path).unwrap().as_rgb16().unwrap().as_raw(), &[32_768, 0, 49_151]);
    Image::from_pixels(2, 1, vec![257u32, 65_535]).unwrap().save(&path).unwrap();
    assert_eq!(image::open(&path).unwrap().as_luma16().unwrap().as_raw(), &[257, 65_535]);
    for refused in [
        Image::new(1, 1, 65_536u32).unwrap().save(&path),
        Image::new(1, 1, 2.0).unwrap().save(&path),
        Image::new(1, 1, 0.0).unwrap().save(path.with_extension("jpg")),
    ] {
        assert!(refused.unwrap_err().to_string().contains(".exr"));
    }
}

#[cfg(feature = "exr")]
#[test]
fn exr_holds_numbers_exactly_and_light_premultiplied() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.exr");
    let first = || image::open(&path).unwrap().into_rgba32f()[(0, 0)].0;
    Image::new(1, 1, -123.456).unwrap().save(&path).unwrap();
    assert_eq!(first()[0], -123.456);
    Image::new(1, 1, Rgb::new(4.0, 2.0, 1.0).with_alpha(0.25)).unwrap().save(&path).unwrap();
    assert_eq!(first(), [1.0, 0.5, 0.25, 0.25]);
    Image::from_pixels(2, 1, vec![u32::MAX, 16_777_217]).unwrap().save(&path).unwrap();
    let ids = exr::prelude::read_first_flat_layer_from_file(&path).unwrap().layer_data.channel_data;
    assert_eq!(ids.list[0].sample_data, exr::prelude::FlatSamples::U32(vec![u32::MAX, 16_777_217]));
}
