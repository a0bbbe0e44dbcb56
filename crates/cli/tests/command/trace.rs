//! `raster trace`.

use std::{fs, path::Path, process::Command};

use raster::{Picture, prelude::*};
use raster_testkit::{Display, TempDir, assert_snapshot, failure, picture, stdout, tempdir};

use crate::raster;

/// A red ball on a floor, under a disc light of this colour. It is `scene.txt` in a folder of its own.
fn scene(light: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let text = format!(
        "PerspectiveCamera {{ center 0 9 4 direction 0 -2 -1 up 0 1 0 angle 30 width 24 height 16 }}
         Lights {{ numLights 1 AreaLight {{ position 0 8 0 color {light} normal 0 -1 0 area 3 }} }}
         Background {{ color 0 0 0 }}
         Materials {{ numMaterials 2 GIMaterial {{ diffuseColor .5 .5 .5 }} GIMaterial {{ diffuseColor .8 .1 .1 }} }}
         Group {{ numObjects 2 MaterialIndex 0 Plane {{ normal 0 1 0 offset 0 }}
                  MaterialIndex 1 Sphere {{ center 0 1 0 radius 1 }} }}"
    );
    fs::write(folder.path().join("scene.txt"), text).unwrap();
    folder
}

fn trace(folder: &TempDir, flags: &str) -> Command {
    let mut command = raster(&format!("trace {flags} --input"));
    command.arg(folder.path().join("scene.txt"));
    command
}

#[test]
fn the_courses_command_line_works_as_typed() {
    let folder = scene("5 5 5");
    let line = "trace --input scene.txt --output out.png --samples 1000 --threads 8 --rendermode 1 --dof 1 \
                --depth-of-field 1 --aperture 3 --focus-length 250 --depth 5";
    assert!(stdout(raster(line).current_dir(&folder)).contains("wrote out.png"));
    let same = "--integrator sppm --photons 1000 --passes 5 --threads 1 --depth-of-field 1 --aperture 3 --focus-length 250";
    assert_eq!(Picture::open(folder.path().join("out.png")).unwrap(), picture(&mut trace(&folder, same)));
}

#[test]
fn the_courses_flags_keep_their_meanings() {
    let folder = scene("5 5 5");
    let of = |flags: &str| picture(&mut trace(&folder, flags));
    let plain = of("--integrator path --spp 8");
    assert_eq!(plain.packed.size(), (24, 16));
    assert_eq!(
        plain,
        of(
            "--rendermode 0 --samples 2 --dof 1 --aperture 2 --bvh 0 --width 9 --quality 3 --sampler x --filter 1"
        )
    );
    assert_eq!(of("--rendermode 0 --samples 2 --depth 1"), of("--integrator path --spp 8 --max-depth 10"));
    assert_eq!(of("--rendermode 5"), of("--integrator raycast"));
    for flags in ["--depth-of-field 1", "--filter tent", "--filter gaussian", "--seed 1", "--exposure -1"] {
        assert_ne!(plain, of(&format!("--integrator path --spp 8 {flags}")), "{flags}");
    }
}

#[test]
fn only_a_picture_that_would_be_all_clipped_is_dimmed() {
    let folder = scene("5000 5000 5000");
    let corner = |flags| picture(&mut trace(&folder, flags)).bytes(0, 0)[1];
    assert_eq!(corner("--integrator whitted --exposure 0"), 255);
    assert!((60..200).contains(&corner("--integrator whitted")));
    stdout(trace(&folder, "--integrator whitted --output light.exr").current_dir(&folder));
    assert!(Image::open(folder.path().join("light.exr")).unwrap()[(0, 0)].g > 100.0);
}

