"""The scenes, and rays that each have one right answer in them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.rays.arithmetic import CULL_BACK, CULL_FRONT, FORCE_OPAQUE, RAY, Hit, Triangles
from glsl_job.bvh import Instance, Matrix, Scene
from glsl_job.inputs import Generators
from glsl_job.meshes import torus


def rows_of(matrix: NDArray[Any]) -> Matrix:
    return tuple(map(tuple, matrix[:3].tolist()))


def placed(instance: Instance, random: np.random.Generator) -> Instance:
    """Turned, stretched and moved, but not mirrored, which would swap front and back."""
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    matrix = np.eye(4)
    matrix[:3, :3] = turn * np.linalg.det(turn) * random.uniform(0.6, 1.2, 3)
    matrix[:3, 3] = random.uniform(-1, 1, 3)
    return replace(instance, to_world=rows_of(matrix), to_object=rows_of(np.linalg.inv(matrix)))


def make_scene(name: str) -> Scene:
    make, random = Generators("rays", Path()), np.random.default_rng(1)
    if name == "strewn":
        return make.triangles(4096, 0.1)
    mesh = torus()
    corners = np.array(mesh.streams["position"]).reshape(-1, 4)[mesh.indices, :3].reshape(-1, 3, 3)
    ring, cloud = Instance(tuple(map(rows_of, corners))), make.triangles(300).instances[0]
    instances = [
        placed(replace(shape, mask=1 << number % 3, opaque=number < 4), random)
        for number, shape in enumerate((ring, cloud) * 3)
    ]
    return Scene(tuple(instances), half_boxes=name == "half_boxes")


def random_ray(number: int, random: np.random.Generator) -> Any:
    """From inside the scene or outside it. One in eight runs along an axis."""
    ray = np.zeros((), RAY)
    ray["origin"], aim = random.uniform(-2, 2, 3), random.uniform(-1, 1, 3)
    if number % 8 == 0:
        along = np.arange(3) == random.integers(3)
        ray["origin"] = np.where(along, ray["origin"], aim)
    heading = aim.astype(np.float32) - ray["origin"]
    ray["direction"] = heading / np.linalg.norm(heading) * random.uniform(0.5, 2)
    ray["least"], ray["most"] = random.choice([0, 0, 1]), random.choice([2, 100, 100])
    ray["mask"] = random.choice([0xFF, 0xFF, 3, 6])
    ray["flags"] = random.choice([0, 0, FORCE_OPAQUE, CULL_BACK, CULL_FRONT])
    return ray


def make_rays(scene: Scene, count: int) -> tuple[bytes, list[Hit]]:
    triangles, random = Triangles(scene), np.random.default_rng(2)
    rays = b""
    hits: list[Hit] = []
    while len(hits) < count:
        ray = random_ray(len(hits), random)
        if hit := triangles.closest_hit(ray):
            rays += ray.tobytes()
            hits.append(hit)
    return rays, hits
