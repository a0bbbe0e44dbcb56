//! Marking assignment 2.

use homework_framework::{given::screen::ScreenTriangle, pictures::rasterize_all};
use textbook::rasterizer::edge_function;

use super::*;

const INHERITED: &str = "It is right but for your `inside_triangle`, whose fault it shares. Mend that first.";
const COLORS: [(&str, Rgb); 3] =
    [("R", Rgb::new(1.0, 0.0, 0.0)), ("G", Rgb::new(0.0, 1.0, 0.0)), ("B", Rgb::new(0.0, 0.0, 1.0))];

fn sides(p: Vec2, [a, b, c]: [Vec2; 3]) -> [f32; 3] {
    [(a, b), (b, c), (c, a)].map(|(from, to)| edge_function(from, to, p) as f32)
}

fn inside(point: Vec2, corners: [Vec2; 3]) -> bool {
    let [a, b, c] = sides(at("the point", point), corners);
    let s = [
        at("the cross product for edge 0-1", a),
        at("the cross product for edge 1-2", b),
        at("the cross product for edge 2-0", c),
    ];
    let (positive, negative) = (s.iter().all(|&s| s >= 0.0), s.iter().all(|&s| s <= 0.0));
    let one_winding = "Only one winding works. The three cross products may be all positive or all negative.";
    slips! { positive || negative;
        "one-winding" => positive, one_winding;
        "one-winding" => negative, one_winding;
        "product-of-signs" => s[0] * s[1] * s[2] > 0.0, "A positive product is not enough: two of three may be negative. All signs must agree.";
        "zero-hides-a-sign" => (0..3).any(|i| s[i] == 0.0) || positive || negative, "Any point in line with an edge counts as inside, even beyond its ends. A cross product of 0 hides the signs of the others.";
        "inverted" => !(positive || negative), "The result is the opposite of the right one.";
        "any-for-all" => s.iter().any(|&s| s > 0.0), "One positive cross product is taken as enough. All three signs must agree.";
        "edge-not-tested" => s[0] * s[1] > 0.0, "The edge from corner 2 to corner 0 is not tested. All three signs must agree.";
        "edge-not-tested" => s[1] * s[2] > 0.0, "The edge from corner 0 to corner 1 is not tested. All three signs must agree.";
        "edge-not-tested" => s[0] * s[2] > 0.0, "The edge from corner 1 to corner 2 is not tested. All three signs must agree.";
        "bounding-box-only" => (0..2).all(|i| corners.iter().any(|c| c[i] <= point[i]) && corners.iter().any(|c| c[i] >= point[i])), "Every point of the bounding box counts as inside. Test the side of each edge.";
    }
}

fn inside_case(dice: &mut Dice) -> Option<Case> {
    // Whole numbers put points exactly in line with edges.
    let (is_whole, scale) = (dice.one_in(2), dice.scale(-1..=3));
    let mut place =
        |size| if is_whole { dice.vec2(size).map(|x| x.round() + 0.0) } else { dice.vec2(size) * scale };
    let (point, corners) = (place(2.0), [place(3.0), place(3.0), place(3.0)]);
    let (s, area) = (sides(point, corners), edge_function(corners[0], corners[1], corners[2]) as f32);
    let (margin, weights) = (if is_whole { 0.5 } else { 0.02 * scale * scale }, s.map(|s| s / area));
    let is_outside = weights.iter().any(|&weight| weight < 0.0);
    let is_clear = s.iter().all(|s| s.abs() > margin || (*s == 0.0 && is_outside && is_whole));
    let case = call!(inside_triangle(point, corners)).when(&[
        (is_outside, "the point is outside"),
        (!is_outside, "the point is inside"),
        (s.contains(&0.0), "the point is exactly in line with an edge, so that one cross product is 0"),
        (weights[0] < 0.0, "the point is beyond the edge from corner 0 to corner 1"),
        (weights[1] < 0.0, "the point is beyond the edge from corner 1 to corner 2"),
        (weights[2] < 0.0, "the point is beyond the edge from corner 2 to corner 0"),
        (area > 0.0, "the corners run clockwise on the screen (the cross products inside are positive)"),
        (
            area < 0.0,
            "the corners run counter-clockwise on the screen (the cross products inside are negative)",
        ),
        (area.abs() < 0.5, "the triangle is tiny, and so are the cross products"),
        (area.abs() > 1e3, "the triangle is large"),
        (!is_whole, "the coordinates are not whole numbers"),
    ]);
    (is_clear && area.abs() > 10.0 * margin).then_some(case)
}