/// What is said on standard error about a ball, of this `material`, among these other `sections`.
fn warnings(material: &str, ball: &str, sections: &str, flags: &str) -> String {
    let folder = tempdir().unwrap();
    let text = format!(
        "PerspectiveCamera {{ center 0 0 5 direction 0 0 -1 up 0 1 0 angle 30 width 16 height 16 }}
         Background {{ color 0 0 0 }} {sections} Materials {{ numMaterials 1 {material} }}
         Group {{ numObjects 1 MaterialIndex 0 Sphere {{ {ball} }} }}"
    );
    fs::write(folder.path().join("scene.txt"), text).unwrap();
    let output = trace(&folder, &format!("{flags} --output out.png")).current_dir(&folder).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_picture_that_shows_nothing_gets_its_likely_cause() {
    let light = |z, color| {
        format!("Lights {{ numLights 1 PointLight {{ position 0 0 {z} color {color} {color} {color} }} }}")
    };
    let (gi, ball, path) = ("GIMaterial { }", "center 0 0 0 radius 1", "--integrator path --spp 2");
    let cases = [
        (warnings("GIMaterial { EMISSION }", ball, "", "--passes 1"), "without an `emissionColor"),
        (warnings(gi, ball, "", path), "black; nothing gives light"),
        (warnings(gi, ball, "Background { }", "--integrator whitted"), "but the `Background`"),
        (warnings("Material { }", ball, "Background { }", ""), "but the `Background`"),
        (warnings(gi, "center 0 0 9 radius 1", &light(3, 9.0), path), "sees no object"),
        (warnings(gi, "center 0 0 0 radius 7", &light(9, 9.0), path), "inside something unlit"),
        (warnings(gi, "center 0 0 0 radius 7", "Background { }", path), "a wall hides all light"),
        (warnings(gi, ball, &light(-3, 9.0), path), "no light reaches"),
        (warnings(gi, ball, &light(3, 1e-12), path), "far too weak"),
        (warnings(gi, ball, &light(3, 0.1), path), "try --exposure 6"),
    ];
    for (said, cause) in cases {
        assert!(
            said.contains(cause) && said.contains("--exposure") == cause.contains("--exposure"),
            "{cause}: {said}"
        );
    }
    assert_eq!(warnings(gi, ball, &light(3, 9.0), path), "");
}

#[test]
fn a_scene_of_phong_materials_is_ray_cast_unless_an_integrator_is_named() {
    let folder = scene("5 5 5");
    let of = |flags: &str| picture(&mut trace(&folder, flags));
    let phong =
        fs::read_to_string(folder.path().join("scene.txt")).unwrap().replace("GIMaterial", "Material");
    fs::write(folder.path().join("scene.txt"), &phong).unwrap();
    assert_eq!(of("--passes 1"), of("--integrator sppm --passes 1"), "that assignment has no area light");
    let simple = phong.replace("AreaLight", "PointLight").replace("normal 0 -1 0 area 3", "");
    fs::write(folder.path().join("scene.txt"), simple + "# no GIMaterial").unwrap();
    assert_eq!(of(""), of("--integrator raycast"));
    assert_ne!(of(""), of("--rendermode 1 --depth 1"));
}

#[test]
fn bad_input_is_refused_with_its_remedy() {
    let folder = scene("5 5");
    assert!(failure(&mut trace(&folder, "")).contains("scene.txt:2:68: expected a number, found `normal`"));
    assert!(failure(&mut trace(&folder, "--rendermode 3")).contains("not supported"));
    assert!(failure(&mut trace(&folder, "--focus-length 0")).contains("above 0"));
    assert!(failure(&mut raster("trace --input absent.txt")).contains("absent.txt: there is no such file"));
}

#[test]
fn our_own_scenes_look_as_they_did() {
    let cases = [
        ("caustic", "--size 100x70 --passes 8"),
        ("still-life", "--size 105x65 --integrator whitted --spp 8"),
        ("materials", "--size 180x51 --integrator raycast"),
    ];
    for (name, flags) in cases {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../assets/scenes/{name}.txt"));
        assert_snapshot!(name, picture(raster(&format!("trace {flags} --input")).arg(path)));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_shows_the_passes_as_they_come() {
    let folder = scene("5 5 5");
    let display = Display::launch(&mut trace(&folder, "--size 96x64 --passes 1000000 --threads 1"), "scene");
    display.wait_for_title("of 1000000 passes");
    display.wait_for_picture((96, 64), |shown| {
        shown.bytes(48, 24)[0] > shown.bytes(48, 24)[1].saturating_add(50)
    });
    display.close();
}
