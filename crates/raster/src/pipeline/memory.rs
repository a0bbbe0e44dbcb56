//! Running out of memory. A failed allocation would abort the program, so whatever grows with the input is reserved
//! first.

use std::collections::TryReserveError;

use raster_scene::{Error, pages::ask_for_huge_pages};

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
        reserve(buffer, len - buffer.len())?;
        buffer.resize_with(len, fill);
    }
    Ok(&mut buffer[..len])
}

/// Makes room for exactly so many `more` items.
pub fn reserve<T>(buffer: &mut Vec<T>, more: usize) -> Result<(), PassError> {
    buffer.try_reserve_exact(more)?;
    ask_for_huge_pages(buffer.spare_capacity_mut());
    Ok(())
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
