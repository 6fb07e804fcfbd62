"""The memory and the processor time of a browser's processes. Linux only."""

import os
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

_LOOK_SECONDS = 0.02


def _status(process):
    """The fields that follow its name."""
    return (process / "stat").read_text().rpartition(") ")[2].split()


def _processes(home):
    """Those in the session of the driver that has this home folder."""
    sessions, drivers = {}, set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            sessions[process] = _status(process)[3]
            if sessions[process] == process.name and f"\0HOME={home}\0".encode() in (process / "environ").read_bytes():
                drivers.add(process.name)
    return [process for process, session in sessions.items() if session in drivers and session != process.name]


def _largest_megabytes(processes):
    sizes = [0]
    for process in processes:
        with suppress(OSError, IndexError):
            sizes.append(int((process / "status").read_text().split("RssAnon:")[1].split()[0]) * 1024 / 1e6)
    return max(sizes)


def megabytes(home):
    """The anonymous memory of the largest process, which is the tab's."""
    return _largest_megabytes(_processes(home))


@contextmanager
def watching_memory(home):
    """Gives a list that grows with each look at `megabytes`."""
    seen, ended = [], threading.Event()

    def watch():
        while not ended.is_set():
            processes = _processes(home)
            for _ in range(25):
                seen.append(_largest_megabytes(processes))
                ended.wait(_LOOK_SECONDS)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        ended.set()
        watcher.join()


def processor_seconds(home):
    ticks = 0
    for process in _processes(home):
        with suppress(OSError):
            ticks += sum(map(int, _status(process)[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")
