"""Renders a Cornell scene with Mitsuba 3, and prints the CPU seconds of each picture.

Arguments: cornell|spheres SIDE SAMPLES SEEDS FOLDER
"""
import sys
import time
from pathlib import Path

import mitsuba as mi

mi.set_variant("llvm_ad_rgb")
name, folder = sys.argv[1], Path(sys.argv[5])
side, samples, seeds = map(int, sys.argv[2:5])
WHITE = [0.725, 0.71, 0.68]


def rgb(color):
    return {"type": "rgb", "value": color}


def matt(label, quads, albedo):
    lines = ["v %f %f %f" % corner for quad in quads for corner in quad]
    for i in range(1, 4 * len(quads), 4):
        lines += [f"f {i} {i + 1} {i + 2}", f"f {i} {i + 2} {i + 3}"]
    path = folder / f"{label}.obj"
    path.write_text("\n".join(lines) + "\n")
    bsdf = {"type": "twosided", "side": {"type": "diffuse", "reflectance": rgb(albedo)}}
    return {"type": "obj", "filename": str(path), "face_normals": True, "bsdf": bsdf}


def level(corners, y):
    return [(x, y, z) for x, z in corners]


def block(corners, height):
    foot, top = level(corners, 0), level(corners, height)
    return [top] + [[foot[i - 1], foot[i], top[i], top[i - 1]] for i in range(4)]


def ball(center, radius, **bsdf):
    return {"type": "sphere", "center": center, "radius": radius, "bsdf": bsdf}


low = level([(552.8, 0), (0, 0), (0, 559.2), (549.6, 559.2)], 0)
high = level([(556, 0), (556, 559.2), (0, 559.2), (0, 0)], 548.8)
lamp = level([(343, 227), (343, 332), (213, 332), (213, 227)], 548.7)
scene = {
    "type": "scene",
    "integrator": {"type": "path"},
    "camera": {
        "type": "perspective",
        "fov": 40,
        "to_world": mi.ScalarTransform4f().look_at([278, 273, -800], [278, 273, 0], [0, 1, 0]),
        "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": samples},
    },
    "white": matt("white", [low, high, [low[3], low[2], high[2], high[1]]], WHITE),
    "red": matt("red", [[low[0], low[3], high[1], high[0]]], [0.63, 0.065, 0.05]),
    "green": matt("green", [[low[2], low[1], high[3], high[2]]], [0.14, 0.45, 0.091]),
    "lamp": matt("lamp", [lamp], [0.65] * 3),
}
scene["lamp"]["glow"] = {"type": "area", "radiance": rgb([47.8348, 38.5664, 31.0808])}
if name == "cornell":
    short = block([(130, 65), (82, 225), (240, 272), (290, 114)], 165)
    tall = block([(423, 247), (265, 296), (314, 456), (472, 406)], 330)
    scene["blocks"] = matt("blocks", short + tall, WHITE)
else:
    # An index of 0 + 1i reflects everything, which leaves only the tint.
    gold = dict(distribution="ggx", alpha=0.25, eta=0.0, k=1.0, specular_reflectance=rgb([0.9, 0.7, 0.4]))
    scene["metal"] = ball([390, 100, 350], 100, type="roughconductor", **gold)
    scene["glass"] = ball([170, 120, 190], 90, type="dielectric", int_ior=1.5, ext_ior=1.0)
scene = mi.load_dict(scene)

mi.Bitmap(mi.render(scene, seed=seeds))  # Compiling the kernel is not counted.
for seed in range(seeds):
    start = time.process_time()
    picture = mi.Bitmap(mi.render(scene, seed=seed))
    print(time.process_time() - start)
    picture.write(str(folder / f"{seed}.exr"))
