use raster::prelude::*;
use raster_testkit::{failure, picture};

use crate::{case, raster};

fn house(flags: &str) -> Picture {
    picture(raster(&format!("view --size 48x48 --threads 1 {flags}")).arg(case("clean/house.obj")))
}

#[test]
fn a_transparent_picture_laid_over_a_colour_is_the_picture_with_that_background() {
    let color = Encoding::Srgb.unpack(0xff8000);
    for mode in ["", "--deferred", "--shading wireframe", "--environment sky", "--trace --spp 16"] {
        let [clear, orange] =
            ["transparent", "255,128,0"].map(|behind| house(&format!("{mode} --background {behind}")));
        assert_eq!(
            (clear.alpha(0, 0), clear.alpha(24, 24), orange.bytes(0, 0)),
            (0, 255, [255, 128, 0]),
            "{mode}"
        );
        assert!(orange.is_opaque() && (0..48).any(|x| (1..255).contains(&clear.alpha(x, 20))), "{mode}");
        let laid = clear.decode_rgba().map(|pixel| color.lerp(pixel.rgb, pixel.alpha)).encode(Encoding::Srgb);
        assert!(laid.psnr(&orange).unwrap() > 50.0, "{mode}");
        assert_eq!(clear.bytes(24, 24), house(mode).bytes(24, 24), "{mode}");
    }
    assert_eq!(house("--background 1,1,1").bytes(0, 0), [255; 3]);
}

#[test]
fn a_background_that_cannot_be_had_is_refused() {
    let folder = raster_testkit::tempdir().unwrap();
    let refusal = |flags: &str| {
        failure(raster(&format!("view {flags}")).arg(case("clean/house.obj")).current_dir(&folder))
    };
    assert!(refusal("--background transparent --output a.jpg").contains("cannot hold transparency"));
    assert!(refusal("--background 300,0,0").contains("255,240,200"));
}
