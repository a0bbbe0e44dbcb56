"""A Cornell scene.

Arguments: SIDE SAMPLES SEEDS FOLDER cornell|spheres
"""
import sys

from mitsuba_common import GOLD, folder, render, rgb

WHITE = [0.725, 0.71, 0.68]


def matt(label, quads, albedo):
    lines = [f"v {x} {y} {z}" for quad in quads for x, y, z in quad]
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
    "white": matt("white", [low, high, [low[3], low[2], high[2], high[1]]], WHITE),
    "red": matt("red", [[low[0], low[3], high[1], high[0]]], [0.63, 0.065, 0.05]),
    "green": matt("green", [[low[2], low[1], high[3], high[2]]], [0.14, 0.45, 0.091]),
    "lamp": matt("lamp", [lamp], [0.65] * 3),
}
scene["lamp"]["glow"] = {"type": "area", "radiance": rgb([47.8348, 38.5664, 31.0808])}
if sys.argv[5] == "cornell":
    short = block([(130, 65), (82, 225), (240, 272), (290, 114)], 165)
    tall = block([(423, 247), (265, 296), (314, 456), (472, 406)], 330)
    scene["blocks"] = matt("blocks", short + tall, WHITE)
else:
    scene["metal"] = ball([390, 100, 350], 100, **GOLD)
    scene["glass"] = ball([170, 120, 190], 90, type="dielectric", int_ior=1.5, ext_ior=1.0)
render(scene, fov=40, eye=[278, 273, -800], target=[278, 273, 0])