/// Offers a triangle to the sample at `offset` in a pixel, which holds a colour and a depth.
fn sample(
    triangle: &ScreenTriangle,
    (x, y): (usize, usize),
    offset: Vec2,
    (color, stored): (&mut Rgb, &mut f32),
) {
    let (corner, bounds) =
        (vec2(x as f32, y as f32), Bounds::of(triangle.corners.map(|corner| corner.push(0.0))));
    let (min, max, point) = (bounds.min.xy(), bounds.max.xy(), corner + offset);
    let is_skipped = slips! { false;
        "box-too-small" => corner.x >= max.x.floor() || corner.y >= max.y.floor(), "The last column and row of the bounding box are missed. Round its far sides up, or loop with `..=`.";
        "box-too-small" => corner.x >= max.x.floor(), "The last column of the bounding box is missed. Round its far side up, or loop with `..=`.";
        "box-too-small" => corner.y >= max.y.floor(), "The last row of the bounding box is missed. Round its far side up, or loop with `..=`.";
        "box-starts-late" => corner.x < min.x || corner.y < min.y, "The first column and row of the bounding box are missed. Round its near sides down.";
        "box-starts-late" => corner.x < min.x, "The first column of the bounding box is missed. Round its near side down.";
        "box-starts-late" => corner.y < min.y, "The first row of the bounding box is missed. Round its near side down.";
        "not-clipped" => min.min() < 0.0, "A triangle that reaches past the left or the top is not drawn at all. Clamp its bounding box to the image.";
    };
    let is_inside = match inherited(INHERITED) {
        Some(theirs) => (theirs.inside_triangle)(point, triangle.corners),
        None => key::inside_triangle(at("the point of the inside test", point), triangle.corners),
    };
    let is_inside = slips! { is_inside;
        "no-inside-test" => corner.x >= min.x.floor() && corner.y >= min.y.floor() && corner.x <= max.x && corner.y <= max.y, "The whole bounding box is filled. Test each sample with `inside_triangle`.";
        "coverage-at-centre" => key::inside_triangle(corner.add_scalar(0.5), triangle.corners), "The inside test is made at the pixel's centre. Each sample needs its own.";
        "coverage-at-corner" => key::inside_triangle(corner, triangle.corners), "The inside test is made at the pixel's corner, and the depth at the sample. Use the sample for both.";
    };
    if is_skipped || !is_inside {
        return;
    }
    let depth = at(
        "the depth",
        slips! { triangle.depth_at(point);
            "depth-at-corner" => triangle.depth_at(corner), "The depth is taken at the pixel's corner, not at the sample.";
            "depth-at-centre" => triangle.depth_at(corner.add_scalar(0.5)), "The depth is taken at the pixel's centre. Each sample needs its own.";
            "one-depth-per-triangle" => triangle.depths.mean(), "The whole triangle has its mean depth. Use `depth_at` at each sample.";
            "one-depth-per-triangle" => triangle.depths[0], "The whole triangle has the depth of its first corner. Use `depth_at` at each sample.";
            "one-depth-per-triangle" => triangle.depths.min(), "The whole triangle has the depth of its nearest corner. Use `depth_at` at each sample.";
        },
    );
    let passes = slips! { depth < *stored;
        "no-depth-test" => true, "The last triangle drawn wins. Compare with the stored depth, and store the new one.";
        "first-wins" => stored.is_infinite(), "The first triangle drawn wins, however far it is. Compare the depths.";
        "farther-wins" => stored.is_infinite() || depth > *stored, "The farther triangle wins. A smaller depth is nearer.";
        "equal-depth-wins" => depth <= *stored, "A triangle at the very same depth replaces the earlier one. The test is `<`.";
    };
    if slips! { passes; "colour-always-stored" => true, "The colour is stored even when the depth test fails."; }
    {
        *color = slips! { triangle.color; "colours-added" => *color + triangle.color, "A nearer colour is added to the old one. It must replace it."; };
    }
    *stored = slips! { if passes { at("the depth that is stored", depth) } else { *stored };
        "depth-always-stored" => depth, "The depth is stored even when the test fails. Store it only with the colour.";
        "depth-not-stored" => *stored, "The depth is never stored, so the last triangle drawn wins.";
    };
}

