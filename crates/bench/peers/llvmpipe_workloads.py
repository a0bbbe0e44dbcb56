#!/usr/bin/env python3
"""Write the timing workloads into a folder: OBJ files for task3's camera, and their textures."""

import argparse
import shutil
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array: TypeAlias = NDArray[Any]
# Positions, uvs, normals and triangles.
Mesh: TypeAlias = tuple[Array, Array, Array, Array]

ASSETS = Path(__file__).parents[3] / "assets"


def blob(rng: np.random.Generator, rings: int, sectors: int) -> Mesh:
    """A lumpy unit sphere."""
    u, v = np.meshgrid(np.linspace(0, 1, sectors + 1), np.linspace(0.002, 0.998, rings + 1))
    theta, phi = np.pi * v, 2 * np.pi * u
    p = np.stack([np.sin(theta) * np.cos(phi), np.cos(theta), np.sin(theta) * np.sin(phi)], -1)
    p = p * (1 + np.sum([0.05 * np.sin(p @ rng.normal(0, 4, 3)) for _ in range(5)], 0))[..., None]
    n = np.cross(np.gradient(p, axis=1), np.gradient(p, axis=0))
    n /= np.linalg.norm(n, axis=-1, keepdims=True)
    a = (np.arange(rings)[:, None] * (sectors + 1) + np.arange(sectors)).ravel()
    b = a + sectors + 1
    faces = np.stack([a, a + 1, b, a + 1, b + 1, b], -1).reshape(-1, 3)
    return p.reshape(-1, 3), np.stack([u, v], -1).reshape(-1, 2), n.reshape(-1, 3), faces


def placed(mesh: Mesh, scale: float, offset: Array | float = 0.0) -> Mesh:
    p, uv, n, faces = mesh
    return p * scale + offset, uv, n, faces


def inside_out(mesh: Mesh) -> Mesh:
    p, uv, n, faces = mesh
    return p, uv, -n, faces[:, ::-1]


def floor(half_width: float, height: float) -> Mesh:
    """Two huge triangles that pass under and behind the camera, with a repeating texture."""
    corners = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]], float)
    p = np.insert(corners * half_width, 1, height, axis=1)
    return p, corners * 2, np.tile([0.0, 1.0, 0.0], (4, 1)), np.array([[0, 1, 2], [0, 2, 3]])


def cloud(rng: np.random.Generator, triples: int) -> Mesh:
    """Points in no order, spread over a lumpy sphere. OBJ readers keep only vertices that are in a triangle."""
    n = rng.normal(0, 1, (3 * triples, 3))
    n /= np.linalg.norm(n, axis=1, keepdims=True)
    p = n * (1 + 0.1 * np.sin(n @ rng.normal(0, 4, 3)))[:, None]
    return p, n[:, :2], n, np.arange(3 * triples).reshape(-1, 3)


def leaves(rng: np.random.Generator, count: int, size: float) -> Mesh:
    """Squares turned every way, in no order, that fill a cube. Each shows one cell of an 8x8 atlas."""
    across = rng.normal(0, 1, (count, 1, 3))
    along = np.cross(across, rng.normal(0, 1, (count, 1, 3)))
    across, along = (v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (across, along))
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    p = rng.uniform(-1, 1, (count, 1, 3)) + size * (across * corners[:, :1] + along * corners[:, 1:])
    uv = (rng.integers(0, 8, (count, 1, 2)) + corners) / 8
    faces = 4 * np.arange(count)[:, None] + [0, 1, 2, 0, 2, 3]
    return p.reshape(-1, 3), uv.reshape(-1, 2), np.cross(across, along).repeat(4, 1).reshape(-1, 3), faces.reshape(-1, 3)


def cube() -> Mesh:
    """From -1 to 1, with four vertices to each side."""
    n = np.vstack([np.eye(3), -np.eye(3)])[:, None]
    across = np.roll(n, 1, -1)
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    p = n + across * corners[:, :1] + np.cross(n, across) * corners[:, 1:]
    faces = 4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]
    return p.reshape(-1, 3), np.tile(corners, (6, 1)), n.repeat(4, 1).reshape(-1, 3), faces.reshape(-1, 3)


def cow() -> Mesh:
    """Turned round, to stand as the course's Spot does."""
    p, uv, n, faces = read_obj(ASSETS / "cow.obj")
    return p * [-1, 1, -1], uv, n * [-1, 1, -1], faces


def read_obj(path: Path) -> Mesh:
    """Reads an OBJ made of `v/vt/vn` triangles."""
    rows: dict[str, list[str]] = {"v": [], "vt": [], "vn": [], "f": []}
    with open(path) as lines:
        for line in lines:
            key, _, rest = line.partition(" ")
            if key in rows:
                rows[key].append(rest.replace("/", " "))
    v, vt, vn, f = (np.loadtxt(rows[key], ndmin=2) for key in rows)
    unique, indices = np.unique(f.astype(np.int64).reshape(-1, 3) - 1, axis=0, return_inverse=True)
    return v[unique[:, 0]], vt[unique[:, 1], :2], vn[unique[:, 2]], indices.reshape(-1, 3)


def write_obj(path: Path, meshes: list[Mesh]) -> None:
    with open(path, "w") as out:
        base = 1
        for p, uv, n, faces in meshes:
            np.savetxt(out, p, "v %.6f %.6f %.6f")
            np.savetxt(out, uv, "vt %.6f %.6f")
            np.savetxt(out, n, "vn %.5f %.5f %.5f")
            np.savetxt(out, np.repeat(faces + base, 3, axis=1), "f" + " %d/%d/%d" * 3)
            base += len(p)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(args.seed)

    colors = rng.integers(40, 255, (64, 64, 3), dtype=np.uint8)
    Image.fromarray(colors).resize((1024, 1024), Image.BICUBIC).save(args.folder / "albedo.png")
    shutil.copyfile(ASSETS / "cow.png", args.folder / "cow.png")
    workloads = {
        "small": [placed(blob(rng, 40, 75), 0.9)],
        "dense": [placed(blob(rng, 500, 1000), 1.4)],
        "crowd": [placed(blob(rng, 20, 30), 0.45, rng.uniform(-1.6, 1.6, 3)) for _ in range(200)],
        "room": [inside_out(placed(blob(rng, 16, 32), 6.0)), floor(8.0, -0.8)],
        "cloud": [placed(cloud(rng, 333_334), 1.4)],
        "foliage": [placed(leaves(rng, 20_000, 0.12), 1.3)],
        "cube": [placed(cube(), 0.01)],
        "cow": [cow()],
        "ball": [blob(rng, 8, 16)],
    }
    for name, meshes in workloads.items():
        write_obj(args.folder / f"{name}.obj", meshes)


if __name__ == "__main__":
    main()
