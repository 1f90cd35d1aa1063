"""What the tables, charts and sentences say."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from reinflect.report.catalogue import TABLES, tables
from reinflect.report.content.cells import interval, p_value, signed
from reinflect.report.content.charts import charts
from reinflect.report.content.sentences import remarks, verdict
from reinflect.report.drawing.marks import Text
from reinflect.report.table_names import TABLE_NAMES
from reinflect.report.terminal import print_summary
from reinflect.scoring.evaluation import evaluate


def shown(evaluation, name, number=0):
    """A table, and its cells by row title and column title."""
    table = tables(evaluation, [name])[name][number]
    titles, *rows = ([cell.text for cell in row] for row in table.texts)
    return table, {row[0]: dict(zip(titles[1:], row[1:], strict=True)) for row in rows}


def words_of(chart):
    return [mark.text for mark in chart.drawing.marks if isinstance(mark, Text)]


def test_the_help_names_every_table():
    assert sorted(TABLE_NAMES) == sorted(TABLES)


def test_the_verdict_names_the_leader_and_those_that_cannot_be_told_from_it(scored):
    others = {f"weak{at}": {"aa": 30 + at, "bb": 30} for at in range(7)}
    result = scored(others | {"close": {"aa": 90, "bb": 80}, "best": {"aa": 89, "bb": 83}})
    (text,) = verdict(result)
    assert text.startswith("best leads with 86.00% macro accuracy, 1.00 points ahead of close. ")
    assert "close cannot be told from best (p = " in text
    assert "The other 7 systems are significantly behind" in text
    first_pair = tables(result)["significance"][0].texts[1]
    assert [cell.text for cell in first_pair[:3]] == ["best", "close", "+1.00"]


@pytest.mark.parametrize(
    ("systems", "text"),
    [
        ({"a": {"aa": 50}}, "a has 50.00% accuracy (95% interval: 40.38 to 59.62)."),
        ({"a": {"aa": 50}, "b": {"aa": 50}}, "a and b tie at 50.00% accuracy."),
        ({"a": {"aa": 50}, "b": {"bb": 50}}, "No system has every language, so none has an average."),
    ],
)
def test_the_verdict_claims_no_lead_where_there_is_none(scored, systems, text):
    assert verdict(scored(systems)) == [text]


def test_seen_and_unseen_are_compared_only_where_a_language_has_both(scored):
    # All lemmas of cc are seen. Counting it would raise seen from 80 to 86.67.
    result = scored({"a": {"aa": 75, "bb": 30, "cc": 100}}, seen={"cc": 100})
    table, rows = shown(result, "lemma-gaps")
    assert "on the 2 languages with both" in table.title
    assert [rows["a"][title] for title in ("Seen", "Unseen", "Gap")] == ["80.00", "25.00", "+55.00"]
    assert "lemma seen" not in shown(result, "slices")[1]
    chart = charts(result, tables(result))["seen-lemmas"]
    assert chart.title == table.title
    assert {"80.00", "25.00"} <= set(words_of(chart))


def test_each_leaderboard_has_a_chart_of_the_same_data_that_says_which(scored):
    result = scored({"all": {"aa": 80, "bb": 40}, "part": {"aa": 90}})
    drawn = charts(result, tables(result))
    assert {"60.00", "n/a"} <= set(words_of(drawn["leaderboard"]))
    assert "2 languages (200 items)" in drawn["leaderboard"].standalone.caption
    assert {"80.00", "90.00"} <= set(words_of(drawn["leaderboard-shared"]))
    assert (
        "the 1 language that every system has (100 items)" in drawn["leaderboard-shared"].standalone.caption
    )
    assert "Only aa." in drawn["leaderboard-shared"].standalone.caption
    assert shown(result, "leaderboard")[1]["part"]["Languages"] == "1 of 2"


def test_the_leaderboard_counts_the_seeds_that_it_averages(scored):
    result = scored({"a@1": {"aa": 80, "bb": 40}, "a@2": {"aa": 10}, "b": {"aa": 5, "bb": 5}})
    row = shown(result, "leaderboard")[1]["a"]
    assert (row["Macro"], row["Seeds"]) == ("60.00", "1 of 2")


def test_rounding_hides_neither_a_sign_nor_significance():
    assert signed(-0.001).text == "0.00"
    assert interval(-0.004, 1.926).text == "[-0.01, 1.93]"
    assert (p_value(0.0497).text, p_value(0.0503).text) == ("0.049", "0.050")


def test_intervals_exclude_zero_exactly_where_p_is_significant(scored):
    result = scored({f"s{at}": {"aa": 50 + 2 * at, "bb": 60 + at} for at in range(6)})
    rows = tables(result)["significance"][0].texts[1:]
    assert {row[4].bold for row in rows} == {True, False}
    for row in rows:
        assert (float(re.match(r"\[(.*?),", row[3].text)[1]) > 0) == row[4].bold


def test_learning_curves_run_from_the_smallest_size_to_the_full_one(experiment):
    table, rows = shown(experiment, "curves")
    assert list(table.columns) == ["Language", "200", "1,000", "full"]
    assert list(rows["aa"].values()) == ["65.00 ±7.07", "75.00 ±7.07", "85.00 ±7.07"]
    labels = words_of(charts(experiment, tables(experiment))["learning-curves"])
    assert {"200", "1,000", "full", "knn", "trm", "Training size"} <= set(labels)


def test_an_experiment_shows_splits_variants_time_and_true_counts(experiment):
    assert shown(experiment, "splits")[1]["Macro"] == {"knn": "65.00 ±7.07", "trm": "56.00 ±0.00"}
    assert shown(experiment, "variants")[1] == {
        "1": {"Dev": "61.50", "Test": ""},
        "3": {"Dev": "70.25", "Test": "75.00"},
    }
    assert shown(experiment, "time")[1]["knn"]["h:mm:ss"] == "1:02:05"
    assert "2 languages in 12 data sets (400 items)" in shown(experiment, "leaderboard")[0].title


def test_a_baseline_of_another_size_is_marked_in_table_and_chart(experiment, capsys):
    print_summary(experiment)
    printed = " ".join(capsys.readouterr().out.split())
    assert "trm‡ 57.00" in printed
    assert "‡ trm: not of its published size." in printed
    assert (
        "not of its published size"
        in charts(experiment, tables(experiment))["leaderboard"].standalone.caption
    )


def test_nbest_lists_show_accuracy_at_each_k(write):
    gold = write("eng.test", "ox|oxen|N;PL", "cat|cats|N;PL")
    lists = write("a.tsv", "ox|oxes|N;PL|0.6", "ox|oxen|N;PL|0.3", "cat|cats|N;PL|0.9", "cat|cat|N;PL|0.1")
    assert shown(evaluate(gold, lists), "nbest")[1] == {
        "a": {"At 1": "50.00", "At 2": "100.00", "MRR": "0.750"}
    }


def test_error_shares_are_undecided_without_labels_and_estimated_with_them(scored, write):
    systems = {"a": {"aa": 60}}
    assert "Undecided" in shown(scored(systems), "error-classes")[1]["a"]
    rows = (f"aa|aa{at}|N;PL|aa{at}s|aa{at}en|{'target' if at < 70 else 'silly'}" for at in range(60, 100))
    result = scored(systems, labels=write("labels.tsv", "language|lemma|tags|gold|prediction|label", *rows))
    row = shown(result, "error-classes")[1]["a"]
    assert (row["Labels"], row["Target"], row["Silly"]) == ("40", "25 [25, 25]", "75 [75, 75]")
    assert "labelled sample" in charts(result, tables(result))["error-classes"].title


def test_a_refused_file_is_named_at_the_end_of_the_summary_and_in_the_notes(write, capsys):
    gold = write("eng.test", "ox|oxen|N;PL", "cat|cats|N;PL")
    result = evaluate(gold, {"a": write("a.txt", "oxen", "cats"), "b": write("short.txt", "oxen")})
    print_summary(result)
    assert "Refused" in capsys.readouterr().out.rpartition("Levenshtein")[2]
    assert ["short.txt" in remark for remark in remarks(result)].count(True) == 1


def test_entrants_with_only_published_scores_are_ranked_and_marked(scored):
    published = pd.DataFrame(
        {"system": ["old", "old", "part"], "language": ["aa", "bb", "aa"], "accuracy": [90.0, 70.0, 99.0]}
    )
    result = replace(scored({"mine": {"aa": 80, "bb": 60}}), task="2018", published_scores=published)
    assert {system: list(row.values()) for system, row in shown(result, "standings")[1].items()} == {
        "old": ["1", "80.00", "2", "scores only"],
        "mine": ["2", "70.00", "2", "yours"],
        "part": ["n/a", "n/a", "1", "scores only"],
    }
    assert verdict(result) == [
        "Among the entrants, old leads with 80.00%, 10.00 points ahead of mine. mine is number 2 of 2, "
        "with 70.00%. For 1 entrant only scores are public, which allow no item-level tests."
    ]