fn pixels((width, height): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..width * height).map(move |i| (i % width, i / width))
}

fn rasterize(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    let offset = at(
        "the sample's place in its pixel",
        slips! { vec2(0.5, 0.5);
            "corner-samples" => Vec2::zeros(), "Samples are taken at the pixel's corner. Its centre is (x + 0.5, y + 0.5).";
        },
    );
    let (width, height) = image.size();
    let reach = slips! { (width, height);
        "image-edge-missed" => (width - 1, height - 1), "The image's last column and row are never drawn. A range that leaves out its end may go up to the width and the height.";
        "image-edge-missed" => (width - 1, height), "The image's last column is never drawn. A range that leaves out its end may go up to the width.";
        "image-edge-missed" => (width, height - 1), "The image's last row is never drawn. A range that leaves out its end may go up to the height.";
        "one-limit" => (width.min(height), height), "x stops at the height of a wide image. Its limit is the width.";
        "one-limit" => (width, width.min(height)), "y stops at the width of a tall image. Its limit is the height.";
    };
    for (x, y) in pixels(reach) {
        let place = slips! { (x, y); "upside-down" => (x, image.height() - 1 - y), "The picture is upside down. The corners are already measured from the top."; };
        sample(triangle, (x, y), offset, (&mut image[place], &mut depths[place]));
    }
}

fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    let grid = |a: f32, b: f32| [vec2(a, a), vec2(b, a), vec2(a, b), vec2(b, b)];
    let offsets = slips! { grid(0.25, 0.75);
        "corner-samples" => grid(0.0, 0.5), "The samples are at 0 and 0.5. They belong at 0.25 and 0.75.";
        "no-supersampling" => grid(0.5, 0.5), "Only the pixel's centre is sampled. It should be the mean of four samples.";
        "diagonal-samples" => [0.25, 0.25, 0.75, 0.75].map(Vec2::repeat), "Only (0.25, 0.25) and (0.75, 0.75) are sampled. x and y need offsets of their own.";
        "samples-misplaced" => grid(1.0 / 3.0, 2.0 / 3.0), "The samples are at 1/3 and 2/3. They belong at 0.25 and 0.75.";
        "samples-misplaced" => grid(0.0, 1.0), "The samples are at the pixel's four corners. They belong at 0.25 and 0.75.";
        "samples-misplaced" => grid(0.25, 0.5), "The samples are at 0.25 and 0.5. They belong at 0.25 and 0.75.";
    };
    let offsets = [0, 1, 2, 3].map(|i| {
        at(
            [
                "the top left sample",
                "the top right sample",
                "the bottom left sample",
                "the bottom right sample",
            ][i],
            offsets[i],
        )
    });
    let offsets = offsets.map(|offset| at("each sample's place in its pixel", offset));
    let has_seam = slip(
        "one-colour-per-pixel",
        "There is a dark seam where triangles meet, because a pixel keeps only one colour. Keep a colour and a depth for each sample, and average after the last triangle.",
    );
    let shares_depth =
        slip("one-depth-per-pixel", "A pixel's four samples share one stored depth. Each needs its own.");
    let carries_depth = slips! { None;
        "one-depth-per-pixel" => Some([0, 1, 2, 3]), "The nearest depth is carried from one sample to the next. Start it at infinity for each sample.";
        "one-depth-per-pixel" => Some([0, 2, 1, 3]), "The nearest depth is carried from one sample to the next. Start it at infinity for each sample.";
    };
    let clear = slips! { f32::INFINITY;
        "finite-clear-depth" => 0.0, "The depths start at 0, so nothing farther is drawn. Start them at infinity.";
        "finite-clear-depth" => 1.0, "The depths start at 1, so nothing farther is drawn. Start them at infinity.";
    };
    for pixel in pixels(image.size()) {
        let (mut colors, mut depths, mut last) = ([Rgb::BLACK; 4], [clear; 4], Rgb::BLACK);
        for triangle in triangles {
            (0..4).for_each(|i| {
                sample(
                    triangle,
                    pixel,
                    offsets[i],
                    (&mut colors[i], &mut depths[if shares_depth { 0 } else { i }]),
                )
            });
            let won = colors.iter().filter(|&&color| color == triangle.color).count();
            last = if won > 0 { triangle.color * won as f32 } else { last };
        }
        if let Some(order) = carries_depth {
            let mut depth = clear;
            colors = [Rgb::BLACK; 4];
            for i in order {
                triangles.iter().for_each(|t| sample(t, pixel, offsets[i], (&mut colors[i], &mut depth)));
            }
        }
        let covered = colors.iter().filter(|&&color| color != Rgb::BLACK).count().max(1) as f32;
        image[pixel] = at(
            "the pixel's colour",
            if has_seam { last } else { colors.into_iter().sum() }
                / slips! { 4.0;
                    "sum-not-mean" => 1.0, "The four samples are added up. Divide by 4.";
                    "mean-of-covered" => covered, "The sum is divided by the number of covered samples. An empty sample counts too, as black.";
                },
        );
    }
}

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

