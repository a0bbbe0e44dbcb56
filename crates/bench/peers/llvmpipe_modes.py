#!/usr/bin/env python3
"""Runs the yardstick's llvmpipe.py with one more piece of OpenGL state set, or with another fragment shader.

usage: llvmpipe_modes.py opaque|blend|wireframe|SHADER.frag PATH/llvmpipe.py [its arguments]
"""

import runpy
import sys
from pathlib import Path
from typing import Any

import moderngl

# SHADER.frag defines `vec3 shade()`. A trace of each varying keeps the linker from dropping its attribute.
HEAD = "#version 330\nuniform sampler2D albedo; in vec3 p, n; in vec2 t; out vec4 colour;\n"
MAIN = "void main() { colour = vec4(shade(), 1.0 + 1e-30 * (n.x + t.x)); }"

mode, sys.argv = sys.argv[1], sys.argv[2:]
create = moderngl.create_standalone_context


def create_in_mode(**settings: Any) -> Any:
    gl: Any = create(**settings)
    gl.wireframe = mode == "wireframe"
    if mode == "blend":
        gl.enable(gl.BLEND)
        gl.blend_func = gl.ONE_MINUS_DST_COLOR, gl.ONE
        gl.depth_func = "1"
    if mode.endswith(".frag"):
        link, source = gl.program, HEAD + Path(mode).read_text() + MAIN
        gl.program = lambda **stages: link(**{**stages, "fragment_shader": source})
    return gl


moderngl.create_standalone_context = create_in_mode
runpy.run_path(sys.argv[0], run_name="__main__")
