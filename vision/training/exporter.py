"""Writes a trained network as ONNX, for OpenCV to run."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

_LARGE = 30_000  # weights; smaller layers save little, and suffer most from rounding


def export(network: nn.Module, path: Path, shape: tuple[int, ...], *, any_size: bool, quantised: bool = False) -> None:
    """`shape` is that of one input. The weights are stored in 16 bits, and if `quantised` the large kernels in 8.

    That only shrinks the file: the network runs at full precision.
    """
    network.to(memory_format=torch.contiguous_format).eval()
    free = {"input": {0: "count", 2: "height", 3: "width"} if any_size else {0: "count"}}
    torch.onnx.export(network, (torch.zeros(1, *shape),), path, input_names=["input"], dynamic_axes=free, dynamo=False)
    model = onnx.load(path)
    for weights in list(model.graph.initializer):
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            if quantised and len(weights.dims) == 4 and np.prod(weights.dims) > _LARGE:
                _quantise(model.graph, weights)
            else:
                _halve(model.graph, weights)
    onnx.save(model, path)


def _halve(graph: onnx.GraphProto, weights: onnx.TensorProto) -> None:
    name = weights.name
    weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), name + ".half"))
    graph.node.insert(0, helper.make_node("Cast", [name + ".half"], [name], to=onnx.TensorProto.FLOAT))


def _quantise(graph: onnx.GraphProto, weights: onnx.TensorProto) -> None:
    """Whole numbers, and a step for each output channel."""
    name, values = weights.name, numpy_helper.to_array(weights)
    steps = np.abs(values).max(axis=(1, 2, 3), keepdims=True) / 127 + 1e-12
    weights.CopyFrom(numpy_helper.from_array(np.round(values / steps).astype(np.int8), name + ".whole"))
    graph.initializer.append(numpy_helper.from_array(steps.astype(np.float32), name + ".steps"))
    graph.node.insert(0, helper.make_node("Mul", [name + ".float", name + ".steps"], [name]))
    graph.node.insert(0, helper.make_node("Cast", [name + ".whole"], [name + ".float"], to=onnx.TensorProto.FLOAT))
