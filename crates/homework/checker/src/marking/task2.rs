//! Marking assignment 2.

use raster::{Image, Rgb, math::*};

use super::{task3::barycentric, *};
use crate::given::screen::ScreenTriangle;

const CORNER_SAMPLES: &str = "Samples are taken at the pixel's corner. Its centre is (x + 0.5, y + 0.5).";
const FARTHER: &str = "The farther triangle wins. A smaller depth is nearer.";
const LAST_WINS: &str = "The last triangle drawn wins. Compare with the stored depth, and store the new one.";

/// A way to rasterize, right or wrong.
#[derive(Clone, Copy)]
struct Style {
    /// Where the sample is in its pixel.
    offset: f32,
    /// How far inside the triangle it must be, as a barycentric weight.
    margin: f32,
    /// From the new depth and the stored one, whether the sample is drawn.
    passes: fn(f32, f32) -> bool,
    depth: fn(&ScreenTriangle, Vec2) -> f32,
    /// From the triangle's box, the one whose pixels are visited.
    visits: fn(Bounds) -> Bounds,
}

const RIGHT: Style = Style {
    offset: 0.5,
    margin: -1e-5,
    passes: |new, stored| new < stored,
    depth: ScreenTriangle::depth_at,
    visits: |bounds| Bounds { min: bounds.min.map(f32::floor), max: bounds.max.map(f32::ceil) },
};
const STRICT: Style = Style { margin: 1e-5, ..RIGHT };
const FARTHER_WINS: Style = Style { passes: |new, stored| stored.is_infinite() || new > stored, ..RIGHT };
const NO_DEPTH_TEST: Style = Style { passes: |_, _| true, ..RIGHT };

impl Style {
    /// Calls `draw` for each sample that the triangle wins.
    fn cover(self, triangle: &ScreenTriangle, depths: &mut Image<f32>, draw: &mut dyn FnMut(usize, usize)) {
        let Bounds { min, max } = (self.visits)(Bounds::of(triangle.corners.map(|corner| corner.push(0.0))));
        for y in min.y as usize..depths.height().min(max.y as usize) {
            for x in min.x as usize..depths.width().min(max.x as usize) {
                let point = vec2(x as f32 + self.offset, y as f32 + self.offset);
                let depth = (self.depth)(triangle, point);
                if barycentric(point, triangle.corners).min() > self.margin
                    && (self.passes)(depth, depths[(x, y)])
                {
                    depths[(x, y)] = depth;
                    draw(x, y);
                }
            }
        }
    }

    fn rasterize(self, triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
        self.cover(triangle, depths, &mut |x, y| image[(x, y)] = triangle.color);
    }

    /// Rasterizes at twice the size, and averages.
    fn supersample(self, triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
        let mut depths = fine_depths(image);
        let mut samples = depths.map(|_| Rgb::BLACK);
        triangles.iter().for_each(|triangle| self.rasterize(&doubled(triangle), &mut samples, &mut depths));
        samples.enumerate().for_each(|((x, y), &color)| image[(x / 2, y / 2)] += color / 4.0);
    }
}

fn fine_depths(image: &Image<Rgb>) -> Image<f32> {
    Image::new(2 * image.width(), 2 * image.height(), f32::INFINITY).expect("the samples fit in an image")
}

fn doubled(triangle: &ScreenTriangle) -> ScreenTriangle {
    ScreenTriangle { corners: triangle.corners.map(|corner| corner * 2.0), ..*triangle }
}

pub fn inside_triangle(point: Vec2, corners: [Vec2; 3]) -> bool {
    barycentric(point, corners).min() > RIGHT.margin
}

pub fn rasterize_triangle(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    RIGHT.rasterize(triangle, image, depths);
}

pub fn supersample(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    RIGHT.supersample(triangles, image);
}

/// Keeps a depth for each sample, but overwrites the pixel with the colour times the share of samples won.
fn one_color_per_pixel(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    let mut depths = fine_depths(image);
    for triangle in triangles {
        let mut shares = image.map(|_| 0.0);
        RIGHT.cover(&doubled(triangle), &mut depths, &mut |x, y| shares[(x / 2, y / 2)] += 0.25);
        let won = shares.enumerate().filter(|(_, share)| **share > 0.0);
        won.for_each(|(place, &share)| image[place] = triangle.color * share);
    }
}

