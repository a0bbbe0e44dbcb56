//! Running out of memory. A failed allocation would abort the program, so whatever grows with the input is reserved
//! first.

use std::collections::TryReserveError;

use raster_scene::Error;

/// Why a pass could not be drawn. It takes no memory to report.
#[derive(Clone, Copy, Debug)]
pub enum PassError {
    OutOfMemory,
    TooManyPrimitives,
}

impl From<TryReserveError> for PassError {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl From<PassError> for Error {
    fn from(error: PassError) -> Self {
        Self::Invalid(String::from(match error {
            PassError::OutOfMemory => {
                "there is not enough memory to draw this; use fewer vertices and triangles, a smaller picture or less anti-aliasing"
            }
            PassError::TooManyPrimitives => {
                "there are too many triangles, lines or points for one pass; split it in two"
            }
        }))
    }
}

/// The first `len` items of `buffer`, which is lengthened with `fill` if it has fewer.
#[inline]
pub fn grow<T>(buffer: &mut Vec<T>, len: usize, fill: impl FnMut() -> T) -> Result<&mut [T], PassError> {
    if buffer.len() < len {
        buffer.try_reserve_exact(len - buffer.len())?;
        buffer.resize_with(len, fill);
    }
    Ok(&mut buffer[..len])
}

/// [`Vec::push`], unless memory is short.
#[inline(always)]
pub fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), PassError> {
    if list.len() == list.capacity() {
        list.try_reserve(1)?;
    }
    list.push(item);
    Ok(())
}

/// Asks for the cache line at `place`, which is about to be used. Any address will do.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    branches::prefetch_read_data::<T, 0>(place);
}
