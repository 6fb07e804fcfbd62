"""How much of each thing is taken. Each figure is far above real use: see docs/hosting.md and docs/groups.md."""

from typing import Literal

KB = 1024
MB = 1024 * KB

NAME_LENGTH = 40
SIDES = 6
ROUNDS = 2000
CHANGES = 2000  # corrections and undos of one match
AMENDMENTS = 200  # changes of its names, target, rules and the like
OPTIONS_BYTES = 4 * KB
CROP_BYTES = 64 * KB

GROUP_MATCHES = 10_000
GROUP_PLAYERS = 500
TABLES = 24  # started in one step

PHOTOS_A_ROUND = 24  # and dealt piles
DEALT_CARDS = 120  # in one pile, with those that were taken out
STEPS_A_BATCH = 500
STATEMENTS = 300  # that stand in one draft: a deck, some photos and their answers need under half
PHONES_A_ROUND = 20  # whose latest changes are remembered
ROUNDS_AHEAD = 50  # played on while an earlier one waits to be saved
DRAFTS = ROUNDS + CHANGES + 1  # of one match: each round may keep one, even if it is undone
DRAFT_BYTES = 128 * KB
ATTACHMENTS = 64
ATTACHED_BYTES = 16 * MB

BODY_BYTES = 256 * KB
UPLOAD_BYTES = 30 * MB
FRAME_BYTES = 512 * KB  # one request of the viewfinder: its frames, and the pile so far
FRAMES_AT_ONCE = 6
MATCH_FILE_BYTES = 50 * MB  # an export keeps within it
JSON_DEPTH = 20
JSON_VALUES = 500_000  # a quarter more than the longest match has, with every crop and correction

STORED_BYTES = 10 * 1024 * MB

CountLimit = Literal[
    "name-length",
    "rounds",
    "changes",
    "amendments",
    "group-matches",
    "group-players",
    "photos",
    "steps",
    "statements",
    "drafts",
    "json-depth",
    "json-values",
]
SizeLimit = Literal["options-bytes", "crop-bytes", "draft-bytes", "attached-bytes", "stored-bytes"]
Limit = CountLimit | SizeLimit
