//! Light culling: of many small lights, only a few reach any one tile of the screen.
//!
//! A tile's points lie in a small box, and a light's range is a ball. The balls are tested 64 at a time.

use raster::{LANES, Lanes, prelude::*};

use crate::{Source, surface::Place};

channels! {
    struct Ball { center: Vec3, radius_squared: f32 }
}

/// How far each light reaches.
pub(crate) struct Reaches(Vec<Lanes<Ball>>);

impl Reaches {
    pub fn new(sources: &[Source]) -> Self {
        let ball = |source: &Source| match source.position() {
            Some(center) => Ball { center, radius_squared: source.range * source.range },
            None => Ball { center: Vec3::zeros(), radius_squared: f32::INFINITY },
        };
        let nothing = Ball { center: Vec3::zeros(), radius_squared: -1.0 };
        Self(
            sources
                .chunks(LANES)
                .map(|chunk| Lanes::from_fn(|i| chunk.get(i).map_or(nothing, ball)))
                .collect(),
        )
    }

    /// The numbers of the lights that may reach any of the `places`, in order.
    pub fn touching(&self, places: &Lanes<Place>) -> impl Iterator<Item = usize> {
        let Bounds { min, max } = bounds(places);
        self.0.iter().enumerate().flat_map(move |(chunk, balls)| {
            let slack = lanes!(|i| {
                let Ball { center: c, radius_squared } = balls.get(i);
                let nearest = vec3(
                    fast::clamp(c.x, min.x, max.x),
                    fast::clamp(c.y, min.y, max.y),
                    fast::clamp(c.z, min.z, max.z),
                );
                radius_squared - (nearest - c).dot(&(nearest - c))
            });
            let mut hits =
                slack.iter().enumerate().fold(0u64, |hits, (i, slack)| hits | u64::from(slack > 0.0) << i);
            std::iter::from_fn(move || {
                let lane = (hits != 0).then(|| hits.trailing_zeros() as usize)?;
                hits &= hits - 1;
                Some(chunk * LANES + lane)
            })
        })
    }
}

/// The box round the points, leaving out the background, which has no normal.
pub(crate) fn bounds(places: &Lanes<Place>) -> Bounds {
    let drawn = lanes!(|i| places.get(i).normal.dot(&places.get(i).normal));
    let furthest = |axis: Vec3| {
        lanes!(|i| places.get(i).position.dot(&axis) - if drawn.get(i) > 0.0 { 0.0 } else { f32::INFINITY })
            .largest()
    };
    let axes = [Vec3::x(), Vec3::y(), Vec3::z()];
    Bounds { min: -Vec3::from(axes.map(|axis| furthest(-axis))), max: axes.map(furthest).into() }
}
