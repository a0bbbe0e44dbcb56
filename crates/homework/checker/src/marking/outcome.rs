//! What a function returned, as numbers to compare and as text to show.

use homework_framework::given::Vector;
use raster::{Rgb, Vertex, math::*};

/// Room for rounding, which differs from one right formula to another.
const TOLERANCE: f64 = 1e-3;
/// How many standard errors two means may be apart. Chance goes farther once in 150,000 times.
const DEVIATIONS: f64 = 4.5;

#[derive(Clone, Default)]
pub struct Outcome {
    pub numbers: Vec<f64>,
    pub text: String,
    /// Which sort of result it is, such as `None` or `Some`. Results of different kinds are never alike.
    pub kind: &'static str,
    /// The standard error of each number, if they are means.
    pub errors: Vec<f64>,
    /// What is wrong with it, whatever its numbers.
    pub fault: Option<String>,
    /// There are too many right results to list, so it is right unless it has a fault.
    pub is_judged: bool,
}

impl Outcome {
    pub fn new(numbers: Vec<f64>, text: String) -> Self {
        Self { numbers, text, ..Self::default() }
    }

    /// A result that has been judged by its properties.
    pub fn judged(text: impl Into<String>, fault: Option<String>) -> Self {
        Self { text: text.into(), fault, is_judged: true, ..Self::default() }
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

    pub fn is_like(&self, other: &Self, unit: f64) -> bool {
        let error = |outcome: &Self, i: usize| outcome.errors.get(i).copied().unwrap_or(0.0);
        (self.kind, self.numbers.len(), self.fault.is_some())
            == (other.kind, other.numbers.len(), other.fault.is_some())
            && self.numbers.iter().zip(&other.numbers).enumerate().all(|(i, (&a, &b))| {
                is_close(a, b, unit) || (a - b).abs() <= DEVIATIONS * error(self, i).hypot(error(other, i))
            })
    }
}

/// Whether only rounding lies between `a` and `b`, among numbers of about the size of `unit`.
pub fn is_close(a: f64, b: f64, unit: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan()) || (b.is_finite() && (a - b).abs() <= TOLERANCE * (unit + b.abs()))
}

/// `value` as a student reads it.
pub fn show(value: impl Into<Outcome>) -> String {
    value.into().text
}

/// `x` to so many significant `digits`. −0 keeps its sign, since dividing by it gives the other infinity.
pub fn rounded(x: f64, digits: usize) -> String {
    let x: f64 = format!("{x:.0$e}", digits - 1).parse().unwrap_or(x);
    match x.abs() {
        0.0 => x.to_string(),
        ..1e-6 => "0".into(),
        1e9.. => format!("{x:e}"),
        _ => x.to_string(),
    }
}

fn tuple(numbers: &[f32]) -> Outcome {
    Outcome::list(['(', ')'], numbers.iter().map(|&number| number.into()).collect())
}

fn matrix(width: usize, rows: &[f32]) -> Outcome {
    // Adding zero turns −0 into 0.
    Outcome::grid(width, rows.iter().map(|&number| (number + 0.0).into()).collect())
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
    f64, |x| Self::new(vec![x], rounded(x, 6));
    f32, |x| f64::from(x).into();
    usize, |x| (x as f64).into();
    bool, |x| Self { kind: if x { "`true`" } else { "`false`" }, ..Self::new(Vec::new(), x.to_string()) };
    Vec2, |v| tuple(v.as_slice());
    Vec3, |v| tuple(v.as_slice());
    Rgb, |c| tuple(&[c.r, c.g, c.b]);
    (f32, f32, f32), |(t, u, v)| tuple(&[t, u, v]);
    Vector, |v| Self::list(['(', ')'], vec![v.x.into(), v.y.into()]);
    (Vector, Vector), |(x, v)| Self::list(['(', ')'], vec![x.into(), v.into()]);
    Mat3, |m| matrix(3, m.transpose().as_slice());
    Mat4, |m| matrix(4, m.transpose().as_slice());
    Bounds, |b| Self::new(Vec::new(), format!("{} to {}", show(b.min), show(b.max)));
    Vertex, |v| Self::new(Vec::new(), format!("{{ position {}, normal {}, uv {} }}", show(v.position), show(v.normal), show(v.uv)));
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
        let some = |outcome: Self| Self { text: format!("Some({})", outcome.text), kind: "a hit", ..outcome };
        option.map_or(Self { kind: "`None`", ..Self::new(Vec::new(), "None".into()) }, |value| {
            some(value.into())
        })
    }
}
