"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _columns(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _run_id(primary_key: bool = True) -> sa.Column[int]:
    run = sa.ForeignKey("runs.id", ondelete="CASCADE")
    return sa.Column("run_id", sa.Integer, run, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        *_columns(name=sa.Text, created=sa.Double, state=sa.Text, error=sa.Text, engine=sa.Text, is_demo=sa.Boolean),
        sa.Column("forked_from", sa.Integer),
        sa.Column("speed", sa.Double),
        *_columns(paused=sa.Boolean, orders=sa.Integer, attempt=sa.Integer, crashes=sa.Integer, lease=sa.Double),
        *_columns(now=sa.BigInteger, horizon=sa.BigInteger, progress=sa.Double, tradeoff=sa.Double, apps=sa.Integer),
        *_columns(finished=sa.Integer, containers=sa.BigInteger, digest=sa.BigInteger, revision=sa.Integer),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scenarios", _run_id(), *_columns(fingerprint=sa.Text, body=sa.LargeBinary, assumptions=sa.LargeBinary)
    )
    op.create_table(
        "commands",
        sa.Column("id", sa.Integer, primary_key=True),
        _run_id(primary_key=False),
        sa.Column("step", sa.LargeBinary),
        sa.Column("t", sa.BigInteger),
        *_columns(state=sa.Text, error=sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "samples",
        _run_id(),
        sa.Column("t", sa.BigInteger, primary_key=True, autoincrement=False),
        *_columns(queues=sa.LargeBinary, body=sa.LargeBinary),
    )
    op.create_table("snapshots", _run_id(), sa.Column("summary", sa.LargeBinary), sa.Column("body", sa.LargeBinary))
    op.create_table(
        "tasks",
        sa.Column("key", sa.Text, primary_key=True),
        *_columns(kind=sa.Text, title=sa.Text, created=sa.Double, state=sa.Text, lease=sa.Double, error=sa.Text),
        *_columns(done=sa.Integer, total=sa.Integer),
        sa.Column("question", sa.LargeBinary),
        sa.Column("answer", sa.LargeBinary),
    )
    op.create_table(
        "queue_versions",
        sa.Column("id", sa.Integer, primary_key=True),
        *_columns(path=sa.Text, created=sa.Double, note=sa.Text, content=sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scripts",
        sa.Column("key", sa.Text, primary_key=True),
        *_columns(created=sa.Double, name=sa.Text, body=sa.LargeBinary),
    )
    for table, column in (
        ("runs", "state"),
        ("scenarios", "fingerprint"),
        ("commands", "run_id"),
        ("tasks", "state"),
        ("queue_versions", "path"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column])
