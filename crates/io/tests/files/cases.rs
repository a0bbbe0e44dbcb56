//! Every entry of `obj-cases/expected.json`.

use raster_io::{Open, load};
use raster_scene::{Encoding, Mesh, Model, Rgb, math::*};
use serde_json::Value;

use crate::support::*;

#[test]
fn every_case_loads_like_its_reference_or_fails_with_its_line() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(case("expected.json")).unwrap()).unwrap();
    assert!(cases.len() > 100);
    let failure = |case: &Value| check(case).err().map(|why| format!("{}: {why}", case["file"]));
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(expected: &Value) -> Result<(), String> {
    let text = |key: &str| expected[key].as_str();
    let require = |holds: bool, why: &str| if holds { Ok(()) } else { Err(why.to_owned()) };
    let path = case(text("file").unwrap());
    if text("expect") == Some("error") {
        let message = load(&path).err().ok_or("it loaded")?.to_string();
        let line = expected["line"].as_u64().map_or(String::new(), |line| format!(":{line}:"));
        return require(message.contains(&format!("{}{line}", text("message_names").unwrap())), &message);
    }
    let model = load(&path).map_err(|error| error.to_string())?;
    let warnings = warnings(&model);
    require(expected["triangles"] == model.triangle_count(), "wrong triangle count")?;
    require(expected["triangles"] == Mesh::open(&path).unwrap().triangles.len(), "wrong count in one mesh")?;
    require(warnings.contains(text("warning_names").unwrap_or("")), "a warning is missing")?;
    if text("or_message_names").is_some_and(|cause| warnings.contains(cause)) {
        return Ok(());
    }
    let may_warn = ["points_lines", "normals/nan"].iter().any(|kind| text("file").unwrap().starts_with(kind));
    require(warnings.is_empty() || may_warn || text("warning_names").is_some(), &warnings)?;
    let Some(reference) = text("same_picture_as") else { return Ok(()) };
    let (reference, tolerance) =
        (load(case(reference)).unwrap(), expected["tolerance"].as_f64().unwrap_or(0.0));
    covers(&model, &reference, tolerance as f32).and(covers(&reference, &model, tolerance as f32))
}

/// Checks that `other` looks as `model` does at points all over `model`, however each is cut into triangles.
fn covers(model: &Model, other: &Model, tolerance: f32) -> Result<(), String> {
    for [a, b, c] in triangles(model).iter().map(|corners| corners.map(|corner| corner.position)) {
        for (s, t) in [(0.11, 0.07), (0.71, 0.13), (0.17, 0.67), (0.31, 0.37), (0.43, 0.19)] {
            let point = a + (b - a) * s + (c - a) * t;
            let ours = look(model, point).unwrap();
            let theirs = look(other, point).ok_or(format!("nothing is at {point:?}"))?;
            if ours.iter().zip(&theirs).any(|(x, y)| (x - y).abs() > tolerance + 0.01) {
                return Err(format!("at {point:?}, {ours:?} is not {theirs:?}"));
            }
        }
    }
    Ok(())
}

/// All that shading uses at a point of the surface, in units of 1/255.
fn look(model: &Model, point: Vec3) -> Option<Vec<f32>> {
    let mut all = model.parts.iter().flat_map(|part| part.mesh.triangles.iter().map(move |t| (part, t)));
    all.find_map(|(part, triangle)| {
        let corners = triangle.map(|i| part.mesh.vertices[i as usize]);
        let (front, p) = (area(&corners), corners.map(|corner| corner.position - point));
        let weights = Vec3::from_fn(|i, _| {
            p[(i + 1) % 3].cross(&p[(i + 2) % 3]).dot(&front) / front.norm_squared() / 2.0
        });
        if weights.min() < -1e-5 || p[0].dot(&front).abs() > 1e-5 {
            return None;
        }
        let uv = (0..3).map(|i| corners[i].uv * weights[i]).sum();
        let normal = (0..3).map(|i| corners[i].normal * weights[i]).sum();
        let tint = |i: usize| part.colors.as_ref().map_or(Rgb::WHITE, |all| all[triangle[i] as usize].rgb);
        let tint: Rgb = (0..3).map(|i| tint(i) * weights[i]).sum();
        let at = model.materials[part.material].at(uv);
        let colors = [at.color * tint, at.specular, at.emission].map(<[f32; 3]>::from);
        let bytes = colors.as_flattened().iter().map(|&channel| f32::from(Encoding::Srgb.encode(channel)));
        let vectors = [normal, front.normalize(), at.normal, vec3(at.opacity, at.roughness, at.metallic)];
        Some(bytes.chain(vectors.iter().flatten().map(|x| 255.0 * x)).chain([at.shininess]).collect())
    })
}

#[test]
fn the_clean_house_holds_what_its_file_says() {
    let house = load(case("clean/house.obj")).unwrap();
    assert_eq!(house.bounds(), Bounds { min: vec3(-1.0, -1.0, -1.0), max: vec3(1.0, 1.25, 1.0) });
    let [wall, roof] = &house.materials[..] else { panic!("there are two materials") };
    assert_eq!((&*wall.name, wall.specular, wall.shininess), ("wall", Rgb::gray(0.25), 32.0));
    assert_eq!((&*roof.name, roof.color), ("roof", Rgb::gray(0.5)));
    let third = triangles(&house)[0][2];
    assert_eq!((third.position, third.uv, third.normal), (vec3(1.0, 0.5, 1.0), vec2(1.0, 0.6), Vec3::z()));
    let top_left = image::open(case("clean/tex.png")).unwrap().into_rgb8()[(0, 0)].0;
    assert_near(wall.at(vec2(1.0, 15.0) / 16.0).color, top_left.map(|byte| Encoding::Srgb.decode(byte)));
}

#[test]
fn cases_without_a_reference_hold_what_their_notes_say() {
    let roof = |name| load(case(name)).unwrap().materials.remove(1);
    assert_eq!(roof("material/ke.obj").emission, Rgb::new(0.5, 0.25, 0.0));
    assert_eq!(roof("material/decimal_comma.obj").color, Rgb::gray(0.5));
    assert_eq!((roof("material/pbr.obj").roughness, roof("material/pbr.obj").metallic), (0.4, 1.0));

    let clamped = load(case("map_options/clamp_on.obj")).unwrap().materials.remove(0);
    assert_eq!(clamped.at(vec2(7.3, 0.3)).color, clamped.at(vec2(1.0, 0.3)).color);
    let smooth = load(case("normals/one_group.obj")).unwrap();
    assert_near(triangles(&smooth)[0][0].normal, vec3(-1.0, -1.0, 1.0).normalize());
    let colors = load(case("vertices/colours_on_some.obj")).unwrap().parts.remove(0).colors.unwrap();
    assert!(colors.contains(&Rgb::WHITE.into()) && colors.iter().any(|color| color.rgb.r < 0.5));
}

#[test]
fn the_comparison_tells_the_references_apart() {
    let house = load(case("clean/house.obj")).unwrap();
    for other in ["no_texture", "grey", "uv_scaled", "uv_offset", "half_clear_roof", "coloured", "ell"] {
        assert!(covers(&house, &load(case(&format!("clean/{other}.obj"))).unwrap(), 4.0).is_err(), "{other}");
    }
}
