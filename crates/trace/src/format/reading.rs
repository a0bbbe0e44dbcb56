//! The choices that a scene file leaves to its reader.

use std::path::Path;

use super::tokens::Tokens;

/// How a file is to be understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Keeps what [`ray_cast`](crate::ray_cast) needs: Phong colours that reflect more than they receive,
    /// and lights behind walls.
    pub for_ray_casting: bool,
    /// Gives smooth normals to meshes that have none. Otherwise they are shaded flat.
    pub smooth: bool,
}

/// Whether the scene in `text` is one for the ray-casting assignment: it has only Phong materials, and none of the
/// lights that came with global illumination.
pub fn is_for_ray_casting(text: &str) -> bool {
    let later = [
        "GIMaterial",
        "MetalMaterial",
        "CookTorranceMaterial",
        "PbrMaterial",
        "AreaLight",
        "emissionColor",
        "environmentMap",
    ];
    !Tokens::new(Path::new(""), text).any(|word| later.iter().any(|later| later.eq_ignore_ascii_case(word)))
}
