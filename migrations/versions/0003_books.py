"""The journal, and the search by part of a name. The derived tables are filled again afterwards."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "journal",
        sa.Column("position", SERIAL, primary_key=True, autoincrement=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("posted_at", sa.BigInteger, nullable=False),
        sa.Column("late", sa.Boolean, nullable=False),
        sa.Column("exceptional", sa.Boolean, nullable=False),
        sa.Column("likeness", sa.BigInteger),
        sa.Column("played_at", sa.BigInteger),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_index("journal_by_day", "journal", ["day", "position", "exceptional", "likeness", "played_at"])
    op.add_column("hands", sa.Column("players", sa.Text, nullable=False, server_default="[]"))
    op.add_column("hands", sa.Column("names", sa.Text, nullable=False, server_default=""))
    op.create_table("known_names", sa.Column("name", sa.Text, primary_key=True), sqlite_with_rowid=False)
    op.drop_index("tags_by_hand", "tags")
    op.create_index("tags_by_hand", "tags", ["key", "tag"])
    if op.get_bind().dialect.name == "postgresql":
        script = Path(__file__).with_name("0003_postgresql.sql").read_text(encoding="utf-8")
        op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
