//! Task 3's textured frame, through the library's public API.

use raster::{Batch, Result, prelude::*, shaders::Lighting, texture::Linear8};
use raster_bench::median;

pub const LIGHTING: Lighting<2> = Lighting {
    ambient: Rgb::gray(0.1),
    ..Lighting::new(
        vec3(0.0, 0.0, 10.0),
        [(vec3(20.0, 20.0, 20.0), Rgb::gray(500.0)), (vec3(-20.0, 20.0, 0.0), Rgb::gray(500.0))],
    )
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Opaque,
    /// Every layer is shaded, and mixed by "screen" blending.
    Blend,
    Wireframe,
    /// Opaque, with the bilinear lookup inside the fragment's closure.
    OneClosure,
    Culled,
    LessEqual,
    /// The corners of each cell of an 8x8 atlas, 5% of it, are discarded.
    Cutout,
    /// One draw for each of [`RANGES`] parts of the indices.
    Ranges,
    /// The vertices as points. This and the next two show normals as colors.
    Points,
    /// [`COPIES`] of the mesh in a lattice, with a draw for each.
    Draws,
    /// The same in one draw.
    Instanced,
}

const RANGES: usize = 200;
const COPIES: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Settings {
    pub size: (usize, usize),
    pub angle: f32,
    pub filter: Filter,
    pub antialias: Antialias,
    pub mode: Mode,
    pub frames: usize,
}

impl Settings {
    /// The yardstick's settings for a workload.
    pub fn of(workload: &str) -> Self {
        let (size, frames) =
            if ["cow", "small"].contains(&workload) { ((700, 700), 120) } else { ((1920, 1080), 20) };
        let filter = if workload == "cow" { Filter::Nearest } else { Filter::Bilinear };
        Self { size, angle: 140.0, filter, antialias: Antialias::None, mode: Mode::Opaque, frames }
    }

    /// The vertex shader for one frame, which gives view-space varyings.
    pub fn vertex_stage(&self, frame: usize) -> Result<impl Fn(&Vertex) -> (Vec4, Vertex) + Copy + use<>> {
        let lens = Camera::perspective(degrees(45.0), self.size.0 as f32 / self.size.1 as f32, 0.1, 50.0)?;
        let turn = rotation(Vec3::y_axis(), degrees(self.angle + frame as f32));
        Ok(lens.vertex_stage(translation(vec3(0.0, 0.0, -10.0)) * turn * scale(2.5)))
    }

    /// The median milliseconds for a frame of what `record` draws with a frame's number, and the first picture.
    pub fn time<'a>(
        &self,
        record: impl Fn(&mut Pass<'a, Rgb>, usize) -> Result<()> + Sync,
    ) -> Result<(f64, Picture)> {
        let mut frame = Frame::new(self.size.0, self.size.1)?.antialias(self.antialias)?;
        let mut picture = Picture::new(1, 1, Encoding::Linear)?;
        let mut draw = |number, picture: &mut Picture| {
            let mut recorded = Ok(());
            frame.render(picture, |pass| recorded = record(pass, number));
            recorded
        };
        draw(0, &mut picture)?;
        let first = picture.clone();
        Ok((median(self.frames, |number| draw(number, &mut picture))?, first))
    }
}

pub struct Scene {
    pub mesh: Mesh,
    pub albedo: Texture<Linear8>,
}

impl Scene {
    pub fn time(&self, settings: Settings) -> Result<(f64, Picture)> {
        let Self { mesh, albedo } = self;
        let offsets: &Vec<_> = &(0..COPIES).map(lattice).collect();
        settings.time(|pass, frame| {
            let place = settings.vertex_stage(frame)?;
            let geometry =
                if settings.mode == Mode::Wireframe { Geometry::wireframe(mesh, 1.0) } else { mesh.into() };
            let staged = move |batch: &Batch<Vertex>| {
                let colors = batch.sample(albedo, settings.filter, |v| v.uv);
                batch.map(|f| lit(f, colors.get(f.lane()).rgb))
            };
            let screen = |new: Rgb, behind: Rgb| new.map(fast::saturate) * (Rgb::WHITE - behind) + behind;
            let cutout = move |batch: &Batch<Vertex>| {
                let colors = batch.sample(albedo, settings.filter, |v| v.uv);
                batch.map(|f| {
                    let (x, y) = (fast::fract(8.0 * f.uv.x) - 0.5, fast::fract(8.0 * f.uv.y) - 0.5);
                    (x * x + y * y <= 0.36).then_some(lit(f, colors.get(f.lane()).rgb))
                })
            };
            match (settings.mode, settings.filter) {
                (Mode::Ranges, _) => {
                    for range in mesh.triangles.chunks(mesh.triangles.len().div_ceil(RANGES)) {
                        pass.draw_batches(Geometry::triangles(&mesh.vertices, range), place, staged);
                    }
                    return Ok(());
                }
                (Mode::Draws, _) => {
                    for &offset in offsets {
                        pass.draw(mesh, move |v| place(&moved(v, offset)), shaders::normal);
                    }
                    return Ok(());
                }
                (Mode::Instanced, _) => pass.draw(
                    Geometry::instanced(mesh, COPIES),
                    move |v| place(&moved(v, offsets[v.instance_id])),
                    shaders::normal,
                ),
                (Mode::Points, _) => pass.draw(Geometry::points(&mesh.vertices, 1.0), place, shaders::normal),
                (Mode::Culled, _) => pass.draw_batches(geometry, place, staged).cull(Cull::Back),
                (Mode::LessEqual, _) => {
                    pass.draw_batches(geometry, place, staged).depth_test(DepthTest::LessEqual)
                }
                (Mode::Cutout, _) => pass.draw_batches(geometry, place, cutout),
                (Mode::Blend, _) => {
                    pass.draw_batches_blended(geometry, place, staged, screen).depth_test(DepthTest::Always)
                }
                (_, Filter::Nearest) => pass.draw(geometry, place, |f| lit(f, albedo.nearest(f.uv).rgb)),
                (Mode::OneClosure, _) => pass.draw(geometry, place, |f| lit(f, albedo.bilinear(f.uv).rgb)),
                _ => pass.draw_batches(geometry, place, staged),
            };
            Ok(())
        })
    }

    /// The picture of [`Mode::Draws`], from one mesh that holds all the copies.
    pub fn time_merged(&self, settings: Settings) -> Result<(f64, Picture)> {
        let mut merged = Mesh::default();
        (0..COPIES).map(lattice).for_each(|offset| merged.append(self.mesh.map(|v| moved(v, offset))));
        settings.time(|pass, frame| {
            pass.draw(&merged, settings.vertex_stage(frame)?, shaders::normal);
            Ok(())
        })
    }
}

fn lattice(copy: usize) -> Vec3 {
    vec3((copy % 50) as f32, (copy / 50 % 40) as f32, (copy / 2000) as f32).add_scalar(-22.0) * 0.05
}

fn moved(vertex: &Vertex, offset: Vec3) -> Vertex {
    Vertex { position: vertex.position + offset, ..*vertex }
}

#[inline(always)]
fn lit(f: &Fragment<Vertex>, color: Rgb) -> Rgb {
    LIGHTING.shade(color, f.position, f.normal)
}
