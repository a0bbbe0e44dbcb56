//! The pass before tobj. It checks each line while its number is known, passes on only the geometry,
//! in the plain form that tobj reads rightly, and notes down all that tobj would lose.

use std::{
    collections::HashMap,
    fmt::Write as _,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    sync::mpsc::SyncSender,
};

use raster_scene::{Error, Result, Rgb, math::Vec3};

use super::statement::{first_word, number, statements, without_comment, words};
use crate::{
    normals::Smoothing,
    warnings::{Warnings, quote},
};

/// tobj holds 100 bytes for each face until its group ends, so a group is ended after this many.
const GROUP_FACES: usize = 1 << 18;
const KEYWORDS: [&str; 3] = ["v", "vt", "vn"];

/// Faces in a row that are drawn alike.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub faces: usize,
    /// An index into [`Notes::materials`].
    pub material: Option<usize>,
    pub smoothing: Smoothing,
}

/// What the file says beside its geometry.
#[derive(Default)]
pub(super) struct Notes {
    pub runs: Vec<Run>,
    /// For each corner of each face, which `v` it is.
    pub places: Vec<u32>,
    /// The colour of each `v`, up to the last that has one.
    pub colors: Vec<Option<Rgb>>,
    /// The line and text of each `mtllib`.
    pub libraries: Vec<(usize, String)>,
    /// The line and text of the first `usemtl` of each name.
    pub materials: Vec<(usize, String)>,
}

/// Writes the geometry of `text` to `sink`.
pub(super) fn tidy(
    text: &str,
    path: &Path,
    origin: Vec3,
    warnings: &mut Warnings,
    sink: SyncSender<String>,
) -> Result<Notes> {
    let mut pass = Pass { path, origin, warnings, line: 0, out: String::new(), state: State::default() };
    let send = |out: &mut String| {
        // This fails only if tobj has given up, and then its error is reported.
        let _ = sink.send(out.clone());
        out.clear();
    };
    for (line, statement) in statements(text) {
        pass.line = line;
        pass.statement(&statement).map_err(|message| Error::at_line(path, line, message))?;
        if pass.out.len() > 1 << 16 {
            send(&mut pass.out);
        }
    }
    pass.check_forward_indices()?;
    pass.out += &pass.state.held_faces;
    send(&mut pass.out);
    Ok(pass.state.notes)
}

struct Pass<'a> {
    path: &'a Path,
    origin: Vec3,
    warnings: &'a mut Warnings,
    line: usize,
    out: String,
    state: State,
}

#[derive(Default)]
struct State {
    notes: Notes,
    material_numbers: HashMap<String, usize>,
    /// The material and smoothing in force.
    style: Run,
    /// How many of each of the [`KEYWORDS`] there have been.
    counts: [usize; 3],
    /// For each of them, the `(line, index)` of ever larger indices that pointed past the count.
    forward: [Vec<(usize, usize)>; 3],
    /// The faces since the first such index. They are sent last, when tobj has all the vertices.
    held_faces: String,
    /// Which of the three indices the faces of tobj's current group have, and how many faces it has.
    group: ([bool; 3], usize),
    /// The current face's indices, from 1, with 0 for none.
    corners: Vec<[usize; 3]>,
}

