//! The texture shader for a model of the user's, whose diffuse colour comes from its own materials.

use raster::{AlphaMode, DrawState, Map, Material, Model, Part, material::Lookup, prelude::*};

use crate::handout::LIGHTING;

channels! {
    struct Painted { position: Vec3, normal: Vec3, uv: Vec2, uv1: Vec2, uv2: Vec2, uv3: Vec2, color: Rgba }
}

pub fn draw<'a, 'p>(
    pass: &'p mut Pass<'a, Rgb>,
    part: &'a Part,
    material: &'a Material,
    place: impl Fn(&Vertex) -> (Vec4, Vertex) + Sync + 'a,
) -> &'p mut DrawState {
    let geometry = Geometry::numbered(&part.mesh);
    let vertex_shader = move |vertex: &Numbered<Vertex>| {
        let (clip, Vertex { position, normal, uv }) = place(vertex);
        let [uv1, uv2, uv3] =
            std::array::from_fn(|set| part.more_uvs.get(set).map_or(uv, |uvs| uvs[vertex.vertex_id]));
        (clip, Painted { position, normal, uv, uv1, uv2, uv3, color: vertex_color(part, vertex) })
    };
    let rgba = move |f: &Batch<Painted>| shade(f, material).with_alpha(opacity(f, material));
    let state = match material.alpha_mode {
        AlphaMode::Opaque => pass.draw_batches(geometry, vertex_shader, move |f| shade(f, material)),
        AlphaMode::CutOut(_) => pass.draw_batches(geometry, vertex_shader, move |f| {
            opacity(f, material).gt(0.0).then_some(shade(f, material))
        }),
        AlphaMode::Blend => {
            pass.draw_batches_blended(geometry, vertex_shader, rgba, blend::alpha).sort_by_depth(true)
        }
    };
    state.cull(if material.double_sided { Cull::None } else { Cull::Back })
}

#[inline(never)]
fn shade(batch: &Batch<Painted>, material: &Material) -> Wide<Rgb> {
    let paint = texels(batch, &material.color_map) * material.color;
    let kd = batch.map(inline!(|f| as_stored(paint.get(f.lane()) * f.color.rgb)));
    let emitted = (texels(batch, &material.emission_map) * material.emission).map(inline!(|c| as_stored(c)));
    if material.is_unlit {
        return kd + emitted;
    }
    // The inside of an open surface is lit too.
    let side = batch.is_front().select(1.0, -1.0);
    let reflected = batch
        .map(inline!(|f| { LIGHTING.shade(kd.get(f.lane()), f.position, f.normal * side.get(f.lane())) }));
    reflected + emitted
}

/// The colours of `map`, or white if there is none.
fn texels(batch: &Batch<Painted>, map: &Option<Map>) -> Wide<Rgb> {
    let Some(map) = map else { return Wide::splat(Rgb::WHITE) };
    let uv = if map.is_plain() && map.uv_set == 0 {
        batch.map(inline!(|f| f.uv))
    } else {
        batch.map(|f| map.footprint(lookup(f).footprint(map), Vec2::zeros()).uv)
    };
    map.texture.bilinear(uv).rgb
}

#[inline(never)]
fn opacity(batch: &Batch<Painted>, material: &Material) -> Wide<f32> {
    batch.map(|f| material.tinted_opacity_at(&lookup(f), f.color.alpha))
}

fn lookup(f: &Fragment<Painted>) -> Lookup {
    Lookup { filter: Filter::Bilinear, first: f.footprint(|v| v.uv), more: [f.uv1, f.uv2, f.uv3] }
}

/// Having no area, these take no light, and look the same under every shader.
pub fn draw_lines_and_points<'a>(
    pass: &mut Pass<'a, Rgb>,
    model: &'a Model,
    place: impl Fn(&Vertex) -> (Vec4, Vertex) + Copy + Sync + 'a,
    segments: &'a [[u32; 2]],
) {
    let points = model.points.iter().map(|part| (part, Geometry::points(&part.mesh.vertices, 2.0)));
    let lines = model.lines.iter().map(|part| {
        (part, Geometry::lines(&part.mesh.vertices, &segments[..part.mesh.vertices.len() / 2], 1.0))
    });
    for (part, geometry) in points.chain(lines) {
        let color = model.materials[part.material].color;
        let vertex_shader = move |vertex: &Numbered<Vertex>| {
            (place(vertex).0, as_stored(color * vertex_color(part, vertex).rgb))
        };
        pass.draw(Geometry::numbered(geometry), vertex_shader, |f| **f);
    }
}

fn vertex_color(part: &Part, vertex: &Numbered<Vertex>) -> Rgba {
    part.colors.as_ref().map_or(Rgb::WHITE.into(), |colors| colors[vertex.vertex_id])
}

/// The course lights a picture's bytes as they are, whereas a loaded material is linear.
#[inline(always)]
fn as_stored(color: Rgb) -> Rgb {
    Encoding::Linear.unpack(Encoding::Srgb.pack(color))
}
