//! The cases of assignment 2's two rasterizers, and what can be seen in a wrong drawing.

use homework_framework::{given::screen::ScreenTriangle, pictures::rasterize_all};
use textbook::rasterizer::edge_function;

use super::{coverage::sides, task2::pixels, *};

const COLORS: [(&str, Rgb); 3] =
    [("R", Rgb::new(1.0, 0.0, 0.0)), ("G", Rgb::new(0.0, 1.0, 0.0)), ("B", Rgb::new(0.0, 0.0, 1.0))];

/// Each pixel as `.`, `R`, or a mixture like `0.25R+0.75G`.
fn letters(image: &Image<Rgb>) -> Outcome {
    let cell = |&color: &Rgb| {
        let parts = [color.r, color.g, color.b].into_iter().zip(COLORS).filter(|(share, _)| *share != 0.0);
        let parts: Vec<_> = parts
            .map(|(share, (name, _))| if share == 1.0 { name.into() } else { format!("{share}{name}") })
            .collect();
        let numbers = [color.r, color.g, color.b].map(f64::from).into();
        Outcome::new(numbers, if parts.is_empty() { ".".into() } else { parts.join("+") })
    };
    Outcome::grid(image.width(), image.pixels().iter().map(cell).collect())
}

pub fn case(dice: &mut Dice, is_supersampled: bool) -> Option<Case> {
    let (size, scale, count) = ((dice.count(1, 6), dice.count(1, 6)), dice.scale(-2..=6), dice.count(1, 3));
    let (is_tied, end) = (dice.one_in(12) && !is_supersampled, vec2(size.0 as f32, size.1 as f32));
    let mut triangle = |&(_, color): &(&str, Rgb)| {
        let reach = if dice.one_in(2) { 6.0 } else { 0.0 };
        let corners = [(); 3].map(|()| end.map(|end| dice.number(-reach, end + reach)));
        ScreenTriangle { corners, depths: dice.vec3(1.0) * if is_tied { 0.0 } else { scale }, color }
    };
    let triangles: Vec<_> = COLORS[..count].iter().map(&mut triangle).collect();
    let offsets = textbook::rasterizer::sample_grid(if is_supersampled { 2 } else { 1 });
    let (mut all, mut overlaps) = (Vec::new(), Vec::new());
    for point in
        pixels(size).flat_map(|(x, y)| offsets.iter().map(move |offset| offset + vec2(x as f32, y as f32)))
    {
        let covering = triangles.iter().filter(|triangle| key::inside_triangle(point, triangle.corners));
        let depths: Vec<f32> = covering.map(|triangle| triangle.depth_at(point)).collect();
        overlaps.extend(
            (0..depths.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| depths[i] - depths[j]),
        );
        all.extend(depths);
        // Nor may an edge pass through the corners that many answers sample by mistake, or that would go unrecognised.
        let is_on_edge = |point| {
            triangles
                .iter()
                .any(|triangle| sides(point, triangle.corners).iter().any(|side| side.abs() < 2e-3))
        };
        if is_on_edge(point) || is_on_edge(point - offsets[0]) {
            return None;
        }
    }
    let areas: Vec<f64> =
        triangles.iter().map(|t| edge_function(t.corners[0], t.corners[1], t.corners[2])).collect();
    if areas.iter().any(|area| area.abs() < 0.3)
        || (!is_tied && overlaps.iter().any(|gap| gap.abs() < 2e-3 * scale))
    {
        return None;
    }
    let corners = || triangles.iter().flat_map(|triangle| triangle.corners);
    let traits = [
        (!overlaps.is_empty(), "triangles overlap"),
        (count > 1, "there are several triangles"),
        (count > 2, "there are three triangles"),
        (overlaps.iter().any(|&gap| gap > 0.0), "a later triangle is behind an earlier one"),
        (overlaps.iter().any(|&gap| gap < 0.0), "a later triangle is in front of an earlier one"),
        (overlaps.iter().any(|&gap| gap.abs() < 0.01), "two depths are very close, or equal"),
        (all.iter().any(|&depth| depth < 0.0), "a depth is negative"),
        (all.iter().any(|&depth| depth > 1.0), "a depth is above 1"),
        (all.iter().any(|&depth| depth > 99.0), "a depth is 100 or more"),
        (size.0 != size.1, "the image is not square"),
        (size.0 > size.1, "the image is wider than it is high"),
        (size.0 < size.1, "the image is higher than it is wide"),
        (corners().any(|corner| corner.min() < 0.0), "a triangle reaches past the left or the top"),
        (
            corners().any(|corner| (corner - end).max() > -1.0),
            "a triangle reaches the last column or row, or past it",
        ),
        (areas.iter().any(|&area| area > 0.0), "a triangle runs clockwise on the screen"),
        (areas.iter().any(|&area| area < 0.0), "a triangle runs counter-clockwise on the screen"),
    ];
    let lines = triangles.iter().zip(COLORS).map(|(t, (name, _))| {
        format!("\n{name}: corners = {}, depths = {}", show(t.corners), show(t.depths))
    });
    let (drawn, look) =
        (triangles.clone(), if is_supersampled { supersample_symptoms } else { raster_symptoms });
    let case =
        Case::new(format!("a {}x{} image{}", size.0, size.1, String::from_iter(lines)), move |answers| {
            let mut image = black(size);
            if is_supersampled {
                (answers.supersample)(&triangles, &mut image);
                return letters(&image);
            }
            let depths = rasterize_all(answers, &triangles, &mut image);
            let cell = |&depth: &f32| Outcome::new(vec![(depth / scale).into()], rounded(depth.into(), 3));
            let (colors, depths) =
                (letters(&image), Outcome::grid(size.0, depths.pixels().iter().map(cell).collect()));
            Outcome::new(
                [colors.numbers, depths.numbers].concat(),
                format!("{}\nwith the depths\n{}", colors.text, depths.text),
            )
        });
    let least = overlaps.iter().fold(f32::INFINITY, |least, gap| gap.abs().min(least));
    let measures = [
        ("the least gap between two depths", least),
        ("the greatest depth", all.iter().copied().fold(0.0, f32::max)),
    ];
    Some(case.when(&traits).measuring(&measures).symptoms(move |answers| look(&drawn, size, answers)))
}