impl Pass<'_> {
    fn statement(&mut self, statement: &str) -> Result<(), String> {
        let (keyword, rest) = first_word(statement);
        match keyword {
            "v" => self.position(rest)?,
            "vt" => self.uv(rest)?,
            "vn" => self.normal(rest),
            "f" | "fo" => self.face(rest)?,
            "s" => self.state.style.smoothing = smoothing(rest),
            "usemtl" => self.use_material(rest),
            "mtllib" => self.state.notes.libraries.push((self.line, rest.into())),
            "l" | "p" => self.warn("points and lines are not drawn"),
            "curv" | "curv2" | "surf" => {
                self.warn("curves and surfaces are not drawn; export them as a mesh")
            }
            "g" | "o" | "vp" | "cstype" | "deg" | "bmat" | "step" | "parm" | "trim" | "hole" | "scrv"
            | "sp" | "end" | "con" | "mg" | "bevel" | "c_interp" | "d_interp" | "lod" | "maplib"
            | "usemap" | "shadow_obj" | "trace_obj" | "ctech" | "stech" => {}
            _ if keyword.contains(|c: char| c.is_ascii_uppercase()) => {
                self.statement(&format!("{} {rest}", keyword.to_ascii_lowercase()))?;
            }
            // Skipping a damaged vertex would shift every later index.
            _ if keyword.trim_end_matches(|c: char| !c.is_alphabetic()).len() < keyword.len()
                && matches!(
                    keyword.split(|c: char| !c.is_alphabetic()).next(),
                    Some("v" | "vt" | "vn" | "f")
                ) =>
            {
                return Err(format!("cannot read {}; put spaces between its words", quote(statement)));
            }
            _ => self.warn(&format!("{} is not an OBJ keyword, so its lines are skipped", quote(keyword))),
        }
        Ok(())
    }

    fn warn(&mut self, message: &str) {
        self.warnings.add(Error::at_line(self.path, self.line, message));
    }

    /// Passes on a number, as it stands if tobj can read that.
    fn copy_number(&mut self, word: &str) -> Result<(), String> {
        self.out.push(' ');
        if is_short_decimal(word) || word.parse().is_ok_and(f32::is_finite) {
            self.out += word;
        } else {
            let value = number(word).map_err(|why| why + "; correct it or export the model again")?;
            self.out += &value.to_string();
        }
        Ok(())
    }

    fn end_vertex(&mut self, kind: usize) {
        self.out.push('\n');
        self.state.counts[kind] += 1;
    }

    /// `v x y z`, then perhaps a weight, which polygons ignore, or a colour.
    fn position(&mut self, rest: &str) -> Result<(), String> {
        let mut words = words(rest);
        self.out += "v";
        for origin in <[f32; 3]>::from(self.origin) {
            let word = words.next().ok_or("a vertex needs three numbers with spaces between: `v x y z`")?;
            if origin == 0.0 {
                self.copy_number(word)?;
            } else {
                let exact = word.replace(',', ".").parse().or_else(|_| number(word).map(f64::from))?;
                self.copy_number(&(exact - f64::from(origin)).to_string())?;
            }
        }
        match [words.next(), words.next(), words.next()] {
            [Some(r), Some(g), Some(b)] => {
                let colors = &mut self.state.notes.colors;
                colors.resize(self.state.counts[0], None);
                colors.push(Some(Rgb::new(number(r)?, number(g)?, number(b)?)));
            }
            [_, Some(_), None] => {
                return Err("a vertex has five numbers; write `v x y z` or `v x y z r g b`".into());
            }
            _ => {}
        }
        self.end_vertex(0);
        Ok(())
    }

    fn uv(&mut self, rest: &str) -> Result<(), String> {
        let mut words = words(rest);
        let given = [
            words.next().ok_or("a texture coordinate needs numbers: `vt u v`")?,
            words.next().unwrap_or("0"),
        ];
        self.out += "vt";
        if is_windows_nan(rest) || given.iter().any(|word| is_nan(word)) {
            self.warn("a texture coordinate is NaN; (0, 0) is used");
            self.out += " 0 0";
        } else {
            given.into_iter().try_for_each(|word| self.copy_number(word))?;
        }
        self.end_vertex(1);
        Ok(())
    }

    /// A normal that cannot be read becomes zero, and is computed later.
    fn normal(&mut self, rest: &str) {
        self.out += "vn";
        let (start, mut words) = (self.out.len(), words(rest));
        if is_windows_nan(rest)
            || !(0..3).all(|_| words.next().is_some_and(|word| self.copy_number(word).is_ok()))
        {
            self.out.replace_range(start.., " 0 0 0");
            self.warn("a normal is not three finite numbers; it is computed from the faces");
        }
        self.end_vertex(2);
    }

    fn face(&mut self, rest: &str) -> Result<(), String> {
        self.state.corners.clear();
        let mut is_plain = true;
        for word in words(rest) {
            let corner = self.corner(word)?;
            is_plain &= corner.map(|i| i > 0) == self.state.corners.first().unwrap_or(&corner).map(|i| i > 0);
            self.state.corners.push(corner);
        }
        if self.state.corners.len() < 3 {
            self.warn("a face with fewer than three corners is skipped");
            return Ok(());
        }
        if !is_plain {
            self.warn("only some corners of a face have a texture coordinate or normal, so none is used");
        }
        self.state.note_face();
        let is_held = self.state.forward.iter().any(|indices| !indices.is_empty());
        let as_it_stands =
            (is_plain && !is_held && memchr::memchr(b'#', rest.as_bytes()).is_none()).then_some(rest);
        let State { corners, group, held_faces, .. } = &mut self.state;
        write_face(if is_held { held_faces } else { &mut self.out }, corners, group, as_it_stands);
        Ok(())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&mut self, word: &str) -> Result<[usize; 3], String> {
        let malformed = || format!("{} is not a face's corner; write v, v/vt, v//vn or v/vt/vn", quote(word));
        let (mut corner, mut rest) = ([0; 3], word.as_bytes());
        for (kind, index) in corner.iter_mut().enumerate() {
            if kind == 0 || !matches!(rest, [] | [b'/', ..]) {
                *index = self.resolve(kind, take_integer(&mut rest).ok_or_else(malformed)?)?;
            }
            rest = match rest {
                [] => break,
                [b'/', after @ ..] => after,
                _ => return Err(malformed()),
            };
        }
        if rest.is_empty() { Ok(corner) } else { Err(malformed()) }
    }

    /// An index from 1. A negative one counts back from the latest vertex.
    fn resolve(&mut self, kind: usize, index: i64) -> Result<usize, String> {
        let (count, size) = (self.state.counts[kind], index.unsigned_abs() as usize);
        match index {
            0 => Err(format!("a face uses `{}` number 0, but OBJ counts from 1", KEYWORDS[kind])),
            ..0 if size > count => Err(out_of_range(kind, index, count)),
            ..0 => Ok(count + 1 - size),
            _ => {
                let forward = &mut self.state.forward[kind];
                if size > count && forward.last().is_none_or(|&(_, largest)| size > largest) {
                    forward.push((self.line, size));
                }
                Ok(size)
            }
        }
    }

    fn check_forward_indices(&mut self) -> Result<()> {
        for (kind, count) in self.state.counts.into_iter().enumerate() {
            let Some(&(line, index)) = self.state.forward[kind].iter().find(|&&(_, index)| index > count)
            else {
                continue;
            };
            let error = Error::at_line(self.path, line, out_of_range(kind, index as i64, count));
            // Some programs write all three indices even when there are no uv or no normals at all.
            if kind == 0 || count > 0 {
                return Err(error);
            }
            self.warnings.add(error);
        }
        Ok(())
    }

    fn use_material(&mut self, name: &str) {
        let State { notes, material_numbers, style, .. } = &mut self.state;
        let is_none = matches!(without_comment(name), "" | "(null)") && !name.starts_with('#');
        style.material = (!is_none).then(|| {
            *material_numbers.entry(name.into()).or_insert_with(|| {
                notes.materials.push((self.line, name.into()));
                notes.materials.len() - 1
            })
        });
    }
}

