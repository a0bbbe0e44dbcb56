//! MTL materials and their maps.

use raster_scene::{AlphaMode, Material, Model, Rgb, Workflow, material::Lookup, math::*};

use crate::support::*;

const LEFT: Vec2 = vec2(0.25, 0.5);
const RIGHT: Vec2 = vec2(0.75, 0.5);

/// A triangle in material `m`, beside some pictures of two texels.
fn model(mtl: &str) -> Model {
    let folder = Folder::new();
    folder.write("a.mtl", mtl);
    folder.write("gray.png", png(&[[51, 51, 51, 255], [204, 204, 204, 255]]));
    folder.write("hues.png", png(&[[255, 51, 102, 255], [0, 255, 0, 255]]));
    folder.write("leaf.png", png(&[[0, 255, 0, 0], [0, 255, 0, 255]]));
    folder.write("mist.png", png(&[[255, 255, 255, 51], [255, 255, 255, 204]]));
    folder.write("Textures/tilt.png", png(&[[204, 128, 230, 255], [51, 128, 230, 255]]));
    let obj =
        format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nusemtl n\nf 1 3 2");
    folder.load("a.obj", obj).unwrap()
}

fn material(statements: &str) -> Material {
    let mut model = model(&format!("newmtl n\nnewmtl m\n{statements}"));
    assert_eq!(warnings(&model), "");
    model.materials.remove(0)
}

#[test]
fn each_workflow_estimates_the_other() {
    let phong = material("Ns 30\nKs 0.5");
    assert_eq!((phong.workflow, phong.roughness, phong.metallic), (Workflow::Phong, 0.5, 0.0));
    let pbr = material("kd 1 0.5 0\nPr 0.5\nPM 1\nNi 1.33");
    assert_eq!((pbr.workflow, pbr.shininess, pbr.ior), (Workflow::MetallicRoughness, 30.0, 1.33));
    assert_near(pbr.specular, [1.0, 0.5, 0.0]);
    assert_eq!(material("Ks 1\nillum 1").specular, Rgb::BLACK);
}

#[test]
fn a_map_shows_even_if_its_colour_is_black_or_absent() {
    let at = material("Kd 0 0 0\nmap_Kd hues.png\nKe 0\nmap_Ke hues.png\nmap_Ks hues.png").at(RIGHT);
    [at.color, at.emission, at.specular].into_iter().for_each(|color| assert_near(color, [0.0, 1.0, 0.0]));
    assert_near(material("Kd 0.5\nmap_Kd hues.png").at(RIGHT).color, [0.0, 0.5, 0.0]);
}

#[test]
fn data_maps_are_linear_and_obey_their_options() {
    let values = |statements| {
        let at = material(statements).at(LEFT);
        vec3(at.roughness, at.metallic, at.opacity)
    };
    assert_near(values("map_Pr gray.png\nmap_Pm gray.png\nmap_d gray.png"), [0.2; 3]);
    assert_near(values("map_Pr hues.png\nmap_Pm hues.png"), [0.2, 0.4, 1.0]);
    assert_near(
        values("map_Pr -imfchan r hues.png\nmap_Pm -mm 0.5 2 gray.png\nmap_d -o 0.5 gray.png"),
        [1.0, 0.9, 0.8],
    );
}

#[test]
fn a_shininess_map_scales_the_exponent_except_from_blender() {
    assert!((material("Ns 150\nmap_Ns gray.png").at(LEFT).shininess - 30.0).abs() < 1.0);
    let at =
        model("# Blender 4.2 MTL File\nnewmtl m\nmap_Ns gray.png\nmap_refl gray.png").materials[0].at(RIGHT);
    assert_near([at.roughness, at.metallic, 0.0], [0.8, 0.8, 0.0]);
}

#[test]
fn alpha_comes_from_the_right_channel_and_counts_once() {
    for (statements, mode, opacity) in [
        ("map_Kd leaf.png", AlphaMode::CutOut(0.5), 0.0),
        ("map_d leaf.png", AlphaMode::CutOut(0.5), 0.0),
        ("map_Kd mist.png", AlphaMode::Opaque, 1.0),
        ("map_Kd mist.png\nmap_d ./MIST.png", AlphaMode::Blend, 0.2),
        ("map_Kd gray.png\nmap_d gray.png", AlphaMode::Opaque, 1.0),
        ("d -halo 0.5\nmap_d mist.png", AlphaMode::Blend, 0.1),
    ] {
        let material = material(statements);
        assert_eq!(material.alpha_mode, mode, "{statements}");
        assert!((material.tinted_opacity_at(&Lookup::at(LEFT), 1.0) - opacity).abs() < 1e-3, "{statements}");
    }
}

