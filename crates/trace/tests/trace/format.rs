//! Scene files: what they mean, and what is said about broken ones.

use std::fs;

use raster_io::Save;
use raster_scene::prelude::*;
use raster_testkit::tempdir;
use raster_trace::{format::*, *};

use crate::{assert_near, mean, render};

const CAMERA: &str =
    "PerspectiveCamera { center 0 0 10 direction 0 0 -2 up 0 1 0 angle 30 width 16 height 16 }\n";
const CASTING: Reading = Reading { for_ray_casting: true, smooth: false };

/// Every part of the grammar that needs no other file.
pub const EVERYTHING: &str = include_str!("everything.txt");

fn parse(text: &str) -> SceneFile {
    SceneFile::parse(&format!("{CAMERA}{text}"), "scene.txt", CASTING).unwrap()
}

fn error(text: &str) -> String {
    SceneFile::parse(&format!("{CAMERA}{text}"), "scene.txt", CASTING).err().expect(text).to_string()
}

fn alone(object: &str) -> String {
    format!("Group {{ numObjects 1 {object} }}")
}

fn cast(file: &SceneFile) -> Image<Rgb> {
    ray_cast(&file.scene, &file.view.camera(16, 16).unwrap(), 16, 16).unwrap()
}

fn first_hit(file: &SceneFile, origin: Vec3, direction: Vec3) -> Interaction {
    file.scene.intersect(&Ray::new(origin, direction)).unwrap()
}

#[test]
fn ray_casting_is_phongs_formula_at_each_pixels_lower_left_corner() {
    let image = cast(&parse(
        "Lights { numLights 1 PointLight { position 3 4 5 color 0.9 0.9 0.9 } }
         Materials { numMaterials 1 Material { diffuseColor 1 0.5 0 specularColor 0.7 0.7 0.7 shininess 3} }
         Group { numObjects 1 MaterialIndex 0 Plane { normal 0 0 2 offset -2 } }",
    ));
    let focal = 8.0 / 15f32.to_radians().tan();
    for ((x, row), &color) in image.enumerate() {
        let ray = vec3((x as f32 - 8.0) / focal, (7.0 - row as f32) / focal, -1.0);
        let l = (vec3(3.0, 4.0, 5.0) - (vec3(0.0, 0.0, 10.0) + ray * 11.0)).normalize();
        let highlight = vec3(-l.x, -l.y, l.z).dot(&-ray.normalize()).max(0.0).powi(3);
        assert_near(color, (Rgb::new(1.0, 0.5, 0.0) * l.z + Rgb::gray(0.7 * highlight)) * 0.9, 1e-5);
    }
    assert_eq!(cast(&parse(""))[(0, 0)], Rgb::gray(0.5));
}

#[test]
fn the_last_step_acts_first_but_a_matrix_acts_last() {
    let center = |steps: &str| {
        parse(&alone(&format!("Transform {{ {steps} Sphere {{ center 1 0 0 radius 0.1 }} }}")))
            .scene
            .bounds()
            .center()
    };
    let cases = [
        ("Translate 5 0 0 UniformScale 2", vec3(7.0, 0.0, 0.0)),
        ("Scale 2 1 1 Translate 5 0 0", vec3(12.0, 0.0, 0.0)),
        ("XRotate 90 ZRotate 90", Vec3::z()),
        ("YRotate 90", -Vec3::z()),
        ("Rotate { 1 1 1 120 }", Vec3::y()),
        ("UniformScale 2 Matrix4f { 1 0 0 0  0 1 0 0  0 0 1 0  0 3 0 1 }", vec3(2.0, 3.0, 0.0)),
    ];
    for (steps, expected) in cases {
        assert!((center(steps) - expected).norm() < 1e-5, "{steps}");
    }
    let nested = parse(&alone(
        "Transform { Translate 0 1 0 Transform { Scale 1 -3 1 Plane { normal 0 1 0 offset 2 } } }",
    ));
    let at = first_hit(&nested, Vec3::zeros(), -Vec3::y());
    assert_eq!((at.t, at.surface.normal), (5.0, -Vec3::y()));
}

#[test]
fn a_material_outlives_its_group_and_the_first_of_two_equal_planes_wins() {
    let file = parse(
        "Materials { numMaterials 2 GIMaterial { SPECULAR } GIMaterial { REFRACTION ior 1.33 } }
         Group { numObjects 3 Group { numObjects 0 MaterialIndex 1 }
                 Plane { normal 0 0 -1 offset 0 } MaterialIndex 0 Plane { normal 0 0 1 offset 0 } }",
    );
    assert_eq!(first_hit(&file, Vec3::z(), -Vec3::z()).bsdf, Bsdf::Glass { ior: 1.33, tint: Rgb::WHITE });
}

