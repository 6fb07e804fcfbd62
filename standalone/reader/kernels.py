"""Calls the WebAssembly kernels. They have a memory of their own, so arrays are copied in and results out.

Weights lie at the bottom of it, for good. All above them is free again after each call, or each run of a network.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from browser import kernels as host
from numpy.typing import NDArray

Mat = NDArray[Any]

_SLACK = 64  # bytes after each array, as the kernels read and write whole vectors


@dataclass(frozen=True)
class Filled:
    """An argument that the kernel writes."""

    array: Mat


@dataclass(frozen=True)
class Scratch:
    size: int  # in bytes


def room_for(size: int) -> int:
    return (size // _SLACK + 2) * _SLACK


class Memory:
    def __init__(self) -> None:
        self.first_free: int = room_for(host.firstFree)
        self._reserved = 0
        self._write, self.read = host.write, host.read

    def reserve(self, end: int) -> None:
        if end > self._reserved:
            if not host.reserve(end):
                raise MemoryError
            self._reserved = end

    def write(self, address: int, array: Mat) -> int:
        """Gives the first free address after it."""
        self.reserve(end := address + room_for(array.nbytes))
        if array.size:
            self._write(address, np.ascontiguousarray(array))
        return end

    def keep(self, array: Mat) -> int:
        address, self.first_free = self.first_free, self.write(self.first_free, array)
        return address


memory = Memory()


@cache
def kernel(name: str) -> Any:
    return getattr(host.exports, name)


def call(name: str, *arguments: Mat | Filled | Scratch | float) -> Any:
    """The kernel gets an address in place of each array."""
    free, given, filled = memory.first_free, [], []
    for argument in arguments:
        number: float = free
        if isinstance(argument, np.ndarray):
            free = memory.write(free, argument)
        elif isinstance(argument, Filled):
            filled.append((free, argument.array))
            free += room_for(argument.array.nbytes)
        elif isinstance(argument, Scratch):
            free += room_for(argument.size)
        else:
            number = float(argument)  # a NumPy number would not reach JavaScript as a number
        given.append(number)
    memory.reserve(free)
    value = kernel(name)(*given)
    for address, array in filled:
        if array.size:
            memory.read(address, array)
    return value


def is_bytes(image: Mat) -> bool:
    if image.dtype not in (np.uint8, np.float32):
        raise NotImplementedError(f"The standalone app's kernels take no {image.dtype}.")
    return bool(image.dtype == np.uint8)


def workable(image: Mat) -> Mat:
    """As bytes or as 32-bit floats."""
    return image if image.dtype == np.uint8 else image.astype(np.float32, copy=False)


def channels_of(image: Mat) -> int:
    return int(image.shape[2]) if image.ndim == 3 else 1


def blank(rows: int, columns: int, channels: int, dtype: Any) -> Mat:
    """OpenCV gives a single channel no axis."""
    return np.empty((rows, columns, channels) if channels > 1 else (rows, columns), dtype)
