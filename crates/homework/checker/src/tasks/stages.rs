//! Locating a fault in assignment 3, by trying the answer on inputs for which most of its stages do nothing.

use homework_framework::given::shading::*;

use super::*;

/// A grey image of 4 by 4.
fn gray(level: impl Fn(f32, f32) -> f32 + Sync) -> Image<Rgb> {
    Image::from_fn(4, 4, |x, y| Rgb::gray(level(x as f32, y as f32))).expect("the size is a possible one")
}

pub fn barycentric(_: &[Trial], answers: &Answers) -> Option<String> {
    let corners = [vec2(1.0, 2.0), vec2(7.0, 3.0), vec2(4.0, 9.0)];
    let wrong = (0..3).filter_map(|i| {
        let weights = (answers.barycentric)(corners[i], corners);
        let right = Vec3::ith(i, 1.0);
        (!are_near(weights, right))
            .then(|| format!("{} at corner {i}, not {}", show(weights.add_scalar(0.0)), show(right)))
    });
    let wrong: Vec<String> = wrong.collect();
    (!wrong.is_empty()).then(|| format!("For the triangle {} it gives {}.", show(corners), wrong.join("; ")))
}

pub fn interpolate(_: &[Trial], answers: &Answers) -> Option<String> {
    // With these values, the result is the three corrected weights.
    let (weights, values) = (vec3(0.2, 0.3, 0.5), [Vec3::x(), Vec3::y(), Vec3::z()]);
    let stages = [
        (
            Vec3::repeat(1.0),
            "It is wrong even when every w is 1, where it should be the plain blend. Look at the blend, and at what it is divided by.",
        ),
        (Vec3::repeat(2.0), "It is right when every w is 1, but not when every w is 2, which must cancel."),
        (vec3(1.0, 2.0, 4.0), "It is right when the three w are equal, so look at how each w is used."),
    ];
    stages.iter().find_map(|&(w, text)| {
        let theirs = (answers.interpolate)(weights, w, values);
        let right = key::interpolate(weights, w, values);
        (!are_near(theirs, right)).then(|| {
            format!(
                "{} With the weights {} and w = {}, the three values count {}, and should count {}.",
                probed(text),
                show(weights),
                show(w),
                show(theirs),
                show(right)
            )
        })
    })
}

/// The texels that a `lookup` blends, and their weights, found by lighting one at a time.
fn footprint(size: (usize, usize), lookup: &dyn Fn(&Image<Rgb>) -> f32) -> Option<String> {
    let mut parts = Vec::new();
    for texel in task2::pixels(size) {
        let texture = Image::from_fn(size.0, size.1, |x, y| Rgb::gray(f32::from((x, y) == texel))).ok()?;
        let weight = lookup(&texture);
        if !is_close(weight.into(), 0.0, 1.0) {
            let weight = rounded(weight.into(), 2);
            parts.push(if weight == "1" {
                format!("texel {texel:?}")
            } else {
                format!("{weight} of texel {texel:?}")
            });
        }
    }
    Some(if parts.is_empty() { "no texel".into() } else { listed(&parts) })
}

pub fn bilinear(_: &[Trial], answers: &Answers) -> Option<String> {
    let stages = [
        (
            (8, 8),
            vec2(2.5, 1.5),
            "It is wrong even at a texel's centre, so look at how uv becomes a position in texels, and at which texel gets the whole weight.",
        ),
        ((8, 8), vec2(2.75, 1.5), "It is right at a texel's centre, but not between two in a row."),
        ((8, 8), vec2(2.5, 1.875), "It is right along a row of centres, but not between two rows."),
        ((8, 8), vec2(2.75, 1.875), "It is right along a row or a column of centres, but not among four."),
        ((8, 8), vec2(2.25, 1.125), "It is right just after a texel's centre, but not just before one."),
        ((8, 4), vec2(5.25, 1.875), "It is right on a square texture, but not on a wide one."),
        ((4, 8), vec2(1.75, 5.25), "It is right on a square texture, but not on a tall one."),
    ];
    let failed = stages.iter().find_map(|&(size, place, text)| {
        let uv = vec2(place.x / size.0 as f32, 1.0 - place.y / size.1 as f32);
        let theirs = footprint(size, &|texture| (answers.bilinear)(texture, uv).r)?;
        let right = footprint(size, &|texture| key::bilinear(texture, uv).r)?;
        (theirs != right).then(|| {
            format!(
                "{text} At uv = {} of {}x{} texels it takes {theirs}, and should take {right}.",
                show(uv),
                size.0,
                size.1
            )
        })
    });
    Some(probed(failed.unwrap_or("Its red is right well inside a texture. That leaves the edges, where each index is clamped or wrapped, and green and blue.".into())))
}

