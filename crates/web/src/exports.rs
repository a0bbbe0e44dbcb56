//! The functions that `page/renderer.js` calls.
//!
//! Only numbers cross between the two. Bytes go through buffers of ours, whose addresses the script is told. A function
//! that returns `bool` says whether it succeeded, and leaves its answer or its error in the [reply](reply_address).

// For `no_mangle` alone, which is unsafe because two functions of one name would clash.
#![allow(unsafe_code)]

use std::{cell::RefCell, collections::BTreeMap, mem::take, path::PathBuf};

use raster::{Probe, Rect, Result, prelude::*};

use crate::{
    subject::Subject,
    view::{ANTIALIAS, SHADERS, SHOWS, SIDE, View},
};

#[derive(Default)]
struct State {
    /// What the script is writing to.
    input: Vec<u8>,
    files: BTreeMap<PathBuf, Vec<u8>>,
    subject: Option<Subject>,
    view: View,
    /// For each kind of anti-aliasing, so that each keeps its buffers.
    targets: [Option<(Frame, Picture)>; ANTIALIAS.len()],
    reply: Vec<u8>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Runs `work`, which appends its answer to an empty reply.
fn answer(work: impl FnOnce(&mut State) -> Result<()>) -> bool {
    STATE.with_borrow_mut(|state| {
        state.reply.clear();
        work(state).map_err(|error| state.reply = error.to_string().into()).is_ok()
    })
}

/// Where the last answer or error is.
#[unsafe(no_mangle)]
pub extern "C" fn reply_address() -> *const u8 {
    STATE.with_borrow(|state| state.reply.as_ptr())
}

/// How many bytes it has.
#[unsafe(no_mangle)]
pub extern "C" fn reply_length() -> usize {
    STATE.with_borrow(|state| state.reply.len())
}

/// Where to write `length` bytes for [`add_file`].
#[unsafe(no_mangle)]
pub extern "C" fn reserve_input(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.input = vec![0; length];
        state.input.as_mut_ptr()
    })
}

/// Keeps the input for [`open_files`]: a file's `length` bytes, and then its path.
#[unsafe(no_mangle)]
pub extern "C" fn add_file(length: usize) {
    STATE.with_borrow_mut(|state| {
        let path = String::from_utf8_lossy(&state.input.split_off(length)).into_owned();
        state.files.insert(path.into(), take(&mut state.input));
    });
}

/// Shows the model among the files that were added, or the cow if there are none. The answer is its summary.
#[unsafe(no_mangle)]
pub extern "C" fn open_files() -> bool {
    answer(|state| {
        let files = take(&mut state.files);
        let subject = if files.is_empty() { Subject::cow() } else { Subject::open(files) }?;
        state.reply = state.subject.insert(subject).summary().into();
        Ok(())
    })
}

/// Whether the model has texture coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn has_uvs() -> bool {
    STATE.with_borrow(|state| state.subject.as_ref().is_some_and(Subject::has_uvs))
}

/// Sets what [`draw`] and [`inspect`] see. A choice is given as the number of its button.
#[unsafe(no_mangle)]
pub extern "C" fn set_view(shader: usize, show: usize, yaw: f32, pitch: f32, x: f32, y: f32, z: f32) {
    let view = View { shader: SHADERS[shader], show: SHOWS[show], yaw, pitch, eye: vec3(x, y, z) };
    STATE.with_borrow_mut(|state| state.view = view);
}

/// Draws a square of the picture. The answer is its RGBA bytes, row by row.
#[unsafe(no_mangle)]
pub extern "C" fn draw(antialias: usize, x: usize, y: usize, side: usize) -> bool {
    answer(|State { subject, view, targets, reply, .. }| {
        let ((frame, picture), camera) = (target(targets, antialias)?, view.camera()?);
        Probe { show: view.show, ..Probe::default() }.render(frame, picture.into(), |pass| {
            pass.defaults().scissor(Rect { x, y, width: side, height: side });
            subject.iter().for_each(|subject| subject.draw(pass, &camera, view.shader));
        })?;
        for row in picture.packed.pixels().chunks(SIDE).skip(y).take(side) {
            reply.extend(row[x..x + side].iter().flat_map(|xrgb| (xrgb << 8 | 0xff).to_be_bytes()));
        }
        Ok(())
    })
}

/// The answer is the pixel inspector's report.
#[unsafe(no_mangle)]
pub extern "C" fn inspect(antialias: usize, x: usize, y: usize) -> bool {
    answer(|State { subject, view, targets, reply, .. }| {
        let ((frame, _), camera) = (target(targets, antialias)?, view.camera()?);
        let found = frame.inspect((x, y), |pass| {
            subject.iter().for_each(|subject| subject.draw(pass, &camera, view.shader))
        })?;
        *reply = found.to_string().into();
        Ok(())
    })
}

fn target(targets: &mut [Option<(Frame, Picture)>], antialias: usize) -> Result<&mut (Frame, Picture)> {
    Ok(match &mut targets[antialias] {
        Some(target) => target,
        none => none.insert((
            Frame::for_render(SIDE, SIDE, Rgb::BLACK, ANTIALIAS[antialias])?,
            Picture::new(SIDE, SIDE, Encoding::Linear)?,
        )),
    })
}
