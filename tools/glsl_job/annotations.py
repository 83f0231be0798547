"""Reads a shader's `//! name = value` comments, which say what to run it on."""

import ast
import operator
import re
import struct
from pathlib import Path
from typing import Any

from .inputs import Generators

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}


def evaluate(node: ast.expr, generators: Generators) -> Any:
    """Literals, arithmetic and generator calls only: a shader must not run its own Python."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items):
            return tuple(evaluate(item, generators) for item in items)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(operand, generators))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(left, generators), evaluate(right, generators))
        case ast.Call(ast.Name(name), arguments, keywords) if name[0] != "_":
            return getattr(generators, name)(
                *(evaluate(argument, generators) for argument in arguments),
                **{str(keyword.arg): evaluate(keyword.value, generators) for keyword in keywords},
            )
    raise ValueError(f"{ast.unparse(node)} is not allowed here")


def find_annotations(text: str) -> dict[str, str]:
    """A later annotation replaces an earlier one, so a shader can override its includes."""
    found = {}
    for comment in re.findall(r"//!(.*)", text):
        if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*(.+)", comment)):
            raise ValueError(f"//!{comment} is not an annotation of the form `name = value`")
        found[match[1]] = match[2].strip()
    return found


def read_annotations(text: str, folder: Path) -> dict[str, Any]:
    values = {}
    for name, source in find_annotations(text).items():
        try:
            values[name] = evaluate(ast.parse(source, mode="eval").body, Generators(name, folder))
        except (SyntaxError, AttributeError, TypeError, ValueError, struct.error) as error:
            raise ValueError(f"in the annotation of {name}: {error}") from error
    return values
