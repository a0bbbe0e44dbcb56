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
        [Png, Jpeg, Tga, Bmp, Tiff, WebP, Pnm, Hdr, OpenExr].into_iter().filter(ImageFormat::reading_enabled);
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

/// A DDS file of one 4x4 `block`, compressed as `code` says.
#[cfg(feature = "dds")]
pub fn dds(code: &[u8; 4], block: &[u8]) -> Vec<u8> {
    let mut header = [0u32; 31];
    header[..4].copy_from_slice(&[124, 0x1007, 4, 4]);
    (header[18], header[19], header[20], header[26]) = (32, 4, u32::from_le_bytes(*code), 0x1000);
    [b"DDS ", header.map(u32::to_le_bytes).as_flattened(), block].concat()
}

#[cfg(feature = "dds")]
#[test]
fn dds_has_its_top_row_first_its_cut_out_and_the_z_of_its_normals() {
    // Rows of blue, red, red and nothing.
    let bytes = dds(b"DXT1", &[0x1f, 0, 0, 0xf8, 0, 0x55, 0x55, 0xff]);
    let picture = Picture::from_bytes(&bytes[..], "a.dds").unwrap();
    assert_eq!([picture.bytes(0, 0), picture.bytes(0, 1)], [[0, 0, 255], [255, 0, 0]]);
    assert_eq!([picture.alpha(0, 2), picture.alpha(0, 3)], [255, 0]);
    assert_refused(Picture::from_bytes(&bytes[..130], "a.dds"), &["a.dds", "DDS"]);
    let normals = dds(b"ATI2", &[[204, 0, 0, 0, 0, 0, 0, 0], [128, 0, 0, 0, 0, 0, 0, 0]].concat());
    let [x, y, z] = Picture::from_bytes(normals, "a.dds").unwrap().bytes(1, 1);
    assert_near([x, y, z].map(|byte| f32::from(byte) / 127.5 - 1.0), [0.6, 0.0, 0.8]);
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

#[test]
fn radiance_files_may_have_any_signature_and_scan_order() {
    for name in ["plus-y.hdr", "rgbe-signature.hdr"] {
        assert_near(Image::<Rgb>::open(sample(name)).unwrap()[(3, 1)], [2.0, 1.0, 0.5]);
    }
    // Six pixels that count up. Each entry has the places of the first two: +X is rightwards, and +Y upwards.
    let orders = [
        ("+Y 2 +X 3", [(0, 1), (1, 1)]),
        ("-Y 2 -X 3", [(2, 0), (1, 0)]),
        ("+Y 2 -X 3", [(2, 1), (1, 1)]),
        ("+X 3 -Y 2", [(0, 0), (0, 1)]),
        ("+X 3 +Y 2", [(0, 1), (0, 0)]),
        ("-X 3 -Y 2", [(2, 0), (2, 1)]),
        ("-X 3 +Y 2", [(2, 1), (2, 0)]),
    ];
    for (order, places) in orders {
        let mut bytes = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{order}\n").into_bytes();
        bytes.extend((0..6).flat_map(|i| [128 + i, 128, 128, 136]));
        let image = Image::<Rgb>::from_bytes(bytes, order).unwrap();
        assert_eq!((image.size(), places.map(|place| image[place].r)), ((3, 2), [128.0, 129.0]), "{order}");
    }
}

#[cfg(all(feature = "exr", feature = "tiff"))]
#[test]
fn a_variant_that_cannot_be_read_is_named() {
    for (name, variant) in
        [("grey-float.tif", "grey floats"), ("palette.tif", "palette"), ("luminance.exr", "luminance or")]
    {
        assert_refused(Picture::open(sample(name)), &[name, variant, "not supported; convert it to"]);
    }
}

/// A JPEG file that is stored 16x8 with its left half red, and says that it is shown turned clockwise.
fn turned_photo() -> Vec<u8> {
    let stored =
        image::RgbImage::from_fn(16, 8, |x, _| image::Rgb(if x < 8 { [255, 0, 0] } else { [0, 0, 255] }));
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = encoded(&stored.into(), ImageFormat::Jpeg);
    [&jpeg[..2], exif, &jpeg[2..]].concat()
}

#[test]
fn a_photo_is_upright_but_within_gltf() {
    let picture = Picture::from_bytes(turned_photo(), "photo").unwrap();
    assert!(picture.packed.size() == (8, 16) && picture.bytes(4, 2)[0] > 200);
    #[cfg(feature = "gltf")]
    {
        let mut file = crate::gltf::full();
        file.json["images"][0]["bufferView"] = file.view(&turned_photo()).into();
        assert_eq!(file.load().unwrap().materials[0].color_map.as_ref().unwrap().texture.width(), 16);
    }
}

#[cfg(feature = "ktx2")]
#[test]
fn ktx2_is_transcoded() {
    let color = Image::<Rgb>::open(sample("orange.ktx2")).unwrap()[(3, 3)];
    assert!((Vec3::from(color) - vec3(1.0, 0.5, 0.0)).amax() < 0.05, "{color:?}");
}
