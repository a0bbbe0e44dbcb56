#!/usr/bin/env python3
"""Runs the yardstick's llvmpipe.py with one more piece of OpenGL state set.

usage: llvmpipe_modes.py opaque|blend|wireframe PATH/llvmpipe.py [its arguments]
"""

import runpy
import sys

import moderngl

mode, sys.argv = sys.argv[1], sys.argv[2:]
create = moderngl.create_standalone_context


def create_in_mode(**settings):
    gl = create(**settings)
    gl.wireframe = mode == "wireframe"
    if mode == "blend":
        gl.enable(gl.BLEND)
        gl.blend_func = gl.ONE_MINUS_DST_COLOR, gl.ONE
        gl.depth_func = "1"
    return gl


moderngl.create_standalone_context = create_in_mode
runpy.run_path(sys.argv[0], run_name="__main__")
