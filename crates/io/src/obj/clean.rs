//! The reader in front of tobj. It passes on only the geometry, in the plain form that tobj reads rightly,
//! refuses a bad line while its number is known, and keeps all that tobj would lose.

use std::{
    borrow::Cow,
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufRead, Cursor, Read},
};

use raster_scene::{Error, Result, Rgb, math::Vec3};

use super::{
    face::{Indices, KEYWORDS},
    statement::{Statements, before_comment, first_word, number, plain_number, without_comment, words},
};
use crate::{loader::Loader, mesh::normals::Smoothing, warnings::quote};

/// Bytes of text that are cleaned at a time.
const CHUNK: usize = 1 << 16;
/// tobj holds 100 bytes for each face until its group ends, so a group is ended after this many corners.
const GROUP_CORNERS: usize = 3 << 18;

/// What is in force for a face.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct FaceState {
    /// An index into [`Metadata::materials`].
    pub material: Option<usize>,
    pub smoothing: Smoothing,
    pub has_uvs: bool,
    pub has_normals: bool,
}

/// What the file says that tobj does not return.
#[derive(Default)]
pub(super) struct Metadata {
    /// The state of each run of faces, and their number.
    pub runs: Vec<(FaceState, usize)>,
    /// For each corner of each face, which `v` it is.
    pub position_ids: Vec<u32>,
    /// The colour of each `v`, up to the last that has one.
    pub colors: Vec<Option<Rgb>>,
    /// The line and text of each `mtllib`.
    pub libraries: Vec<(usize, String)>,
    /// The line and text of the first `usemtl` of each name.
    pub materials: Vec<(usize, String)>,
    /// The line of the first `l` or `p`.
    pub first_wire: Option<usize>,
}

/// Runs tobj on the cleaned `text`.
pub(super) fn parse(text: &str, loader: &mut Loader) -> Result<(Vec<tobj::Model>, Metadata)> {
    let mut reader = CleaningReader {
        statements: Statements::new(text),
        chunk: Cursor::default(),
        error: None,
        loader,
        cleaner: Cleaner::default(),
    };
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    match (tobj::load_obj_buf(&mut reader, &options, |_| Ok(Default::default())), reader.error) {
        (_, Some(error)) => Err(error),
        (Ok((groups, _)), None) => Ok((groups, reader.cleaner.metadata)),
        (Err(error), None) => Err(Error::file(loader.path, error).caused_by(error)),
    }
}

struct CleaningReader<'a, 'b> {
    statements: Statements<'a>,
    chunk: Cursor<String>,
    /// tobj would replace it by a bare "read error".
    error: Option<Error>,
    loader: &'a mut Loader<'b>,
    cleaner: Cleaner,
}

impl CleaningReader<'_, '_> {
    /// The next lines, or nothing at the end of the file.
    fn next_chunk(&mut self) -> Result<String> {
        let Self { statements, loader, cleaner, .. } = self;
        while cleaner.out.len() < CHUNK
            && let Some((line, statement)) = statements.next()
        {
            let warning = cleaner.statement(&statement, line, loader.origin);
            if let Some(warning) = warning.map_err(|fault| Error::at_line(loader.path, line, fault))? {
                loader.warnings.add(Error::at_line(loader.path, line, warning));
            }
        }
        if cleaner.out.is_empty() {
            cleaner.indices.finish(loader)?;
        }
        // Enough for every array to double, and for tobj to join the vertices of its present group.
        let (elements, corners) =
            (cleaner.indices.counts.iter().sum::<usize>(), cleaner.metadata.position_ids.len());
        loader.check_memory(16 * elements + 4 * corners + 256 * (corners - cleaner.group_start))?;
        Ok(std::mem::replace(&mut cleaner.out, String::with_capacity(2 * CHUNK)))
    }
}

impl BufRead for CleaningReader<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            self.chunk = Cursor::new(self.next_chunk().map_err(|error| {
                self.error = Some(error);
                io::ErrorKind::InvalidData
            })?);
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.chunk.consume(amount);
    }
}

impl Read for CleaningReader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}

/// What came of a statement: perhaps a warning, or else why it is refused.
type Outcome = Result<Option<Cow<'static, str>>, String>;

#[derive(Default)]
struct Cleaner {
    out: String,
    metadata: Metadata,
    indices: Indices,
    state: FaceState,
    material_numbers: HashMap<String, usize>,
    /// How many corners came before tobj's present group.
    group_start: usize,
}

impl Cleaner {
    fn statement(&mut self, statement: &str, line: usize, origin: Vec3) -> Outcome {
        let (keyword, rest) = first_word(statement);
        match keyword {
            "v" => self.position(rest, origin)?,
            "vt" => return self.uv(rest),
            "vn" => return self.normal(rest),
            "f" | "fo" => return self.face(before_comment(rest), line),
            "s" => self.state.smoothing = smoothing(rest),
            "usemtl" => self.use_material(rest, line),
            "mtllib" => self.metadata.libraries.push((line, rest.into())),
            "l" | "p" => _ = self.metadata.first_wire.get_or_insert(line),
            "curv" | "curv2" | "surf" => {
                return warn("curves and surfaces are not drawn; export them as a mesh");
            }
            "g" | "o" | "vp" | "cstype" | "deg" | "bmat" | "step" | "parm" | "trim" | "hole" | "scrv"
            | "sp" | "end" | "con" | "mg" | "bevel" | "c_interp" | "d_interp" | "lod" | "maplib"
            | "usemap" | "shadow_obj" | "trace_obj" | "ctech" | "stech" => {}
            _ if keyword.contains(|c: char| c.is_ascii_uppercase()) => {
                return self.statement(&format!("{} {rest}", keyword.to_ascii_lowercase()), line, origin);
            }
            // Skipping a damaged vertex would shift every later index.
            _ if is_run_together(keyword) => {
                return Err(format!("cannot read {}; put spaces between its words", quote(statement)));
            }
            _ => return warn(format!("{} is not an OBJ keyword, so its lines are skipped", quote(keyword))),
        }
        Ok(None)
    }

