//! Poses, and the clips that change them.

use nalgebra::UnitQuaternion;

use super::keyframes::{Keyframes, Quaternion};
use crate::{math::*, transform::*};

/// How each node of a [`SceneGraph`](crate::SceneGraph) stands at one moment.
pub type Pose = Vec<NodePose>;

/// How one node stands in its parent's space. It is kept in parts, since blending two matrices would not give a rotation.
#[derive(Clone, Debug, PartialEq)]
pub struct NodePose {
    /// Applied last.
    pub translation: Vec3,
    /// Its length does not matter.
    pub rotation: Quaternion,
    /// Applied first.
    pub scale: Vec3,
    /// The weight of each morph target of its mesh.
    pub weights: Vec<f32>,
}

impl Default for NodePose {
    fn default() -> Self {
        let (translation, scale) = (Vec3::zeros(), Vec3::repeat(1.0));
        Self { translation, rotation: Quaternion::identity(), scale, weights: Vec::new() }
    }
}

impl NodePose {
    /// `T · R · S`
    pub fn matrix(&self) -> Mat4 {
        let turn = UnitQuaternion::try_new(self.rotation, 0.0).unwrap_or_default();
        translation(self.translation) * turn.to_homogeneous() * stretch(self.scale)
    }
}

/// One movement, such as a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// Its name in the file, which may be empty.
    pub name: String,
    /// What it changes.
    pub channels: Vec<Channel>,
}

/// The keyframes of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// An index into the [`Pose`].
    pub node: usize,
    /// The property and its keyframes.
    pub track: Track,
}

/// Keyframes for a field of [`NodePose`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Track {
    Translation(Keyframes<Vec3>),
    Rotation(Keyframes<Quaternion>),
    Scale(Keyframes<Vec3>),
    /// For the morph target of this number.
    Weight(usize, Keyframes<f32>),
}

impl Clip {
    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        let ends = self.channels.iter().filter_map(|channel| match &channel.track {
            Track::Translation(keys) | Track::Scale(keys) => keys.times.last(),
            Track::Rotation(keys) => keys.times.last(),
            Track::Weight(_, keys) => keys.times.last(),
        });
        ends.copied().fold(0.0, f32::max)
    }

    /// Sets what the clip animates to its value at `time`, and leaves the rest of `pose` alone.
    pub fn apply(&self, time: f32, pose: &mut Pose) {
        for Channel { node, track } in &self.channels {
            let node = &mut pose[*node];
            match track {
                Track::Translation(keys) => node.translation = keys.at(time),
                Track::Rotation(keys) => node.rotation = keys.at(time),
                Track::Scale(keys) => node.scale = keys.at(time),
                Track::Weight(target, keys) => node.weights[*target] = keys.at(time),
            }
        }
    }
}
