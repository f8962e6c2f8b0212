"""The sums of {{#expr}}. Python parses them, and nothing but arithmetic on floats is carried out."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from ned_builder.wiki.templates.quantities import rounded

_ALLOWED = re.compile(r"(?:[\d.\s()+*/^<>=!-]|round|mod|div){1,200}")
# Python's shift binds as loosely as `round` does.
_IN_PYTHON = {"round": ">>", "mod": "%", "div": "/", "^": "**", "<>": "!=", "=": "=="}
_SPELT_OTHERWISE = re.compile(r"round|mod|div|\^|<>|(?<![<>!])=")
_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.RShift: lambda value, decimals: (
        rounded(value, max(min(int(decimals), 15), -15)).replace(",", "").replace("−", "-")
    ),
}


def evaluate(expression: str) -> float | None:
    if not _ALLOWED.fullmatch(expression):
        return None
    source = _SPELT_OTHERWISE.sub(lambda word: _IN_PYTHON[word[0]], " ".join(expression.split()))
    try:
        return _value(ast.parse(source, mode="eval").body)
    except SyntaxError, ArithmeticError, KeyError, TypeError, ValueError:
        return None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(operation, operand):
            return float(_OPERATIONS[type(operation)](_value(operand)))
        case ast.BinOp(left, sign, right):
            return float(_OPERATIONS[type(sign)](_value(left), _value(right)))
        case ast.Compare(left, [relation], [right]):
            return float(_OPERATIONS[type(relation)](_value(left), _value(right)))
    raise ValueError(node)
