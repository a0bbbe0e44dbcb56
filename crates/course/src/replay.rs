//! `--inspect` and `--show` for a picture that the student's answers drew.

use homework::pictures::Recorded;
use raster::{Canvas, Fields, FragmentRecord, Inspection, Outcome, Probe, Result, Show, prelude::*};

/// Answers the `probe` from the `fragments` of `image`, and fills the canvas.
pub fn replay(
    probe: &mut Probe,
    fragments: &[Recorded],
    image: &Image<Rgb>,
    mut canvas: Canvas,
) -> Result<()> {
    let (width, height) = image.size();
    let mut frame = Frame::new(width, height)?;
    let mut inspection = probe.inspect.take().map(|pixel| frame.inspect(pixel, |_| {})).transpose()?;
    let mut visible: Image<Option<&Recorded>> = image.map(|_| None);
    for fragment in fragments {
        let depth_before = visible[fragment.pixel].map_or(f32::INFINITY, |nearest| nearest.depth);
        let passed = fragment.passed.unwrap_or(fragment.depth < depth_before);
        if passed {
            visible[fragment.pixel] = Some(fragment);
        }
        if let Some(found) = inspection.as_mut().filter(|found| found.pixel == fragment.pixel) {
            found.fragments.push(describe(fragment, depth_before, passed));
        }
    }
    probe.found = inspection.map(|found| Inspection { samples: vec![fields(image[found.pixel])], ..found });

    let shown: Vec<&Recorded> = match probe.show {
        None => {
            canvas.show(image);
            return Ok(());
        }
        Some(Show::Overdraw) => fragments.iter().collect(),
        Some(_) => visible.pixels().iter().flatten().copied().collect(),
    };
    let mesh = Mesh::from_triangles(shown.iter().map(|fragment| speck(fragment, image.size())));
    let has_varyings = fragments.iter().any(|fragment| fragment.varyings.is_some());
    let stats = probe.render(&mut frame, canvas, |pass| match has_varyings {
        true => _ = pass.draw(&mesh, |v: &Vertex| (v.position.push(1.0), *v), |_| Rgb::WHITE),
        false => _ = pass.draw(&mesh, |v: &Vertex| (v.position.push(1.0), ()), |_| Rgb::WHITE),
    });
    stats.map(drop)
}

/// A triangle in NDC that covers just this fragment's pixel, so that the library's debug views can draw it.
fn speck(fragment: &Recorded, (width, height): (usize, usize)) -> [Vertex; 3] {
    let blank = Vertex { position: Vec3::zeros(), normal: Vec3::z(), uv: Vec2::zeros() };
    let (point, [ddx, ddy]) = fragment.varyings.unwrap_or((blank, [Vec2::zeros(); 2]));
    [(-0.25, -0.25), (0.5, -0.25), (-0.25, 0.5)].map(|(dx, dy)| {
        let (x, y) = (fragment.pixel.0 as f32 + 0.5 + dx, fragment.pixel.1 as f32 + 0.5 + dy);
        let depth = fragment.depth.clamp(-0.999_999, 0.999_999);
        let position = vec3(2.0 * x / width as f32 - 1.0, 1.0 - 2.0 * y / height as f32, depth);
        Vertex { position, normal: point.normal, uv: point.uv + ddx * dx + ddy * dy }
    })
}

fn describe(fragment: &Recorded, depth_before: f32, passed: bool) -> FragmentRecord {
    let varyings = fragment.varyings.map_or(Vec::new(), |(Vertex { position, normal, uv }, _)| {
        let all = [("position", position.as_slice()), ("normal", normal.as_slice()), ("uv", uv.as_slice())];
        all.map(|(name, numbers)| (name, numbers.to_vec())).into()
    });
    FragmentRecord {
        draw: 0,
        primitive: fragment.primitive,
        samples: vec![0],
        barycentric: fragment.barycentric,
        depth: fragment.depth,
        depth_before,
        outcome: if passed { Outcome::Drawn } else { Outcome::Hidden },
        varyings: Fields(varyings),
        result: fields(fragment.color),
    }
}

fn fields(color: Rgb) -> Fields {
    Fields(vec![("", vec![color.r, color.g, color.b])])
}
