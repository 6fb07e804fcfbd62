"""Runs an ONNX graph: its heavy layers in the kernels, and the little arithmetic after them in NumPy.

It knows what the reader's networks use, and refuses anything else as the graph is loaded.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sweepkeeper.standalone.reader.kernels import Mat
from sweepkeeper.standalone.reader.layers import Convolution, Map, Workspace, enlarged, pooled
from sweepkeeper.standalone.reader.onnx import DTYPES, Graph, Node

Value = Mat | Map


def _reduced(reduce: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, axes, keepdims=1: reduce(x, axis=tuple(axes.tolist()), keepdims=bool(keepdims))


def _normalised(x: Mat, gain: Mat, bias: Mat, mean: Mat, variance: Mat, epsilon: float, **_training: Any) -> Any:
    return ((x.swapaxes(1, -1) - mean) * (gain / np.sqrt(variance + epsilon)) + bias).swapaxes(1, -1)


_IN_NUMPY: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "BatchNormalization": _normalised,
    "Cast": lambda x, to: x.astype(DTYPES[to]),
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
    "Constant": lambda value: value,
    "Div": np.divide,
    "Flatten": lambda x, axis: x.reshape(int(np.prod(x.shape[:axis])), -1),
    "MatMul": np.matmul,
    "Mul": np.multiply,
    "ReduceMax": _reduced(np.max),
    "ReduceMean": _reduced(np.mean),
    "ReduceSum": _reduced(np.sum),
    "Relu": lambda x: np.maximum(x, 0),
    "Sqrt": np.sqrt,
}

# The only value of each of these attributes that the kernels compute.
_PLAIN = {
    "alpha": 1,
    "beta": 1,
    "ceil_mode": 0,
    "coordinate_transformation_mode": "asymmetric",
    "dilations": [1, 1],
    "group": 1,
    "mode": "nearest",
    "nearest_mode": "floor",
    "transA": 0,
}


@dataclass(frozen=True)
class _Step:
    compute: Callable[..., Value]  # from a workspace and the inputs
    inputs: tuple[str, ...]
    output: str


class Runner:
    def __init__(self, graph: Graph) -> None:
        self._input, self._output = graph.input, graph.output
        constants = dict(graph.constants)
        nodes = []
        for node in graph.nodes:
            if all(name in constants for name in node.inputs if name):
                constants[node.output] = _in_numpy(node)(None, *map(constants.get, node.inputs))
            else:
                nodes.append(node)
        self._steps = [_step(node, constants) for node in _fused(nodes)]
        self._last_use = {name: step for step in self._steps for name in step.inputs}
        self._constants = {name: constants[name].copy() for name in self._last_use if name in constants}

    def run(self, batch: Mat) -> Mat:
        values: dict[str, Value] = {**self._constants, self._input: batch}
        for step in self._steps:
            space = Workspace([value for value in values.values() if isinstance(value, Map)])
            values[step.output] = step.compute(space, *map(values.get, step.inputs))
            for name in step.inputs:
                if self._last_use[name] is step:
                    values.pop(name, None)
        return np.ascontiguousarray(_array(values[self._output]), np.float32)


def _fused(nodes: Sequence[Node]) -> list[Node]:
    """A convolution takes on the sum and the rectifier that follow it, and an enlargement the sum."""
    uses = Counter(name for node in nodes for name in node.inputs)
    fused = [nodes[0]]
    for node in nodes[1:]:
        last = fused[-1]
        follows = last.output in node.inputs and uses[last.output] == 1 and "rectified" not in last.attributes
        if follows and node.operator == "Relu" and last.operator == "Conv":
            fused[-1] = replace(last, output=node.output, attributes=last.attributes | {"rectified": True})
        elif follows and node.operator == "Add" and last.operator in ("Conv", "Resize") and _adds_nothing(last):
            (other,) = set(node.inputs) - {last.output}
            fused[-1] = replace(last, output=node.output, attributes=last.attributes | {"added": other})
        else:
            fused.append(node)
    return fused


def _adds_nothing(node: Node) -> bool:
    return "added" not in node.attributes


def _step(node: Node, constants: dict[str, Mat]) -> _Step:
    settings = node.attributes
    if any(settings.get(name, plain) != plain for name, plain in _PLAIN.items()):
        raise _unknown(node)
    maps = (node.inputs[0], *([] if _adds_nothing(node) else [settings["added"]]))
    given: list[Any] = [constants.get(name) for name in node.inputs[1:]]
    match node.operator:
        case "Conv":
            layer = Convolution(given[0], given[1] if given[1:] else None, *_window(node)[1:])
            return _Step(_on_maps(partial(layer, rectified="rectified" in settings)), maps, node.output)
        case "MaxPool":
            return _Step(_on_maps(partial(pooled, window=_window(node))), maps, node.output)
        case "Resize":
            factor = int(given[1][2])
            if given[1].tolist() != [1, 1, factor, factor]:
                raise _unknown(node)
            return _Step(_on_maps(lambda space, x, added=None: enlarged(space, x, factor, added)), maps, node.output)
        case "Gemm" | "MatMul" if given[0] is not None:
            weights = given[0] if settings.get("transB") else given[0].T
            return _Step(partial(_dense, Convolution(weights[..., None, None], *given[1:])), maps, node.output)
        case "Add":
            return _Step(_sum, node.inputs, node.output)
    return _Step(_in_numpy(node), node.inputs, node.output)


def _window(node: Node) -> tuple[int, int, int]:
    """Its side, stride and margin, each the same both ways."""
    values = [set(node.attributes[name]) for name in ("kernel_shape", "strides", "pads")]
    if any(len(each) > 1 for each in values):
        raise _unknown(node)
    (side,), (stride,), (margin,) = values
    return side, stride, margin


def _on_maps(layer: Callable[..., Map]) -> Callable[..., Map]:
    return lambda space, *inputs: layer(space, *map(space.map_of, inputs))


def _dense(layer: Convolution, space: Workspace, rows: Mat) -> Mat:
    return layer(space, space.map_of(rows[..., None, None])).to_array()[..., 0, 0]


def _sum(space: Workspace, one: Value, other: Value) -> Value:
    if isinstance(one, Map) and isinstance(other, Map):
        return enlarged(space, one, 1, other)
    return np.asarray(_array(one) + _array(other))


def _in_numpy(node: Node) -> Callable[..., Mat]:
    if node.operator not in _IN_NUMPY:
        raise _unknown(node)
    compute = _IN_NUMPY[node.operator]
    return lambda _space, *inputs: np.asarray(compute(*map(_array, inputs), **node.attributes))


def _array(value: Value) -> Mat:
    return value.to_array() if isinstance(value, Map) else value


def _unknown(node: Node) -> Exception:
    return NotImplementedError(f"The standalone app cannot run {node.operator} with {node.attributes}.")
