//! Radiance HDR files in the variants that the decoder does not take by itself.

use image::metadata::Orientation::{self, *};

/// The file with the usual signature and resolution line, and what then turns its picture upright.
pub(crate) fn standardized(bytes: &[u8]) -> Option<(Vec<u8>, Orientation)> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let signature = lines.next().filter(|line| line.starts_with(b"#?"))?;
    let variables: Vec<_> = lines.by_ref().take_while(|line| !line.trim_ascii().is_empty()).collect();
    let resolution = lines.next()?;
    let words: Vec<_> = str::from_utf8(resolution).ok()?.split_whitespace().collect();
    let &[slow, rows, fast, columns] = &words[..] else { return None };
    // +X is rightwards and +Y upwards. The second axis is the one that a scanline runs along.
    let orientation = match (slow, fast) {
        ("-Y", "+X") if signature == b"#?RADIANCE\n" => return None,
        ("-Y", "+X") => NoTransforms,
        ("-Y", "-X") => FlipHorizontal,
        ("+Y", "+X") => FlipVertical,
        ("+Y", "-X") => Rotate180,
        ("+X", "-Y") => Rotate90FlipH,
        ("+X", "+Y") => Rotate270,
        ("-X", "-Y") => Rotate90,
        ("-X", "+Y") => Rotate270FlipH,
        _ => return None,
    };
    let pixels = &bytes[resolution.as_ptr_range().end.addr() - bytes.as_ptr().addr()..];
    let resolution = format!("\n-Y {rows} +X {columns}\n");
    Some(([b"#?RADIANCE\n", &variables.concat()[..], resolution.as_bytes(), pixels].concat(), orientation))
}
