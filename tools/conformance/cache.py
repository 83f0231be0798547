"""Build products, kept by the hash of what made them and shared between checkouts."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path


def cache_root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "relane"


def digest(ingredients: Iterable[str | bytes]) -> str:
    state = hashlib.sha256()
    for ingredient in ingredients:
        data = ingredient.encode() if isinstance(ingredient, str) else ingredient
        state.update(len(data).to_bytes(8, "little") + data)
    return state.hexdigest()[:32]


def cache_path(group: str, suffix: str, ingredients: Iterable[str | bytes]) -> Path:
    return cache_root() / group / (digest(ingredients) + suffix)


def cached(
    group: str, suffix: str, ingredients: Iterable[str | bytes], make: Callable[[Path], object]
) -> Path:
    """The file that `make` writes, made only if these ingredients are new."""
    path = cache_path(group, suffix, ingredients)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            unfinished = Path(folder) / path.name
            make(unfinished)
            unfinished.replace(path)
    return path
