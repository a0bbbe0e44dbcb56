//! What the page's controls are set to.

use raster::{Result, Show, prelude::*};

/// Of the picture, as in the assignment.
pub const SIDE: usize = 700;

#[derive(Clone, Copy, Default)]
pub enum Shader {
    #[default]
    Normal,
    Phong,
    Texture,
    Bump,
    Displacement,
}

/// The choices, in the order of the page's buttons.
pub const SHADERS: [Shader; 5] =
    [Shader::Normal, Shader::Phong, Shader::Texture, Shader::Bump, Shader::Displacement];
pub const SHOWS: [Option<Show>; 3] = [None, Some(Show::Depth), Some(Show::Overdraw)];
pub const ANTIALIAS: [Antialias; 3] = [Antialias::None, Antialias::Msaa4, Antialias::Ssaa2x2];

#[derive(Clone, Copy, Default)]
pub struct View {
    pub shader: Shader,
    pub show: Option<Show>,
    /// The camera's turn about the y axis and above the horizon, in degrees.
    pub yaw: f32,
    pub pitch: f32,
    /// Where the eye is before that turn. It looks along −z.
    pub eye: Vec3,
}

impl View {
    pub fn camera(&self) -> Result<Camera> {
        let turn =
            rotation(Vec3::y_axis(), degrees(self.yaw)) * rotation(Vec3::x_axis(), degrees(-self.pitch));
        let [eye, target, up] =
            [self.eye, self.eye.xy().push(0.0), Vec3::y()].map(|vector| turn.transform_vector(&vector));
        Camera::perspective(degrees(45.0), 1.0, 0.1, 50.0)?.look_at(eye, target, up)
    }
}
