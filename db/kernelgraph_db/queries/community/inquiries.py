"""Moderators' questions to a reported run's maintainers, and their answers."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.pools import Transaction


class InquiryRow(TypedDict):
    id: int
    report_id: int
    run_id: int
    awaits_answer: bool


class MessageRow(TypedDict):
    author_id: int
    kind: str
    body: str
    at: datetime


_SOURCE = "inquiries join issue_reports on issue_reports.id = report_id"
_COLUMNS = """
    inquiries.*, run_id,
    closed_at is null and (
        select kind = 'QUESTION' from inquiry_messages
        where inquiry_id = inquiries.id order by id desc limit 1
    ) as awaits_answer
"""

MESSAGES = Listing(
    "inquiryMessages",
    "author_id, kind, body, at",
    "inquiry_messages",
    (Key("id", "bigint"),),
    parent=Key("inquiry_id", "bigint"),
    row=MessageRow,
)


def put_to(user_id: int) -> Listing[InquiryRow]:
    """Those on the runs that an account maintains now, newest first."""
    order = (Key("inquiries.id", "bigint"),)
    return Listing("inquiries", _COLUMNS, _SOURCE, order, descending=True, row=InquiryRow).filter(
        "exists (select from run_maintainers m where m.run_id = issue_reports.run_id and user_id = {})",
        user_id,
    )


async def by_ids(session: Session, ids: Sequence[int]) -> list[InquiryRow]:
    return await session.fetch(
        f"select {_COLUMNS} from {_SOURCE} where inquiries.id = any($1::bigint[])", ids
    )


async def on_reports(session: Session, report_ids: Sequence[int]) -> list[InquiryRow]:
    return await session.fetch(
        f"select {_COLUMNS} from {_SOURCE} where report_id = any($1::bigint[])", report_ids
    )


async def open_on(tx: Transaction, report_id: int) -> int:
    """The report's inquiry, made if need be. Hold the report's lock."""
    inquiry_id: int = await tx.fetchval(
        "select id from inquiries where report_id = $1", report_id
    ) or await tx.fetchval("insert into inquiries (report_id) values ($1) returning id", report_id)
    return inquiry_id


async def add_message(tx: Transaction, inquiry_id: int, author_id: int, kind: str, body: str) -> int:
    message_id: int = await tx.fetchval(
        """
        insert into inquiry_messages (inquiry_id, author_id, kind, body) values ($1, $2, $3, $4)
        returning id
        """,
        inquiry_id,
        author_id,
        kind,
        body,
    )
    return message_id
