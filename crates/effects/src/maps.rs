//! A material's textures. Each map that is present is a stage, and one that is absent costs nothing.

use raster::{
    Lanes, Map, Material,
    brdf::Basis,
    prelude::*,
    texture::{Footprint, Linear8, Texel},
};

use crate::surface::{Place, Surfaces};

/// Where 64 fragments lie on their mesh's uv, and how textures are filtered there.
pub(crate) struct Lookup {
    pub footprints: Lanes<Footprint>,
    pub filter: Filter,
}

/// Whether `material` has any map.
pub(crate) fn has_maps(material: &Material) -> bool {
    let Material { color_map, specular_map, emission_map, .. } = material;
    let Material { alpha_map, roughness_map, metallic_map, occlusion_map, .. } = material;
    [color_map, specular_map, emission_map].iter().any(|map| map.is_some())
        || [alpha_map, roughness_map, metallic_map, occlusion_map].iter().any(|map| map.is_some())
        || material.is_bumpy()
}

impl Lookup {
    /// Multiplies each of the `surfaces`' values by its map.
    pub fn paint(&self, material: &Material, surfaces: &mut Surfaces) {
        if let Some(map) = &material.color_map {
            surfaces.tint(&self.sample(map));
        }
        if let Some(map) = &material.alpha_map {
            let texels = self.sample(map);
            surfaces.tint(&lanes!(|i| Rgb::WHITE.with_alpha(texels.get(i).alpha)));
        }
        let colors = [
            (&material.specular_map, &mut surfaces.specular),
            (&material.emission_map, &mut surfaces.emission),
        ];
        for (map, values) in colors {
            if let Some(map) = map {
                let texels = self.sample(map);
                *values = lanes!(|i| values.get(i) * texels.get(i).rgb);
            }
        }
        let numbers = [
            (&material.occlusion_map, Vec3::x(), &mut surfaces.occlusion),
            (&material.roughness_map, Vec3::y(), &mut surfaces.roughness),
            (&material.metallic_map, Vec3::z(), &mut surfaces.metallic),
        ];
        for (map, channel, values) in numbers {
            if let Some(map) = map {
                let texels = self.sample(map);
                *values = lanes!(|i| values.get(i) * Vec3::from(texels.get(i).rgb).dot(&channel));
            }
        }
    }

    /// Leans the normals as the normal map or the height map says. `handedness` is −1 where the uv is mirrored.
    pub fn bump(&self, material: &Material, handedness: &Lanes<f32>, surfaces: &mut Surfaces) {
        let leaning = if let Some(map) = &material.normal_map {
            let (texels, scale) = (self.sample(map), material.normal_scale);
            lanes!(|i| {
                let n = texels.get(i).rgb * 2.0 - 1.0;
                vec3(n.r * scale, n.g * scale, n.b)
            })
        } else if let Some(map) = &material.height_map {
            let (along_u, along_v) = (self.slope(map, Vec2::x()), self.slope(map, Vec2::y()));
            lanes!(|i| vec3(
                -along_u.get(i) * material.height_scale,
                -along_v.get(i) * material.height_scale,
                1.0
            ))
        } else {
            return;
        };
        surfaces.place = lanes!(|i| {
            let (place, local) = (surfaces.place.get(i), leaning.get(i));
            let basis = Basis::with_tangent(place.normal, surfaces.tangent.get(i));
            Place {
                normal: unit(basis.to_world(vec3(local.x, local.y * handedness.get(i), local.z))),
                ..place
            }
        });
    }

    /// How much the height rises in one texel along `axis`. It is measured across a whole pixel if that is
    /// wider, since finer bumps would only sparkle.
    fn slope(&self, map: &Map<Linear8>, axis: Vec2) -> Lanes<f32> {
        let (texture, centers) = (&map.texture, self.moved(&map.transform));
        let texel = axis.component_div(&vec2(texture.width() as f32, texture.height() as f32));
        let spans = lanes!(|i| fast::exp2(fast::max(texture.mip_level(centers.get(i)), 0.0)));
        let [before, after] = [-0.5, 0.5].map(|way: f32| {
            let shifted = lanes!(|i| Footprint {
                uv: centers.get(i).uv + texel * (way * spans.get(i)),
                ..centers.get(i)
            });
            shifted.sample(texture, self.filter)
        });
        lanes!(|i| (after.get(i).rgb.r - before.get(i).rgb.r) / spans.get(i))
    }

    /// The filtered value of `map`.
    #[inline(never)]
    pub fn sample<T: Texel<Value = Rgba>>(&self, map: &Map<T>) -> Lanes<Rgba> {
        let moved = (map.transform != Mat3::identity()).then(|| self.moved(&map.transform));
        moved.as_ref().unwrap_or(&self.footprints).sample(&map.texture, self.filter)
    }

    /// The footprints on a texture that lies on the mesh by `transform`.
    fn moved(&self, transform: &Mat3) -> Lanes<Footprint> {
        let [u, v, origin] = [0, 1, 2].map(|column| transform.column(column).xy());
        lanes!(|i| {
            let Footprint { uv, ddx, ddy } = self.footprints.get(i);
            Footprint {
                uv: u * uv.x + v * uv.y + origin,
                ddx: u * ddx.x + v * ddx.y,
                ddy: u * ddy.x + v * ddy.y,
            }
        })
    }
}
