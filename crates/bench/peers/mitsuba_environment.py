"""The meshes and the sky in FOLDER.

Arguments: SIDE SAMPLES SEEDS FOLDER
"""
from mitsuba_common import GOLD, folder, mi, render, rgb

# Mitsuba's panoramas have -z at their edge, and ours in their middle.
half_turn = mi.ScalarTransform4f().rotate([0, 1, 0], 180)
scene = {"sky": {"type": "envmap", "filename": str(folder / "sky.exr"), "to_world": half_turn}}
matt = [{"type": "diffuse", "reflectance": rgb(color)} for color in ([0.5, 0.5, 0.5], [0.7, 0.4, 0.3])]
for number, bsdf in enumerate(matt + [GOLD]):
    scene[f"mesh{number}"] = {"type": "ply", "filename": str(folder / f"{number}.ply"), "bsdf": bsdf}
render(scene, fov=35, eye=[3, 8, 11], target=[0, 0, 0])
