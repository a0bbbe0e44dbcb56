//! What assignment 3's hand-out does in a way of its own. The web page draws with these too.

use raster::{prelude::*, shaders::Lighting};
use textbook::shaders::{BROWN, EYE, KH, KN, LIGHTS};

/// The hand-out shades in view space, yet gives the eye its world position, and adds the ambient term
/// once for each light.
pub const LIGHTING: Lighting<2> = Lighting {
    ambient: Rgb::gray(2.0 * 0.05),
    ..Lighting::new(
        EYE,
        [(LIGHTS[0].position, LIGHTS[0].intensity), (LIGHTS[1].position, LIGHTS[1].intensity)],
    )
};

/// Gives a vertex's position in clip space, and the vertex in view space for the fragment shader.
pub fn vertex_shader(camera: &Camera, angle: Angle) -> impl Fn(&Vertex) -> (Vec4, Vertex) + Copy + use<> {
    let model_to_view = camera.world_to_view() * rotation(Vec3::y_axis(), angle) * scale(2.5);
    let (normals, view_to_clip) = (normal_matrix(&model_to_view), camera.view_to_clip());
    move |vertex| {
        let in_view = vertex.transformed(&model_to_view, &normals);
        (apply(&view_to_clip, in_view.position), in_view)
    }
}

/// The phong shader.
#[inline(always)]
pub fn brown(f: &Fragment<Vertex>) -> Rgb {
    lit(f, BROWN)
}

/// Blinn-Phong on a surface of this `color`. Being a constant, the lighting is compiled into the shader.
#[inline(always)]
pub fn lit(f: &Fragment<Vertex>, color: Rgb) -> Rgb {
    LIGHTING.shade(color, f.position, f.normal)
}

/// The hand-out's height: `kₙ` times the length of the texel's RGB, in bytes.
#[inline(always)]
pub fn height(texel: Rgba) -> f32 {
    KN * 255.0 * Vec3::from(texel.rgb).norm()
}

/// The hand-out's tangents, times its `kₕ`. They ignore uv, and `t` is not perpendicular to the normal.
#[inline(always)]
pub fn tangents(_: &Fragment<Vertex>, n: Vec3) -> [Vec3; 2] {
    let s = fast::max((n.x * n.x + n.z * n.z).sqrt(), 1e-20);
    let t = vec3(n.x * n.y / s, s, n.z * n.y / s);
    [t * KH, n.cross(&t) * KH]
}
