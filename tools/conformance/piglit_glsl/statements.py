"""Cuts GLSL into its outermost statements, without preprocessing it."""

import re

COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
BOUNDARY = re.compile(r"^[ \t]*#.*|[{};]", re.MULTILINE)


def split(source: str) -> list[str]:
    """Declarations, function definitions, and the directives between them."""
    text = COMMENT.sub(" ", source.replace("\\\n", ""))
    statements, start, depth, in_function = [], 0, 0, False
    for token in BOUNDARY.finditer(text):
        mark = token[0].lstrip()[0]
        if mark == "{" and depth == 0:
            in_function = text[start : token.start()].rstrip().endswith(")")
        depth += (mark == "{") - (mark == "}")
        alone = mark == "#" and not text[start : token.start()].strip()
        if depth == 0 and (alone or mark == ";" or (mark == "}" and in_function)):
            statements.append(text[start : token.end()].strip())
            start = token.end()
    return [each for each in (*statements, text[start:].strip()) if each not in ("", ";")]


def head(statement: str) -> list[str]:
    """The words before any body, parameters or initialiser: qualifiers, a type and names."""
    if statement.startswith("#"):
        return []
    return re.findall(r"\w+", re.split(r"[{(=]", without_layout(statement), maxsplit=1)[0])


def without_layout(statement: str) -> str:
    return re.sub(r"\blayout\s*\([^)]*\)", "", statement)
