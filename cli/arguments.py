"""What the subcommands share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from sweepkeeper.scorer.refusals import whole_number
from sweepkeeper.store import limits
from sweepkeeper.web.settings import default_database

AddCommand = Callable[..., argparse.ArgumentParser]


class BadInput(Exception):
    """Its sentence is printed as it is."""


def complain(sentence: str) -> None:
    print(" ".join(sentence.split()), file=sys.stderr)


def add_database(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--database",
        metavar="URL",
        default=os.environ.get("SWEEPKEEPER_DATABASE") or default_database(),
        help="an SQLAlchemy URL (default: $SWEEPKEEPER_DATABASE, or an SQLite file in your data folder)",
    )


def between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if (number := whole_number(text, least, most)) is None:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")
        return number

    return parse


def read_file(name: str, most: int = limits.UPLOAD_BYTES) -> bytes:
    with opened(name) as file:
        return read_rest(file, b"", most)


@contextmanager
def opened(name: str) -> Iterator[BinaryIO]:
    try:
        with open(name, "rb") as file:  # noqa: PTH123, as a Path would respell the name
            yield file
    except OSError as error:
        raise BadInput(f"The file {name} cannot be read: {error.strerror}.") from error


def read_rest(file: BinaryIO, head: bytes, most: int) -> bytes:
    """The whole of a file whose `head` has been read. It may be a pipe, which has no size."""
    if os.fstat(file.fileno()).st_size > most or len(data := head + file.read(most + 1 - len(head))) > most:
        raise BadInput(f"The file {file.name} is larger than {most // limits.MB} MB.")
    return data
