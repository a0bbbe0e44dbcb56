//! Picture files.

use image::{DynamicImage, ImageFormat};
use raster_io::Open;
use raster_scene::{
    prelude::*,
    texture::{Linear8, Srgb8},
};

use crate::support::*;

/// A picture of one orange in every format that this build reads.
pub fn samples() -> Vec<(ImageFormat, Vec<u8>)> {
    use ImageFormat::*;
    let bytes = DynamicImage::from(image::RgbImage::from_pixel(8, 8, image::Rgb([255, 188, 0])));
    let light = DynamicImage::from(image::Rgb32FImage::from_pixel(8, 8, image::Rgb([1.0, 0.5, 0.0])));
    let formats =
        [Png, Jpeg, Tga, Bmp, Tiff, Pnm, Hdr, OpenExr].into_iter().filter(ImageFormat::reading_enabled);
    formats.map(|f| (f, encoded(if matches!(f, Hdr | OpenExr) { &light } else { &bytes }, f))).collect()
}

#[test]
fn every_format_gives_the_same_light_whatever_its_name() {
    let folder = Folder::new();
    for (format, bytes) in samples() {
        let path = folder.write("picture.gif", bytes);
        let texel = Texture::<Srgb8>::open(&path).unwrap().nearest(vec2(0.5, 0.5));
        let picture = Picture::open(&path).unwrap().decode();
        for color in [texel.rgb, picture[(3, 3)], Image::<Rgb>::open(&path).unwrap()[(3, 3)]] {
            assert!((Vec3::from(color) - vec3(1.0, 0.5, 0.0)).amax() < 0.02, "{format:?}: {color:?}");
        }
    }
}

#[test]
fn hdr_keeps_light_above_white_and_data_keeps_its_bytes() {
    let folder = Folder::new();
    let sun = image::Rgb32FImage::from_pixel(1, 1, image::Rgb([64.0, 32.0, 1.0]));
    let path = folder.write("sun", encoded(&sun.into(), ImageFormat::Hdr));
    assert_eq!(Image::<Rgb>::open(path).unwrap()[(0, 0)], Rgb::new(64.0, 32.0, 1.0));
    let data = Texture::<Linear8>::open(folder.write("data", png(&[[1, 2, 3, 0]]))).unwrap();
    assert!(data.texels().eq(&[Linear8(0x0001_0203)]));
}

#[test]
fn an_unreadable_picture_says_why() {
    let folder = Folder::new();
    assert_refused(Picture::open(folder.write("a.png", "GIF89a")), &["a.png", "Gif", "convert"]);
    assert_refused(Picture::open(folder.write("a.png", "")), &["a.png", "not a PNG"]);
    #[cfg(not(feature = "tiff"))]
    assert_refused(Picture::open(folder.write("a.png", "II*\0....")), &["`tiff` cargo feature"]);
    #[cfg(not(feature = "exr"))]
    assert_refused(Picture::open(folder.write("a.png", "v/1\x01....")), &["`exr` cargo feature"]);
}
