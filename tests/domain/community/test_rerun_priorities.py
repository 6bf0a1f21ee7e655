from kernelgraph.domain.community.rerun_priorities import Doubts


def test_many_reports_by_one_person_weigh_less_than_two_people():
    assert Doubts(open_reports=6, reporters=1).priority < Doubts(open_reports=2, reporters=2).priority


def test_a_lead_weighs_more_in_a_larger_field():
    assert Doubts(lead=6, field=2).priority < Doubts(lead=4, field=25).priority
