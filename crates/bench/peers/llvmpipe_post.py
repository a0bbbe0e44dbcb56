#!/usr/bin/env python3
"""Times a full-screen pass over a picture with Mesa llvmpipe: one triangle, with no clear and no depth buffer."""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

VERTEX = """#version 330
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"""
HEAD = "#version 330\nuniform sampler2D picture; out vec4 colour;\n"
MAIN = "void main() { colour = vec4(shade(), 1); }"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("shader", type=Path, help="GLSL that defines `vec3 shade()`")
parser.add_argument("picture")
parser.add_argument("output")
args = parser.parse_args()

settings: dict[str, Any] = {"backend": "egl"}
gl: Any = moderngl.create_standalone_context(**settings)
assert "llvmpipe" in gl.info["GL_RENDERER"], gl.info["GL_RENDERER"]
program = gl.program(vertex_shader=VERTEX, fragment_shader=HEAD + args.shader.read_text() + MAIN)
triangle = gl.vertex_array(program, [])
picture = Image.open(args.picture).convert("RGBA")
texture = gl.texture(picture.size, 4, picture.tobytes())
texture.filter = (gl.NEAREST, gl.NEAREST)
texture.repeat_x = texture.repeat_y = False
texture.use()
target = gl.framebuffer(gl.renderbuffer(picture.size))
target.use()


def frame() -> float:
    start = time.perf_counter()
    triangle.render(vertices=3)
    gl.finish()
    return time.perf_counter() - start


frame()
Image.frombytes("RGB", picture.size, target.read()).save(args.output)
print(f"frame: median {statistics.median(frame() for _ in range(20)) * 1e3:.3f} ms")
