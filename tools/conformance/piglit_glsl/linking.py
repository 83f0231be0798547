"""Matches the stages' varyings and uniforms by name, as OpenGL does."""

from itertools import pairwise

from conformance.piglit_glsl import statements
from conformance.piglit_glsl.control_shader import COPY
from conformance.piglit_glsl.shader_test import NotConverted
from conformance.piglit_glsl.spirv import (
    ARRAY,
    BINDING,
    INPUT,
    LOCATION,
    OUTPUT,
    PATCH,
    Declarations,
    Variable,
)

MAX_LOCATIONS = 32
#: These have an element for each vertex, and all the elements share their locations.
ARRAYED = {("tesc", INPUT), ("tesc", OUTPUT), ("tese", INPUT), ("geom", INPUT)}


def locations_of(stage: str, module: Declarations, variable: Variable) -> int:
    kind = variable.type
    per_patch = PATCH in module.marks[variable.id] | module.marks[kind.without_arrays.id, 0]
    per_vertex = (stage, variable.storage) in ARRAYED and not per_patch and kind.opcode == ARRAY
    return (kind.parts[0] if per_vertex else kind).locations


def explicitly_located(text: str, direction: str) -> set[str]:
    heads = (statements.head(part) for part in statements.split(text) if "location" in part)
    return {word for words in heads if direction in words for word in words}


def assign_locations(
    sides: list[tuple[str, int]], modules: dict[str, Declarations], texts: dict[str, str]
) -> None:
    """`sides` are the stages that meet at one interface, each with its storage class."""
    places: dict[str, int] = {}
    free, unplaced = 0, []
    for stage, storage in sides:
        module = modules[stage]
        explicit = explicitly_located(texts[stage], "in" if storage == INPUT else "out")
        for variable in module.located(storage):
            count = locations_of(stage, module, variable)
            if variable.name in explicit:
                places[variable.name] = module.value(variable.id, LOCATION)
                free = max(free, places[variable.name] + count)
            else:
                unplaced.append((module, variable, count))
    for module, variable, count in unplaced:
        name = variable.name.removesuffix(COPY)
        if name not in places:
            places[name], free = free, free + count
        module.change(variable, LOCATION, places[name])
    if free > MAX_LOCATIONS:
        raise NotConverted(f"an interface of more than {MAX_LOCATIONS} locations")


def link(spirv: dict[str, bytes], texts: dict[str, str]) -> dict[str, Declarations]:
    """Both are by stage, in pipeline order."""
    modules = {stage: Declarations(code) for stage, code in spirv.items()}
    assign_locations([("vert", INPUT)], modules, texts)
    for earlier, later in pairwise(modules):
        assign_locations([(earlier, OUTPUT), (later, INPUT)], modules, texts)
    bindings: dict[str, int] = {}
    for module in modules.values():
        for variable in module.variables:
            if BINDING in module.marks[variable.id]:
                module.change(variable, BINDING, bindings.setdefault(variable.name, len(bindings)))
    if "tese" in modules:
        # OpenGL's domain has its origin at the lower left, and Vulkan's at the upper left.
        modules["tese"].reverse_winding()
    return modules