fn black((width, height): (usize, usize)) -> Image<Rgb> {
    Image::new(width, height, Rgb::BLACK).expect("the size is a possible one")
}

/// The symptoms that all the wrong pixels have.
fn shared(pixels: impl Iterator<Item = Symptoms>) -> Symptoms {
    pixels.reduce(evidence::shared).unwrap_or_default()
}

/// Draws each triangle over a right drawing of those before it, so that one fault does not cause another.
fn raster_symptoms(triangles: &[ScreenTriangle], size: (usize, usize), answers: &Answers) -> Symptoms {
    let (mut right, mut found) = ((black(size), black(size).map(|_| f32::INFINITY)), Vec::new());
    for triangle in triangles {
        let (before, mut theirs) = (right.clone(), right.clone());
        (answers.rasterize_triangle)(triangle, &mut theirs.0, &mut theirs.1);
        key::rasterize_triangle(triangle, &mut right.0, &mut right.1);
        let unit = triangle.depths.abs().max().into();
        for p in pixels(size) {
            let (has_color, has_depth) =
                (theirs.0[p] == right.0[p], is_close(theirs.1[p].into(), right.1[p].into(), unit));
            let is_covered = key::inside_triangle(key::center(p.0, p.1), triangle.corners);
            let is_due = right.0[p] != before.0[p];
            let is_skipped = is_due && (theirs.0[p], theirs.1[p]) == (before.0[p], before.1[p]);
            let is_empty = before.1[p].is_infinite();
            found.extend((!has_color || !has_depth).then(|| vec![
                (has_color && is_due, "The colours are right, but the depth that is stored with them is not `depth_at` the pixel's centre."),
                (has_color && !is_due, "The colours are right, but `depths` changes at pixels that the triangle does not win."),
                (has_depth && is_due, "The depths are right, but a pixel that the triangle wins does not get `triangle.color`."),
                (has_depth && !is_due, "The depths are right, but the colour changes at pixels that the triangle does not win."),
                (is_skipped && !is_empty, "Each wrong pixel already holds a farther triangle, and is not overwritten. Look at the depth test."),
                (is_skipped && is_covered, "Nothing is drawn wrongly, but some pixels that the triangle should win are skipped. Look at the bounding box, the loops' limits, the inside and depth tests, and any `break`, `continue` or `return`."),
                (is_covered && !is_due && !has_color && !has_depth, "Each wrong pixel is drawn over a triangle that is at least as near. Look at the depth test."),
                (!is_covered, "Each wrong pixel has its centre outside the triangle. Look at the inside test, the point that it is given, and the pixel that is written."),
                (is_covered && !is_empty, "Pixels that were empty are always right. Look at how a depth is compared with the stored one."),
                (is_covered, "No pixel outside the triangle is touched. Look at the depth: how it is worked out, what it is compared with, and where it is stored."),
            ]));
        }
    }
    shared(found.into_iter())
}

