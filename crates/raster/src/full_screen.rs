//! The full-screen pass: a wide shader for each pixel of a picture, which may read any pixel of other images.
//!
//! Its 64 lanes lie side by side in one row. So their neighbours at a fixed offset do too, and are read straight from
//! memory, with no address for each lane.

use raster_scene::{Canvas, Encoding, Image, Picture, Result, Rgb, Rgba, fast, math::*};
use rayon::prelude::*;

use crate::{
    Channels, Color, LANES, Real, Wide, inline, vectorized,
    wide::{assemble, dispatch, scatter},
};

/// So many rows are one thread's job.
const BAND: usize = 8;

/// Fills `target`, which takes this `size`, with what `shader` returns: a blur, bloom, SSAO or any other post-process.
///
/// ```
/// # use raster::prelude::*;
/// let sharp = Image::from_fn(9, 9, |x, _| Rgb::gray(if x == 4 { 3.0 } else { 0.0 }))?;
/// let mut blurred = Image::new(1, 1, Rgb::BLACK)?;
/// full_screen(&mut blurred, sharp.size(), |p| (-1..=1).map(|dx| p.read(&sharp, dx, 0)).sum::<Wide<Rgb>>() / 3.0)?;
/// assert_eq!(blurred[(3, 0)], Rgb::WHITE);
/// # Ok::<(), raster::Error>(())
/// ```
///
/// # Errors
/// As for [`Image::new`].
pub fn full_screen<T: Channels>(
    target: impl ScreenTarget<T>,
    size: (usize, usize),
    shader: impl Fn(&Span) -> Wide<T> + Sync,
) -> Result<()> {
    target.fill(size, &|span| dispatch::run(&shader, span))
}

/// [`LANES`] pixels of one row: the argument of a [`full_screen`] shader.
///
/// Whatever it reads outside an image is the nearest pixel inside.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    left: usize,
    y: usize,
    size: (usize, usize),
}

impl Span {
    /// Each pixel's centre, in pixels from the top left corner.
    pub fn pixel(&self) -> Wide<Vec2> {
        self.map(inline!(|x, y| vec2(x as f32 + 0.5, y as f32 + 0.5)))
    }

    /// The same in texture coordinates, from (0, 0) at the bottom left to (1, 1).
    pub fn uv(&self) -> Wide<Vec2> {
        let (width, height) = (self.size.0 as f32, self.size.1 as f32);
        self.map(inline!(move |x, y| vec2((x as f32 + 0.5) / width, 1.0 - (y as f32 + 0.5) / height)))
    }

    /// Runs a scalar shader on the column and row of each pixel.
    #[inline]
    pub fn map<T: Channels>(&self, shader: impl Fn(i32, i32) -> T) -> Wide<T> {
        let (left, y, last) = (self.left as i32, self.y as i32, self.size.0 as i32 - 1);
        Wide::from_fn(inline!(move |lane| shader((left + lane as i32).min(last), y)))
    }

    /// The pixels of `image` that are `dx` to the right of these and `dy` below. This is the quickest read.
    #[inline]
    pub fn read<P: Channels>(&self, image: &Image<P>, dx: i32, dy: i32) -> Wide<P> {
        let mut spare = None;
        let run = self.run(image, dx, dy, &mut spare);
        Wide::from_fn(inline!(move |lane| run[lane]))
    }

    /// The sum of each pixel's neighbours in `image`, weighted by `kernel`: a blur or an edge detector in one step.
    /// The kernel is given row by row from the top, and its middle lies on the pixel.
    pub fn convolve<P: Real>(&self, image: &Image<P>, kernel: &[impl AsRef<[f32]>]) -> Wide<P> {
        vectorized!(|_| self.weighted_sum(image, kernel))
    }

    #[inline(always)]
    fn weighted_sum<P: Real>(&self, image: &Image<P>, kernel: &[impl AsRef<[f32]>]) -> Wide<P> {
        let (mut sum, mut spare) = (Wide::<P>::ZERO, None);
        for (dy, weights) in (-(kernel.len() as i32 / 2)..).zip(kernel) {
            for (dx, &weight) in (-(weights.as_ref().len() as i32 / 2)..).zip(weights.as_ref()) {
                let run = self.run(image, dx, dy, &mut spare);
                #[allow(clippy::needless_range_loop, reason = "`lane` also counts along each row of the sum")]
                for lane in 0..LANES {
                    scatter(
                        run[lane],
                        inline!(|i, channel| sum.rows.as_mut()[i].0[lane] += channel * weight),
                    );
                }
            }
        }
        sum
    }

