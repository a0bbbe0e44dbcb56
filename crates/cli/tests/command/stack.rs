//! The command fits a small stack, with many threads and at the limits of nesting.

use std::{fs, path::Path};

use raster_testkit::{picture, tempdir, with_stack};

use crate::raster;

fn fits(words: &str, file: &Path) {
    picture(&mut with_stack(512, raster(words).arg(file).args(["--threads", "24", "--size", "160x160"])));
}

#[test]
fn each_renderer_fits_a_small_stack() {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    for flags in ["--floor --shadows pcss --rsm", "--shading pbr --deferred --lights 8", "--trace --spp 1"] {
        fits(&format!("view {flags}"), &assets.join("worm.glb"));
    }
    for integrator in ["path --spp 1", "sppm --passes 1"] {
        fits(&format!("trace --integrator {integrator} --input"), &assets.join("scenes/caustic.txt"));
    }
}

#[test]
fn the_deepest_nesting_and_the_longest_chain_of_mirrors_fit_the_stack_of_windows() {
    let nested = |opening: &str| {
        format!("{} Sphere {{ center 0 0 0 radius 1 }} {}", opening.repeat(255), "}".repeat(255))
    };
    let folder = tempdir().unwrap();
    for ball in [nested("Group { numObjects 1 "), nested("Transform { YRotate 1 ")] {
        // The camera is inside a mirror ball.
        let scene = format!(
            "PerspectiveCamera {{ center 0 0 0 direction 0 0 -1 up 0 1 0 angle 30 width 2 height 2 }}
            Materials {{ numMaterials 1 GIMaterial {{ SPECULAR }} }} Group {{ numObjects 1 MaterialIndex 0 {ball} }}"
        );
        fs::write(folder.path().join("deep.txt"), scene).unwrap();
        let mut command = raster("trace --integrator whitted --max-depth 1000 --spp 1 --threads 1 --input");
        picture(&mut with_stack(1024, command.arg(folder.path().join("deep.txt"))));
    }
}
