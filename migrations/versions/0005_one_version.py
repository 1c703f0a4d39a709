"""A room talks only to tables of its own version, so no entry waits for a later one."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_table("newer_entries")
    _search_by_recollection()
    op.add_column("room_tables", sa.Column("stations", sa.Text, nullable=False, server_default=""))
    op.add_column("room_tables", sa.Column("copied", sa.Text))
    op.add_column("room_tables", sa.Column("heard", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("inbox", sa.Column("sent", sa.BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "calls_ahead",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("role", "id")),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("heard", sa.BigInteger, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        script = Path(__file__).with_name("0005_postgresql.sql").read_text(encoding="utf-8")
        op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})


def _search_by_recollection() -> None:
    op.add_column("hands", sa.Column("traits", sa.BigInteger, nullable=False, server_default="0"))
    for index, first in (("hands_by_time", ["played_at", "key"]), ("hands_by_total", [])):
        op.drop_index(index, if_exists=True)
        op.create_index(index, "hands", [*first, "total", "cards", "traits"])
    op.drop_table("known_names")
    columns = (sa.Column(name, sa.Text, primary_key=True) for name in ("mark", "name"))
    op.create_table("known_names", *columns, sqlite_with_rowid=False)
