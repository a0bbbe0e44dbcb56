//! Assignments 2 and 3: from a mesh to pixels. The file reads from top to bottom, in the order of the stages.
//!
//! ```text
//! for each vertex      1 MVP
//! for each triangle    2 clipping   3 perspective divide, viewport   4 bounding box
//! for each sample      5 edge functions, fill rule   6 barycentric coordinates   7 z-test
//!                      8 perspective correction   9 fragment shader
//! for each pixel      10 SSAA resolve
//! ```
//! On the screen, x runs right and y down, and pixel (x, y) is the square from (x, y) to (x + 1, y + 1).

use raster_scene::{Image, Mesh, Result, Rgb, Vertex, math::*};

use crate::transform::normal_matrix;

/// A colour and a depth for each sample of each pixel.
#[derive(Clone, Debug)]
pub struct Framebuffer {
    /// Where a pixel's samples are, from its top left corner.
    pub offsets: Vec<Vec2>,
    /// One image for each of the `offsets`.
    pub colors: Vec<Image<Rgb>>,
    /// The z-buffer: the depth of what each sample shows, or infinity where nothing is drawn yet.
    pub depths: Vec<Image<f32>>,
    /// Whether a new depth beats the stored one. By default the smaller wins.
    pub depth_test: fn(f32, f32) -> bool,
}

/// A corner of a triangle, or of the piece of it that clipping leaves.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// In clip space. After [`Framebuffer::to_screen`]: x and y in pixels, the depth, and the same `w`.
    pub position: Vec4,
    /// Its barycentric coordinates in the whole triangle. Any attribute can be blended from these, so they are
    /// the only one that the stages carry.
    pub barycentric: Vec3,
}

/// A sample that a triangle covers, as the fragment shader sees it.
#[derive(Clone, Copy, Debug)]
pub struct Fragment {
    /// Where it is, in pixels.
    pub position: Vec2,
    /// Its perspective-correct barycentric coordinates in the triangle.
    pub barycentric: Vec3,
    /// The colour that is there so far, for a shader that blends.
    pub behind: Rgb,
}

impl Framebuffer {
    /// A black picture with samples at these `offsets`, such as a [`sample_grid`]. It fails as [`Image::new`] does.
    pub fn new(width: usize, height: usize, offsets: Vec<Vec2>) -> Result<Self> {
        let colors = vec![Image::new(width, height, Rgb::BLACK)?; offsets.len()];
        let depths = vec![Image::new(width, height, f32::INFINITY)?; offsets.len()];
        Ok(Self { offsets, colors, depths, depth_test: |new, stored| new < stored })
    }

    /// Draws a mesh. The `shader` colours one point of it, given in view space with a unit normal.
    pub fn draw_mesh(
        &mut self,
        mesh: &Mesh,
        model: Mat4,
        view: Mat4,
        projection: Mat4,
        shader: impl Fn(&Vertex) -> Rgb,
    ) {
        // 1. MVP. The shader works in view space, so its attributes stop short of the projection.
        let (mv, mvp) = (view * model, projection * view * model);
        let normals = normal_matrix(mv);
        for [a, b, c] in mesh.corners() {
            self.draw_triangle([a, b, c].map(|vertex| mvp * vertex.position.push(1.0)), |fragment| {
                let [alpha, beta, gamma] = fragment.barycentric.into();
                let position = alpha * a.position + beta * b.position + gamma * c.position;
                let normal = alpha * a.normal + beta * b.normal + gamma * c.normal;
                let uv = alpha * a.uv + beta * b.uv + gamma * c.uv;
                shader(&Vertex {
                    position: (mv * position.push(1.0)).xyz(),
                    normal: unit(normals * normal),
                    uv,
                })
            });
        }
    }

    /// Draws one triangle, whose corners are in clip space.
    pub fn draw_triangle(&mut self, triangle: [Vec4; 3], mut shader: impl FnMut(Fragment) -> Rgb) {
        // 2. Clipping leaves a convex polygon, which is a fan of triangles round its first corner.
        let polygon = clip(&triangle);
        for i in 2..polygon.len() {
            let piece = [polygon[0], polygon[i - 1], polygon[i]];
            self.fill_triangle(piece.map(|corner| self.to_screen(corner)), &mut shader);
        }
    }

