"""`complete`, `audit`, `elicit` and `analyse` on the paradigms of 2017's second task.

python eval/lexicon.py DATA complete --size low      ten tables; medium is fifty
python eval/lexicon.py DATA audit                    typos planted in 2% of the fifty tables' forms
python eval/lexicon.py DATA elicit                   100 answers, chosen or random
python eval/lexicon.py DATA analyse                  the hidden forms of known lemmas, and of new ones

Each works on dev, and with --test on test.
"""

import argparse
import random
import time
from pathlib import Path

import pandas as pd

import reinflect
from reinflect.corpus.tags import canonical

LANGUAGES = "arabic finnish german hebrew irish latin navajo russian spanish turkish"
KEY = ["lemma", "tags"]
TYPO_SHARE = 0.02
FIRST_FORMS, ANSWERS, SCORED_GAPS = 50, 100, 1000


def rows(options, language, part):
    """A file's rows, with empty forms where they are covered."""
    name = part if part.startswith("train") else f"{part}-{'test' if options.test else 'dev'}"
    path = min(options.data.glob(f"**/task2/{language}-{name}"))
    return pd.read_csv(path, sep="\t", names=["lemma", "form", "tags"], dtype=str, na_filter=False, quoting=3)


def judged(table, gold, **arguments):
    """`complete`'s guesses, each with whether it is right."""
    cells = reinflect.complete(table, **arguments).cells
    guesses = (
        cells[cells["source"] != "given"].drop_duplicates(KEY).merge(gold, on=KEY, suffixes=("", "_gold"))
    )
    return guesses.assign(right=guesses["form"] == guesses["form_gold"])


def completion(options, language):
    covered, gold = rows(options, language, "covered"), rows(options, language, "uncovered")
    train = rows(options, language, f"train-{options.size}")
    if options.new_lexemes:
        covered.loc[covered["lemma"].isin(covered["lemma"].unique()[::3]), "form"] = ""
    gold = gold[covered["form"] == ""]
    if options.with_model:
        guesses = judged(covered, gold, model=reinflect.train(train))
    else:
        guesses = judged(pd.concat([train, covered]), gold)
    figures = {"accuracy": 100 * guesses["right"].mean()}
    known = guesses["lemma"].map((covered["form"] != "").groupby(covered["lemma"]).sum())
    for group, own in guesses.groupby(pd.cut(known, [-1, 0, 3, 10**6], labels=["no", "few", "many"])):
        if own["lemma"].nunique() >= 5:
            figures |= {
                f"{group}: stated": 100 * own["probability"].mean(),
                f"{group}: right": 100 * own["right"].mean(),
            }
    return figures


def with_typos(table, seed=0):
    """A letter dropped, added, replaced or swapped in some forms. Returns the table, and those rows."""
    draw, forms = random.Random(seed), table["form"].tolist()
    letters = "".join(forms).replace(" ", "")
    planted = draw.sample(
        [row for row, form in enumerate(forms) if len(form) > 2], round(TYPO_SHARE * len(forms))
    )
    for row in planted:
        form = forms[row]
        while forms[row].split() == form.split():
            at, letter = draw.randrange(len(form) - 1), draw.choice(letters)
            pair = form[at : at + 2]
            slips = (
                pair[0],
                pair[1],
                letter + pair,
                pair + letter,
                letter + pair[1],
                pair[0] + letter,
                pair[::-1],
                pair[::-1],
            )
            forms[row] = (form[:at] + draw.choice(slips) + form[at + 2 :]).strip()
    table = table.assign(form=forms)
    return table, table.iloc[planted]


def auditing(options, language):
    table = rows(options, language, "uncovered" if options.test else "train-medium")
    table, planted = with_typos(table)
    suspects = reinflect.audit(table)
    found, marked = (
        len(each.merge(planted)) for each in (suspects[: 2 * len(planted)], suspects[suspects["score"] > 0])
    )
    return {
        "typos": len(planted),
        "found": 100 * found / len(planted),
        "marked": 100 * marked / len(planted),
        "false marks per typo": ((suspects["score"] > 0).sum() - marked) / len(planted),
    }


