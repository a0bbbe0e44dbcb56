"""Renders the meshes and the sky in FOLDER twice with Mitsuba 3, and prints the CPU seconds of each picture.

Arguments: SIDE SAMPLES FOLDER
"""
import sys
import time
from pathlib import Path

import mitsuba as mi

mi.set_variant("llvm_ad_rgb")
side, samples, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])


def rgb(*color):
    return {"type": "rgb", "value": list(color)}


bsdfs = [
    dict(type="diffuse", reflectance=rgb(0.5, 0.5, 0.5)),
    dict(type="diffuse", reflectance=rgb(0.7, 0.4, 0.3)),
    dict(type="roughconductor", distribution="ggx", alpha=0.25, eta=0.0, k=1.0, specular_reflectance=rgb(0.9, 0.7, 0.4)),
]
scene = {
    "type": "scene",
    "integrator": {"type": "path"},
    "camera": {
        "type": "perspective",
        "fov": 35,
        "to_world": mi.ScalarTransform4f().look_at([3, 8, 11], [0, 0, 0], [0, 1, 0]),
        "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": samples},
    },
    # Mitsuba's panoramas have -z at their edge, and ours in their middle.
    "sky": {"type": "envmap", "filename": str(folder / "sky.exr"), "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 180)},
}
for number, bsdf in enumerate(bsdfs):
    scene[f"mesh{number}"] = {"type": "ply", "filename": str(folder / f"{number}.ply"), "bsdf": bsdf}
scene = mi.load_dict(scene)

mi.Bitmap(mi.render(scene, seed=2))  # Compiling the kernel is not counted.
for seed in range(2):
    start = time.process_time()
    picture = mi.Bitmap(mi.render(scene, seed=seed))
    print(time.process_time() - start)
    picture.write(str(folder / f"{seed}.exr"))