const POINT: Vertex = Vertex {
    position: Vec3::new(1.0, -1.0, -8.0),
    normal: Vec3::new(0.0, 0.6, 0.8),
    uv: Vec2::new(0.3, 0.6),
};

/// Tries a shader's three terms apart, on a surface of the colour `kd`.
fn terms(shade: &dyn Fn(&Answers, &Vertex, Rgb) -> Rgb, answers: &Answers) -> Option<String> {
    let (position, gray, dark) = (POINT.position, Rgb::gray(0.4), vec3(0.0, -1.0, 0.2));
    let half = |i: usize| (LIGHTS[i].position - position).normalize() + (EYE - position).normalize();
    let red = |answers, normal: Vec3, kd| {
        f64::from(shade(answers, &Vertex { normal: normal.normalize(), ..POINT }, kd).r)
    };
    let (key, ambient) = (Answers::key(), red(answers, dark, gray));
    if ![0.05, 0.1].iter().any(|&right| is_close(ambient, right, 1.0)) {
        return Some(format!(
            "Where both lights are behind the surface, only the ambient 0.1 or 0.05 should be left, but yours is {}. Either KA · AMBIENT is changed or skipped, or something else is added that should be 0 there.",
            rounded(ambient, 3)
        ));
    }
    // How much light a normal adds to the ambient, as a multiple of what it should.
    let ratio = |normal, kd| {
        (red(answers, normal, kd) - red(answers, dark, kd)) / (red(&key, normal, kd) - red(&key, dark, kd))
    };
    let diffuse = [ratio(vec3(1.0, -0.2, 0.2), gray), ratio(vec3(-1.0, 0.2, 0.0), gray)];
    let specular =
        [ratio(half(0) + vec3(0.1, 0.0, 0.0), Rgb::BLACK), ratio(half(1) + vec3(0.0, 0.1, 0.0), Rgb::BLACK)];
    let are_alike = |a: [f64; 2], b: [f64; 2]| (0..2).all(|i| is_close(a[i], b[i], 4.0));
    let times = |ratios: [f64; 2]| {
        let [first, second] = ratios.map(|ratio| rounded(ratio, 3));
        format!("{first} times the right value for the first light, and {second} times for the second")
    };
    let finding = match [diffuse, specular].map(|ratios| are_alike(ratios, [1.0; 2])) {
        [true, true] => return None,
        [false, false] if are_alike(diffuse, specular) => {
            format!(
                "the diffuse term and the highlight are both {}. Look at what they share: I / r², and how the lights are added up",
                times(diffuse)
            )
        }
        [false, false] => format!(
            "the diffuse term is {}; the highlight is {}. Look at what both use: the position, the normal, l and I / r²",
            times(diffuse),
            times(specular)
        ),
        [false, true] => format!(
            "the highlight is right, but the diffuse term is {}. Look at kd · max(0, n·l) · I / r²",
            times(diffuse)
        ),
        [true, false] => format!(
            "the diffuse term is right, but on a black surface the highlight is {}. Look at v, h and KS · max(0, n·h)^SHININESS · I / r²",
            times(specular)
        ),
    };
    Some(format!("Tried one term at a time at one point, {finding}."))
}

pub fn phong(_: &[Trial], answers: &Answers) -> Option<String> {
    terms(&|answers, point, kd| (answers.phong_shader)(point, kd), answers)
}

pub fn texture(_: &[Trial], answers: &Answers) -> Option<String> {
    let lighting = terms(&|answers, point, kd| (answers.texture_shader)(point, &gray(|_, _| kd.r)), answers);
    lighting.map(|text| format!("It is wrong even with a texture of one colour. {text}")).or_else(|| {
        let read = |answers: &Answers| {
            let red = |texture: &Image<Rgb>| (answers.texture_shader)(&POINT, texture).r;
            footprint((7, 4), &|texture| {
                let [black, white] = [0.0, 1.0].map(|level| red(&gray(|_, _| level)));
                (red(texture) - black) / (white - black)
            })
        };
        let (theirs, right) = (read(answers)?, read(&Answers::key())?);
        let lookup =
            format!("At uv = {} of 7x4 texels it reads {theirs}, and should read {right}.", show(POINT.uv));
        let advice = if theirs == right {
            "It reads the right texel at one uv. That leaves other uv, other normals, and green and blue."
        } else {
            &lookup
        };
        Some(format!("With a plain grey texture, the red is right at the points tried. {advice}"))
    })
}