def eliciting(options, language):
    """Accuracy on the gaps that each way leaves, and on the cells that neither asked for."""
    gold = rows(options, language, "uncovered").drop_duplicates(KEY).reset_index(drop=True)
    order = gold.sample(frac=1, random_state=options.seed).index
    first = order[:FIRST_FORMS]

    def knowing(cells):
        return gold.assign(form=gold["form"].where(gold.index.isin(cells), ""))

    # Lexemes here lack some cells of their class, which no speaker could give.
    lacking = gold[["lemma"]].drop_duplicates().merge(gold[["tags"]].drop_duplicates(), how="cross")
    lacking = lacking[
        lacking["tags"].str[0] == lacking["lemma"].map(gold.groupby("lemma")["tags"].first().str[0])
    ]
    lacking = lacking.merge(gold, how="left").pipe(lambda table: table[table["form"].isna()]).assign(form="—")
    sheet = reinflect.elicit(pd.concat([knowing(first), lacking]).assign(gloss="x"), ANSWERS)
    asked = {
        "chosen": pd.Index(gold.reset_index().merge(sheet[KEY])["index"]),
        "random": order[FIRST_FORMS : FIRST_FORMS + ANSWERS],
    }
    figures = {}
    sample = gold.drop(first).sample(frac=1, random_state=0)[:SCORED_GAPS]
    neither = sample.index.difference(asked["chosen"].union(asked["random"]))
    for way, cells in asked.items():
        known = gold.loc[first.union(cells)]
        model = reinflect.train(known, known[:10], effort="quick", settings={"known_form_dropout": 0.2})
        right = model.predict(sample)["form"].to_numpy() == sample["form"]
        figures[way] = 100 * right.drop(cells, errors="ignore").mean()
        figures[f"{way}, common cells"] = 100 * right[neither].mean()
    return figures


def analysing(options, language):
    """The first analysis is right if the gold tables have it for that word."""
    covered, gold = rows(options, language, "covered"), rows(options, language, "uncovered")
    train = pd.concat([rows(options, language, "train-medium"), covered[covered["form"] != ""]])
    new = gold["lemma"].isin(gold["lemma"].unique()[::3])
    model = reinflect.train(train[~train["lemma"].isin(gold.loc[new, "lemma"])], effort=options.effort)
    truth = set(zip(gold["form"], gold["lemma"], gold["tags"].map(canonical), strict=True))
    in_lexicon = ~new & gold["lemma"].isin(train["lemma"])
    figures = {}
    for kind, part in {
        "lexicon": gold[in_lexicon],
        "of those, hidden": gold[in_lexicon & (covered["form"] == "")],
        "new": gold[new],
    }.items():
        words = part["form"].drop_duplicates()
        first = reinflect.analyse(model, words.sample(min(len(words), 200), random_state=0).tolist(), 1)
        figures[kind] = (
            100
            * pd.Series(
                [each in truth for each in zip(first["word"], first["lemma"], first["tags"], strict=True)]
            ).mean()
        )
    return figures


JOBS = {"complete": completion, "audit": auditing, "elicit": eliciting, "analyse": analysing}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("--size", choices=["low", "medium"], default="low")
    parser.add_argument("--lang", nargs="+", default=LANGUAGES.split())
    parser.add_argument("--test", action="store_true")
    parser.add_argument(
        "--with-model", action="store_true", help="train first, then complete with that model"
    )
    parser.add_argument("--new-lexemes", action="store_true", help="cover all forms of every third lexeme")
    parser.add_argument("--effort", default="normal", help="of the model that analyses")
    parser.add_argument(
        "--seed", type=int, default=0, help="of the first forms and the random cells of elicit"
    )
    options = parser.parse_args()
    results = {}
    for language in options.lang:
        started = time.process_time()
        results[language] = JOBS[options.job](options, language) | {"CPU s": time.process_time() - started}
        print(language, *(f"{name} {value:.1f};" for name, value in results[language].items()), flush=True)
    print(pd.DataFrame(results).T.mean().round(2).to_string())
