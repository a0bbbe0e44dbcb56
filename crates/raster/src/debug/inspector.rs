//! The pixel inspector: replaying one tile a triangle at a time, to see what happens in one pixel.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::report::{Fields, FragmentRecord, Inspection, Outcome};
use crate::{
    antialias::Offset,
    geometry::Topology,
    pipeline::{
        Buffers,
        binning::{lists::Entry, sort_into_tiles},
        bounds::Bounds,
        coverage::{setup::Setup, traversal::BlockTraversal},
        depth::stencil::test_and_update,
        draw::{BinnedPass, Draw, FragmentStage},
        geometry::{assemble::assembled, group::TriangleBuffer, process_vertices, vertex::Primitives},
        memory::PassError,
        output::target::Target,
        rasterizer::{TileRasterizer, Worker},
        shading::{
            interpolate::varying,
            queue::{FragmentBlock, FragmentQueue},
        },
        tile::{BLOCK, Format, TILE, block_and_lane},
    },
    vectorized,
    wide::Layout,
};

/// What `draws` do to the pixel at `(x, y)`, whose channels have `layout`.
pub fn inspect_pixel(
    format: &Format,
    draws: &[Draw],
    (x, y): (usize, usize),
    layout: Layout,
) -> Result<Inspection, PassError> {
    let buffers = &mut Buffers::default();
    let primitives = &process_vertices(format, draws, &mut buffers.vertices)?;
    let (lists, _) = sort_into_tiles(format, primitives, &mut buffers.bins)?;
    let (pass, index) = (BinnedPass { format, draws, primitives, lists }, format.tile_at(x / TILE, y / TILE));
    let (Worker { mut scratch, mut tile }, mut fragments) = (Worker::default(), Vec::<FragmentRecord>::new());
    let (mut plane, mut background) = (0, None);
    scratch.for_each_plane(pass, index, &mut tile, |rasterizer, entries| {
        for entry in entries.iter().flat_map(|entry| entry.singly()) {
            if shows_background(rasterizer, entry, (x, y)) {
                background = Some(entry.draw as usize);
            }
            for sample in 0..rasterizer.plane.samples {
                let Some(fragment) = examine(rasterizer, entry, (x, y), sample) else { continue };
                let key = |fragment: &FragmentRecord| (fragment.draw, fragment.primitive, fragment.outcome);
                match fragments.last_mut() {
                    Some(last) if sample > 0 && key(last) == key(&fragment) => last.samples.push(sample),
                    _ => fragments.push(FragmentRecord { samples: vec![plane + sample], ..fragment }),
                }
            }
            rasterizer.rasterize(&[entry]);
            rasterizer.shade();
        }
        plane += 1;
    })?;
    fragments.sort_by_key(|fragment| (fragment.draw, fragment.primitive));

    // Draws that are sorted by depth come out right only when they are drawn together.
    tile.clear();
    scratch.for_each_plane(pass, index, &mut tile, |rasterizer, entries| {
        rasterizer.rasterize(entries);
        rasterizer.shade();
    })?;
    let ending = |sample| Fields::new(layout, (0..).map(tile.sample((x, y), sample)));
    Ok(Inspection {
        pixel: (x, y),
        fragments,
        background,
        samples: (0..format.antialias.samples()).map(ending).collect(),
    })
}

/// Whether `entry` is a background that would colour any of the pixel's samples.
fn shows_background(
    TileRasterizer { pass, plane, .. }: &TileRasterizer,
    entry: Entry,
    (x, y): (usize, usize),
) -> bool {
    let (number, (block, lane)) = (entry.draw as usize, block_and_lane(x, y));
    let samples = &plane.depths[block * plane.samples..][..plane.samples];
    matches!(pass.draws[number].fragment, FragmentStage::Update { only_background: true, .. })
        && pass.primitives[number].scissor.contains((x as i32, y as i32))
        && samples.iter().any(|depths| depths.0[lane] == pass.format.clear_depth)
}

