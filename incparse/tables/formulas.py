"""SyntaxGym's predictions, such as [(5;%ambiguous%) - (5;%control%)] > 0. Nothing is executed."""

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from incparse.errors import InputError


class Reference(NamedTuple):
    """The surprisal of one region in one condition. Region None is the whole sentence."""

    region: int | None
    condition: str


class _Operator(NamedTuple):
    precedence: int
    apply: Callable[[float, float], float]
    takes_truths: bool
    gives_truth: bool


_OPERATORS = {
    "&": _Operator(1, min, True, True),
    "|": _Operator(1, max, True, True),
    "<": _Operator(2, operator.lt, False, True),
    ">": _Operator(2, operator.gt, False, True),
    "=": _Operator(2, lambda left, right: math.isclose(left, right, abs_tol=1e-3), False, True),
    "+": _Operator(3, operator.add, False, False),
    "-": _Operator(3, operator.sub, False, False),
}
_OPENING = {"]": "[", ")": "("}
_OPERAND = re.compile(
    r"\s*(?:\(\s*(?P<region>\d{1,9}|\*)\s*;\s*%(?P<condition>[^%]+)%\s*\)"
    r"|(?P<number>-?(?:\d+\.?\d*|\.\d+))|(?P<bracket>[(\[]))"
)
_CONNECTIVE = re.compile(r"\s*([-+<>=&|)\]])")

Term = Reference | float | str


class Formula:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self._postfix = _postfix(self.text)
        _check_types(self._postfix)

    @property
    def references(self) -> list[Reference]:
        return [term for term in self._postfix if isinstance(term, Reference)]

    @property
    def has_equality(self) -> bool:
        return "=" in self._postfix

    def holds(self, value_of: Callable[[Reference], float]) -> bool:
        stack: list[float] = []
        for term in self._postfix:
            if isinstance(term, str):
                stack[-2:] = [_OPERATORS[term].apply(*stack[-2:])]
            else:
                stack.append(value_of(term) if isinstance(term, Reference) else term)
        return bool(stack[0])


def _postfix(text: str) -> list[Term]:
    """Dijkstra's shunting yard."""
    output: list[Term] = []
    waiting: list[str] = []
    position, wants_operand = 0, True
    while position < len(text) or wants_operand:
        match = (_OPERAND if wants_operand else _CONNECTIVE).match(text, position)
        if not match:
            raise InputError(f"the formula cannot be read from character {position + 1}")
        position = match.end()
        if not wants_operand:
            wants_operand = _connect(match[1], waiting, output)
        elif match["bracket"]:
            waiting.append(match["bracket"])
        else:
            output.append(_operand(match))
            wants_operand = False
    if any(symbol not in _OPERATORS for symbol in waiting):
        raise InputError("the formula's brackets do not match")
    return [*output, *reversed(waiting)]


def _operand(match: re.Match[str]) -> Reference | float:
    if match["number"]:
        return float(match["number"])
    return Reference(None if match["region"] == "*" else int(match["region"]), match["condition"])


def _connect(symbol: str, waiting: list[str], output: list[Term]) -> bool:
    """Take an operator or a closing bracket, and say whether an operand must follow."""
    precedence = _OPERATORS[symbol].precedence if symbol in _OPERATORS else 0
    while (
        waiting and waiting[-1] in _OPERATORS and _OPERATORS[waiting[-1]].precedence >= precedence
    ):
        output.append(waiting.pop())
    if symbol in _OPERATORS:
        waiting.append(symbol)
    elif not waiting or waiting.pop() != _OPENING[symbol]:
        raise InputError("the formula's brackets do not match")
    return symbol in _OPERATORS


def _check_types(postfix: list[Term]) -> None:
    are_truths: list[bool] = []
    for term in postfix:
        if not isinstance(term, str):
            are_truths.append(False)
        elif set(are_truths[-2:]) == {_OPERATORS[term].takes_truths}:
            are_truths[-2:] = [_OPERATORS[term].gives_truth]
        else:
            needed = "comparison" if _OPERATORS[term].takes_truths else "number"
            raise InputError(f"the formula's {term} needs a {needed} on each side")
    if not are_truths[0]:
        raise InputError("the formula compares nothing")
