//! `Lights` and `Background`.

use raster_scene::{Light, Result, Rgb};

use super::{reader::Reader, record::Kind::*};
use crate::{BeamLight, DiscLight, Environment};

pub(super) fn read_background(reader: &mut Reader) -> Result<()> {
    let record = reader.record(&[("color", Color), ("environmentMap", File)])?;
    let color = record.optional_color("color");
    reader.contents.environment = if record.optional_text("environmentMap").is_some() {
        let panorama = reader.files.panorama(&record, "environmentMap")?;
        Environment::panorama(&panorama.map(|&texel| texel * color.unwrap_or(Rgb::WHITE)))
    } else {
        Environment::uniform(color.unwrap_or(Rgb::gray(0.5)))
    };
    Ok(())
}

pub(super) fn read_lights(reader: &mut Reader) -> Result<()> {
    let kinds = ["DirectionalLight", "PointLight", "AreaLight", "SpotLight"];
    reader.list("numLights", &kinds, |reader, kind, _| match kind {
        "DirectionalLight" => read_directional_light(reader),
        "PointLight" => read_point_light(reader),
        "AreaLight" => read_area_light(reader),
        _ => read_spot_light(reader),
    })
}

fn read_directional_light(reader: &mut Reader) -> Result<()> {
    let record = reader.record(&[("direction", Direction), ("color", Color)])?;
    reader.contents.lights.push(Light::directional(record.direction("direction")?, record.color("color")?));
    Ok(())
}

fn read_point_light(reader: &mut Reader) -> Result<()> {
    let record = reader.record(&[("position", Vector), ("color", Color)])?;
    reader.contents.lights.push(Light::point(record.vector("position")?, record.color("color")?));
    Ok(())
}

fn read_area_light(reader: &mut Reader) -> Result<()> {
    let keys = [
        ("position", Vector),
        ("color", Color),
        ("normal", Direction),
        ("area", Positive),
        ("texture", File),
    ];
    let record = reader.record(&keys)?;
    reader.warn_of(&record, "texture", "a light's `texture` has no effect, as in the original program");
    reader.contents.builder.disc_light(DiscLight {
        center: record.vector("position")?,
        normal: record.direction("normal")?,
        // The format's name for it misleads.
        radius: record.number("area")?,
        radiance: record.color("color")?,
    });
    Ok(())
}

fn read_spot_light(reader: &mut Reader) -> Result<()> {
    let record = reader.record(&[
        ("position", Vector),
        ("direction", Direction),
        ("color", Color),
        ("angle", Positive),
        ("intensity", Within(0.0, f32::MAX)),
    ])?;
    let angle = record.number("angle")?;
    if angle > 6.3 {
        let message = "a spot light's `angle` is in radians, so this one lights all in front of it";
        reader.warn(record.place("angle"), message);
    }
    reader.contents.beams.push(BeamLight {
        position: record.vector("position")?,
        direction: record.direction("direction")?,
        intensity: record.color("color")?,
        cos_edge: (0.5 * angle).min(std::f32::consts::FRAC_PI_2).cos(),
        falloff: record.number("intensity")?,
    });
    Ok(())
}
