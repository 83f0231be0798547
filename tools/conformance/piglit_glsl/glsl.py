"""Rewrites OpenGL's GLSL as Vulkan's.

The picture is not turned over: row 0 is y = -1 in both, which OpenGL calls the bottom and Vulkan
the top. So coordinates and derivatives agree, and only the facing of a triangle is reversed.
"""

import re

from conformance.piglit_glsl import statements
from conformance.piglit_glsl.control_shader import default_control_shader
from conformance.piglit_glsl.script import PROJECTION, Script
from conformance.piglit_glsl.shader_test import STAGE_SECTIONS, NotConverted
from conformance.piglit_glsl.uniform_blocks import gather_uniforms

#: Any other extension is part of GLSL 4.50, or else its use will not compile.
EXTENSIONS = {
    "GL_AMD_shader_trinary_minmax": "GL_AMD_shader_trinary_minmax",
    "GL_AMD_vertex_shader_layer": "GL_ARB_shader_viewport_layer_array",
    "GL_AMD_vertex_shader_viewport_index": "GL_ARB_shader_viewport_layer_array",
    "GL_ARB_gpu_shader_int64": "GL_ARB_gpu_shader_int64",
    "GL_ARB_shader_ballot": "GL_ARB_shader_ballot",
    "GL_ARB_shader_group_vote": "GL_ARB_shader_group_vote",
    "GL_ARB_shader_viewport_layer_array": "GL_ARB_shader_viewport_layer_array",
    "GL_EXT_demote_to_helper_invocation": "GL_EXT_demote_to_helper_invocation",
}
RENAMED = {
    "attribute": "in",
    "ftransform": "(gl_ModelViewProjectionMatrix * gl_Vertex)",
    "gl_FrontFacing": "(!gl_FrontFacing)",
    "gl_InstanceID": "gl_InstanceIndex",
    "gl_InstanceIDARB": "gl_InstanceIndex",
    "gl_ModelViewMatrix": "mat4(1)",
    "gl_VertexID": "gl_VertexIndex",
    "main": "test_main",
    "texture2D": "texture",
    "texture2DLod": "textureLod",
    "texture2DProj": "textureProj",
    "texture2DProjLod": "textureProjLod",
}
#: What stands in for each built-in of the compatibility profile: its declaration, by stage.
MATRICES = dict.fromkeys(
    ("gl_ModelViewProjectionMatrix", "gl_ProjectionMatrix"), f"uniform mat4 {PROJECTION};"
)
STAND_INS = {
    "vert": {
        "gl_Vertex": "in vec4 state_Vertex;",
        "gl_Color": "in vec4 state_Color;",
        "gl_MultiTexCoord0": "in vec4 piglit_texcoord;",
        "gl_FrontColor": "out vec4 state_FrontColor;",
        "gl_FrontSecondaryColor": "out vec4 state_FrontSecondaryColor;",
        "gl_BackColor": "vec4 state_BackColor;",
        "gl_BackSecondaryColor": "vec4 state_BackSecondaryColor;",
        "gl_TexCoord": "out vec4 state_TexCoord[8];",
    },
    "frag": {
        "gl_Color": "in vec4 state_FrontColor;",
        "gl_SecondaryColor": "in vec4 state_FrontSecondaryColor;",
        "gl_TexCoord": "in vec4 state_TexCoord[8];",
        "gl_FragColor": "out vec4 state_FragColor;",
        "gl_FragData": "out vec4 state_FragData[1];",
    },
}
WORD = re.compile(r"ftransform\s*\(\s*\)|[A-Za-z_]\w*")


def rename(text: str, names: dict[str, str]) -> str:
    return WORD.sub(lambda word: names.get(word[0].partition("(")[0].strip(), word[0]), text)


def unique_declarations(parts: list[str]) -> list[str]:
    """Shaders that are linked into one stage each declare what they share."""
    kept: list[str] = []
    conditional = any(re.match(r"#\s*if", part) for part in parts)
    for part in parts:
        if conditional or part not in kept:
            kept.append(part)
    return kept


