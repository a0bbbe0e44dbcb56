//! A record of the fragments that the answers make, for `--inspect` and `--show`.

use std::cell::RefCell;

use raster::{Rgb, Vertex, math::*};

/// One pixel of one primitive, as the answers made it.
#[derive(Clone, Copy, Debug)]
pub struct Recorded {
    /// Its column and row.
    pub pixel: (usize, usize),
    /// Which triangle or line it belongs to.
    pub primitive: usize,
    /// Its barycentric coordinates.
    pub barycentric: Vec3,
    /// Its depth.
    pub depth: f32,
    /// Whether it passed the z-test, if the answers have one of their own.
    pub passed: Option<bool>,
    /// What the shader was given, and how the uv changes to the next column and to the next row.
    pub varyings: Option<(Vertex, [Vec2; 2])>,
    /// Its colour.
    pub color: Rgb,
}

thread_local! {
    static RECORD: RefCell<Option<Vec<Recorded>>> = const { RefCell::new(None) };
}

/// Every fragment that `draw` makes, hidden ones too. The picture that it draws meanwhile has no z-test.
pub fn record_fragments<T>(draw: impl FnOnce() -> raster::Result<T>) -> raster::Result<Vec<Recorded>> {
    RECORD.set(Some(Vec::new()));
    let drawn = draw();
    let fragments = RECORD.take().unwrap_or_default();
    drawn.map(|_| fragments)
}

pub(super) fn is_recording() -> bool {
    RECORD.with_borrow(Option::is_some)
}

pub(super) fn record(fragment: impl FnOnce() -> Recorded) {
    RECORD.with_borrow_mut(|record| record.iter_mut().zip([fragment]).for_each(|(all, new)| all.push(new())));
}

impl Recorded {
    /// A fragment of one `color`, at this place in pixels.
    pub(super) fn flat(at: Vec2, primitive: usize, barycentric: Vec3, depth: f32, color: Rgb) -> Self {
        let pixel = (at.x as usize, at.y as usize);
        Self { pixel, primitive, barycentric, depth, passed: None, varyings: None, color }
    }
}