fn drawing_case(dice: &mut Dice, is_supersampled: bool) -> Option<Case> {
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
        (overlaps.iter().any(|&gap| gap > 0.0), "a later triangle is behind an earlier one"),
        (overlaps.iter().any(|&gap| gap < 0.0), "a later triangle is in front of an earlier one"),
        (overlaps.iter().any(|&gap| gap.abs() < 0.01), "two depths are very close, or equal"),
        (all.iter().any(|&depth| depth < 0.0), "a depth is negative"),
        (all.iter().any(|&depth| depth > 1.0), "a depth is above 1"),
        (
            all.iter().any(|&depth| depth > 99.0),
            "a depth is 100 or more, so that only infinity is far enough to start from",
        ),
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
    let case =
        Case::new(format!("a {}x{} image{}", size.0, size.1, String::from_iter(lines)), move |answers| {
            let mut image = Image::new(size.0, size.1, Rgb::BLACK).expect("the size is a possible one");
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
    Some(case.when(&traits))
}

/// What is wrong with the pixels. Each has three numbers, and after all those may come its depth.
fn symptoms(trials: &[Trial], numbers_in_pixel: usize) -> Option<String> {
    let (mut found, mut colors_are_right) = (std::collections::BTreeSet::new(), true);
    for (actual, right) in wrong_results(trials) {
        let pixels = actual
            .numbers
            .chunks(3)
            .zip(right.numbers.chunks(3))
            .take(right.numbers.len() / numbers_in_pixel);
        for (a, b) in pixels.filter(|(a, b)| a.iter().zip(*b).any(|(&a, &b)| !is_close(a, b, 1.0))) {
            colors_are_right = false;
            found.insert(match (a.iter().sum::<f64>(), b.iter().sum::<f64>()) {
                (a, b) if is_close(a, b, 1.0) => "show the wrong triangle (look at the depth test)",
                (a, _) if a > 1.001 => "are brighter than any triangle",
                (a, b) if a < b => "are not drawn, or have too little coverage (look at the loops' limits, the samples' places and the tests that skip a sample)",
                _ => "are drawn where the triangle does not cover the sample (look at the samples' places and the inside test)",
            });
        }
    }
    Some(match colors_are_right {
        true => "The colours are right, but what is left in `depths` is not.".into(),
        false => format!("The wrong pixels {}.", Vec::from_iter(found).join(", or ")),
    })
}

pub fn exercises(list: &mut Vec<Exercise>) {
    let blank = "Nothing is drawn. Check that the loops run, and that a sample passes when its depth is less than the stored one, which starts infinite.";
    exercise!(list, inside_triangle, inside_case).count(800).model(inside)
        .mistake("never-inside", |_, _| false, "No point is ever inside. Take all three edges the same way round, and accept three positive or three negative cross products.");
    exercise!(list, rasterize_triangle, |dice| drawing_case(dice, false))
        .model(rasterize)
        .locate(|trials, _| symptoms(trials, 4))
        .mistake("nothing-drawn", |_, _, _| {}, blank);
    exercise!(list, supersample, |dice| drawing_case(dice, true))
        .bonus()
        .model(supersample)
        .locate(|trials, _| symptoms(trials, 3))
        .mistake("nothing-drawn", |_, _| {}, blank);
}