/// Tries the bump shader on maps that slope one way at most, with an upright normal and a slanted one.
pub fn bump(_: &[Trial], answers: &Answers) -> Option<String> {
    let slanted = vec3(2.0, 3.0, 6.0) / 7.0;
    let stages = [
        (
            0.0,
            [0.0, 0.0],
            slanted,
            "It is wrong even on a black map, where every height is 0 and the result is n itself. Look at how n enters the result, and how that becomes a colour.",
        ),
        (
            0.3,
            [0.0, 0.0],
            slanted,
            "It is right on a black map but wrong on a flat grey one, where dU and dV should be 0. Look at their subtractions and brackets.",
        ),
        (
            0.3,
            [-0.05, 0.0],
            Vec3::z(),
            "With n = (0, 0, 1), it is right on a flat map but wrong on one that slopes along u, where dV is 0. Look at dU, at t, which is (0, 1, 0) there, and at how they enter the result.",
        ),
        (
            0.3,
            [0.0, 0.05],
            Vec3::z(),
            "With n = (0, 0, 1), it is right on a slope along u but wrong on one along v. Look at dV, at b = n × t, and at how they enter the result.",
        ),
        (
            0.3,
            [-0.05, 0.0],
            slanted,
            "It is right for n = (0, 0, 1), but wrong for a slanted normal on a slope along u. Look at s, the tangent t, and how the frame is applied.",
        ),
        (
            0.3,
            [0.0, 0.05],
            slanted,
            "It is right on a slope along u, but wrong for a slanted normal on one along v. Look at b = n × t, and at how it enters the result.",
        ),
    ];
    let failed = stages.iter().find_map(|&(level, [du, dv], normal, text)| {
        let (map, point) =
            (gray(|x, y| level + du * x - dv * y), Vertex { normal, uv: vec2(0.3, 0.3), ..POINT });
        let (theirs, right) = ((answers.bump_shader)(&point, &map), key::bump_shader(&point, &map));
        let shown = |color: Rgb| color.map(|x| x.max(0.0));
        (!are_near(shown(theirs), shown(right)))
            .then(|| format!("{text} It gives {} there, for {}.", show(theirs), show(right)))
    });
    Some(probed(failed.unwrap_or("It is right on square, grey maps that slope one way. That leaves the steps on an oblong map, the height of a coloured texel, how dU and dV combine, and negative components.".into())))
}

/// Tries maps that do nothing, that only raise the point, and that only bend the normal.
pub fn displacement(_: &[Trial], answers: &Answers) -> Option<String> {
    let is_right = |map: &Image<Rgb>| {
        [POINT.normal, Vec3::z(), vec3(-0.6, 0.48, 0.64)].into_iter().all(|normal| {
            let shade =
                |answers: &Answers| (answers.displacement_shader)(&Vertex { normal, ..POINT }, BROWN, map);
            let right = shade(&Answers::key());
            [0.0, 0.05].iter().any(|&ambient| are_near(shade(answers) + ambient, right))
        })
    };
    let black = gray(|_, _| 0.0);
    let lighting = terms(&|answers, point, kd| (answers.displacement_shader)(point, kd, &black), answers);
    let hint = if lighting.is_some() || !is_right(&black) {
        let advice = lighting.unwrap_or(
            "Look at the lighting, and at the position, the unit normal and the kd that it is given.".into(),
        );
        return Some(format!(
            "It is wrong even with a black map, which should leave the point and its normal as they are. {advice}"
        ));
    } else {
        // The second map is black at the point's own texel.
        match [gray(|_, _| 0.3), gray(|x, y| 0.1 * (x - 1.0).abs() + 0.05 * (y - 1.0).abs())]
            .map(|map| is_right(&map))
        {
            [false, true] => {
                "It is right where the map only bends the normal, and wrong on a flat grey map. There the normal should stay, and the point move by KN · H(u, v) along it."
            }
            [true, false] => {
                "It is right on a flat map, which only raises the point, and wrong where the map slopes. Look at the bumped normal (dU, dV, t and b), and at how it is lit. The point moves by H(u, v) alone."
            }
            [false, false] => {
                "It is right on a black map, but wrong both on a flat grey one and on a slope from 0. Look at how the heights are read and scaled, and at which raises the point and which bend the normal."
            }
            [true, true] => {
                "It is right on grey maps that only raise the point or only bend the normal. That leaves how the two combine, coloured or oblong maps, and the lighting of other normals."
            }
        }
    };
    Some(probed(hint))
}
