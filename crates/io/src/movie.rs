//! Saving a loop of pictures as an animated PNG or GIF.

use std::path::Path;

use raster_scene::{Error, Picture, Result};

use crate::{
    file::check_memory,
    write::{check_writable, write_file},
};

/// Saves `frame(0)` to `frame(count − 1)` as a `.png` or `.gif` that repeats every `seconds`. They are compressed as they
/// are drawn. A GIF has 256 colours a frame, and needs the `gif` cargo feature.
///
/// # Errors
/// If `frame` fails, the pictures differ in size or are transparent, or the file cannot be written. An earlier file then stays whole.
pub fn save_animation(
    path: impl AsRef<Path>,
    count: u32,
    seconds: f32,
    mut frame: impl FnMut(u32) -> Result<Picture>,
) -> Result<()> {
    let path = path.as_ref();
    let (encode, at_once): (fn(_, _, Frames) -> Encoded, _) =
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png" | "apng") => (encode_png, 1),
            #[cfg(feature = "gif")]
            Some("gif") => (encode_gif, rayon::current_num_threads()),
            #[cfg(not(feature = "gif"))]
            Some("gif") => return Err(Error::file(path, crate::format::needs_feature("gif"))),
            _ => {
                return Err(Error::file(
                    path,
                    "cannot write an animation of this kind; end the name with .png or .gif",
                ));
            }
        };
    check_writable(path)?;
    let mut first = Some(frame(0)?);
    let size = first.as_ref().map_or((0, 0), |first| first.packed.size());
    let mut frames = (0..count.max(1)).map(|number| {
        let picture = first.take().map_or_else(|| frame(number), Ok)?;
        if picture.packed.size() != size {
            return Err(Error::file(path, "the frames of an animation must have one size"));
        }
        if !picture.is_opaque() {
            return Err(Error::file(
                path,
                "an animation is saved without transparency; give it a background colour",
            ));
        }
        // For the bytes of the frames that are encoded at once, and for the encoder's copies of them.
        check_memory(path, 8 * (at_once + 1) * size.0 * size.1)?;
        Ok(picture
            .packed
            .pixels()
            .iter()
            .flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
            .collect())
    });
    let bytes =
        encode(size, seconds / count.max(1) as f32, &mut frames).map_err(|error| match error.downcast() {
            Ok(own) => *own,
            Err(other) => Error::file(path, &other).caused_by(other),
        })?;
    write_file(path, &bytes)
}

/// The red, green and blue bytes of each frame.
type Frames<'a> = &'a mut dyn ExactSizeIterator<Item = Result<Vec<u8>>>;
type Encoded = Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>>;

/// The file so far. Running out of memory for it is an error, where a `Vec` would abort the program.
#[derive(Default)]
struct Buffer(Vec<u8>);

impl std::io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let remedy = "there is not enough memory for it; use fewer frames or smaller ones";
        self.0.try_reserve(bytes.len()).map_err(|_| std::io::Error::other(remedy))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn encode_png((width, height): (usize, usize), delay: f32, frames: Frames) -> Encoded {
    let mut bytes = Buffer::default();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_frame_delay((delay * 1000.0).round() as u16, 1000)?;
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(&frame?)?;
    }
    writer.finish()?;
    Ok(bytes.0)
}

#[cfg(feature = "gif")]
fn encode_gif((width, height): (usize, usize), delay: f32, frames: Frames) -> Encoded {
    use rayon::prelude::*;

    let (width, height) = (width as u16, height as u16);
    let mut encoder = gif::Encoder::new(Buffer::default(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // In hundredths of a second. Browsers play anything under 2 as 10.
    let delay = (delay * 100.0).round().max(2.0) as u16;
    // The palette is learnt from one pixel in this many.
    let stride = (i32::from(width) * i32::from(height) / 20_000).clamp(10, 30);
    let compress = |rgb: &Vec<u8>| {
        let mut frame = gif::Frame { delay, ..gif::Frame::from_rgb_speed(width, height, rgb, stride) };
        frame.make_lzw_pre_encoded();
        frame
    };
    // Choosing a palette takes far longer than drawing, so each thread takes a frame.
    while frames.len() > 0 {
        let drawn: Vec<_> = frames.take(rayon::current_num_threads()).collect::<Result<_>>()?;
        for frame in drawn.par_iter().map(compress).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
    }
    Ok(encoder.into_inner()?.0)
}