def replace_built_ins(stage: str, parts: list[str], flat_colours: bool) -> list[str]:
    used = set(re.findall(r"\bgl_\w+", "\n".join(parts)))
    names, declarations = {}, []
    for built_in, declaration in (MATRICES | STAND_INS.get(stage, {})).items():
        if built_in not in used:
            continue
        names[built_in] = re.findall(r"\w+", declaration)[1 if "Back" in built_in else 2]
        redeclared = [p for p in parts if "{" not in p and built_in in statements.head(p)]
        parts = [part for part in parts if part not in redeclared]
        qualifiers = [word for part in redeclared for word in statements.head(part)]
        interpolation = [word for word in qualifiers if word in ("flat", "smooth", "noperspective")]
        if flat_colours and "Front" in declaration:
            interpolation.append("flat")
        if stage == "frag" and interpolation:
            declaration = f"{interpolation[0]} {declaration}"
        declarations.append(declaration)
    return [*dict.fromkeys(declarations), *(rename(part, names) for part in parts)]


def draws_points(stage: str, text: str, script: Script) -> bool:
    if stage == "vert":
        return any(draw.mode == "GL_POINTS" for draw in script.draws)
    return bool(re.search(r"\bpoint_mode\b|\bpoints\b[^;]*\bout\s*;", text))


def vertex_ending(stage: str, text: str, script: Script) -> str:
    """What OpenGL does to a vertex on its way to the rasteriser, and Vulkan does not."""
    lines = []
    if re.search(r"(?<!\.)\bgl_Position\b", text):
        lines.append("gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;")
    if draws_points(stage, text, script) and not script.shader_sizes_points:
        lines.append("gl_PointSize = 1.0;")
    for colour in ("state_FrontColor", "state_FrontSecondaryColor"):
        if colour in text:
            lines.append(f"{colour} = clamp({colour}, 0.0, 1.0);")
    return " ".join(lines)


def convert_stage(stage: str, source: str, is_last: bool, script: Script) -> str:
    asked = re.findall(r"#\s*extension\s+(\w+)", source)
    header = ["#version 450"]
    header += [f"#extension {EXTENSIONS[name]} : require" for name in asked if name in EXTENSIONS]
    source = re.sub(r"^[ \t]*#\s*(version|extension)\b.*", "", source, flags=re.MULTILINE)
    names = RENAMED | {"varying": "in" if stage == "frag" else "out"}
    if stage == "tesc":
        # barrier() may only be called from main.
        del names["main"]
    parts = unique_declarations(statements.split(rename(source, names)))
    parts = replace_built_ins(stage, parts, script.flat_colours)
    assigned = {re.split(r"\W", each.name)[0] for draw in script.draws for each in draw.uniforms}
    text = "\n".join(gather_uniforms(parts, assigned))
    ending = vertex_ending(stage, text, script) if is_last else ""
    if stage == "geom":
        header.append("void end_vertex();")
        text = re.sub(r"\bEmit(Stream)?Vertex\s*\([^()]*\)", r"(end_vertex(), \g<0>)", text)
        text += f"\nvoid end_vertex() {{ {ending} }}"
        ending = ""
    if stage != "tesc":
        text += f"\nvoid main() {{ test_main(); {ending} }}"
    return "\n".join([*header, text, ""])


def convert(shaders: dict[str, str], script: Script) -> dict[str, str]:
    """By stage, in pipeline order."""
    if not {"vert", "frag"} <= set(shaders):
        raise NotConverted("fixed-function vertex or pixel processing")
    if "tesc" in shaders and "tese" not in shaders:
        raise NotConverted("a control shader with no evaluation shader")
    if "tese" in shaders and "tesc" not in shaders:
        sizes = {draw.patch_size for draw in script.draws}
        if len(sizes) > 1:
            raise NotConverted("several patch sizes with no control shader")
        control = default_control_shader(shaders["vert"], shaders["tese"], sizes.pop())
        shaders = shaders | {"tesc": control}
    order = [stage for stage in STAGE_SECTIONS.values() if stage in shaders]
    return {s: convert_stage(s, shaders[s], s == order[-2], script) for s in order}
