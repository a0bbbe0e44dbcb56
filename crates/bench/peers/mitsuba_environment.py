"""The meshes, the sky and the view in FOLDER.

Arguments: SIDE SAMPLES SEEDS FOLDER
"""
import json

from mitsuba_common import GOLD, folder, mi, render

described = json.loads((folder / "scene.json").read_text())
# Mitsuba's panoramas have -z at their edge, and ours in their middle.
half_turn = mi.ScalarTransform4f().rotate([0, 1, 0], 180)
scene = {"sky": {"type": "envmap", "filename": str(folder / "sky.exr"), "to_world": half_turn}}
for number, paint in enumerate(described["paints"]):
    bsdf = {"type": "diffuse", "reflectance": paint} if paint else GOLD
    scene[f"mesh{number}"] = {"type": "ply", "filename": str(folder / f"{number}.ply"), "bsdf": bsdf}
render(scene, **described["view"])