    /// 3\. The perspective divide takes clip space to normalised device coordinates (NDC), from −1 to 1, and the
    /// viewport transform takes those to pixels.
    ///
    /// As on a GPU, the result snaps to 1/256 pixel. On that grid the edge functions suffer no rounding.
    pub fn to_screen(&self, corner: Corner) -> Corner {
        let (width, height) = self.colors[0].size();
        let w = corner.position.w;
        let ndc = corner.position.xyz() / w;
        let x = (1.0 + ndc.x) / 2.0 * width as f32;
        let y = (1.0 - ndc.y) / 2.0 * height as f32;
        let snap = |pixels: f32| (pixels * 256.0).round_ties_even() / 256.0;
        Corner { position: vec4(snap(x), snap(y), ndc.z, w), ..corner }
    }

    /// Shades the samples that a triangle on the screen covers, unless something nearer hides them.
    pub fn fill_triangle(&mut self, triangle: [Corner; 3], mut shader: impl FnMut(Fragment) -> Rgb) {
        let [a, b, c] = triangle.map(|corner| corner.position);
        let corners = [a.xy(), b.xy(), c.xy()];

        // 4. The bounding box, cut to the picture. (`as usize` rounds down, and takes a negative number to 0.)
        let (width, height) = self.colors[0].size();
        let (min, max) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        for y in min.y as usize..height.min(max.y.ceil() as usize) {
            for x in min.x as usize..width.min(max.x.ceil() as usize) {
                for (sample, offset) in self.offsets.iter().enumerate() {
                    // 5. Coverage.
                    let p = vec2(x as f32, y as f32) + offset;
                    if !inside_triangle(p, corners) {
                        continue;
                    }

                    // 6. Barycentric coordinates. The projection keeps planes flat, so NDC depth is linear on the
                    // screen and needs no correction: z = s₀ a.z + s₁ b.z + s₂ c.z, with s₀ = 1 − s₁ − s₂.
                    let on_screen = barycentric(p, corners);
                    let z = a.z + on_screen.y * (b.z - a.z) + on_screen.z * (c.z - a.z);

                    // 7. The z-test. Each sample keeps the nearest depth so far, so triangles may come in any order.
                    let stored = &mut self.depths[sample][(x, y)];
                    if !(self.depth_test)(z, *stored) {
                        continue;
                    }
                    *stored = z;

                    // 8. Perspective correction. Clipping may have moved the corners, so what is interpolated is their
                    // own α, β and γ in the whole triangle, by which the shader then blends any attribute.
                    let attributes = triangle.map(|corner| corner.barycentric);
                    let barycentric = interpolate(on_screen, vec3(a.w, b.w, c.w), attributes);

                    // 9. The fragment shader.
                    let color = &mut self.colors[sample][(x, y)];
                    *color = shader(Fragment { position: p, barycentric, behind: *color });
                }
            }
        }
    }

    /// 10\. The SSAA resolve: each pixel is the mean of its samples.
    ///
    /// It comes after the last triangle. Averaged any sooner, an edge would be mixed with the background rather
    /// than with what is later drawn behind it, and leave a dark seam.
    pub fn resolve(&self) -> Image<Rgb> {
        let mut image = self.colors[0].map(|_| Rgb::BLACK);
        for samples in &self.colors {
            for (pixel, &color) in samples.enumerate() {
                image[pixel] += color / self.colors.len() as f32;
            }
        }
        image
    }
}

/// The centres of an `n` by `n` grid in a pixel. 1 gives the pixel's centre, and more give SSAA.
pub fn sample_grid(n: usize) -> Vec<Vec2> {
    (0..n * n).map(|i| vec2((i % n) as f32 + 0.5, (i / n) as f32 + 0.5) / n as f32).collect()
}