#[test]
fn a_listed_spline_turns_about_its_own_axis() {
    let file = parse(&alone(
        "Curves { numCurves 1 BSplineCurve { controls [ 1 0 9  1 2 9 ] knots [ 0 0 1 1 ] axis { point1 5 0 0 point2 9 0 0 } } }",
    ));
    let at = first_hit(&file, vec3(6.9, 4.0, 0.0), -Vec3::y());
    assert!((at.t - 3.0).abs() < 1e-5 && at.front);
    assert!(!file.scene.blocks(&Ray::new(vec3(7.1, 4.0, 0.0), -Vec3::y())));
}

#[test]
fn files_as_people_save_them_give_the_same_picture() {
    let folder = tempdir().unwrap();
    let picture = |bytes: &[u8]| {
        fs::write(folder.path().join("scene.txt"), bytes).unwrap();
        cast(&SceneFile::open(folder.path().join("scene.txt"), CASTING).unwrap())
    };
    let variants = [
        format!("\u{feff}{EVERYTHING}").into_bytes(),
        EVERYTHING.replace('\n', "\r\n").into(),
        EVERYTHING.replace('\n', "\r").into(),
        EVERYTHING.replace(' ', "\t").into(),
        EVERYTHING.replace(' ', "\u{a0}").replace('-', "\u{2212}").into(),
        EVERYTHING.replace('.', ",").into(),
        EVERYTHING.replace(" }", "}").replace("[ ", "[").replace('\n', "# a comment }\n").into(),
        EVERYTHING.to_uppercase().into(),
        EVERYTHING.to_lowercase().into(),
        "\u{feff}".encode_utf16().chain(EVERYTHING.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
    ];
    let clean = picture(EVERYTHING.as_bytes());
    assert!(clean.pixels().iter().any(|&pixel| pixel != clean[(0, 0)]));
    for (number, variant) in variants.iter().enumerate() {
        assert!(picture(variant) == clean, "variant {number}");
    }
}

#[test]
fn errors_give_the_file_line_and_column_and_what_was_expected() {
    let ball = |inside: &str| alone(&format!("Sphere {{ {inside} }}"));
    let cases = [
        ("\n  Lihgts {".into(), "scene.txt:3:3: expected `PerspectiveCamera`, `Background`, "),
        (ball("center 0 0 radius 1"), "scene.txt:2:42: expected a number, found `radius`"),
        (ball("center 0 0 0"), "2:44: expected `radius` before this `}`"),
        (ball("centre 0 0 0"), "expected `center`, `radius` or `}`, found `centre`"),
        (ball("center 0,0,0"), "only spaces between numbers"),
        (ball("radius 1,000"), "found `1,000`"),
        (ball("radius nan"), "a finite number"),
        (ball("radius -1"), "expected `radius` to be above 0"),
        ("Background { color 1 1".into(), "found the end of the file"),
        (
            "Group { numObjects 4000000000 }".into(),
            "expected more than 0 entries, since `numObjects` is 4000000000",
        ),
        ("Lights { numLights 99999999999999999999 }".into(), "a whole number"),
        ("Lights { numLights 0 PointLight".into(), "expected `}`, since `numLights` is 0"),
        (alone("MaterialIndex 0"), "a `Materials` section"),
        (alone("TriangleMesh { obj_file mesh/absent.obj }"), "2:46: cannot find `mesh/absent.obj`"),
        (alone("Transform { Scale 1 0 2 Sphere { center 0 0 0 radius 1 } }"), "cannot be undone"),
        (alone("RevSurface { profile BezierCurve { controls [ 1 0 0 ] [ 1 1 1 ] } }"), "expected z to be 0"),
        (alone("RevSurface { profile BsplineCurve { controls [ 1 0 0 ] } }"), "control points"),
        (alone(&"Transform { ".repeat(100_000)), "nested past the limit of 256"),
        ("Group { numObjects 1 ".repeat(100_000), "nested past the limit of 256"),
        (CAMERA.replace("width 16", "width 100000"), "each side must be from 1 to 16384"),
    ];
    for (text, expected) in cases {
        assert!(error(&text).contains(expected), "{}", error(&text));
    }
    for stub in ["BezierCurve", "CatmullRomCurve", "BezierSurface", "BSplineSurface"] {
        let message = error(&alone(&format!("Curves {{ numCurves 1 {stub} {{ controls [ 0 0 0 ] }} }}")));
        assert!(message.contains(&format!("`{stub}` is not supported")), "{message}");
    }
    assert!(
        SceneFile::parse("", "a.txt", CASTING).err().unwrap().to_string().contains("`PerspectiveCamera`")
    );
}

#[test]
fn meshes_are_found_from_the_folder_above_and_are_flat_unless_smoothed() {
    let folder = tempdir().unwrap();
    let write =
        |name: &str, text: &str| raster::io::write_file(&folder.path().join(name), text.as_bytes()).unwrap();
    write("mesh/roof.mtl", "newmtl red\nKd 1 0 0\nKs 0 0 0\n");
    write(
        "mesh/roof.obj",
        "mtllib roof.mtl\nv 0 -1 0\nv 0 1 0\nv -4 0 -1\nv 4 0 -1\nf 1 2 3\nusemtl red\nf 2 1 4\n",
    );
    for name in ["mesh/roof.obj", "../mesh/roof.obj", "\"..\\Mesh\\ROOF.obj\""] {
        let mesh = alone(&format!("MaterialIndex 0 TriangleMesh {{ obj_file {name}}}"));
        write(
            "scenes/a.txt",
            &format!("{CAMERA} Materials {{ numMaterials 1 GIMaterial {{ SPECULAR }} }} {mesh}"),
        );
        for smooth in [false, true] {
            let file =
                SceneFile::open(folder.path().join("scenes/a.txt"), Reading { smooth, ..Reading::default() })
                    .unwrap();
            let [left, right] = [-0.01, 0.01].map(|x| first_hit(&file, vec3(x, 0.0, 5.0), -Vec3::z()));
            assert_eq!(left.bsdf, Bsdf::Mirror(Rgb::WHITE));
            assert_eq!(right.bsdf, Bsdf::Lambert(raster_scene::brdf::Lambert::new(Rgb::new(1.0, 0.0, 0.0))));
            assert!((right.shading_normal.x - if smooth { 0.0 } else { 17f32.powf(-0.5) }).abs() < 0.01);
        }
    }
}

#[test]
fn maps_and_the_environment_come_from_pictures() {
    let folder = tempdir().unwrap();
    let save = |name: &str, color| {
        Image::new(2, 2, color).unwrap().encode(Encoding::Linear).save(folder.path().join(name)).unwrap()
    };
    save("green.png", Rgb::new(0.0, 1.0, 0.0));
    save("tilt.png", Rgb::new(1.0, 0.5, 1.0));
    let text = format!(
        "{CAMERA} Background {{ environmentMap green.png color 3 3 3 }}
         Materials {{ numMaterials 1 Material {{ diffuseMap green.png specularMap green.png normalMap tilt.png }} }}
         Group {{ numObjects 1 MaterialIndex 0 Plane {{ normal 0 0 1 offset 0 }} }}"
    );
    let file = SceneFile::parse(&text, folder.path().join("a.txt"), CASTING).unwrap();
    let (at, green) = (first_hit(&file, Vec3::z(), -Vec3::z()), Rgb::new(0.0, 1.0, 0.0));
    let Bsdf::Phong(phong) = at.bsdf else { panic!("{:?}", at.bsdf) };
    assert_near(phong.diffuse.albedo, green, 1e-3);
    assert_near(phong.specular.specular(), green, 1e-3);
    assert_near(file.scene.environment().radiance(Vec3::x()), green * 3.0, 1e-3);
    assert!((at.shading_normal - unit(vec3(1.0, 0.0, 1.0))).norm() < 0.01);
}

#[test]
fn a_huge_lamp_that_pokes_through_the_ceiling_lights_the_floor_without_noise() {
    let text = "PerspectiveCamera { center 0 20 0 direction 0 -1 0 up 0 0 1 angle 1 width 8 height 8 }
        Lights { numLights 1 DirectionalLight { direction 1 -1 0 color 9 9 9 } }
        Materials { numMaterials 3 GIMaterial { } GIMaterial { diffuseColor 0 0 0 }
                    GIMaterial { diffuseColor 0 0 0 emissionColor 12 12 12 } }
        Group { numObjects 3 MaterialIndex 0 Plane { normal 0 -1 0 offset 0 } MaterialIndex 1 Plane { normal 0 1 0 offset 80 }
                MaterialIndex 2 Sphere { center 0 679.73 0 radius 600 } }";
    let file = SceneFile::parse(text, "room.txt", Reading::default()).unwrap();
    let image = render(&file.scene, file.view.camera(8, 8).unwrap(), 8, 16);
    let rim_squared = 600.0 * 600.0 - 599.73f32 * 599.73;
    let expected = Rgb::gray(12.0 * rim_squared / (rim_squared + 6400.0));
    assert_near(mean(image.pixels()), expected, 0.01);
    image.pixels().iter().for_each(|&pixel| assert_near(pixel, expected, 0.1));
}
