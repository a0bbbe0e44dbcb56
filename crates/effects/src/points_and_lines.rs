//! A model's points and lines. Having no area, they take no light and cast no shadow.

use raster::{Channels, Model, Part, Wide, prelude::*};

use crate::{Object, surface::View};

/// The sizes of points and lines, as shares of the picture's height.
const POINT_SIZE: f32 = 1.0 / 240.0;
const LINE_WIDTH: f32 = 1.0 / 480.0;

pub(crate) struct PointsAndLines<'a> {
    pub objects: &'a [Object],
    /// [0, 1], [2, 3], … as far as any part has lines.
    pub segments: &'a [[u32; 2]],
    /// The picture's, in pixels.
    pub height: f32,
}

impl<'a> PointsAndLines<'a> {
    /// `finish` makes pixels of their colours.
    pub fn draw<P: Channels>(
        &self,
        pass: &mut Pass<'a, P>,
        view: &'a View,
        finish: impl Fn(&Wide<Rgb>) -> Wide<P> + Copy + Sync + 'a,
    ) {
        for object in self.objects.iter().filter(|object| has_any(object.model())) {
            let (model, segments) =
                (object.model(), |part: &Part| &self.segments[..part.mesh.vertices.len() / 2]);
            let [size, width] = [POINT_SIZE, LINE_WIDTH].map(|share| (share * self.height).max(1.0));
            let points = model.points.iter().map(|part| (part, Geometry::points(&part.mesh.vertices, size)));
            let lines = model
                .lines
                .iter()
                .map(|part| (part, Geometry::lines(&part.mesh.vertices, segments(part), width)));
            for (part, geometry) in points.chain(lines).filter(|(part, _)| model.is_visible(part)) {
                let material = &model.materials[part.material];
                for model_to_world in object.transforms() {
                    let (normals, plain) = (
                        normal_matrix(&model_to_world),
                        (!material.has_maps()).then(|| material.at(Vec2::zeros())),
                    );
                    let place = move |own: &Numbered<'a, Vertex>| {
                        let vertex = own.transformed(&model_to_world, &normals);
                        let point = plain.unwrap_or_else(|| material.at(vertex.uv));
                        let tint = match &part.colors {
                            Some(colors) => colors[own.vertex_id].rgb,
                            None if vertex.normal == Vec3::zeros() => Rgb::WHITE,
                            // A light at the eye shows the shape of a cloud that has no colours.
                            None => Rgb::gray(
                                0.1 + 0.9
                                    * unit(vertex.normal).dot(&unit(view.towards_eye(vertex.position))).abs(),
                            ),
                        };
                        (apply(&view.world_to_clip, vertex.position), point.color * tint + point.emission)
                    };
                    pass.draw_batches(Geometry::numbered(geometry), place, move |batch| finish(batch))
                        .cull(Cull::None);
                }
            }
        }
    }
}

fn has_any(model: &Model) -> bool {
    !(model.points.is_empty() && model.lines.is_empty())
}
