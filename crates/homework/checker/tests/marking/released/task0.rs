use raster::math::*;

pub fn turn_then_move(degrees: f32, offset: Vec2) -> Mat3 {
    Mat3::new_translation(&offset) * Mat3::new_rotation(degrees.to_radians())
}