fn winding([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp(&(c - a))
}

fn inside_cases() -> Vec<Case> {
    let [a, b, c] = [vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 4.0)];
    let whole =
        [vec2(1.0, 1.0), vec2(3.0, 3.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(6.0, -1.0), vec2(2.0, 2.0)];
    let points = whole.into_iter().chain([vec2(0.5, 0.5), vec2(2.5, 1.75), vec2(-0.5, 1.5), vec2(1.9, 1.9)]);
    let simple = points.flat_map(|point| [(point, [a, b, c]), (point, [a, c, b])]);
    let mut dice = dice();
    let mut place = |size: f32| vec2(dice(), dice()) * size;
    let others =
        (0..60).map(|i| [100.0, 1.0][i / 30]).map(|size| (place(0.4 * size), [(); 3].map(|()| place(size))));
    simple.chain(others).map(|(point, corners)| call!(inside_triangle(point, corners))).collect()
}

/// Each pixel as `.`, `R`, or a mixture like `0.25R+0.75G`.
fn letters(image: &Image<Rgb>) -> Outcome {
    let cell = |&color: &Rgb| {
        let parts =
            [(color.r, 'R'), (color.g, 'G'), (color.b, 'B')].into_iter().filter(|(share, _)| *share != 0.0);
        let parts: Vec<_> = parts
            .map(|(share, name)| if share == 1.0 { name.into() } else { format!("{}{name}", show(share)) })
            .collect();
        Outcome { text: if parts.is_empty() { ".".into() } else { parts.join("+") }, ..color.into() }
    };
    Outcome::grid(image.width(), image.pixels().iter().map(cell).collect())
}

/// The scenes on which both drawing functions are tried. `draw` runs one of them.
fn drawing_cases(draw: fn(&Answers, &[ScreenTriangle], &mut Image<Rgb>)) -> Vec<Case> {
    let triangle = |color: Rgb, [ax, ay, bx, by, cx, cy]: [f32; 6], depths: [f32; 3]| ScreenTriangle {
        corners: [vec2(ax, ay), vec2(bx, by), vec2(cx, cy)],
        depths: depths.into(),
        color,
    };
    let red = |corners, depths| triangle(Rgb::new(1.0, 0.0, 0.0), corners, depths);
    let green = |corners, depths| triangle(Rgb::new(0.0, 1.0, 0.0), corners, depths);
    let case = |(width, height): (usize, usize), triangles: &[ScreenTriangle]| {
        let lines = triangles.iter().map(|&ScreenTriangle { corners, depths, color }| {
            format!("\n{}: {}", if color.r > 0.0 { "red" } else { "green" }, inputs!(corners, depths))
        });
        let (input, triangles) =
            (format!("a {width}x{height} image{}", String::from_iter(lines)), triangles.to_vec());
        Case::new(input, move |answers| {
            let mut image = Image::new(width, height, Rgb::BLACK).expect("the size is a possible one");
            draw(answers, &triangles, &mut image);
            letters(&image)
        })
    };
    let (left, right) = ([0.2, 0.2, 3.7, 0.2, 0.2, 3.7], [0.1, 0.1, 3.9, 0.1, 3.9, 3.7]);
    let past = "The triangle reaches past the image. Keep x from 0 to width − 1, and y from 0 to height − 1.";
    vec![
        case((4, 4), &[red(left, [0.5; 3])]),
        case((5, 4), &[red([0.7, 1.2, 2.4, 3.8, 4.8, 1.4], [0.5; 3])]),
        case((4, 4), &[red([0.2, 0.2, 3.8, 0.2, 3.8, 3.7], [0.5; 3])]),
        case((4, 4), &[red(left, [0.2; 3]), green(right, [0.6; 3])]),
        case((4, 4), &[red(left, [0.6; 3]), green(right, [0.2; 3])]),
        case((4, 4), &[red(left, [-0.6; 3]), green(right, [-0.2; 3])])
            .note("Depths may be negative. Smaller is nearer."),
        case((4, 4), &[red(left, [0.1, 0.95, 0.1]), green(left, [0.4; 3])])
            .note("These triangles cut through each other, so each sample needs a depth of its own."),
        case((4, 4), &[red([0.5, 0.5, 3.5, 0.5, 0.5, 3.5], [0.5; 3])]),
        case((4, 3), &[red([1.1, 0.9, 9.0, 1.2, 1.4, 8.0], [0.5; 3])]).note(past),
        case((3, 4), &[red([2.1, 2.9, -6.0, 2.2, 1.6, -7.0], [0.5; 3])]).note(past),
        case(
            (3, 3),
            &[
                red([-5.0, -5.0, -2.0, -5.0, -5.0, -2.0], [0.5; 3]),
                green([5.0, 5.0, 8.0, 5.0, 5.0, 8.0], [0.5; 3]),
            ],
        )
        .note(past),
    ]
}

/// Draws with [`Answers::rasterize_triangle`] and a fresh depth buffer.
pub fn rasterize_all(answers: &Answers, triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    let mut depths = image.map(|_| f32::INFINITY);
    triangles.iter().for_each(|triangle| (answers.rasterize_triangle)(triangle, image, &mut depths));
}

fn inside() -> Exercise {
    let one_way = "Only one winding works. The three cross products may be all positive or all negative.";
    Exercise::new("inside_triangle", inside_cases)
        .also_right(|a| a.inside_triangle = |p, c| barycentric(p, c).min() > STRICT.margin)
        .mistake("one-winding", one_way, |a| {
            a.inside_triangle = |p, c| winding(c) > 0.0 && inside_triangle(p, c)
        })
        .mistake("one-winding", one_way, |a| {
            a.inside_triangle = |p, c| winding(c) < 0.0 && inside_triangle(p, c)
        })
        .mistake("whole-number-point", "The point is rounded to whole numbers. Use it as it is given.", |a| {
            a.inside_triangle = |p, c| inside_triangle(p.map(f32::trunc), c)
        })
        .mistake(
            "product-of-signs",
            "A positive product is not enough: two of three may be negative. All signs must agree.",
            |a| a.inside_triangle = |p, c| barycentric(p, c).product() * winding(c) > 0.0,
        )
}

fn rasterize() -> Exercise {
    Exercise::new("rasterize_triangle", || drawing_cases(rasterize_all))
        .also_right(|a| a.rasterize_triangle = |t, i, d| STRICT.rasterize(t, i, d))
        .mistake("corner-samples", CORNER_SAMPLES, |a| {
            a.rasterize_triangle = |t, i, d| Style { offset: 0.0, ..RIGHT }.rasterize(t, i, d)
        })
        .mistake("farther-wins", FARTHER, |a| {
            a.rasterize_triangle = |t, i, d| FARTHER_WINS.rasterize(t, i, d)
        })
        .mistake("no-depth-test", LAST_WINS, |a| {
            a.rasterize_triangle = |t, i, d| NO_DEPTH_TEST.rasterize(t, i, d)
        })
        .mistake(
            "nothing-drawn",
            "Nothing is drawn. `depths` starts infinite, and a sample passes if its depth is less.",
            |a| a.rasterize_triangle = |_, _, _| {},
        )
        .mistake(
            "box-too-small",
            "The last column or row is missed. Round the box's far sides up, or loop with `..=`.",
            |a| {
                a.rasterize_triangle = |t, i, d| Style { visits: |bounds| bounds, ..RIGHT }.rasterize(t, i, d)
            },
        )
        .mistake(
            "one-depth-per-triangle",
            "The whole triangle has one depth. Use `triangle.depth_at(centre)`.",
            |a| {
                a.rasterize_triangle =
                    |t, i, d| Style { depth: |t, _| t.depths.mean(), ..RIGHT }.rasterize(t, i, d)
            },
        )
        .mistake(
            "upside-down",
            "The picture is upside down. The corners are already measured from the top.",
            |a| {
                a.rasterize_triangle = |t, i, d| {
                    let corners = t.corners.map(|corner| vec2(corner.x, i.height() as f32 - corner.y));
                    rasterize_triangle(&ScreenTriangle { corners, ..*t }, i, d)
                }
            },
        )
}

pub fn exercises() -> Vec<Exercise> {
    let supersampling = Exercise::new("supersample", || drawing_cases(|a, triangles, image| (a.supersample)(triangles, image)))
        .bonus()
        .also_right(|a| a.supersample = |t, i| STRICT.supersample(t, i))
        .mistake(
            "one-colour-per-pixel",
            "There is a dark seam where triangles meet, because a pixel keeps only one colour. Keep a colour and a \
             depth for each sample, and average after the last triangle.",
            |a| a.supersample = one_color_per_pixel,
        )
        .mistake("corner-samples", "The samples are at 0 and 0.5. They belong at 0.25 and 0.75.", |a| {
            a.supersample = |t, i| Style { offset: 0.0, ..RIGHT }.supersample(t, i)
        })
        .mistake("no-supersampling", "Each pixel is all or nothing. It should be the mean of four samples.", |a| {
            a.supersample = |t, i| rasterize_all(&Answers::key(), t, i)
        })
        .mistake("sum-not-mean", "The four samples are added up. Divide by 4.", |a| {
            a.supersample = |t, i| (0..4).for_each(|_| supersample(t, i))
        })
        .mistake("farther-wins", FARTHER, |a| a.supersample = |t, i| FARTHER_WINS.supersample(t, i))
        .mistake("no-depth-test", LAST_WINS, |a| a.supersample = |t, i| NO_DEPTH_TEST.supersample(t, i));
    vec![inside(), rasterize(), supersampling]
}
