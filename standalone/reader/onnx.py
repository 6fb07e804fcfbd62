"""Reads an ONNX file's graph. The numbers are those of the fields in onnx.proto."""

import struct
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

DTYPES = {1: np.float32, 2: np.uint8, 3: np.int8, 6: np.int32, 7: np.int64, 10: np.float16}

_VARINT, _SIZED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


@dataclass(frozen=True)
class Node:
    operator: str
    inputs: tuple[str, ...]
    output: str
    attributes: dict[str, Any]


@dataclass(frozen=True)
class Graph:
    """Of one input and one output."""

    nodes: list[Node]
    constants: dict[str, NDArray[Any]]
    input: str
    output: str


def read_graph(data: bytes) -> Graph:
    graph = _fields(_fields(memoryview(data))[7][0])
    tensors = map(_fields, graph[5])
    return Graph(
        [_node(_fields(node)) for node in graph[1]],
        {_text(tensor[8][0]): _array(tensor) for tensor in tensors},
        _text(_fields(graph[11][0])[1][0]),
        _text(_fields(graph[12][0])[1][0]),
    )


def _node(node: dict[int, list[Any]]) -> Node:
    attributes = {_text(attribute[1][0]): _value(attribute) for attribute in map(_fields, node[5])}
    return Node(_text(node[4][0]), tuple(map(_text, node[1])), _text(node[2][0]), attributes)


def _value(attribute: dict[int, list[Any]]) -> Any:
    if attribute[2]:
        return struct.unpack("<f", attribute[2][0])[0]
    if attribute[3]:
        return attribute[3][0]
    if attribute[4]:
        return _text(attribute[4][0])
    return _array(_fields(attribute[5][0])) if attribute[5] else attribute[8]


def _array(tensor: dict[int, list[Any]]) -> NDArray[Any]:
    return np.frombuffer(tensor[9][0], DTYPES[tensor[2][0]]).reshape(tensor[1])


def _text(data: memoryview) -> str:
    return str(data, "utf-8")


def _fields(message: memoryview) -> dict[int, list[Any]]:
    """The values of each field of a protocol buffer: numbers, or views of its bytes."""
    fields: dict[int, list[Any]] = defaultdict(list)
    at = 0
    while at < len(message):
        key, at = _varint(message, at)
        number, kind = divmod(key, 8)
        if kind == _VARINT:
            value, at = _varint(message, at)
            fields[number].append(value - 2**64 if value >= 2**63 else value)
        else:
            size, at = _varint(message, at) if kind == _SIZED else (_FIXED_BYTES[kind], at)
            fields[number].append(message[at : at + size])
            at += size
    return fields


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (message[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if message[at - 1] < 128:
            return value, at
