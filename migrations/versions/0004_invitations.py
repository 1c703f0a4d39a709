"""Invitations to join a room, and what a table reports of itself."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    required = "name", "table_role", "invited_by"
    op.create_table(
        "invitations",
        sa.Column("role", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in required),
        sa.Column("expires", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("options", "certificate")),
        *(sa.Column(name, sa.Text) for name in ("verifier", "brought")),
    )
    op.add_column("room_tables", sa.Column("unsent", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("room_tables", sa.Column("trouble", sa.Text, nullable=False, server_default=""))
    if op.get_bind().dialect.name == "postgresql":
        script = Path(__file__).with_name("0004_postgresql.sql").read_text(encoding="utf-8")
        op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
