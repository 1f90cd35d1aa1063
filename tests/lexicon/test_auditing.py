import json

import openpyxl
import pandas as pd

import reinflect
from reinflect.lexicon.look_alikes import intruders


def test_typos_come_first_with_their_right_forms_and_are_marked(cli, brief, nouns, write, tmp_path):
    forms = nouns["form"].tolist()
    typos = {10: forms[10][:-1], 50: forms[50][1] + forms[50][0] + forms[50][2:]}
    typed = nouns.assign(form=[typos.get(row, form) for row, form in enumerate(forms)])
    path = write("nouns.tsv", *map("|".join, typed.to_numpy()))
    suspects = json.loads(cli("audit", path, "--json", "-o", tmp_path / "marked.xlsx").out)["suspects"]
    assert {(each["form"], each["suggestion"]) for each in suspects[:2]} == {
        (typo, forms[row]) for row, typo in typos.items()
    }
    assert any("'n' is missing" in each["reason"] for each in suspects[:2])
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "marked.xlsx").active.rows for cell in row]
    assert {cell.value for cell in cells if cell.comment} <= set(typos.values())
    assert any(cell.comment for cell in cells)


def test_a_latin_letter_in_a_cyrillic_table_is_found_however_small_the_table():
    rows = [("рука", "рука", "N;SG"), ("рука", "рукaми", "N;INS;PL"), ("лампа", "лампами", "N;INS;PL")]
    rows += [("карта", "картами", "N;INS;PL")]
    (suspect,) = reinflect.audit(pd.DataFrame(rows, columns=["lemma", "form", "tags"])).itertuples()
    assert (suspect.form, suspect.suggestion) == ("рукaми", "руками")
    assert "Latin" in suspect.reason


def test_greek_letters_that_a_phonetic_spelling_uses_throughout_are_not_intruders():
    assert intruders(["kεtala", "mεsari", "tεlumo", "pεnaki"]) == {}
