//! Comparing a picture with the one that was stored when it last looked right.

use std::path::Path;

use raster_io::{Open, Save};
use raster_scene::Picture;

/// Platforms round `sin` and `tan` differently, which can move a few edge pixels.
const LEAST_PSNR: f64 = 50.0;

/// Asserts that a `Picture` matches `tests/snapshots/NAME.png` in the calling package.
///
/// With `UPDATE_SNAPSHOTS=1` in the environment it stores the picture instead.
#[macro_export]
macro_rules! assert_snapshot {
    ($name:expr, $picture:expr) => {
        $crate::check_snapshot(env!("CARGO_MANIFEST_DIR"), env!("CARGO_TARGET_TMPDIR"), &$name, &$picture)
    };
}

#[doc(hidden)]
#[track_caller]
pub fn check_snapshot(package: &str, scratch: &str, name: &str, actual: &Picture) {
    let stored = Path::new(package).join(format!("tests/snapshots/{name}.png"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return actual.save(stored).unwrap();
    }
    let expected = Picture::open(&stored);
    let fault = match expected.as_ref().map(|expected| actual.psnr(expected)) {
        Ok(Ok(psnr)) if psnr >= LEAST_PSNR => return,
        Ok(Ok(psnr)) => format!("only {psnr:.1} dB from {}", stored.display()),
        Ok(Err(error)) => error.to_string(),
        Err(error) => error.to_string(),
    };
    let folder = Path::new(scratch).join("snapshots");
    actual.save(folder.join(format!("{name}.actual.png"))).unwrap();
    if let Ok(difference) = expected.and_then(|expected| actual.difference(&expected)) {
        let amplified =
            difference.map(|[r, g, b]| u32::from_be_bytes([0, *r, *g, *b].map(|d| d.saturating_mul(8))));
        Picture { packed: amplified, ..*actual }.save(folder.join(format!("{name}.diff.png"))).unwrap();
    }
    panic!(
        "{name}: {fault}\nSee the actual picture and the difference in {}.\n\
         If the change is wanted: UPDATE_SNAPSHOTS=1 cargo test --workspace",
        folder.display()
    );
}
