//! `raster view` on what moves, repeats, or has cameras and lights of its own.

use std::{path::Path, process::Command};

use raster::{Open, Picture};
use raster_testkit::{Display, failure, picture, stdout};
use serde_json::{Value, json};

use crate::raster;

const WORM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/worm.glb");

fn view(model: impl AsRef<Path>, flags: &str) -> Command {
    let mut command = raster(&format!("view --size 160x120 --spp 8 {flags}"));
    command.arg(model.as_ref());
    command
}

fn scratch(name: &str, content: impl AsRef<[u8]>) -> std::path::PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, content).unwrap();
    path
}

/// The worm, with its JSON changed by `edit`.
fn edited(name: &str, edit: impl FnOnce(&mut Value)) -> std::path::PathBuf {
    let glb = std::fs::read(WORM).unwrap();
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut json: Value = serde_json::from_slice(&glb[20..end]).unwrap();
    scratch(&format!("{name}.bin"), &glb[end + 8..]);
    json["buffers"][0]["uri"] = format!("{name}.bin").into();
    edit(&mut json);
    scratch(&format!("{name}.gltf"), json.to_string())
}

/// Which pixels are not the background.
fn outline(picture: &Picture) -> Vec<bool> {
    let differs = |x, y| picture.bytes(x, y).iter().zip(picture.bytes(0, 0)).any(|(a, b)| a.abs_diff(b) > 8);
    picture.packed.enumerate().map(|((x, y), _)| differs(x, y)).collect()
}

/// The share of two outlines' union that is in both.
fn overlap(a: &Picture, b: &Picture) -> f32 {
    let pairs: Vec<_> = outline(a).into_iter().zip(outline(b)).collect();
    pairs.iter().filter(|(a, b)| a & b).count() as f32 / pairs.iter().filter(|(a, b)| a | b).count() as f32
}

#[test]
fn both_renderers_show_the_chosen_pose() {
    let bowed = picture(&mut view(WORM, "--animation bow --time 1"));
    assert_eq!(picture(&mut view(WORM, "--animation 1 --time 1")), bowed);
    assert!(overlap(&bowed, &picture(&mut view(WORM, "--animation bow --time 1 --trace"))) > 0.9);
    assert!(overlap(&bowed, &picture(&mut view(WORM, "--animation bow"))) < 0.6);
    assert!(failure(&mut view(WORM, "--animation run")).contains("0 `sway`, 1 `bow`"));
}

#[test]
fn a_turntable_starts_with_the_still_picture() {
    let (png, gif) = (scratch("turntable.png", ""), scratch("turntable.gif", ""));
    for path in [&png, &gif] {
        stdout(view(WORM, "--turntable 5 --animation sway").arg("--output").arg(path));
    }
    assert_eq!(Picture::open(&png).unwrap(), picture(&mut view(WORM, "--animation sway")));
    let count = |path, mark: &[u8]| {
        std::fs::read(path).unwrap().windows(mark.len()).filter(|&bytes| bytes == mark).count()
    };
    assert_eq!((count(&png, b"fcTL"), count(&gif, b"\x21\xf9\x04")), (5, 5));
}

#[test]
fn the_files_camera_sees_what_the_same_flags_do_and_its_light_has_its_colour() {
    let path = edited("camera", |json| {
        json["cameras"] = json!([{"name": "front", "type": "perspective", "perspective": {"yfov": 40f32.to_radians(), "znear": 0.1}}]);
        json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "color": [1, 0, 0], "intensity": 50_000}]}});
        let node = json!({"camera": 0, "translation": [0.5, 1, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}});
        json["nodes"].as_array_mut().unwrap().push(node);
        json["scenes"][0]["nodes"] = json!([0, 5, 6]);
    });
    let own = picture(&mut view(&path, "--camera front --light directional"));
    assert!(own.psnr(&picture(&mut view(WORM, "--eye 0.5,1,4 --target 0.5,1,0 --fov 40"))).unwrap() > 50.0);
    let ([red, green, _], [plain_red, plain_green, _]) =
        (picture(&mut view(&path, "--camera 0")).bytes(59, 60), own.bytes(59, 60));
    assert!(red > plain_red && green < plain_green);
}

#[test]
fn instances_look_like_copies_in_both_renderers() {
    let herd = |name, is_shared: bool| {
        edited(name, |json| {
            let node = |i: i32| json!({"mesh": if is_shared { 0 } else { i }, "translation": [i % 8, 0, i / 8], "scale": [1 - i % 2 * 2, 1, 2]});
            json["meshes"] = vec![json["meshes"][0].clone(); 160].into();
            (json["nodes"], json["scenes"][0]["nodes"]) = ((0..160).map(node).collect(), (0..160).collect());
            (json["skins"], json["animations"]) = (json!([]), json!([]));
        })
    };
    let (shared, copied) = (herd("shared", true), herd("copied", false));
    for flags in ["--floor --shadows pcf", "--deferred", "--floor --trace"] {
        let psnr = picture(&mut view(&shared, flags)).psnr(&picture(&mut view(&copied, flags))).unwrap();
        assert!(psnr > 38.0, "{flags}: {psnr}");
    }
}

#[test]
fn points_and_lines_are_drawn_and_traced() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (name, statement, least) in [("points.obj", "p 1 2 3", 3), ("lines.obj", "l 1 2 3 1", 500)] {
        let path = scratch(name, format!("{corners}{statement}\n"));
        for flags in ["", "--deferred", "--trace"] {
            let picture = picture(raster(&format!("view --size 480x360 --spp 4 {flags}")).arg(&path));
            let count = outline(&picture).into_iter().filter(|&covered| covered).count();
            assert!((least..10 * least).contains(&count), "{name} {flags}: {count}");
        }
    }
}

#[test]
fn a_texture_serves_a_model_without_its_mtl() {
    let assets = Path::new(WORM).parent().unwrap();
    let text = std::fs::read_to_string(assets.join("cow.obj")).unwrap();
    let bare = scratch(
        "bare.obj",
        String::from_iter(text.split_inclusive('\n').filter(|line| !line.contains("mtl"))),
    );
    let textured = picture(view(bare, "--shading lambert").arg("--texture").arg(assets.join("cow.png")));
    assert!(textured.psnr(&picture(&mut view(assets.join("cow.obj"), "--shading lambert"))).unwrap() > 45.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_plays_pauses_scrubs_and_switches_clips() {
    let display = Display::launch(&mut view(WORM, ""), "raster view");
    display.wait_for_title("sway at 1.");
    display.send("key Return");
    display.wait_for_title("paused");
    display.send("key a shift+period shift+period period comma");
    display.wait_for_title("bow at 0.67 s, paused");
    display.close();

    let display = Display::launch(&mut view(WORM, "--animation bow --time 0"), "raster view");
    display.send("key Tab shift+period shift+period shift+period");
    let expected = picture(&mut view(WORM, "--animation bow --time 1"));
    display.wait_for_picture((160, 120), |shown| shown.psnr(&expected).unwrap() > 50.0);
    display.close();
}
