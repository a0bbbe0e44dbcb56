//! Marking assignment 2.

use raster::{Image, Rgb, math::*};
use textbook::rasterizer::Framebuffer;

use super::*;
use crate::given::screen::ScreenTriangle;

const FARTHER: &str = "The farther triangle wins. A smaller depth is nearer.";
const LAST_WINS: &str = "The last triangle drawn wins. Compare with the stored depth, and store the new one.";

/// Grown or shrunk a little, a triangle covers all or none of the samples exactly on its edges.
const GROWN: f32 = 1.0001;
const SHRUNK: f32 = 0.9999;

fn resized(triangle: &ScreenTriangle, factor: f32) -> ScreenTriangle {
    let middle = triangle.corners.iter().sum::<Vec2>() / 3.0;
    ScreenTriangle { corners: triangle.corners.map(|corner| middle.lerp(&corner, factor)), ..*triangle }
}

fn moved(triangle: &ScreenTriangle, to: impl Fn(Vec2) -> Vec2) -> ScreenTriangle {
    ScreenTriangle { corners: triangle.corners.map(to), ..*triangle }
}

/// With its depths negated, the farther triangle wins the z-test.
fn reversed(triangle: &ScreenTriangle) -> ScreenTriangle {
    ScreenTriangle { depths: -triangle.depths, ..*triangle }
}

fn supersample_as(
    triangles: &[ScreenTriangle],
    image: &mut Image<Rgb>,
    change: fn(&ScreenTriangle) -> ScreenTriangle,
) {
    supersample(&Vec::from_iter(triangles.iter().map(change)), image);
}

/// Leaves out the column and the row that hold the far sides of the bounding box.
fn box_too_small(triangle: &ScreenTriangle, image: &mut Image<Rgb>, depths: &mut Image<f32>) {
    let (before, max) = (image.clone(), Bounds::of(triangle.corners.map(|corner| corner.push(0.0))).max);
    rasterize_triangle(triangle, image, depths);
    let missed = before.enumerate().filter(|&((x, y), _)| x >= max.x as usize || y >= max.y as usize);
    missed.for_each(|(pixel, &color)| image[pixel] = color);
}

/// Keeps a depth for each sample, but overwrites the pixel with the colour times the share of samples won.
fn one_color_per_pixel(triangles: &[ScreenTriangle], image: &mut Image<Rgb>) {
    let mut frame = framebuffer(image, 2);
    for triangle in triangles {
        let mut shares = image.map(|_| 0.0);
        frame.fill_triangle(corners(triangle), |fragment| {
            let pixel = (fragment.position.x as usize, fragment.position.y as usize);
            shares[pixel] += 0.25;
            image[pixel] = triangle.color * shares[pixel];
            triangle.color
        });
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

fn inside(list: &mut Vec<Exercise>) {
    exercise!(list, inside_triangle, inside_cases)
        .also_right(|p, c| barycentric(p, c).min() > 1e-5)
        .also_right(|p, c| barycentric(p, c).min() > -1e-5)
        .mistake("one-winding", |p, c| winding(c) > 0.0 && inside_triangle(p, c))
        .mistake("one-winding", |p, c| winding(c) < 0.0 && inside_triangle(p, c))
        .hint("Only one winding works. The three cross products may be all positive or all negative.")
        .mistake("whole-number-point", |p, c| inside_triangle(p.map(f32::trunc), c))
        .hint("The point is rounded to whole numbers. Use it as it is given.")
        .mistake("product-of-signs", |p, c| barycentric(p, c).product() * winding(c) > 0.0)
        .hint("A positive product is not enough: two of three may be negative. All signs must agree.");
}

fn rasterize(list: &mut Vec<Exercise>) {
    exercise!(list, rasterize_triangle, || drawing_cases(rasterize_all))
        .also_right(|t, i, d| rasterize_triangle(&resized(t, GROWN), i, d))
        .also_right(|t, i, d| rasterize_triangle(&resized(t, SHRUNK), i, d))
        .mistake("corner-samples", |t, i, d| rasterize_triangle(&moved(t, |c| c.add_scalar(0.5)), i, d))
        .hint("Samples are taken at the pixel's corner. Its centre is (x + 0.5, y + 0.5).")
        .mistake("farther-wins", |t, i, d| rasterize_triangle(&reversed(t), i, d))
        .hint(FARTHER)
        .mistake("no-depth-test", |t, i, d| rasterize_triangle(t, i, &mut d.clone()))
        .hint(LAST_WINS)
        .mistake("nothing-drawn", |_, _, _| {})
        .hint("Nothing is drawn. `depths` starts infinite, and a sample passes if its depth is less.")
        .mistake("box-too-small", box_too_small)
        .hint("The last column or row is missed. Round the box's far sides up, or loop with `..=`.")
        .mistake("one-depth-per-triangle", |t, i, d| {
            rasterize_triangle(&ScreenTriangle { depths: Vec3::repeat(t.depths.mean()), ..*t }, i, d)
        })
        .hint("The whole triangle has one depth. Use `triangle.depth_at(centre)`.")
        .mistake("upside-down", |t, i, d| {
            rasterize_triangle(&moved(t, |c| vec2(c.x, i.height() as f32 - c.y)), i, d)
        })
        .hint("The picture is upside down. The corners are already measured from the top.");
}

pub fn exercises(list: &mut Vec<Exercise>) {
    inside(list);
    rasterize(list);
    exercise!(list, supersample, || drawing_cases(|a, triangles, image| (a.supersample)(triangles, image)))
        .bonus()
        .also_right(|t, i| supersample_as(t, i, |t| resized(t, GROWN)))
        .also_right(|t, i| supersample_as(t, i, |t| resized(t, SHRUNK)))
        .mistake("one-colour-per-pixel", one_color_per_pixel)
        .hint(
            "There is a dark seam where triangles meet, because a pixel keeps only one colour. Keep a \
             colour and a depth for each sample, and average after the last triangle.",
        )
        .mistake("corner-samples", |t, i| supersample_as(t, i, |t| moved(t, |c| c.add_scalar(0.25))))
        .hint("The samples are at 0 and 0.5. They belong at 0.25 and 0.75.")
        .mistake("no-supersampling", |t, i| rasterize_all(&Answers::key(), t, i))
        .hint("Each pixel is all or nothing. It should be the mean of four samples.")
        .mistake("sum-not-mean", |t, i| {
            supersample_as(t, i, |t| ScreenTriangle { color: t.color * 4.0, ..*t })
        })
        .hint("The four samples are added up. Divide by 4.")
        .mistake("farther-wins", |t, i| supersample_as(t, i, reversed))
        .hint(FARTHER)
        .mistake("no-depth-test", |t, i| {
            *i = filled(Framebuffer { depth_test: |_, _| true, ..framebuffer(i, 2) }, t)
        })
        .hint(LAST_WINS);
}