#[test]
fn a_model_is_never_wholly_invisible() {
    let both = model("newmtl m\nTr 1\nnewmtl n\nd 0");
    assert_says(&warnings(&both), &["drawn opaque"]);
    assert_eq!(both.materials[0].at(LEFT).opacity, 1.0);
    assert_eq!(material("d 0").at(LEFT).opacity, 0.0);
}

#[test]
fn a_bump_map_is_told_from_a_normal_map_by_its_texels() {
    for statement in ["map_Bump tilt.png", "bump -imfchan l tilt.png", "norm tilt.png"] {
        assert!(material(statement).height_map.is_none());
        assert_near(material(statement).at(LEFT).normal, [0.6, 0.0, 0.8]);
    }
    assert_eq!(material("bump tilt.png -bm 0.25").normal_scale, 0.25);
    for statement in ["map_Bump gray.png", "bump hues.png", "disp gray.png"] {
        assert!(material(statement).normal_map.is_none() && material(statement).height_map.is_some());
    }
    // The height rises by 0.6 · 100 · 1% of the width, over half the width.
    assert_near(
        material("bump -bm 100 gray.png").at(vec2(0.5, 0.5)).normal,
        vec3(-1.2, 0.0, 1.0).normalize(),
    );
}

#[test]
fn only_bumpy_parts_get_tangents() {
    let model = model("newmtl m\nnorm tilt.png\nnewmtl n");
    assert_eq!(model.parts[0].tangents, Some(vec![vec4(1.0, 0.0, 0.0, 1.0); 3]));
    assert_eq!(model.parts[1].tangents, None);
}

#[test]
fn materials_share_the_texels_of_one_picture() {
    let model = model("newmtl m\nmap_Kd hues.png\nnewmtl n\nmap_Kd -clamp on -s 2 textures\\..\\HUES.PNG");
    let [m, n] = [0, 1].map(|i| {
        model.materials[i].color_map.as_ref().unwrap().texture.texels().next().map(std::ptr::from_ref)
    });
    assert_eq!(m, n);
}

#[test]
fn a_name_may_hold_an_ideographic_space() {
    let folder = Folder::new();
    folder.write("a\u{3000}b.mtl", "newmtl m\u{3000}n\nKd 0.25");
    let model = folder.load("c.obj", format!("mtllib a\u{3000}b.mtl\nusemtl m\u{3000}n\n{TRIANGLE}f 1 2 3"));
    assert_eq!(model.unwrap().materials[0].color, Rgb::gray(0.25));
}

#[test]
fn a_bad_line_costs_only_itself() {
    let model = model("newmtl n\nnewmtl M # comment\nKs 1 2\nNs lots\nmap_Kd -s x.png\nKd 0.25");
    assert_says(&warnings(&model), &["a.mtl:3:", "a.mtl:4:", "lots", "a.mtl:5:"]);
    assert_eq!(model.materials[0].color, Rgb::gray(0.25));
}

#[test]
fn the_material_is_found_despite_a_stale_mtllib_or_no_usemtl() {
    let folder = Folder::new();
    folder.write("new name.mtl", "newmtl m\nKd 0.25");
    for head in ["mtllib old.mtl\nusemtl m", "usemtl m", "mtllib new name.mtl", "mtllib \"New Name.MTL\" # x"]
    {
        let model = folder.load("new name.obj", format!("{head}\n{TRIANGLE}f 1 2 3")).unwrap();
        assert_eq!(model.materials[0].color, Rgb::gray(0.25), "{head}");
    }
}

#[test]
fn a_mask_joins_the_colour_map_if_the_two_are_aligned() {
    let joined = material("map_Kd hues.png\nmap_d mist.png");
    let alphas = [LEFT, RIGHT].map(|uv| joined.color_map.as_ref().unwrap().at(uv).alpha);
    assert_near([alphas[0], alphas[1], joined.at(LEFT).opacity], [0.2, 0.8, 0.2]);
    assert_near(joined.at(RIGHT).color, [0.0, 1.0, 0.0]);
    let shifted = material("map_Kd hues.png\nmap_d -o 0.5 mist.png");
    assert!(shifted.alpha_map.is_some() && (shifted.at(LEFT).opacity - 0.8).abs() < 1e-3);
}

