"""Gives each binding of a program its contents: those of its annotation, or random ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .bvh import Scene
from .inputs import Contents, Data, Element, Generators, Image, Sampler
from .reflect import Resource

#: An array without an annotation repeats this many of each type, and an open one has as many.
DEFAULT_ELEMENTS = 4
MOST_ELEMENTS = 1 << 20


def fill_bindings(
    resources: list[Resource], annotations: dict[str, Any], folder: Path
) -> dict[Resource, Contents]:
    """Several stages, or several variables of one, may declare a binding."""
    declarations = defaultdict(list)
    for resource in resources:
        declarations[resource.set, resource.binding].append(resource)
    filled: dict[Resource, Contents] = {}
    names = set()
    for (number, binding), aliases in declarations.items():
        resource = merged(aliases, annotations)
        if resource.count > MOST_ELEMENTS:
            raise ValueError(f"{resource.name} has more than {MOST_ELEMENTS} elements")
        if resource.name in annotations:
            contents = annotated_contents(resource, annotations[resource.name])
        else:
            contents = default_contents(resource, aliases, Generators(resource.name, folder))
        if isinstance(contents, tuple):
            resource = replace(resource, count=len(contents))
        # Each has files of its own.
        if resource.name in names:
            resource = replace(resource, name=f"{resource.name}-{number}-{binding}")
        names.add(resource.name)
        filled[resource] = contents
    return filled


def merged(aliases: list[Resource], annotations: dict[str, Any]) -> Resource:
    annotated = [alias for alias in aliases if alias.name in annotations]
    chosen = (annotated or aliases)[-1]
    if len({alias.name for alias in annotated}) > 1:
        raise ValueError(f"{annotated[0].name} and {chosen.name} share a binding: annotate one")
    kinds, counts = {alias.kind for alias in aliases}, [alias.count for alias in aliases]
    if len(kinds) > 1 and not kinds <= {"SAMPLER", "SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER"}:
        raise ValueError(f"{chosen.name} shares its binding with another kind of resource")
    if len(kinds) > 1:
        image = chosen if chosen.shape else next(alias for alias in aliases if alias.shape)
        chosen = replace(image, name=chosen.name, kind="COMBINED_IMAGE_SAMPLER")
    written = any(alias.written for alias in aliases)
    return replace(chosen, written=written, count=min(counts) and max(counts))


def repeated(elements: Sequence[Element], count: int) -> tuple[Element, ...]:
    return tuple(elements[index % len(elements)] for index in range(count or len(elements)))


def default_contents(resource: Resource, aliases: list[Resource], make: Generators) -> Contents:
    if resource.count == 1 or (resource.count and element_type(resource) is Data):
        return default_element(resource, make)
    # A heap that is declared with several types holds some of each.
    kinds = {(a.shape, a.format, a.multisampled): a for a in aliases if a.shape}
    elements = []
    for alias in [*(kinds.values() or [resource])] * DEFAULT_ELEMENTS:
        element = default_element(alias, make)
        elements.append(replace(element, shape=alias.shape) if type(element) is Image else element)
    return repeated(elements, resource.count)


def annotated_contents(resource: Resource, given: Any) -> Contents:
    elements = given if isinstance(given, tuple) else (given,)
    count = resource.count or len(elements)
    if not 0 < len(elements) <= count:
        raise ValueError(f"{resource.name} is annotated with {len(elements)} elements of {count}")
    for element in elements:
        check_element(resource, element)
    if resource.count == 1 or (resource.count and isinstance(given, Data)):
        single: Element = elements[0]
        return single
    return repeated(elements, count)


def element_type(resource: Resource) -> type:
    others = {"SAMPLER": Sampler, "ACCELERATION_STRUCTURE_KHR": Scene}
    return Image if resource.shape else others.get(resource.kind, Data)


def check_element(resource: Resource, element: Any) -> None:
    wanted = element_type(resource)
    if not isinstance(element, wanted):
        raise ValueError(f"{resource.name} must be annotated with a {wanted.__name__.lower()}")
    if not isinstance(element, Image):
        return
    if resource.multisampled and (element.samples not in (2, 4, 8) or element.levels > 1):
        raise ValueError(f"{resource.name} must have 2, 4 or 8 samples, and one level")
    if not resource.multisampled and element.samples != 1:
        raise ValueError(f"{resource.name} is not multisampled")
    if resource.shape == "buffer" and (*element.size[1:], element.levels) != (1, 1, 1):
        raise ValueError(f"{resource.name} is a texel buffer, so its image must be one row")


def default_element(resource: Resource, make: Generators) -> Element:
    kind = element_type(resource)
    if kind is Sampler:
        return Sampler()
    if kind is Scene:
        return make.triangles(64)
    if kind is Data:
        return make.floats(16384)
    width = 1024 if resource.shape == "buffer" else 32
    height = 1 if resource.shape.startswith(("1d", "buffer")) else 32
    layers = 1 if resource.shape in ("1d", "2d", "buffer") else 6
    integer = resource.format.endswith("i")
    return make.texture(
        resource.format,
        width,
        height,
        layers,
        # Every integer format has room for 3.
        high=3 if integer else 1,
        sampler=Sampler("nearest" if integer else "linear", shadow=resource.shadow),
        samples=4 if resource.multisampled else 1,
    )
