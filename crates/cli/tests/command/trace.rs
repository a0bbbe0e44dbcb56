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
