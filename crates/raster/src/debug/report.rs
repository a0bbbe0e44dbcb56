//! The pixel inspector's report: every primitive that covered it, and what became of each.

use std::fmt;

use raster_scene::math::*;

use crate::wide::Layout;

/// What [`Frame::inspect`](crate::Frame::inspect) found. Print it to read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The pixel's column and row.
    pub pixel: (usize, usize),
    /// The fragments of the primitives that covered it, in the order submitted.
    pub fragments: Vec<FragmentRecord>,
    /// The draw of the [`background`](crate::Pass::background), if that coloured any of its samples.
    pub background: Option<usize>,
    /// What each of its samples held in the end.
    pub samples: Vec<Fields>,
}

/// One primitive's fragment in the pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct FragmentRecord {
    /// Which of the pass's draws it belongs to, from 0.
    pub draw: usize,
    /// Which of that draw's triangles, lines or points it is, from 0.
    pub primitive: usize,
    /// The samples that it covered with this outcome.
    pub samples: Vec<usize>,
    /// Its perspective-correct barycentric coordinates.
    pub barycentric: Vec3,
    /// Its depth at the first of those samples.
    pub depth: f32,
    /// The depth that was there before.
    pub depth_before: f32,
    /// Whether it was drawn.
    pub outcome: Outcome,
    /// What its fragment shader was given.
    pub varyings: Fields,
    /// What the shader returned, or would have, before any blending. Empty for a depth-only draw.
    pub result: Fields,
}

/// What became of a fragment when its turn came. A later one may still have covered it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It failed the stencil test.
    Stenciled,
    /// It failed the depth test.
    Hidden,
    /// It passed, but its shader returned `None`.
    Discarded,
    /// It passed and was drawn.
    Drawn,
}

/// The numbers of a value, under the names of the struct fields that hold them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(pub Vec<(&'static str, Vec<f32>)>);

impl Fields {
    pub(crate) fn new(layout: Layout, mut channels: impl Iterator<Item = f32>) -> Self {
        Self(
            layout()
                .into_iter()
                .map(|(name, count)| (name, channels.by_ref().take(count).collect()))
                .collect(),
        )
    }

    /// The first field called `name`. A value that is not a struct is one field with an empty name.
    pub fn get(&self, name: &str) -> Option<&[f32]> {
        self.0.iter().find(|field| field.0 == name).map(|field| &field.1[..])
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields =
            self.0.iter().map(|(name, values)| format!("{name} {values:.4?}").trim_start().to_owned());
        write!(f, "{}", fields.collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (x, y) = self.pixel;
        writeln!(f, "pixel {x},{y}{}", if self.fragments.is_empty() { ": nothing covers it" } else { "" })?;
        for fragment in &self.fragments {
            write!(f, "  draw {}, triangle {}", fragment.draw, fragment.primitive)?;
            if self.samples.len() > 1 {
                write!(f, ", samples {:?}", fragment.samples)?;
            }
            let outcome = match fragment.outcome {
                Outcome::Stenciled => "failed the stencil test",
                Outcome::Hidden => "failed the depth test",
                Outcome::Discarded => "passed, but was discarded",
                Outcome::Drawn => "passed",
            };
            writeln!(
                f,
                "\n    depth        {:.7} against {:.7}: {outcome}",
                fragment.depth, fragment.depth_before
            )?;
            writeln!(f, "    barycentric  {:.4?}", fragment.barycentric.as_slice())?;
            for (label, fields) in [("varyings", &fragment.varyings), ("result", &fragment.result)] {
                if !fields.0.is_empty() {
                    writeln!(f, "    {label:11}  {fields}")?;
                }
            }
        }
        if let Some(draw) = self.background {
            writeln!(f, "  draw {draw}, the background, fills what is not covered")?;
        }
        let mut samples = self.samples.iter().enumerate();
        samples.try_for_each(|(i, sample)| writeln!(f, "  sample {i} ends as {sample}"))
    }
}