/// Stage 2: the part of a triangle or a line that lies between the near and far planes (Sutherland-Hodgman).
///
/// It must come before the divide: behind the eye `w` is negative, and dividing would mirror a corner onto the
/// screen. In clip space, `−1 ≤ z / w ≤ 1` becomes two linear tests, `d = w + z ≥ 0` and `d = w − z ≥ 0`.
/// The frustum's other four sides are left to the bounding box.
///
/// Walk round the polygon, keep the corners inside, and add one where an edge from `p` to `q` crosses. `d` is
/// linear along the edge, so it is zero at `(d(q) p − d(p) q) / (d(q) − d(p))`. That rounds alike from either
/// end, so two triangles cut the edge that they share at the very same point.
pub fn clip(positions: &[Vec4]) -> Vec<Corner> {
    let corner = |(i, &position)| Corner { position, barycentric: Vec3::ith(i, 1.0) };
    let mut polygon: Vec<Corner> = positions.iter().enumerate().map(corner).collect();
    for plane in [vec4(0.0, 0.0, 1.0, 1.0), vec4(0.0, 0.0, -1.0, 1.0)] {
        let mut kept = Vec::new();
        for (i, &p) in polygon.iter().enumerate() {
            let q = polygon[(i + 1) % polygon.len()];
            let (dp, dq) = (plane.dot(&p.position), plane.dot(&q.position));
            if dp >= 0.0 {
                kept.push(p);
            }
            if (dp >= 0.0) != (dq >= 0.0) {
                kept.push(Corner {
                    position: (dq * p.position - dp * q.position) / (dq - dp),
                    barycentric: (dq * p.barycentric - dp * q.barycentric) / (dq - dp),
                });
            }
        }
        polygon = kept;
    }
    polygon
}

/// The edge function `(a − p) × (b − p)`: twice the signed area of the triangle `a b p`. It is zero on the line
/// through `a` and `b`, and positive to the right of someone who walks from `a` to `b` on the screen.
///
/// An `f64` holds the products of snapped coordinates exactly, so zero really means "on the line".
pub fn edge_function(a: Vec2, b: Vec2, p: Vec2) -> f64 {
    let [a, b, p] = [a, b, p].map(|point| point.cast::<f64>());
    (a - p).perp(&(b - p))
}

/// Stage 5: whether the triangle covers `p`. Walking round it clockwise, `p` must be to the right of every edge.
///
/// A sample exactly on an edge lies on two neighbouring triangles. If both took it, it would be blended twice;
/// if neither did, it would be a hole. By the **top-left fill rule** it belongs to the triangle whose top or
/// left edge that is. The neighbour walks the same edge the other way, so exactly one of them does.
pub fn inside_triangle(p: Vec2, [a, b, c]: [Vec2; 3]) -> bool {
    let clockwise =
        if edge_function(a, b, c) > 0.0 { [(a, b), (b, c), (c, a)] } else { [(a, c), (c, b), (b, a)] };
    clockwise.into_iter().all(|(from, to)| {
        let is_top = to.y == from.y && to.x > from.x;
        let is_left = to.y < from.y;
        let e = edge_function(from, to, p);
        e > 0.0 || (e == 0.0 && (is_top || is_left))
    })
}

/// Stage 6: the barycentric coordinates `(α, β, γ)`, for which `p = α a + β b + γ c` and `α + β + γ = 1`.
///
/// `p` cuts the triangle into three. A corner's coordinate is the share of the area that lies opposite it, which
/// is 1 at the corner, 0 on the opposite edge, and linear in between.
pub fn barycentric(p: Vec2, [a, b, c]: [Vec2; 3]) -> Vec3 {
    let areas = [edge_function(b, c, p), edge_function(c, a, p), edge_function(a, b, p)];
    areas.map(|area| (area / edge_function(a, b, c)) as f32).into()
}

/// Stage 8: **perspective-correct interpolation** of the corners' `values`, from barycentric coordinates
/// `on_screen` and each corner's clip-space `w`.
///
/// An attribute is linear on the triangle in space, but not on the screen, where the far half looks smaller.
/// Let the point have the coordinates `λᵢ` in space, and so be `Σ λᵢ Pᵢ` in clip space. Corner `i` lands on the
/// screen at `pᵢ = Pᵢ / wᵢ`, and the point at `Σ λᵢ Pᵢ / w = Σ (λᵢ wᵢ / w) pᵢ`. So its coordinates on the screen
/// are `sᵢ = λᵢ wᵢ / w`. Solve that for `λᵢ`, and find `w` from `Σ λᵢ = 1`:
/// ```text
/// λᵢ = (sᵢ / wᵢ) / Σ (sⱼ / wⱼ)
/// ```
pub fn interpolate(on_screen: Vec3, w: Vec3, values: [Vec3; 3]) -> Vec3 {
    let over_w = on_screen.component_div(&w);
    let lambda = over_w / over_w.sum();
    lambda[0] * values[0] + lambda[1] * values[1] + lambda[2] * values[2]
}