#[test]
fn a_scans_highlight_as_wide_as_the_sky_is_none() {
    assert_eq!(material("Kd 1\nKs 1\nNs 0\nillum 2").specular, Rgb::BLACK);
}

#[test]
fn blenders_roughness_metalness_and_layers_come_back() {
    let of = |statements| {
        model(&format!("# Blender 4.2 MTL File\nnewmtl m\nKs .5\n{statements}")).materials.remove(0)
    };
    let [metal, plastic] = ["Ka .8\nNs 250\nillum 3", "Ka 1\nNs 250\nillum 2"].map(of);
    assert_eq!((metal.workflow, metal.roughness, plastic.metallic), (Workflow::MetallicRoughness, 0.5, 0.0));
    assert_near([metal.metallic, plastic.for_brdfs().specular.g, plastic.roughness], [0.8, 0.04, 0.5]);
    let layers = of("Pr .2\nPc 1\nPcr .1\nTf .5 .5 .5").layers.unwrap().factors;
    assert_near([layers.coat, layers.coat_roughness, layers.transmission], [1.0, 0.1, 0.5]);
    assert!(of("Pr .2\nPs 0\nPc 0\nPcr .03\naniso 0").layers.is_none());
}

#[test]
fn illum_3_to_9_are_mirrors_and_glass_but_mayas_illum_4_is_neither() {
    for illum in 3..=9 {
        let it = material(&format!("Kd .01\nKs .9\nTf 1 1 1\nNi 1.4\nNs 200\nillum {illum}"));
        let is_glass = [4, 6, 7, 9].contains(&illum);
        assert_eq!((it.workflow, it.roughness, it.transmits()), (Workflow::MetallicRoughness, 0.0, is_glass));
        assert_near(it.for_brdfs().specular, Rgb::gray(if is_glass { 1.0 / 36.0 } else { 0.9 }));
    }
    assert_eq!(material("illum 4\nKd 0\nKs .5\nTf 1 1 1\nNi 1.00\nNs 18").workflow, Workflow::Phong);
}

#[test]
fn the_first_library_that_defines_a_name_wins() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl m\nKd 1 0 0");
    folder.write("b.mtl", "newmtl m\nKd 0 1 0");
    let model = folder.load("a.obj", format!("mtllib a.mtl b.mtl\nusemtl m\n{TRIANGLE}f 1 2 3")).unwrap();
    assert_eq!((model.materials[0].color, &*warnings(&model)), (Rgb::new(1.0, 0.0, 0.0), ""));
}

#[test]
fn what_a_mask_clears_dims_no_colour_or_emission_map_and_a_faint_veil_is_blended() {
    let folder = Folder::new();
    let (white, black) = ([255; 4], [0, 0, 0, 255]);
    folder.write("paint.png", png(&[white, black, black, black]));
    folder.write("fine.png", png(&[white, white, [0; 4], [0; 4], [0; 4], [0; 4], [0; 4], [0; 4]]));
    folder.write("coarse.png", png(&[white, [0; 4], [0; 4], [0; 4]]));
    folder.write("veil.png", png(&[[255, 255, 255, 100], [0; 4], [0; 4], [0; 4]]));
    let of = |statements: &str| {
        folder.write("m.mtl", format!("newmtl m\n{statements}"));
        let model =
            folder.load("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1");
        model.unwrap().materials[0].for_brdfs()
    };
    let from_afar =
        |map: Option<raster_scene::Map>| map.unwrap().texture.trilinear(vec2(0.5, 0.5), 9.0).rgb.g;
    // Unweighted, both would be 0.25. The coarser colours are blurred a little when they are enlarged.
    assert!(from_afar(of("map_Kd paint.png\nmap_d fine.png").color_map) > 0.7);
    assert!(from_afar(of("map_Ke paint.png\nmap_d coarse.png").emission_map) > 0.99);
    assert!(from_afar(of("map_Ke paint.png\nmap_Kd coarse.png").emission_map) > 0.99);
    assert_eq!(of("map_d veil.png").alpha_mode, AlphaMode::Blend);
}