/// What drawing the one triangle of `entry` would do to one sample, if it covers it. Nothing is stored.
fn examine(
    rasterizer: &mut TileRasterizer,
    entry: Entry,
    (x, y): (usize, usize),
    sample: usize,
) -> Option<FragmentRecord> {
    let (pass, (block, lane)) = (rasterizer.pass, block_and_lane(x, y));
    let number = entry.draw as usize;
    let (draw, primitives) = (&pass.draws[number], &pass.primitives[number]);
    if matches!(draw.fragment, FragmentStage::Update { .. }) {
        return None;
    }
    let at = block * rasterizer.plane.samples + sample;
    let depth_before = rasterizer.plane.depths[at].0[lane];
    let mut stencils = rasterizer.plane.stencils.get(at).copied().unwrap_or_default();
    let mut queue = FragmentQueue::default();
    let (x, y) = (x as i32, y as i32);
    let pixel = Bounds { left: x, top: y, right: x + 1, bottom: y + 1 };
    let (mut id, mut triangle) = (0, TriangleBuffer::default());
    pass.lists.read(&entry, pass.primitives, |own, corners| {
        id = own;
        triangle.put(0, corners);
    });
    let probe = SampleProbe { primitives, pixel, offset: rasterizer.point.samples[sample], lane };
    let mut depth = vectorized!(|simd| probe.depth(simd, &triangle, rasterizer.traversal))?;
    let (block, point) = ((x / BLOCK as i32, y / BLOCK as i32), rasterizer.point.in_pixel());
    vectorized!(|simd| queue.push(probe.fragment(simd, id), block, point));
    let interpolants = &mut rasterizer.shading.interpolants;
    interpolants.load(&mut queue, primitives);

    let (mut result, mut kept) = (Fields::default(), true);
    if let FragmentStage::Shaded { shader, layout, .. } = &draw.fragment {
        let mut target = Target::new(rasterizer.plane, &mut []);
        target.captured = Some(Default::default());
        shader(interpolants, &mut target);
        let (rows, kept_rows) = target.captured?;
        result = Fields::new(*layout, rows.iter().map(|row| row.0[0]));
        kept = kept_rows.first().is_none_or(|row| row.0[0].to_bits() != 0);
        depth = kept_rows.get(1).map_or(depth, |row| raster_scene::fast::min(row.0[0], 1.0).max(-1.0));
    }
    let state = &draw.input.state;
    let passed = vectorized!(|simd| {
        state.depth_test.passes(f32x16::splat(simd, depth), f32x16::splat(simd, depth_before)).any_true()
    });
    let is_back = matches!(primitives.topology, Topology::Triangles(_)) && !interpolants.is_front(0);
    let passed_stencil = state.stencil.is_none_or(|faces| {
        vectorized!(|simd| test_and_update(simd, &faces[usize::from(is_back)], &mut stencils, 1 << lane, !0))
            != 0
    });
    let barycentric = interpolants.barycentric(0);
    let varyings =
        interpolants.corners(0, draw.input.varyings).iter().map(|corners| varying(corners, 0, barycentric));
    Some(FragmentRecord {
        draw: number,
        primitive: (id - primitives.ids.start) as usize,
        samples: Vec::new(),
        barycentric,
        depth,
        depth_before,
        outcome: match (passed, kept) {
            _ if !passed_stencil => Outcome::Stenciled,
            (false, _) => Outcome::Hidden,
            (true, false) => Outcome::Discarded,
            (true, true) => Outcome::Drawn,
        },
        varyings: Fields::new(draw.layout, varyings),
        result,
    })
}

/// One sample of one pixel, as a draw finds it.
struct SampleProbe<'a> {
    primitives: &'a Primitives<'a>,
    pixel: Bounds,
    offset: Offset,
    /// The pixel's lane in its block.
    lane: usize,
}

impl SampleProbe<'_> {
    /// The triangle's depth, if it covers the sample.
    fn depth<S: Simd>(
        &self,
        simd: S,
        triangle: &TriangleBuffer,
        traversal: &mut BlockTraversal,
    ) -> Option<f32> {
        let (state, mut found) = (&self.primitives.input.state, None);
        let points = self.primitives.topology.is_points();
        let setup = Setup::new(
            assembled(triangle.group(simd, 0), points),
            self.primitives.scissor.intersect(self.pixel),
            &[self.offset],
            state,
            points,
        );
        traversal.find(&setup, setup.live & mask32x16::from_bitmask(simd, 1));
        for span in traversal.spans() {
            setup.cover(span, true, |_, inside, depth| {
                found = inside.test(self.lane).then(|| depth[self.lane]);
            });
        }
        found
    }

    fn fragment<S: Simd>(&self, simd: S, id: u32) -> FragmentBlock<S> {
        FragmentBlock { ids: u32x16::splat(simd, id), pixels: 1 << self.lane, masks: 0 }
    }
}
