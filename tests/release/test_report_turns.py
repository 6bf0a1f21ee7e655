"""The first release's reports get their turn from their timelines, and stale claims lapse."""

from kernelgraph_migrations.runner import upgrade
from tests.release.releases import RELEASES, released_database
from tests.support.postgres import finish, sql

[FIRST] = [folder for folder in RELEASES if folder.name == "306e0ac"]
# User 2 filed all five. 1 and 2 are decided, 3 is withdrawn, 4 is in review and 5 is open.
COMMENTS = """
insert into issue_report_events (report_id, actor_id, kind, body)
values (2, 2, 'COMMENTED', 'But why?'), (4, 1, 'COMMENTED', 'Which driver?'),
    (5, 2, 'COMMENTED', 'Also this.')
"""


def test_turns_are_filled_in_and_a_former_moderators_claim_lapses(postgres):
    with released_database(postgres, FIRST) as url:
        sql(url, COMMENTS)
        sql(url, "update issue_reports set state = 'IN_REVIEW', assignee_id = 4 where id = 5")
        finish(upgrade(url))
        found = sql(
            url, "select state, turn, answered, first_answer_at is not null from issue_reports order by id"
        )
        lapsed = sql(url, "select report_id, actor_id from issue_report_events where kind = 'CLAIM_LAPSED'")
    assert list(map(tuple, found)) == [
        ("RESOLVED", None, False, True),
        ("DISMISSED", "STAFF", True, True),
        ("WITHDRAWN", None, False, False),
        ("IN_REVIEW", "REPORTER", False, True),
        ("OPEN", "STAFF", False, False),
    ]
    assert list(map(tuple, lapsed)) == [(5, 4)]
