//! Debug views: pictures of what the pipeline knows but does not normally show. Each swaps the draws' shaders for its
//! own.

use raster_scene::{Image, Rgb, fast, math::*};

use crate::{
    Channels, DepthTest, Fragment, Frame, Stencil, Wide,
    pipeline::{
        draw::{Draw, FragmentStage, Merge, join_draws},
        stats::Stats,
    },
    wide::Layout,
};

/// What [`Frame::show`] draws instead of the shaders' colours.
///
/// Normals and uv are taken from the varyings' fields called `normal` and `uv`. A draw without them is gray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Show {
    /// The depth buffer, stretched so that the nearest thing is white and the farthest dark gray.
    Depth,
    /// How many primitives cover each pixel: blue for one, then cyan, green, yellow, orange, red, and white
    /// for seven or more.
    Overdraw,
    /// The normal as a colour, `(n + 1) / 2`.
    Normals,
    /// The fractional parts of u and v, as red and green.
    Uv,
    /// The mipmap level that a texture of this size would be read from, in the colours of `Overdraw`:
    /// blue is the full size.
    Mip(usize, usize),
}

const PALETTE: [Rgb; 7] = [
    Rgb::new(0.05, 0.15, 0.9),
    Rgb::new(0.0, 0.7, 0.8),
    Rgb::new(0.1, 0.8, 0.1),
    Rgb::new(0.9, 0.9, 0.0),
    Rgb::new(1.0, 0.4, 0.0),
    Rgb::new(0.9, 0.0, 0.0),
    Rgb::WHITE,
];

fn heat(level: f32) -> Rgb {
    let level = fast::clamp(level, 0.0, 6.0);
    PALETTE[level as usize].lerp(PALETTE[level.ceil() as usize], level.fract())
}

impl Show {
    /// The picture of `draws` over a depth buffer cleared to `clear_depth`, with one sample in each pixel.
    pub(crate) fn picture(
        self,
        (width, height): (usize, usize),
        clear_depth: f32,
        draws: Vec<Draw>,
    ) -> raster_scene::Result<(Image<Rgb>, Stats)> {
        let mut frame = Frame::new(width, height)?;
        frame.clear_to(Rgb::BLACK, clear_depth);
        let mut draws: Vec<_> = draws.into_iter().filter_map(|draw| self.reshade(draw)).collect();
        join_draws(&mut draws);
        let stats = frame.run(&draws, None)?;
        let image = match self {
            Self::Depth => {
                let depths = frame.depth();
                // Under reversed Z, what is drawn has a greater depth than the background.
                let sign = if depths.pixels().iter().any(|&depth| depth > clear_depth) { -1.0 } else { 1.0 };
                let drawn =
                    depths.pixels().iter().filter(|&&depth| depth != clear_depth).map(|depth| sign * depth);
                let (near, far) =
                    drawn.fold((f32::MAX, f32::MIN), |(near, far), depth| (near.min(depth), far.max(depth)));
                let gray = |depth| 1.0 - 0.9 * fast::saturate((sign * depth - near) / (far - near));
                depths.map(|&depth| if depth != clear_depth { Rgb::gray(gray(depth)) } else { Rgb::BLACK })
            }
            Self::Overdraw => {
                frame.resolve().map(|count| if count.r > 0.0 { heat(count.r - 1.0) } else { Rgb::BLACK })
            }
            _ => frame.resolve(),
        };
        Ok((image, stats))
    }

    fn reshade(self, mut draw: Draw<'_>) -> Option<Draw<'_>> {
        let FragmentStage::Shaded { shader, merge, layout } = draw.fragment else {
            return (matches!(draw.fragment, FragmentStage::DepthOnly) && self != Self::Overdraw)
                .then_some(draw);
        };
        let (normal, uv) = (find::<Vec3>(draw.layout, "normal"), find::<Vec2>(draw.layout, "uv"));
        if self == Self::Overdraw {
            draw.input.state.depth_test(DepthTest::Always).stencil(Stencil::KEEP);
        }
        draw.fragment = FragmentStage::Shaded {
            merge: if self == Self::Overdraw { Merge::Blend } else { merge },
            layout,
            shader: Box::new(move |batch, target| {
                // The real shader still decides what is discarded.
                target.discard_only(|target| shader(batch, target));
                let color = |lane: usize| match (self, normal, uv) {
                    (Self::Overdraw, ..) => Rgb::WHITE,
                    (Self::Normals, Some(first), _) => {
                        (Rgb::from(unit(*Fragment::new(batch, first, lane))) + 1.0) * 0.5
                    }
                    (Self::Uv, _, Some(first)) => {
                        let uv = Fragment::<Vec2>::new(batch, first, lane).map(fast::fract);
                        Rgb::new(uv.x, uv.y, 0.0)
                    }
                    (Self::Mip(width, height), _, Some(first)) => {
                        let (uv, size) =
                            (Fragment::<Vec2>::new(batch, first, lane), vec2(width as f32, height as f32));
                        heat(
                            uv.ddx()
                                .component_mul(&size)
                                .norm()
                                .max(uv.ddy().component_mul(&size).norm())
                                .log2(),
                        )
                    }
                    _ => Rgb::gray(0.5),
                };
                // Speed does not matter here, and a pointer spares compiling all that for each instruction set.
                let colors = Wide::from_fn(&color as &dyn Fn(usize) -> Rgb);
                target.blend(
                    &colors.rows,
                    |(new, behind): (Rgb, Rgb)| if self == Self::Overdraw { new + behind } else { new },
                );
            }),
        };
        Some(draw)
    }
}

/// The first channel of the field called `name`, if there is one of `T`'s length.
fn find<T: Channels>(layout: Layout, name: &str) -> Option<usize> {
    let fields = layout();
    let index = fields.iter().position(|&field| field == (name, T::COUNT))?;
    Some(fields[..index].iter().map(|field| field.1).sum())
}