impl State {
    fn note_face(&mut self) {
        self.notes.places.extend(self.corners.iter().map(|corner| (corner[0] - 1) as u32));
        let Run { material, smoothing, .. } = self.style;
        match self.notes.runs.last_mut() {
            Some(run) if (run.material, run.smoothing) == (material, smoothing) => run.faces += 1,
            _ => self.notes.runs.push(Run { faces: 1, material, smoothing }),
        }
    }
}

/// Writes a face, in a new group if it has other indices than the last: tobj's arrays would fall out of step.
fn write_face(out: &mut String, corners: &[[usize; 3]], group: &mut ([bool; 3], usize), text: Option<&str>) {
    let form = [0, 1, 2].map(|kind| corners.iter().all(|corner| corner[kind] > 0));
    if group.0 != form || group.1 == GROUP_FACES {
        *out += "g\n";
        *group = (form, 0);
    }
    group.1 += 1;
    *out += "f ";
    match text {
        Some(text) => *out += text,
        None => corners.iter().for_each(|[v, vt, vn]| {
            let _ = match form {
                [_, true, true] => write!(out, "{v}/{vt}/{vn} "),
                [_, true, false] => write!(out, "{v}/{vt} "),
                [_, false, true] => write!(out, "{v}//{vn} "),
                [_, false, false] => write!(out, "{v} "),
            };
        }),
    }
    out.push('\n');
}

fn out_of_range(kind: usize, index: i64, count: usize) -> String {
    let keyword = KEYWORDS[kind];
    format!("a face uses `{keyword}` number {index}, but there are {count}; export the model again")
}

/// Takes a signed whole number off the front of `bytes`.
fn take_integer(bytes: &mut &[u8]) -> Option<i64> {
    let (sign, digits) = match *bytes {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let (mut value, mut count) = (0, 0);
    for digit in digits.iter().take(10).take_while(|byte| byte.is_ascii_digit()) {
        (value, count) = (10 * value + i64::from(digit - b'0'), count + 1);
    }
    *bytes = &digits[count..];
    (count > 0 && value <= i32::MAX.into()).then_some(sign * value)
}

/// Whether `word` is like `-1.25`, and so is known to be finite without working out its value.
fn is_short_decimal(word: &str) -> bool {
    let word = word.strip_prefix('-').unwrap_or(word);
    let mut others = word.bytes().filter(|byte| !byte.is_ascii_digit());
    (2..38).contains(&word.len()) && matches!((others.next(), others.next()), (None | Some(b'.'), None))
}

/// Old Windows programs print NaN as `-1.#IND`.
fn is_windows_nan(text: &str) -> bool {
    text.split_once('#').is_some_and(|(before, _)| before.ends_with('.'))
}

fn is_nan(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).get(..3).is_some_and(|start| start.eq_ignore_ascii_case("nan"))
}

fn smoothing(rest: &str) -> Smoothing {
    match words(rest).next().unwrap_or("off") {
        off if off == "0" || off.eq_ignore_ascii_case("off") => Smoothing::Flat,
        name => Smoothing::Group(name.parse().unwrap_or_else(|_| {
            let mut hasher = DefaultHasher::new();
            name.hash(&mut hasher);
            hasher.finish() as u32
        })),
    }
}
