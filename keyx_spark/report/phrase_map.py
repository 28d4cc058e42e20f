"""Places for the labels of a small graph: related ones close, and none on top of another."""

import unicodedata
from collections.abc import Sequence

import numpy as np

WIDTH, HEIGHT = 1160, 560
STEPS = 300
MARGIN = np.array([90, 28])


def label_width(label: str, font_size: float) -> float:
    """An estimate, since only the browser knows the font."""
    ems = (
        1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.7 if letter.isupper() else 0.55
        for letter in label
    )
    return font_size * sum(ems)


def place(
    sizes: np.ndarray, groups: np.ndarray, edges: Sequence[tuple[int, int, float]]
) -> np.ndarray:
    """Centres [n, 2] for boxes of `sizes` [n, 2], most important first. NaN where none fits."""
    wished = _spring_layout(groups, edges)
    wished -= wished.min(axis=0)
    wished = MARGIN + wished / np.maximum(wished.max(axis=0), 1e-9) * ([WIDTH, HEIGHT] - 2 * MARGIN)

    spots = np.mgrid[0:WIDTH:8, 0:HEIGHT:4].reshape(2, -1).T
    centres = np.full(sizes.shape, np.nan)
    for box, half in enumerate(sizes / 2):
        x, y = spots.T
        free = ((spots >= half) & (spots <= [WIDTH, HEIGHT] - half)).all(axis=1)
        for (left, top), (across, down) in zip(centres[:box], sizes / 2 + half, strict=False):
            free &= ~((abs(x - left) < across) & (abs(y - top) < down))
        if free.any():
            centres[box] = spots[free][((spots[free] - wished[box]) ** 2).sum(axis=1).argmin()]
    return centres


def _spring_layout(groups: np.ndarray, edges: Sequence[tuple[int, int, float]]) -> np.ndarray:
    """Fruchterman and Reingold's forces, with a pull within each group and towards the middle."""
    count = len(groups)
    pull = 0.25 * (groups[:, None] == groups[None, :])
    for one, other, weight in edges:
        pull[one, other] += weight / 2
        pull[other, one] += weight / 2
    angles = 2 * np.pi * np.unique(groups, return_inverse=True)[1] / len(set(groups))
    points = np.sqrt(count) * np.column_stack([np.cos(angles), np.sin(angles)])
    points += np.random.default_rng(0).normal(size=(count, 2))
    for heat in np.linspace(1, 0.01, STEPS):
        apart = points[:, None] - points[None, :]
        distance = np.maximum(np.linalg.norm(apart, axis=2), 0.01)
        push = 1 / distance**2 - pull * distance
        force = (apart * push[..., None]).sum(axis=1) - points * [0.6, 1.2]
        strength = np.maximum(np.linalg.norm(force, axis=1, keepdims=True), 1e-9)
        points += force / strength * np.minimum(strength, heat)
    return points
