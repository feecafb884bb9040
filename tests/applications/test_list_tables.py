import pytest

from incparse.applications.channels.lists import ScoredText, candidates_from_text, lists_from_text
from incparse.errors import InputError


@pytest.mark.parametrize(
    "typed",
    [
        'id,text,score\nu1,"a, b","-1,200.5"\nu2,d,-3\nu1,c,-2\n',
        "Run 4\nUtterance;Score;Hypothesis\n1;-1.200,5;a, b\n;-2;c\n2;-3;d\n",
        "text\tscore\na, b\t-1 200,5\nc\t-2\n\t\nd\t-3\n",
        "-1,200.5 a, b\n-2 c\n\n-3 d\n",
    ],
)
def test_a_table_holds_several_lists(typed):
    found = [candidates_from_text(text) for _, text in lists_from_text(typed)]
    assert found == [[ScoredText("a, b", -1200.5), ScoredText("c", -2)], [ScoredText("d", -3)]]


def test_a_bad_score_costs_only_its_list():
    (_, bad), (line, good) = lists_from_text("id,text,score\n1,a,n/a\n1,b,-1\n2,c,-2\n")
    with pytest.raises(InputError, match="“n/a”, is not a number"):
        candidates_from_text(bad)
    assert (line, candidates_from_text(good)) == (4, [ScoredText("c", -2)])
