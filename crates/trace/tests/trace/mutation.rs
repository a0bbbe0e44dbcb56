//! Damaged scene files give an error with a place in it, or a picture. They never panic or hang.
//!
//! `SCENE_MUTATIONS=1000000 cargo test -p raster-trace mutated` tries many more.

use raster_trace::{format::*, *};

use crate::{Random, format::EVERYTHING};

#[rustfmt::skip]
const ODD_WORDS: [&str; 24] = [
    "0", "-0", "-1", "1", "3e38", "-3e38", "1e19", "1e-45", "1e-20", "1e9", "179.9", "nan", "4294967295", "1,5", ",", "{",
    "}", "[", "]", "#", "\"", "é", "\0", "",
];

fn mutated(random: &mut Random) -> String {
    let mut below = |count: usize| (random.number() * count as f32) as usize;
    let mut words: Vec<&str> = EVERYTHING.split_inclusive([' ', '\n']).filter(|word| *word != " ").collect();
    let mut spaced = Vec::new();
    for _ in 0..=below(4) {
        let (i, j) = (below(words.len()), below(words.len()));
        match below(12) {
            0 => words[i] = words[j],
            1 => words[i] = ODD_WORDS[below(ODD_WORDS.len())],
            2 => words.truncate(i + 1),
            3 => _ = words.splice(i..i, words[j..(j + below(30)).min(words.len())].to_vec()),
            4 => spaced.push(i),
            // An extreme number keeps the file readable, and so reaches the tracers.
            _ => {
                let numbers = words[i..].iter_mut().filter(|word| word.trim().parse::<f32>().is_ok());
                let extreme = ODD_WORDS[below(11)];
                numbers.take(1 + below(3)).for_each(|word| *word = extreme);
            }
        }
    }
    // Now and then two words run together.
    let join = |(i, word): (usize, &&str)| {
        if spaced.contains(&i) { word.trim().to_owned() } else { format!("{word} ") }
    };
    words.iter().enumerate().map(join).collect()
}

#[test]
fn mutated_files_never_panic() {
    let count = std::env::var("SCENE_MUTATIONS").map_or(1500, |count| count.parse().unwrap());
    let (mut random, mut read) = (Random(count), 0);
    for number in 0..count {
        let text = mutated(&mut random);
        let reading = Reading { for_ray_casting: number % 2 == 0, smooth: false };
        let outcome = std::panic::catch_unwind(|| {
            SceneFile::parse(&text, "scene.txt", reading).map(|file| trace(&file))
        });
        match outcome.unwrap_or_else(|_| panic!("mutation {number} panicked:\n{text}")) {
            Ok(()) => read += 1,
            Err(error) => assert!(error.to_string().starts_with("scene.txt:"), "{error}"),
        }
    }
    assert!(read > count / 10 && read < count * 9 / 10, "{read} of {count} were read");
}

fn trace(SceneFile { scene, view, .. }: &SceneFile) {
    let optics = Optics { lens: view.lens, ..view.camera(4, 4).unwrap().into() };
    let (mut tracer, mut mapper) =
        (PathTracer::new(optics, 4, 4).unwrap(), PhotonMapper::new(optics, 4, 4).unwrap().photons(32));
    ray_cast(scene, &optics.camera, 4, 4).unwrap();
    Whitted::default().render(scene, &optics.camera, 4, 4).unwrap();
    tracer.refine(scene, 1);
    mapper.refine(scene, 1);
    let images = [tracer.image(), mapper.image()];
    assert!(images.iter().flat_map(|image| image.pixels()).all(|pixel| pixel.max_channel().is_finite()));
}