    /// Passes on a `v`, `vt` or `vn`, if its `numbers` are all finite.
    fn element(&mut self, kind: usize, numbers: &[impl AsRef<str>]) -> Result<(), String> {
        let start = self.out.len();
        self.out += KEYWORDS[kind];
        for word in numbers.iter().map(AsRef::as_ref) {
            if is_short_decimal(word) {
                self.out.extend([" ", word]);
            } else if let Err(why) = number(word) {
                self.out.truncate(start);
                return Err(why + "; correct it or export the model again");
            } else {
                self.out.extend([" ", &plain_number(word)]);
            }
        }
        self.out.push('\n');
        self.indices.counts[kind] += 1;
        Ok(())
    }

    /// `v x y z`, then perhaps a weight, which polygons ignore, or a colour.
    fn position(&mut self, rest: &str, origin: Vec3) -> Result<(), String> {
        let mut words = words(rest);
        let mut next_three = || [words.next(), words.next(), words.next()];
        let [Some(x), Some(y), Some(z)] = next_three() else {
            return Err("a vertex needs three numbers with spaces between: `v x y z`".into());
        };
        match next_three() {
            [Some(r), Some(g), Some(b)] => {
                self.metadata.colors.resize(self.indices.counts[0], None);
                self.metadata.colors.push(Some(Rgb::new(number(r)?, number(g)?, number(b)?)));
            }
            [_, Some(_), None] => {
                return Err("a vertex has five numbers; write `v x y z` or `v x y z r g b`".into());
            }
            _ => {}
        }
        if origin == Vec3::zeros() {
            return self.element(0, &[x, y, z]);
        }
        // tobj would round to a float before the origin could be subtracted.
        let relative = |word: &str, origin: f32| {
            plain_number(word)
                .parse()
                .map_or(word.into(), |exact: f64| (exact - f64::from(origin)).to_string())
        };
        self.element(0, &[relative(x, origin.x), relative(y, origin.y), relative(z, origin.z)])
    }

    fn uv(&mut self, rest: &str) -> Outcome {
        let mut words = words(rest);
        let uv = [
            words.next().ok_or("a texture coordinate needs numbers: `vt u v`")?,
            words.next().unwrap_or("0"),
        ];
        if is_windows_nan(rest) || uv.into_iter().any(is_nan) {
            self.element(1, &["0"; 2])?;
            return warn("a texture coordinate is NaN; (0, 0) is used");
        }
        self.element(1, &uv).map(|()| None)
    }

    /// A normal that cannot be read becomes zero, and is computed later.
    fn normal(&mut self, rest: &str) -> Outcome {
        let mut words = words(rest);
        if is_windows_nan(rest) || self.element(2, &[(); 3].map(|()| words.next().unwrap_or(""))).is_err() {
            self.element(2, &["0"; 3])?;
            return warn("a normal is not three finite numbers; it is computed from the faces");
        }
        Ok(None)
    }

    fn face(&mut self, rest: &str, line: usize) -> Outcome {
        let Metadata { position_ids, runs, .. } = &mut self.metadata;
        let (first, mut uvs, mut normals) = (position_ids.len(), 0, 0);
        // tobj looks up a group's vertices when the group ends.
        if first - self.group_start >= GROUP_CORNERS && !self.indices.points_ahead() {
            self.out += "g\n";
            self.group_start = first;
        }
        for word in rest.split_ascii_whitespace() {
            let (position, has_uv, has_normal) = self.indices.corner(word, line)?;
            position_ids.push(position);
            (uvs, normals) = (uvs + usize::from(has_uv), normals + usize::from(has_normal));
        }
        let corners = position_ids.len() - first;
        if corners < 3 {
            position_ids.truncate(first);
            return warn("a face with fewer than three corners is skipped");
        }
        let state = FaceState { has_uvs: uvs == corners, has_normals: normals == corners, ..self.state };
        match runs.last_mut() {
            Some((last, faces)) if *last == state => *faces += 1,
            _ => runs.push((state, 1)),
        }
        if (uvs == 0 || state.has_uvs) && (normals == 0 || state.has_normals) {
            self.out.extend(["f ", rest, "\n"]);
            return Ok(None);
        }
        self.out += "f";
        for mut parts in words(rest).map(|word| word.split('/')) {
            let [v, vt, vn] = [true, state.has_uvs, state.has_normals]
                .map(|kept| parts.next().filter(|_| kept).unwrap_or(""));
            self.out.extend([" ", v, "/", vt, "/", vn]);
        }
        self.out.push('\n');
        warn("only some corners of a face have a texture coordinate or normal, so none is used")
    }

    fn use_material(&mut self, name: &str, line: usize) {
        let is_none = matches!(without_comment(name), "" | "(null)") && !name.starts_with('#');
        self.state.material = (!is_none).then(|| {
            *self.material_numbers.entry(name.into()).or_insert_with(|| {
                self.metadata.materials.push((line, name.into()));
                self.metadata.materials.len() - 1
            })
        });
    }
}

fn warn(message: impl Into<Cow<'static, str>>) -> Outcome {
    Ok(Some(message.into()))
}

/// Whether `keyword` is one of geometry with its numbers stuck to it, as in `v1.5`.
fn is_run_together(keyword: &str) -> bool {
    let start = keyword.split(|c: char| !c.is_alphabetic()).next();
    matches!(start, Some("v" | "vt" | "vn" | "f")) && !keyword.ends_with(char::is_alphabetic)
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
