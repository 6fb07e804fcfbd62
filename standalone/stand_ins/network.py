"""In place of `vision/network.py`: runs trained weights on the kernels."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepkeeper.standalone.reader.onnx import read_graph
from sweepkeeper.standalone.reader.runner import Runner

WEIGHTS = Path(__file__).with_name("weights")


class Network:
    """Loads on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._runner: Runner | None = None

    def run(self, batch: NDArray[Any]) -> NDArray[np.float32]:
        if self._runner is None:
            self._runner = Runner(read_graph(self.path.read_bytes()))
        return self._runner.run(batch)