    /// The pixels at an offset from these. If any is outside `image`, they are put together in `spare`.
    #[inline(always)]
    fn run<'a, P: Copy>(
        &self,
        image: &'a Image<P>,
        dx: i32,
        dy: i32,
        spare: &'a mut Option<[P; LANES]>,
    ) -> &'a [P; LANES] {
        let y = (self.y as i64 + i64::from(dy)).clamp(0, image.height() as i64 - 1) as usize;
        let (row, left) =
            (&image.pixels()[y * image.width()..][..image.width()], self.left as i64 + i64::from(dx));
        match row.get(left as usize..).and_then(<[P]>::first_chunk) {
            Some(run) => run,
            None => spare.insert(run_past_edge(row, left)),
        }
    }

    /// The pixels of `image` that hold these points, which are in its pixels from its top left corner.
    #[inline]
    pub fn gather<P: Channels>(&self, image: &Image<P>, points: Wide<Vec2>) -> Wide<P> {
        points.map(inline!(|point| {
            let (x, y) = within(image, point);
            image.clamped(fast::floor_to_int(x), fast::floor_to_int(y))
        }))
    }

    /// `image` stretched over the whole picture and filtered bilinearly, for one of another size. At half the size each
    /// pixel is the mean of four. Integers are not filtered.
    #[inline]
    pub fn stretch<P: Channels>(&self, image: &Image<P>) -> Wide<P> {
        let scale =
            vec2(image.width() as f32 / self.size.0 as f32, image.height() as f32 / self.size.1 as f32);
        self.map(inline!(move |x, y| {
            let (x, y) =
                within(image, vec2((x as f32 + 0.5) * scale.x - 0.5, (y as f32 + 0.5) * scale.y - 0.5));
            let (left, top) = (fast::floor_to_int(x), fast::floor_to_int(y));
            let across =
                inline!(|y| mix(image.clamped(left, y), image.clamped(left + 1, y), x - left as f32));
            mix(across(top), across(top + 1), y - top as f32)
        }))
    }
}

#[inline(never)]
fn run_past_edge<P: Copy>(row: &[P], left: i64) -> [P; LANES] {
    let (width, mut run) = (row.len() as i64, [row[0]; LANES]);
    let (from, to) = ((-left).clamp(0, LANES as i64), (width - left).clamp(0, LANES as i64));
    if from < to {
        run[from as usize..to as usize].copy_from_slice(&row[(left + from) as usize..(left + to) as usize]);
    }
    run[to as usize..].fill(row[row.len() - 1]);
    run
}

#[inline(always)]
fn within<P>(image: &Image<P>, point: Vec2) -> (f32, f32) {
    (fast::clamp(point.x, 0.0, image.width() as f32), fast::clamp(point.y, 0.0, image.height() as f32))
}

/// `a` at `t = 0` and `b` at `t = 1`. Integers are the nearer one's.
#[inline(always)]
fn mix<P: Channels>(a: P, b: P, t: f32) -> P {
    assemble(inline!(|i| match (channel(a, i), channel(b, i)) {
        (a, b) if !P::is_flat(i) => a + (b - a) * t,
        (a, _) if t < 0.5 => a,
        (_, b) => b,
    }))
}

#[inline(always)]
fn channel<P: Channels>(value: P, wanted: usize) -> f32 {
    let mut found = 0.0;
    scatter(
        value,
        inline!(|i, channel| if i == wanted {
            found = channel
        }),
    );
    found
}

/// What [`full_screen`] can fill with values of type `T`: a `&mut Image<T>`, or for colours a `&mut Picture` or a
/// [`Canvas`].
pub trait ScreenTarget<T: Channels> {
    #[doc(hidden)]
    fn fill(self, size: (usize, usize), shader: &Shader<T>) -> Result<()>;
}

type Shader<'a, T> = dyn Fn(&Span) -> Wide<T> + Sync + 'a;

impl<T: Channels> ScreenTarget<T> for &mut Image<T> {
    fn fill(self, size: (usize, usize), shader: &Shader<T>) -> Result<()> {
        fill(self, size, shader, inline!(|value| value))
    }
}

impl<T: Channels<Color = T> + Color> ScreenTarget<T> for &mut Picture {
    fn fill(self, size: (usize, usize), shader: &Shader<T>) -> Result<()> {
        // Naming each encoding here keeps the choice out of the inner loop.
        match self.encoding {
            Encoding::Srgb => {
                fill(&mut self.packed, size, shader, inline!(|c: T| Encoding::Srgb.pack_rgba(c.into())))
            }
            Encoding::Linear => {
                fill(&mut self.packed, size, shader, inline!(|c: T| Encoding::Linear.pack_rgba(c.into())))
            }
        }
    }
}

impl<T: Channels<Color = T> + Color> ScreenTarget<T> for Canvas<'_> {
    fn fill(self, size: (usize, usize), shader: &Shader<T>) -> Result<()> {
        match self {
            Self::Bytes(picture) => picture.fill(size, shader),
            Self::Light(image) => {
                fill::<T, Rgb>(image, size, shader, inline!(|c: T| Rgba::over_black(c.into())))
            }
            Self::LightAndAlpha(image) => fill(image, size, shader, T::into),
        }
    }
}

/// Sets each pixel of `image` to `convert` of the shader's result.
fn fill<T: Channels, Q: Channels>(
    image: &mut Image<Q>,
    size @ (width, height): (usize, usize),
    shader: &Shader<T>,
    convert: impl Fn(T) -> Q + Sync,
) -> Result<()> {
    if image.size() != size {
        *image = Image::new(width, height, assemble(|_| 0.0))?;
    }
    image.pixels_mut().par_chunks_mut(width).enumerate().with_min_len(BAND).for_each(|(y, row)| {
        for (left, pixels) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
            let values = shader(&Span { left, y, size });
            vectorized!(|_| store(pixels, &values, &convert));
        }
    });
    Ok(())
}

#[inline(always)]
fn store<T: Channels, Q>(pixels: &mut [Q], values: &Wide<T>, convert: &impl Fn(T) -> Q) {
    for (lane, pixel) in (0..LANES).zip(pixels) {
        *pixel = convert(values.get(lane));
    }
}
