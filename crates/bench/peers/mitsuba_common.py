"""What the Mitsuba scripts share."""
import sys
import time
from pathlib import Path

import mitsuba as mi

mi.set_variant("llvm_ad_rgb")
side, samples, seeds = map(int, sys.argv[1:4])
folder = Path(sys.argv[4])


def rgb(color):
    return {"type": "rgb", "value": color}


# An index of 0 + 1i reflects everything, which leaves only the tint.
GOLD = {"type": "roughconductor", "distribution": "ggx", "alpha": 0.25, "eta": 0.0, "k": 1.0}
GOLD["specular_reflectance"] = rgb([0.9, 0.7, 0.4])


def render(contents, fov, eye, target):
    """Writes one picture for each seed into the folder, and prints the CPU seconds of each."""
    camera = {
        "type": "perspective",
        "fov": fov,
        "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
        "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": samples},
    }
    scene = mi.load_dict({"type": "scene", "integrator": {"type": "path"}, "camera": camera, **contents})
    mi.Bitmap(mi.render(scene, seed=seeds))  # Compiling the kernel is not counted.
    for seed in range(seeds):
        start = time.process_time()
        picture = mi.Bitmap(mi.render(scene, seed=seed))
        print(time.process_time() - start)
        picture.write(str(folder / f"{seed}.exr"))
