//! Judging pictures.

use homework_checker::{Answers, picture::*};
use homework_framework::pictures::*;
use raster::prelude::*;

#[test]
fn a_picture_is_right_until_it_is_turned_and_a_screenshot_is_not_judged() {
    let (key, view) = (Answers::key(), View::new(5.0, 0.0, (700, 700)).unwrap());
    for (task, mut image) in
        [(1, wireframe(&key, &view, Vec3::z()).unwrap()), (2, two_triangles(&key, &view).unwrap())]
    {
        let judged = |image: &Image<Rgb>| {
            judge(&image.encode(Encoding::Linear), &Question { task, ..Question::default() }).unwrap()
        };
        assert_eq!(judged(&image).verdict, Verdict::Right);
        image.pixels_mut().reverse();
        let Judgement { verdict, hint, comparison } = judged(&image);
        assert!(
            verdict == Verdict::Wrong && hint.contains("negative near") && comparison.is_some(),
            "{hint}"
        );
        assert_eq!(judged(&Image::new(702, 730, Rgb::WHITE).unwrap()).verdict, Verdict::Unsure);
    }
}
