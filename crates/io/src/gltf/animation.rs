//! glTF's animations, as clips.

use ::gltf::{Document, json::Value};
use raster_scene::{
    Error,
    animation::{Channel, Clip, Interpolate, Interpolation, Keyframes, Quaternion, Track},
    graph::Node,
    math::Vec3,
};

use super::{accessor::Array, data::Buffers};
use crate::loader::Loader;

pub(super) struct Clips<'a> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    pub nodes: &'a [Node],
    /// For each of the file's nodes, its place in `nodes`.
    pub numbers: &'a [Option<usize>],
}

impl Clips<'_> {
    /// A channel that cannot be read is left out, with a warning.
    pub fn read(&self, animations: &Value, loader: &mut Loader) -> Vec<Clip> {
        let clip = |(index, animation): (usize, &Value)| {
            let mut clip =
                Clip { name: animation["name"].as_str().unwrap_or_default().into(), channels: Vec::new() };
            for channel in animation["channels"].as_array().into_iter().flatten() {
                let sampler =
                    channel["sampler"].as_u64().map_or(&Value::Null, |i| &animation["samplers"][i as usize]);
                match self.channels(&channel["target"], sampler, loader) {
                    Ok(channels) => clip.channels.extend(channels),
                    Err(why) => loader.warnings.add(Error::file(
                        loader.path,
                        format!("part of animation {index} is left out: {why}"),
                    )),
                }
            }
            clip
        };
        animations.as_array().into_iter().flatten().enumerate().map(clip).collect()
    }

    /// One channel, or one for each morph target.
    fn channels(&self, target: &Value, sampler: &Value, loader: &mut Loader) -> Result<Vec<Channel>, String> {
        let (node, property) = match target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() {
            Some(pointer) => {
                let place = pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
                place.map_or((Some(u64::MAX), ""), |(node, property)| (node.parse().ok(), property))
            }
            None => (target["node"].as_u64(), target["path"].as_str().unwrap_or_default()),
        };
        let Some(node) = node else { return Ok(Vec::new()) };
        // A pointer may name one weight.
        let one_weight = property.strip_prefix("weights/").and_then(|number| number.parse::<usize>().ok());
        let width = match property {
            _ if one_weight.is_some() => 1,
            "translation" | "scale" => 3,
            "rotation" => 4,
            "weights" => 1,
            _ => return Err("only the translation, rotation, scale and weights of nodes are animated".into()),
        };
        let node = self.numbers.get(node as usize).copied().flatten().ok_or("its node does not exist")?;
        let array = |key: &str, width| Array::at(&sampler[key], &[width], self.document, self.buffers);
        let (input, output) = (array("input", 1)?, array("output", width)?);
        loader.unpack(input.len.saturating_add(output.len).saturating_mul(20))?;
        let times: Vec<_> = (0..input.len).map(|i| input.get::<1>(i)[0]).collect();
        if times.is_empty() || !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err("its times do not rise".into());
        }
        if !(0..output.len).all(|i| output.get::<4>(i).iter().all(|number| number.is_finite())) {
            return Err("its values are not finite".into());
        }

        let weights = self.nodes[node].rest.weights.len();
        if one_weight.is_some_and(|number| number >= weights) {
            return Err("its morph target does not exist".into());
        }
        let tracks = if property == "weights" { weights } else { 1 };
        let sampler =
            Sampler { times, tracks, interpolation: sampler["interpolation"].as_str().unwrap_or("LINEAR") };
        if output.len < sampler.times.len() * sampler.values_per_key() * tracks {
            return Err("it has fewer values than times".into());
        }
        let vector = |i| Vec3::from(output.get(i));
        let track = |track| match property {
            "translation" => Track::Translation(sampler.keyframes(track, vector)),
            "scale" => Track::Scale(sampler.keyframes(track, vector)),
            "rotation" => Track::Rotation(sampler.keyframes(track, |i| Quaternion::from(output.get::<4>(i)))),
            _ => Track::Weight(
                one_weight.unwrap_or(track),
                sampler.keyframes(track, |i| output.get::<1>(i)[0]),
            ),
        };
        Ok((0..tracks).map(|number| Channel { node, track: track(number) }).collect())
    }
}

struct Sampler<'a> {
    times: Vec<f32>,
    /// How many values lie side by side in the output.
    tracks: usize,
    interpolation: &'a str,
}

impl Sampler<'_> {
    /// A spline's keyframe is its tangent in, its value, and its tangent out.
    fn values_per_key(&self) -> usize {
        if self.interpolation == "CUBICSPLINE" { 3 } else { 1 }
    }

    fn keyframes<T: Interpolate>(&self, track: usize, output: impl Fn(usize) -> T) -> Keyframes<T> {
        let (keys, size) = (0..self.times.len(), self.values_per_key());
        let at = |key: usize, part: usize| output((key * size + part) * self.tracks + track);
        let interpolation = match self.interpolation {
            "CUBICSPLINE" => Interpolation::Cubic(keys.clone().map(|key| [at(key, 0), at(key, 2)]).collect()),
            "STEP" => Interpolation::Step,
            _ => Interpolation::Linear,
        };
        Keyframes {
            times: self.times.clone(),
            values: keys.map(|key| at(key, size / 2)).collect(),
            interpolation,
        }
    }
}
