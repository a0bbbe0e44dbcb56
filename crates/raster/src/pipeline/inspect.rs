//! Replaying one tile a triangle at a time, to see what happens in one pixel.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::{
    Pipeline, Shading,
    area::Area,
    draw::{Draw, Prepared},
    group::Collector,
    interpolate::varying,
    lists::List,
    paint::{Brushes, Painter},
    prepare,
    queue::{Patch, Queue},
    reach::Reach,
    setup::Setup,
    target::Target,
    tile::{BLOCK, TILE, Tile, locate},
};
use crate::{Fields, Hit, Inspection, Outcome, channels::Layout, simd::vectorized};

impl Pipeline {
    pub fn inspect(&mut self, draws: &[Draw], (x, y): (usize, usize), pixel_layout: Layout) -> Inspection {
        let (pass, _) = prepare(&self.format, draws, &mut self.vertices, &mut self.bins);
        let (format, runs, mut list) = (pass.format, pass.runs, List::default());
        let index = format.tile_at(x / TILE, y / TILE);
        let (mut tile, mut brushes, mut hits) = (Tile::default(), Brushes::default(), Vec::<Hit>::new());
        let planes = tile.open(format).iter_mut().zip(format.antialias.sites());
        for (number, (plane, site)) in planes.enumerate() {
            let (mut painter, room) = brushes.painter(&pass, format.tile_area(index), site, plane);
            let mut entries = list.join(runs, index);
            while let Some(&code) = entries.codes.first() {
                for sample in 0..site.samples.len() {
                    let Some(hit) = painter.foresee(&mut room.reach, code, (x, y), sample) else { continue };
                    let key = |hit: &Hit| (hit.draw, hit.primitive, hit.outcome);
                    match hits.last_mut() {
                        Some(last) if sample > 0 && key(last) == key(&hit) => last.samples.push(sample),
                        _ => hits.push(Hit { samples: vec![number + sample], ..hit }),
                    }
                }
                painter.draw(room, entries.take(1));
                painter.shade_waiting();
            }
        }
        hits.sort_by_key(|hit| (hit.draw, hit.primitive));
        let (block, lane) = locate(x, y);
        let ending = |sample| tile.strip(block / 4, sample).iter().map(|row| row.quarter(block)[lane]);
        let samples = (0..format.antialias.samples()).map(|sample| Fields::new(pixel_layout, ending(sample)));
        Inspection { pixel: (x, y), hits, samples: samples.collect() }
    }
}

impl Painter<'_> {
    /// What drawing the triangle `code` would do to one sample, if it covers it. Nothing is stored.
    fn foresee(
        &mut self,
        reach: &mut Reach,
        code: u32,
        (x, y): (usize, usize),
        sample: usize,
    ) -> Option<Hit> {
        let (id, (block, lane)) = (self.runs.id(code), locate(x, y));
        let number = Prepared::owner(self.draws, id);
        let (prepared, interpolants) = (&self.draws[number], &mut *self.interpolants);
        if let Shading::Update(_) = prepared.draw.shading {
            return None;
        }
        let pixel = Area { left: x as i32, top: y as i32, right: x as i32 + 1, bottom: y as i32 + 1 };
        let (state, before) =
            (&prepared.draw.state, self.plane.depths[block * self.plane.samples + sample].0);
        let (mut found, mut queue) = (None, Queue::default());
        vectorized!(simd => {
            let mut triangle = Collector::default();
            self.runs.collect(&[code], prepared, &mut triangle);
            // The same area as in drawing gives the very same depths.
            let setup = Setup::new(triangle.group(simd), prepared.scissor.intersect(self.area), &[self.site.samples[sample]], state);
            if setup.pixels.get(0).intersect(pixel).is_empty() {
                return;
            }
            for visit in reach.list(&setup, setup.live & mask32x16::from_bitmask(simd, 1)) {
                setup.cover(visit, true, |at, inside, depth| if at == block && inside.test(lane) {
                    found = Some((depth[lane], state.depth_test.passes(depth, f32x16::load_array(simd, before)).test(lane)));
                });
            }

            let patch = Patch { ids: u32x16::splat(simd, id), pixels: 1 << lane, masks: 0 };
            queue.push(patch, ((x / BLOCK) as i32, (y / BLOCK) as i32), self.site.in_pixel());
        });
        let (depth, passed) = found?;
        interpolants.load(&mut queue, prepared);

        let (mut result, mut kept) = (Fields::default(), true);
        if let Shading::Fragments { shade, layout, .. } = &prepared.draw.shading {
            let mut target = Target::new(self.plane, &mut [], None);
            target.witness = Some(Default::default());

            shade(interpolants, &mut target);
            let (rows, kept_rows) = target.witness?;
            result = Fields::new(*layout, rows.iter().map(|row| row.0[0]));
            kept = kept_rows.iter().all(|row| row.0[0] > 0.0);
        }
        let barycentric = interpolants.weights_at(0);
        let varyings = interpolants
            .corners(0, prepared.draw.varyings)
            .iter()
            .map(|corners| varying(corners, 0, barycentric));
        Some(Hit {
            draw: number,
            primitive: (id - prepared.ids.start) as usize,
            samples: Vec::new(),
            barycentric,
            depth,
            depth_before: before[lane],
            outcome: if !passed {
                Outcome::Hidden
            } else if kept {
                Outcome::Drawn
            } else {
                Outcome::Discarded
            },
            varyings: Fields::new(prepared.draw.layout, varyings),
            result,
        })
    }
}
