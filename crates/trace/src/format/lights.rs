//! `Lights` and `Background`.

use raster_scene::{Light, Result, Rgb};

use super::{Reader, record::Kind::*};
use crate::{BeamLight, DiscLight, Environment};

impl Reader<'_> {
    pub(super) fn background(&mut self) -> Result<()> {
        let record = self.record(&[("color", Color), ("environmentMap", File)])?;
        let color = record.optional_color("color");
        self.contents.environment = if record.optional_text("environmentMap").is_some() {
            let panorama = self.files.panorama(&record, "environmentMap")?;
            Environment::panorama(&panorama.map(|&texel| texel * color.unwrap_or(Rgb::WHITE)))
        } else {
            Environment::uniform(color.unwrap_or(Rgb::gray(0.5)))
        };
        Ok(())
    }

    pub(super) fn lights(&mut self) -> Result<()> {
        let kinds = ["DirectionalLight", "PointLight", "AreaLight", "SpotLight"];
        self.list("numLights", &kinds, |reader, kind, _| match kind {
            "DirectionalLight" => reader.directional_light(),
            "PointLight" => reader.point_light(),
            "AreaLight" => reader.area_light(),
            _ => reader.spot_light(),
        })
    }

    fn directional_light(&mut self) -> Result<()> {
        let record = self.record(&[("direction", Direction), ("color", Color)])?;
        self.contents.lights.push(Light::directional(record.direction("direction")?, record.color("color")?));
        Ok(())
    }

    fn point_light(&mut self) -> Result<()> {
        let record = self.record(&[("position", Vector), ("color", Color)])?;
        self.contents.lights.push(Light::point(record.vector("position")?, record.color("color")?));
        Ok(())
    }

    fn area_light(&mut self) -> Result<()> {
        let keys = [
            ("position", Vector),
            ("color", Color),
            ("normal", Direction),
            ("area", Positive),
            ("texture", File),
        ];
        let record = self.record(&keys)?;
        self.warn_of(&record, "texture", "a light's `texture` has no effect, as in the original program");
        self.contents.discs.push(DiscLight {
            center: record.vector("position")?,
            normal: record.direction("normal")?,
            // The format's name for it misleads.
            radius: record.number("area")?,
            radiance: record.color("color")?,
        });
        Ok(())
    }

    fn spot_light(&mut self) -> Result<()> {
        let record = self.record(&[
            ("position", Vector),
            ("direction", Direction),
            ("color", Color),
            ("angle", Positive),
            ("intensity", Within(0.0, f32::MAX)),
        ])?;
        let angle = record.number("angle")?;
        if angle > 6.3 {
            self.warn(
                record.place("angle"),
                "a spot light's `angle` is in radians, so this one lights all in front of it",
            );
        }
        self.contents.beams.push(BeamLight {
            position: record.vector("position")?,
            direction: record.direction("direction")?,
            intensity: record.color("color")?,
            cos_edge: (0.5 * angle).min(std::f32::consts::FRAC_PI_2).cos(),
            falloff: record.number("intensity")?,
        });
        Ok(())
    }
}
