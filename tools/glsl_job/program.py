"""A SPIR-V program with everything that it runs on, before any GPU is chosen.

`annotated.read_program` makes one from GLSL files. To make one by hand, get each stage's Module
from `reflect.reflect`, and pass the Program to `radv.compile_program` and `job.write_job`.
"""

from dataclasses import dataclass, field

from .formats import Format
from .inputs import Contents, Data, Target
from .reflect import Module, Resource

#: By file extension, in pipeline order.
STAGES = {
    ".comp": "compute",
    ".vert": "vertex",
    ".tesc": "hull",
    ".tese": "domain",
    ".geom": "geometry",
    ".frag": "pixel",
}


@dataclass(frozen=True)
class Topology:
    #: A VkPrimitiveTopology, without its prefix.
    vulkan_name: str
    #: VGT_PRIMITIVE_TYPE.
    amd_number: int
    #: The list of the same primitives.
    primitive: str


#: By the name that a job gives it.
TOPOLOGIES = {
    "points": Topology("POINT_LIST", 1, "points"),
    "lines": Topology("LINE_LIST", 2, "lines"),
    "line_strip": Topology("LINE_STRIP", 3, "lines"),
    "triangles": Topology("TRIANGLE_LIST", 4, "triangles"),
    "triangle_fan": Topology("TRIANGLE_FAN", 5, "triangles"),
    "triangle_strip": Topology("TRIANGLE_STRIP", 6, "triangles"),
    "patches": Topology("PATCH_LIST", 9, "patches"),
    "lines_adjacency": Topology("LINE_LIST_WITH_ADJACENCY", 10, "lines_adjacency"),
    "line_strip_adjacency": Topology("LINE_STRIP_WITH_ADJACENCY", 11, "lines_adjacency"),
    "triangles_adjacency": Topology("TRIANGLE_LIST_WITH_ADJACENCY", 12, "triangles_adjacency"),
    "triangle_strip_adjacency": Topology(
        "TRIANGLE_STRIP_WITH_ADJACENCY", 13, "triangles_adjacency"
    ),
}
#: In the order of VkCullModeFlags.
CULL_MODES = ("none", "front", "back")


@dataclass
class VertexBuffer:
    """Interleaved attributes: for each, its location, format and offset."""

    instanced: bool
    stride: int = 0
    attributes: list[tuple[int, Format, int]] = field(default_factory=list)
    data: bytes = b""


@dataclass
class Draw:
    #: Ignored if there are indices.
    vertices: int = 3
    indices: list[int] = field(default_factory=list)
    instances: int = 1
    base_vertex: int = 0
    vertex_buffers: list[VertexBuffer] = field(default_factory=list)
    topology: str = "triangles"
    #: The control points that the hull shader takes.
    patch_size: int = 0
    #: Transform feedback's buffers, by binding.
    stream_buffers: dict[int, Data] = field(default_factory=dict)
    cull: str = "none"
    #: Each is x, y, width and height. With none, there is one as large as the targets.
    viewports: tuple[tuple[int, ...], ...] = ()
    #: Width, height and, optionally, layers.
    size: tuple[int, ...] = (64, 64)
    samples: int = 1
    #: By the name of the file that each is saved to, in the order of their locations.
    targets: dict[str, Target] = field(default_factory=dict)
    clear: tuple[float, ...] = (0, 0, 0, 0)
    depth: bool = False


@dataclass
class Program:
    #: By stage.
    modules: dict[str, Module]
    resources: dict[Resource, Contents] = field(default_factory=dict)
    push_constants: bytes = b""
    #: For a compute shader.
    groups: tuple[int, ...] = (1,)
    #: For any other.
    draw: Draw = field(default_factory=Draw)

    def __post_init__(self) -> None:
        """RADV checks nothing, and crashes on a pipeline that Vulkan forbids."""
        check_stages(set(self.modules))
        self.modules = {s: self.modules[s] for s in STAGES.values() if s in self.modules}
        self.resources = dict(
            sorted(self.resources.items(), key=lambda item: (item[0].set, item[0].binding))
        )
        if "compute" not in self.modules:
            self.check_draw()

    def check_draw(self) -> None:
        draw = self.draw
        if draw.topology not in TOPOLOGIES:
            raise ValueError(f"the topology {draw.topology} is not one of {', '.join(TOPOLOGIES)}")
        if draw.cull not in CULL_MODES:
            raise ValueError(f"cull is {draw.cull}, not one of {', '.join(CULL_MODES)}")
        if len(draw.size) not in (2, 3):
            raise ValueError("size is a width, a height and, optionally, a number of layers")
        if any(not isinstance(box, tuple) or len(box) != 4 for box in draw.viewports):
            raise ValueError("each viewport is (x, y, width, height)")
        wanted = required_primitive(self.modules)
        if wanted and TOPOLOGIES[draw.topology].primitive != wanted:
            raise ValueError(f"these shaders take {wanted}, not {draw.topology}")
        if "hull" not in self.modules:
            if draw.patch_size or draw.topology == "patches":
                raise ValueError("patches and patch_size need a .tesc and a .tese shader")
        elif not 1 <= draw.patch_size <= 32:
            raise ValueError("patch_size must be from 1 to 32")
        elif geometry := self.modules.get("geometry"):
            said = self.modules["hull"].tessellates_to | self.modules["domain"].tessellates_to
            made = next((shape for shape in ("points", "lines") if shape in said), "triangles")
            if made != geometry.input_primitive:
                raise ValueError(f"tessellation makes {made}, not {geometry.input_primitive}")
        if set(draw.stream_buffers) != last_vertex_module(self.modules).stream_buffers:
            raise ValueError("the stream buffers are not those that the shader writes")


def check_stages(stages: set[str]) -> None:
    draws = stages - {"hull", "domain", "geometry"} == {"vertex", "pixel"}
    if stages != {"compute"} and not draws:
        raise ValueError("give one .comp file, or a .vert and a .frag file with any stages between")
    if ("hull" in stages) != ("domain" in stages):
        raise ValueError("tessellation needs both a .tesc and a .tese shader")


def required_primitive(modules: dict[str, Module]) -> str | None:
    if "hull" in modules:
        return "patches"
    return modules["geometry"].input_primitive if "geometry" in modules else None


def last_vertex_module(modules: dict[str, Module]) -> Module:
    """The one that feeds the rasteriser and transform feedback."""
    return modules.get("geometry") or modules.get("domain") or modules["vertex"]
