"""The layers of a network that the kernels compute. Their maps stay in the kernels' memory from one to the next."""

import math
from dataclasses import dataclass

import numpy as np

from sweepkeeper.standalone.reader.kernels import Mat, kernel, memory, room_for

_STRIP = 8  # outputs that the kernels compute together
_MOST_FOR_WINOGRAD = 128 * 128  # inputs times outputs. It takes four times the weights, and wider maps are small
_WINOGRAD_G = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float32) / 24


@dataclass(frozen=True)
class Map:
    """Picture × row × column × channel. Channels past `channels` are zeros, up to `depth`."""

    address: int
    count: int
    height: int
    width: int
    channels: int

    @property
    def depth(self) -> int:
        return depth_for(self.channels)

    @property
    def end(self) -> int:
        return self.address + room_for(4 * self.count * self.height * self.width * self.depth)

    def to_array(self) -> Mat:
        """Picture × channel × row × column, as ONNX has it."""
        array = np.empty((self.count, self.height, self.width, self.depth), np.float32)
        memory.read(self.address, array)
        return array[..., : self.channels].transpose(0, 3, 1, 2)


def depth_for(channels: int) -> int:
    """A grey or colour picture is left as it is."""
    return channels if channels in (1, 3) else -(-channels // _STRIP) * _STRIP


@dataclass(frozen=True)
class Workspace:
    """Finds room among the maps that are still needed."""

    live: list[Map]

    def room(self, size: int) -> int:
        address = memory.first_free
        for other in sorted(self.live, key=lambda other: other.address):
            if address + room_for(size) <= other.address:
                break
            address = other.end
        memory.reserve(address + room_for(size))
        return address

    def new(self, count: int, height: int, width: int, channels: int) -> Map:
        made = Map(self.room(4 * count * height * width * depth_for(channels)), count, height, width, channels)
        self.live.append(made)
        return made

    def map_of(self, value: Mat | Map) -> Map:
        if isinstance(value, Map):
            return value
        pixels = value.transpose(0, 2, 3, 1).astype(np.float32, copy=False)
        made = self.new(*pixels.shape)
        if made.depth > made.channels:
            pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 0), (0, made.depth - made.channels)))
        memory.write(made.address, pixels)
        return made


class Convolution:
    def __init__(self, weights: Mat, bias: Mat | None = None, stride: int = 1, margin: int = 0) -> None:
        """`weights` are output × input × row × column."""
        self.channels, inputs, side, _ = weights.shape
        self.window = side, stride, margin
        outputs, depth = depth_for(self.channels), depth_for(inputs)
        if outputs % _STRIP:
            raise NotImplementedError(f"The standalone app has no convolution with {outputs} outputs.")
        laid_out = np.zeros((side * side, depth, outputs), np.float32)
        laid_out[:, :inputs, : self.channels] = weights.reshape(self.channels, inputs, -1).T
        self.by_winograd = self.window == (3, 1, 1) and depth >= _STRIP and depth * outputs <= _MOST_FOR_WINOGRAD
        if self.by_winograd:
            laid_out = _spread(laid_out)
        strips = laid_out.reshape(36 if self.by_winograd else 1, -1, outputs // _STRIP, _STRIP).transpose(0, 2, 1, 3)
        self.weights = memory.keep(strips)
        biases = np.zeros(outputs, np.float32)
        biases[: self.channels] = 0 if bias is None else bias
        self.bias = memory.keep(biases)
        # What kernels/convolution.ts gathers at once: 16 tiles and two more to work in, or 32 windows.
        self.scratch = 4 * (36 * 19 * (depth + outputs + 2) if self.by_winograd else 33 * (side**2 * depth + outputs))

    def __call__(self, space: Workspace, source: Map, added: Map | None = None, rectified: bool = False) -> Map:
        result = space.new(source.count, *_size_after(source, *self.window), self.channels)
        given = (source.address, source.count, source.height, source.width, source.depth)
        finish = (self.bias, result.depth, added.address if added else 0, 0 if rectified else -math.inf)
        common = (*given, self.weights, *finish, result.address, space.room(self.scratch))
        if self.by_winograd:
            kernel("convolveByWinograd")(*common)
        else:
            kernel("convolve")(*common, *self.window)
        return result


def _spread(weights: Mat) -> Mat:
    """G g Gᵀ for each window g. A matrix product would be slower, as Pyodide's NumPy has no BLAS."""
    spread = weights.reshape(3, 3, -1)
    for _ in range(2):
        spread = np.stack([a * spread[0] + b * spread[1] + c * spread[2] for a, b, c in _WINOGRAD_G], axis=1)
    return spread


def _size_after(source: Map, side: int, stride: int, margin: int) -> tuple[int, int]:
    return (source.height + 2 * margin - side) // stride + 1, (source.width + 2 * margin - side) // stride + 1


def pooled(space: Workspace, source: Map, window: tuple[int, int, int]) -> Map:
    result = space.new(source.count, *_size_after(source, *window), source.channels)
    kernel("pool")(source.address, source.count, source.height, source.width, 4 * source.depth, result.address, *window)
    return result


def enlarged(space: Workspace, source: Map, factor: int, added: Map | None) -> Map:
    result = space.new(source.count, source.height * factor, source.width * factor, source.channels)
    size = (result.count * result.height, result.width, 4 * result.depth)
    kernel("enlarge")(source.address, *size, factor, added.address if added else 0, result.address)
    return result
