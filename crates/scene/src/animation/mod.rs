//! Keyframe animation. `docs/animation.md` is the lesson.
//!
//! ```text
//! time ──keyframes──▶ pose ──forward kinematics──▶ a matrix for each node ──morphing, skinning──▶ vertices
//! ```
//! A [`SceneGraph`](crate::SceneGraph) holds the nodes and the clips, and takes these steps in order.

mod clip;
mod keyframes;
mod rig;

pub use self::{
    clip::{Channel, Clip, NodePose, Pose, Track},
    keyframes::{Interpolate, Interpolation, Keyframes, Quaternion, slerp},
    rig::{Influence, MorphTarget, Rig, Skin},
};
