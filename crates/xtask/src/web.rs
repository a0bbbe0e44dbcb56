//! The web page: `crates/web` built for WebAssembly, and put into one HTML file with its script and its style.
//!
//! A browser lets a page that is opened from disk fetch nothing, so only a single file works without a server.

use std::{env, error::Error, fs, num::NonZero, path::Path, process::Command};

const TARGET: &str = "wasm32-unknown-unknown";

pub fn write(output: &Path) -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (mut gzip, options) =
        (Vec::new(), zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() });
    zopfli::compress(options, zopfli::Format::Gzip, &build(&root)?[..], &mut gzip)?;

    let source = |name: &str| fs::read_to_string(root.join("crates/web/page").join(name));
    // The modules become one, each before those that import it.
    let modules = ["files.js", "gestures.js", "renderer.js", "page.js"].map(source);
    let script = modules.into_iter().collect::<Result<String, _>>()?;
    let script: Vec<_> = script.lines().filter(|line| !line.starts_with("import ")).collect();
    let page = source("index.html")?
        .replace("/* page.css */", &source("page.css")?)
        .replace("/* page.js */", &script.join("\n"))
        .replace("/* raster_web.wasm */", &to_text(&gzip));
    // A byte-order mark overrules whatever encoding a server claims.
    let page: Vec<u8> =
        "\u{feff}".encode_utf16().chain(page.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    fs::create_dir_all(output.parent().unwrap_or(Path::new("")))
        .and_then(|()| fs::write(output, &page))
        .map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    println!("wrote {} ({} kB); open it in a browser", output.display(), page.len() / 1000);
    Ok(())
}

/// `bytes` as characters of 15 bits each, from U+0100 up, which mean nothing to HTML. In UTF-16 that adds a fifteenth
/// to their size, where base64 would add a third. The first character is for the number of bytes to drop at the end.
fn to_text(bytes: &[u8]) -> String {
    let groups = bytes.chunks(15).flat_map(|group| {
        let bits = group.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        (0..8).map(move |i| (bits >> (15 * i)) as u32 & 0x7fff)
    });
    let padding = bytes.len().next_multiple_of(15) - bytes.len();
    [padding as u32].into_iter().chain(groups).filter_map(|code| char::from_u32(0x100 + code)).collect()
}

/// The WebAssembly module.
fn build(root: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let folder =
        std::path::absolute(env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), Into::into))?;
    // The page is for publishing, and its panic messages would name the home folder of whoever built it.
    let remap = env::home_dir().map(|home| format!("\x1f--remap-path-prefix={}=~", home.display()));
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(root)
        .args(["rustc", "--package=raster-web", "--crate-type=cdylib", "--profile=web", "--target", TARGET])
        .args(["--", "-Clink-arg=--compress-relocations"])
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_ENCODED_RUSTFLAGS", format!("-Ctarget-feature=+simd128{}", remap.unwrap_or_default()))
        .status()?;
    if !status.success() {
        return Err(format!("the build failed. If the target is missing: rustup target add {TARGET}").into());
    }
    Ok(fs::read(folder.join(TARGET).join("web/raster_web.wasm"))?)
}
