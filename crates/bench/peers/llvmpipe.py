#!/usr/bin/env python3
"""Draws task3's `texture` scene with Mesa llvmpipe, and times it.

A frame is clear, draw, resolve and finish. Loading, shader compilation and read-back are not timed. The model turns
one degree a frame, as with `task3 --frames`, and the picture written is the first frame's.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from llvmpipe_workloads import Array, read_obj
from PIL import Image

MODES = {
    "opaque": "one plain draw",
    "blend": "every layer, mixed by screen blending",
    "wireframe": "the triangles' edges",
    "culled": "without back faces",
    "lessequal": "with that depth test",
    "cutout": "discarding the corners of each cell of an 8x8 atlas",
    "ranges": "as 200 ranges of the indices",
    "points": "the vertices",
    "draws": "100,000 copies, a draw for each",
    "instanced": "the same copies in one draw",
    "herd": "5,000 small copies, most of them out of view or behind a large one",
}
RANGES, COPIES = 200, 100_000
# The position and size of each copy.
HERD = [(i % 50 * 0.4 - 9.8, -0.6, 3.3 - i // 50 * 0.4, 0.15) for i in range(5000)] + [(0.0, 0.0, -7.0, 6.0)]

VERTEX = """#version 330
uniform mat4 model_view, projection;
uniform int copy;
uniform vec4 place;
in vec3 position, normal; in vec2 uv;
out vec3 p, n; out vec2 t;
vec3 lattice(int i) { return (vec3(i % 50, i / 50 % 40, i / 2000) - 22.0) * 0.05; }
void main() {
    vec4 eye_space = model_view * vec4(POSITION, 1);
    p = eye_space.xyz; n = mat3(model_view) * normal; t = uv;
    gl_Position = projection * eye_space;
}"""
POSITIONS = {
    "draws": "position + lattice(copy)",
    "instanced": "position + lattice(gl_InstanceID)",
    "herd": "position * place.w + place.xyz",
}

# Each fragment shader defines `vec3 shade()`.
HEAD = "#version 330\nuniform sampler2D albedo; in vec3 p, n; in vec2 t; out vec4 color;\n"
CUTOUT = "vec2 d = fract(8.0 * t) - 0.5; if (dot(d, d) > 0.36) discard;"

BLINN_PHONG = """
vec3 blinn_phong(vec3 at, float intensity, vec3 kd, vec3 N, vec3 V) {
    vec3 d = at - p; float r2 = dot(d, d); vec3 L = d * inversesqrt(r2);
    float highlight = pow(max(dot(N, normalize(L + V)), 0.0), 150.0);
    return (kd * max(dot(N, L), 0.0) + 0.7937 * highlight) * intensity / r2;
}"""
TWO_LIGHTS = """
vec3 shade() {
    vec3 kd = texture(albedo, t).rgb, N = normalize(n), V = normalize(vec3(0, 0, 10) - p);
    return 0.1 + blinn_phong(vec3(20, 20, 20), 500.0, kd, N, V) + blinn_phong(vec3(-20, 20, 0), 500.0, kd, N, V);
}"""
MANY_LIGHTS = """
uniform vec4 lights[64];
uniform int count;
vec3 shade() {
    vec3 kd = texture(albedo, t).rgb, N = normalize(n), V = normalize(vec3(0, 0, 10) - p), sum = vec3(0.1);
    for (int i = 0; i < count; i++) sum += blinn_phong(lights[i].xyz, lights[i].w, kd, N, V);
    return sum;
}"""
NORMALS = "vec3 shade() { return normalize(n) * 0.5 + 0.5; }"
HEADLIGHT = "vec3 shade() { return vec3(0.8 * max(normalize(gl_FrontFacing ? n : -n).z, 0.0)); }"


def model_view(degrees: float) -> Array:
    c, s = 2.5 * np.cos(np.radians(degrees)), 2.5 * np.sin(np.radians(degrees))
    return np.array([[c, 0, s, 0], [0, 2.5, 0, 0], [-s, 0, c, -10], [0, 0, 0, 1]], "f4")


def projection(aspect: float, near: float = 0.1, far: float = 50.0) -> Array:
    f = 1 / np.tan(np.radians(45) / 2)
    depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
    return np.array([[f / aspect, 0, 0, 0], [0, f, 0, 0], depth, [0, 0, -1, 0]], "f4")


def ring_of_lights(count: int) -> Array:
    """Those of examples/lights.rs, as position and intensity."""
    a = 2 * np.pi * np.arange(64) / count
    return np.stack([20 * np.cos(a), np.full(64, 20), 20 * np.sin(a), np.full(64, 1000 / count)], 1).astype("f4")


def compile_program(gl: Any, args: argparse.Namespace) -> Any:
    if args.shader:
        shade = args.shader.read_text()
    elif args.mode in ("points", "draws", "instanced"):
        shade = NORMALS
    elif args.mode == "herd":
        shade = HEADLIGHT
    else:
        shade = BLINN_PHONG + (MANY_LIGHTS if args.lights else TWO_LIGHTS)
    discard = CUTOUT if args.mode == "cutout" else ""
    program = gl.program(
        vertex_shader=VERTEX.replace("POSITION", POSITIONS.get(args.mode, "position")),
        fragment_shader=f"{HEAD}{shade}\nvoid main() {{ {discard} color = vec4(shade(), 1); }}",
    )
    if args.lights:
        program["lights"].write(ring_of_lights(args.lights).tobytes())
        program["count"].value = args.lights
    return program


def load_mesh(gl: Any, program: Any, path: Path, indexed: bool) -> Any:
    positions, uvs, normals, triangles = read_obj(path)
    vertices = gl.buffer(np.hstack([positions, normals, uvs]).astype("f4").tobytes())
    # The linker drops an attribute that the shader never uses.
    sizes = {"position": 3, "normal": 3, "uv": 2}
    used = [name for name in sizes if name in program]
    layout = " ".join(f"{size}f" if name in used else f"{size}x4" for name, size in sizes.items())
    indices = gl.buffer(triangles.astype("u4").tobytes()) if indexed else None
    return gl.vertex_array(program, [(vertices, layout, *used)], indices)


def bind_texture(gl: Any, path: Path, filter_name: str) -> None:
    picture = Image.open(path).convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    texture = gl.texture(picture.size, 4, picture.tobytes())
    if filter_name == "trilinear":
        texture.build_mipmaps()
    else:
        texture.filter = (gl.NEAREST if filter_name == "nearest" else gl.LINEAR,) * 2
    texture.use()


def set_state(gl: Any, mode: str) -> None:
    gl.enable(gl.DEPTH_TEST)
    gl.depth_func = {"blend": "1", "lessequal": "<="}.get(mode, "<")
    gl.wireframe = mode == "wireframe"
    if mode == "blend":
        gl.enable(gl.BLEND)
        gl.blend_func = gl.ONE_MINUS_DST_COLOR, gl.ONE
    if mode == "culled":
        gl.enable(gl.CULL_FACE)


def draw(mesh: Any, mode: str) -> None:
    if mode == "ranges":
        length = 3 * -(-mesh.vertices // (3 * RANGES))
        for first in range(0, mesh.vertices, length):
            mesh.render(vertices=min(length, mesh.vertices - first), first=first)
    elif mode == "draws":
        copy = mesh.program["copy"]
        for number in range(COPIES):
            copy.value = number
            mesh.render()
    elif mode == "herd":
        place = mesh.program["place"]
        for copy in HERD:
            place.value = copy
            mesh.render()
    elif mode == "points":
        mesh.render(moderngl.POINTS)
    else:
        mesh.render(instances=COPIES if mode == "instanced" else 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--texture", type=Path, required=True)
    parser.add_argument("--size", default="700x700")
    parser.add_argument("--aa", choices=["none", "msaa4"], default="none")
    parser.add_argument("--filter", choices=["nearest", "bilinear", "trilinear"], default="bilinear")
    parser.add_argument("--mode", choices=MODES, default="opaque", help="; ".join(map(": ".join, MODES.items())))
    shading = parser.add_mutually_exclusive_group()
    shading.add_argument("--shader", type=Path, help="GLSL that defines `vec3 shade()`")
    shading.add_argument("--lights", type=int, choices=range(1, 65), metavar="N", help="as in examples/lights.rs")
    parser.add_argument("--angle", type=float, default=140)
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--output")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    width, height = map(int, args.size.split("x"))
    settings: dict[str, Any] = {"backend": "egl"}
    gl: Any = moderngl.create_standalone_context(**settings)
    assert "llvmpipe" in gl.info["GL_RENDERER"], gl.info["GL_RENDERER"]
    program = compile_program(gl, args)
    # A point halfway between two rows takes the one that comes first in memory, which for raster is the upper.
    top_first = args.mode == "points"
    flip = np.diag(np.array([1, -1 if top_first else 1, 1, 1], "f4"))
    program["projection"].write((flip @ projection(width / height)).T.tobytes())
    mesh = load_mesh(gl, program, args.model, indexed=args.mode != "points")
    bind_texture(gl, args.texture, args.filter)
    set_state(gl, args.mode)
    samples = 4 if args.aa == "msaa4" else 0
    target = gl.simple_framebuffer((width, height), samples=samples)
    resolved = gl.framebuffer(gl.renderbuffer((width, height))) if samples else target

    def frame(degrees: float) -> float:
        start = time.perf_counter()
        target.use()
        target.clear(0, 0, 0, 1)
        program["model_view"].write(model_view(degrees).T.tobytes())
        draw(mesh, args.mode)
        if samples:
            gl.copy_framebuffer(resolved, target)
        gl.finish()
        return time.perf_counter() - start

    frame(args.angle)
    if args.output:
        pixels = Image.frombytes("RGB", (width, height), resolved.read())
        (pixels if top_first else pixels.transpose(Image.Transpose.FLIP_TOP_BOTTOM)).save(args.output)
    times = [frame(args.angle + i) for i in range(args.frames)]
    print(gl.info["GL_VERSION"], "|", gl.info["GL_RENDERER"])
    print(f"frame: median {statistics.median(times) * 1e3:.3f} ms, min {min(times) * 1e3:.3f} ms")


if __name__ == "__main__":
    main()
