//! What a function returned, as numbers to compare and as text to show.

use raster::{Rgb, Vertex, math::*};

use crate::given::Vector;

/// Room for rounding, which differs from one right formula to another.
const TOLERANCE: f64 = 1e-3;

pub struct Outcome {
    pub numbers: Vec<f64>,
    pub text: String,
    /// How far chance may have moved each number.
    pub noise: f64,
    /// A number may also be this much lower.
    pub discount: f64,
}

impl Outcome {
    pub fn new(numbers: Vec<f64>, text: String) -> Self {
        Self { numbers, text, noise: 0.0, discount: 0.0 }
    }

    /// A description, compared by its `kind` alone.
    pub fn verdict(kind: u32, text: impl Into<String>) -> Self {
        Self::new(vec![kind.into()], text.into())
    }

    /// The `parts` in one, as `[a, b]` or `(a, b)`.
    pub fn list([open, close]: [char; 2], parts: Vec<Self>) -> Self {
        let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        let text = format!("{open}{}{close}", texts.join(", "));
        Self::new(parts.into_iter().flat_map(|part| part.numbers).collect(), text)
    }

    /// The `cells` in one, `width` to a line.
    pub fn grid(width: usize, cells: Vec<Self>) -> Self {
        let widest = cells.iter().map(|cell| cell.text.chars().count()).max().unwrap_or(0);
        let line = |row: &[Self]| {
            row.iter().map(|cell| format!("{:>widest$}", cell.text)).collect::<Vec<_>>().join(" ")
        };
        let text = cells.chunks(width).map(line).collect::<Vec<_>>().join("\n");
        Self::new(cells.into_iter().flat_map(|cell| cell.numbers).collect(), text)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.is_among(std::slice::from_ref(other))
    }

    /// Whether each number is like that in one of the `others`. Not all need be like the same one: a fill
    /// rule takes some edges and leaves others.
    pub fn is_among(&self, others: &[Self]) -> bool {
        let others = || others.iter().filter(|other| other.numbers.len() == self.numbers.len());
        let is_close = |a: f64, b: f64, noise: f64| match b.is_finite() {
            true => (a - b).abs() <= TOLERANCE * (1.0 + b.abs()) + noise,
            false => !a.is_finite(),
        };
        others().next().is_some()
            && self.numbers.iter().enumerate().all(|(i, &number)| {
                others().any(|other| {
                    [number, number + self.discount]
                        .iter()
                        .any(|&a| is_close(a, other.numbers[i], self.noise + other.noise))
                })
            })
    }
}

/// `value` as a student reads it.
pub fn show(value: impl Into<Outcome>) -> String {
    value.into().text
}

fn tuple(numbers: &[f32]) -> Outcome {
    Outcome::list(['(', ')'], numbers.iter().map(|&number| number.into()).collect())
}

fn matrix(width: usize, rows: &[f32]) -> Outcome {
    Outcome::grid(width, rows.iter().map(|&number| number.into()).collect())
}

macro_rules! outcomes {
    ($($Type:ty, |$value:pat_param| $outcome:expr;)*) => {$(
        impl From<$Type> for Outcome {
            fn from($value: $Type) -> Self {
                $outcome
            }
        }
    )*};
}

outcomes! {
    // Adding zero turns −0 into 0.
    f64, |x| Self::new(vec![x], if x.abs() < 1e7 { format!("{}", (x * 1e4).round() / 1e4 + 0.0) } else { format!("{x:.2e}") });
    f32, |x| f64::from(x).into();
    usize, |x| (x as f64).into();
    bool, |x| Self::verdict(x.into(), x.to_string());
    Vec2, |v| tuple(v.as_slice());
    Vec3, |v| tuple(v.as_slice());
    Rgb, |c| tuple(&[c.r, c.g, c.b]);
    (f32, f32, f32), |(t, u, v)| tuple(&[t, u, v]);
    Vector, |v| Self::list(['(', ')'], vec![v.x.into(), v.y.into()]);
    (Vector, Vector), |(x, v)| Self::list(['(', ')'], vec![x.into(), v.into()]);
    Mat3, |m| matrix(3, m.transpose().as_slice());
    Mat4, |m| matrix(4, m.transpose().as_slice());
    Bounds, |b| Self::verdict(0, format!("{} to {}", show(b.min), show(b.max)));
    Vertex, |v| Self::verdict(0, format!("position {}, normal {}, uv {}", show(v.position), show(v.normal), show(v.uv)));
}

impl<T: Into<Outcome> + Copy> From<&[T]> for Outcome {
    fn from(items: &[T]) -> Self {
        Self::list(['[', ']'], items.iter().map(|&item| item.into()).collect())
    }
}

impl<T: Into<Outcome> + Copy> From<[T; 3]> for Outcome {
    fn from(items: [T; 3]) -> Self {
        items[..].into()
    }
}

impl<T: Into<Outcome>> From<Option<T>> for Outcome {
    fn from(option: Option<T>) -> Self {
        let some = |outcome: Self| Self { text: format!("Some({})", outcome.text), ..outcome };
        option.map_or(Self::new(Vec::new(), "None".into()), |value| some(value.into()))
    }
}
