//! No ray can hit a point or a line, so they are traced as tetrahedra and three-sided tubes.

use raster_scene::{Model, Part, math::*};

/// Their radii, as shares of the diagonal of what they are seen among.
const POINT_RADIUS: f32 = 1.0 / 350.0;
const LINE_RADIUS: f32 = 1.0 / 700.0;

/// The points and lines of `model` as triangles, fit to be seen in something `diagonal` across.
pub(crate) fn solids(model: &Model, diagonal: f32) -> impl Iterator<Item = Part> {
    let points = model.points.iter().map(move |part| tetrahedra(part, POINT_RADIUS * diagonal));
    points.chain(model.lines.iter().map(move |part| tubes(part, LINE_RADIUS * diagonal)))
}

fn tetrahedra(points: &Part, radius: f32) -> Part {
    let corners = [vec3(1.0, 1.0, 1.0), vec3(1.0, -1.0, -1.0), vec3(-1.0, 1.0, -1.0), vec3(-1.0, -1.0, 1.0)];
    let faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];
    spread(points, 4, (4, &faces), radius, |i| unit(corners[i % 4]))
}

fn tubes(lines: &Part, radius: f32) -> Part {
    let faces = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]];
    spread(lines, 3, (6, &faces), radius, |i| {
        let [from, to] = [0, 1]
            .map(|end| lines.mesh.vertices[(i / 6 * 2 + end).min(lines.mesh.vertices.len() - 1)].position);
        let (across, up) = perpendiculars(unit(to - from));
        let (sin, cos) = degrees(120.0 * (i % 3) as f32).sin_cos();
        across * cos + up * sin
    })
}

/// Makes `copies` of each vertex, moves copy number i by `radius` along `outwards(i)`, and joins each `group` of them
/// by `faces`.
fn spread(
    part: &Part,
    copies: u32,
    (group, faces): (u32, &[[u32; 3]]),
    radius: f32,
    outwards: impl Fn(usize) -> Vec3,
) -> Part {
    let origins: Vec<_> = (0..copies * part.mesh.vertices.len() as u32).map(|i| i / copies).collect();
    let solid = |number| faces.iter().map(move |face| face.map(|corner| number * group + corner));
    let mut solids = part.gather(&origins, (0..origins.len() as u32 / group).flat_map(solid).collect());
    for (i, vertex) in solids.mesh.vertices.iter_mut().enumerate() {
        vertex.normal = outwards(i);
        vertex.position += vertex.normal * radius;
    }
    solids
}
