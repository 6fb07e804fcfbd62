"""A round that is undone keeps its row, and so its times and crops."""

from alembic import op
from sqlalchemy import Boolean, Column, false

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("rounds", Column("undone", Boolean, nullable=False, server_default=false()))
