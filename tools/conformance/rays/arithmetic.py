"""Tests every ray against every triangle, in f64 and in world space, with no tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsl_job.bvh import Scene

#: As closest_hit.comp has them.
RAY = np.dtype(
    [("origin", "3f4"), ("least", "f4"), ("direction", "3f4"), ("most", "f4"),
     ("mask", "u4"), ("flags", "u4"), ("padding", "2u4")]
)  # fmt: skip
Hit = tuple[int, int, int, float, float, float]
MISS: Hit = (-1, -1, -1, 0, 0, 0)
FORCE_OPAQUE, CULL_BACK, CULL_FRONT = 1, 16, 32
#: How far a ray must stay from a tie, in t and in barycentrics, for f32 to settle it.
MARGIN = 2**-8
#: Twice the least area that a triangle may show to a ray that comes near it.
LEAST_AREA = 2**-12


def dot(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    products: NDArray[Any] = np.einsum("...i,...i", a, b)
    return products


class Triangles:
    def __init__(self, scene: Scene) -> None:
        corners, facts = [], []
        for number, instance in enumerate(scene.instances):
            matrix = np.array(instance.to_world)
            corners.append(np.array(instance.triangles) @ matrix[:, :3].T + matrix[:, 3])
            facts += [
                (number, primitive, instance.mask, not instance.opaque and primitive % 3 == 0)
                for primitive in range(len(instance.triangles))
            ]
        self.corners = np.concatenate(corners)
        self.instance, self.primitive, self.mask, self.hole = np.array(facts).T
        self.first = self.corners[:, 0]
        self.side_u, self.side_v = (self.corners[:, n] - self.first for n in (1, 2))
        self.normal = np.cross(self.side_u, self.side_v)

    def closest_hit(self, ray: Any) -> Hit | None:
        """None if the answer would depend on rounding."""
        direction, flags = ray["direction"].astype(float), int(ray["flags"])
        # Cramer's rule, for origin + t * direction = first + u * side_u + v * side_v.
        offset = ray["origin"] - self.first
        turned, determinant = np.cross(offset, direction), -dot(self.normal, direction)
        with np.errstate(divide="ignore", invalid="ignore"):
            t = dot(offset, self.normal) / determinant
            u, v = dot(self.side_v, turned) / determinant, -dot(self.side_u, turned) / determinant
            inside = np.minimum(np.minimum(u, v), 1 - u - v)
        front = determinant > 0

        edge_on = abs(determinant) < LEAST_AREA * np.linalg.norm(direction)
        at_an_end = np.minimum(abs(t - ray["least"]), abs(t - ray["most"])) < MARGIN
        if np.any((abs(inside) < MARGIN) | (edge_on | at_an_end) & (inside > -16 * MARGIN)):
            return None

        met = (inside > 0) & (ray["least"] < t) & (t < ray["most"])
        met &= self.mask & int(ray["mask"]) != 0
        met &= flags & np.where(front, CULL_FRONT, CULL_BACK) == 0
        if not flags & FORCE_OPAQUE:
            met &= self.hole == 0
        in_order = sorted(np.flatnonzero(met), key=lambda index: float(t[index]))
        if not in_order:
            return MISS
        best = in_order[0]
        if len(in_order) > 1 and t[in_order[1]] - t[best] < MARGIN:
            return None
        numbers = int(self.instance[best]), int(self.primitive[best]), int(front[best])
        return (*numbers, t[best], u[best], v[best])