fn supersample_symptoms(triangles: &[ScreenTriangle], size: (usize, usize), answers: &Answers) -> Symptoms {
    let (mut theirs, mut right) = (black(size), black(size));
    (answers.supersample)(triangles, &mut theirs);
    key::supersample(triangles, &mut right);
    let sum = |color: Rgb| color.r + color.g + color.b;
    shared(pixels(size).filter(|&p| !are_near(theirs[p], right[p])).map(|p| {
        let samples = textbook::rasterizer::sample_grid(2).into_iter().map(|offset| offset + vec2(p.0 as f32, p.1 as f32));
        let covering = |point| triangles.iter().filter(|triangle| key::inside_triangle(point, triangle.corners)).count();
        let counts: Vec<usize> = samples.map(covering).collect();
        let (more, is_mixed) = (sum(theirs[p]) - sum(right[p]), right[p].max_channel() < 1.0);
        let moved = |t: &ScreenTriangle| ScreenTriangle { corners: t.corners.map(|corner| corner - vec2(p.0 as f32, p.1 as f32)), ..*t };
        let mut alone = black((1, 1));
        (answers.supersample)(&Vec::from_iter(triangles.iter().map(moved)), &mut alone);
        vec![
            (are_near(alone[(0, 0)], right[p]), "Each wrong pixel comes out right when it is moved to an image of 1x1. Look at how x, y, the width and the height are used: in a sample's place, in the loops' limits, and in the index into your buffers. Or one pixel leaves something behind for the next."),
            (counts.iter().any(|&count| count > 1), "Only pixels in which triangles overlap are wrong. Look at how each sample finds its nearest triangle, and keeps that one's colour and depth."),
            (sum(right[p]) == 0.0, "Only pixels that no triangle covers are wrong. They should be black."),
            (is_mixed && sum(right[p]) > 0.0, "Only pixels on an edge are wrong, where the four samples differ. Look at the samples' places, at which pixels are visited, at what one sample keeps from another, and at how they are averaged."),
            (more.abs() < 1e-3, "Each wrong pixel has the right brightness, but from the wrong triangles."),
            (more > 1e-3, "Each wrong pixel is too bright: a sample counts more than a quarter, or has a colour that it should not."),
            (more < -1e-3, "Each wrong pixel is too dark: a sample is lost, or counts less than a quarter."),
            (!is_mixed, "Only pixels that one triangle wins whole are wrong."),
        ]
    }))
}
