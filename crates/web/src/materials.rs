//! The texture shader for a model of the user's, whose diffuse colour comes from its own materials.

use raster::{AlphaMode, DrawState, Material, Model, Part, material::Lookup, prelude::*};

use crate::handout::LIGHTING;

channels! {
    struct Painted { position: Vec3, normal: Vec3, uv: Vec2, more_uvs: (Vec2, Vec2, Vec2), color: Rgba }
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
        let more_uvs =
            std::array::from_fn(|set| part.more_uvs.get(set).map_or(uv, |uvs| uvs[vertex.vertex_id]));
        (clip, Painted { position, normal, uv, more_uvs: more_uvs.into(), color: vertex_color(part, vertex) })
    };
    let shade = move |f: &Fragment<Painted>| shade(f, material);
    let state = match material.alpha_mode {
        AlphaMode::Opaque => pass.draw(geometry, vertex_shader, move |f| shade(f).rgb),
        AlphaMode::CutOut(_) => pass
            .draw(geometry, vertex_shader, move |f| Some(shade(f)).filter(|c| c.alpha > 0.0).map(|c| c.rgb)),
        AlphaMode::Blend => {
            pass.draw_blended(geometry, vertex_shader, shade, blend::alpha).sort_by_depth(true)
        }
    };
    state.cull(if material.double_sided { Cull::None } else { Cull::Back })
}

#[inline(never)]
fn shade(f: &Fragment<Painted>, material: &Material) -> Rgba {
    let lookup = Lookup { filter: Filter::Bilinear, first: f.footprint(|v| v.uv), more: f.more_uvs.into() };
    let kd = as_stored(material.color * f.color.rgb * lookup.texel(&material.color_map).rgb);
    // The inside of an open surface is lit too.
    let normal = if f.is_front() { f.normal } else { -f.normal };
    let reflected = if material.is_unlit { kd } else { LIGHTING.shade(kd, f.position, normal) };
    let emitted = as_stored(material.emission * lookup.texel(&material.emission_map).rgb);
    (reflected + emitted).with_alpha(material.tinted_opacity_at(&lookup, f.color.alpha))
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
fn as_stored(color: Rgb) -> Rgb {
    Encoding::Linear.unpack(Encoding::Srgb.pack(color))
}
