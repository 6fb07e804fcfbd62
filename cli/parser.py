"""Picks the subcommand, and turns whatever is refused into one sentence and exit status 2."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from sweepkeeper.cli.arguments import BadInput, complain
from sweepkeeper.scorer.refusals import Refusal
from sweepkeeper.store.errors import Unusable
from sweepkeeper.web.settings import Settings

_MODULES = ("serve", "cards", "read", "upkeep", "standalone")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message[0].upper()}{message[1:]} (see {self.prog} --help).")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_given: object, **_named: object) -> NoReturn:
        from importlib.metadata import version

        print(f"sweepkeeper {version('sweepkeeper')}")
        parser.exit()


def run(arguments: Sequence[str], create_app: Callable[[Settings], object]) -> int:
    parser = _Parser(prog="sweepkeeper", description="Keeps the score of fishing card games. With no command, serves.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show program's version number and exit")
    parser.set_defaults(create_app=create_app)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    # The others load Flask and SQLAlchemy, which takes longer than reading a photo.
    for name in ["read"] if arguments and arguments[0] == "read" else _MODULES:
        import_module(f"sweepkeeper.cli.{name}").add_to(commands.add_parser)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a file's name may hold what the terminal cannot show
    try:
        options = parser.parse_args(arguments)
        status: int = options.run(options) or 0
        sys.stdout.flush()
    except (BadInput, Refusal, Unusable) as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
