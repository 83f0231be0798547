"""Calls a Vulkan driver directly, with structures built by name from the installed registry."""

import ctypes
import functools
from typing import Any
from xml.etree import ElementTree

REGISTRY = "/usr/share/vulkan/registry/vk.xml"

SCALARS: dict[str, Any] = {
    "float": ctypes.c_float,
    "int32_t": ctypes.c_int32,
    "size_t": ctypes.c_size_t,
}


class Registry:
    def __init__(self) -> None:
        root = ElementTree.parse(REGISTRY).getroot()
        self.types = {t.get("name") or t.findtext("name"): t for t in root.iterfind("types/type")}
        self.constants: dict[str, int] = {}
        for extension in [root, *root.iterfind("extensions/extension")]:
            for enum in extension.iterfind(".//enum[@name]"):
                name, number = enum.attrib["name"], enum.get("extnumber", extension.get("number"))
                if enum.get("value", "").isdigit():
                    self.constants[name] = int(enum.attrib["value"])
                elif "bitpos" in enum.attrib:
                    self.constants[name] = 1 << int(enum.attrib["bitpos"])
                elif "offset" in enum.attrib and number:
                    first = 10**9 + (int(number) - 1) * 1000
                    self.constants[name] = first + int(enum.attrib["offset"])

    def member_type(self, member: ElementTree.Element) -> Any:
        kind, text = member.findtext("type", ""), "".join(member.itertext())
        category = self.types[kind].get("category")
        if "*" in text or category == "handle":
            return ctypes.c_void_p
        base = structure_type(kind) if category == "struct" else SCALARS.get(kind, ctypes.c_uint32)
        return base * int(text.split("[")[1].split("]")[0]) if "[" in text else base


registry = functools.cache(Registry)


@functools.cache
def structure_type(name: str) -> Any:
    members = registry().types[name].findall("member")
    fields = [(member.findtext("name"), registry().member_type(member)) for member in members]
    tag = members[0].get("values")
    return type(name, (ctypes.Structure,), {"_fields_": fields, "tag": tag})


def pointer_to(value: Any) -> ctypes.c_void_p:
    """A pointer that keeps its target alive. A list becomes an array, and bytes a C string."""
    if isinstance(value, ctypes.c_void_p):
        return value
    if isinstance(value, bytes):
        value = ctypes.create_string_buffer(value)
    elif isinstance(value, list):
        items = [ctypes.c_uint32(constant(v)) if isinstance(v, str) else v for v in value]
        value = (type(items[0]) * len(items))(*items) if items else ctypes.c_uint32()
    return ctypes.cast(ctypes.pointer(value), ctypes.c_void_p)


def constant(name: str) -> int:
    return registry().constants["VK_" + name]


def struct(name: str, /, **members: Any) -> Any:
    """`struct("FenceCreateInfo", flags="FENCE_CREATE_SIGNALED_BIT")`, with `sType` filled in."""
    kind = structure_type("Vk" + name)
    result = kind(registry().constants[kind.tag]) if kind.tag else kind()
    types = dict(kind._fields_)
    for member, value in members.items():
        if types[member] is ctypes.c_void_p:
            value = pointer_to(value)
        setattr(result, member, constant(value) if isinstance(value, str) else value)
    return result


class Driver:
    """One driver's entry points, with no loader in between."""

    def __init__(self, library: str) -> None:
        self.find = ctypes.CDLL(library).vk_icdGetInstanceProcAddr
        self.find.restype = ctypes.c_void_p
        self.instance = ctypes.c_void_p()

    def call(self, name: str, *arguments: Any) -> int:
        address = self.find(self.instance, b"vk" + name.encode())
        passed = [a if a is None or isinstance(a, int) else pointer_to(a) for a in arguments]
        return int(ctypes.CFUNCTYPE(ctypes.c_int)(address)(*passed))

    def create(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        handle = (ctypes.c_void_p * 1)()
        if status := self.call("Create" + name, *arguments, None, handle):
            raise RuntimeError(f"vkCreate{name} failed with {status}")
        return ctypes.c_void_p(handle[0])
