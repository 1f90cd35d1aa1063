def test_fairseq_gets_symbols_apart_with_tags_that_are_not_letters(cli, write, tmp_path):
    write("task/x.train", "N3|N3 a_b|N;3;DU", "ev|evim|N;PSS(1,SG)")
    write("task/x.test", "go on|V;PST")
    assert cli("export", tmp_path / "task", "--format", "fairseq", "--out", tmp_path / "out").status == 0
    assert {path.name: path.read_text() for path in (tmp_path / "out").glob("[!.]*")} == {
        "x.train.src": "N 3 [N] [3] [DU]\ne v [N] [PSS] [PSS(1)] [PSS(SG)]\n",
        "x.train.tgt": "N 3 <space> a _ b\ne v i m\n",
        "x.test.src": "g o <space> o n [V] [PST]\n",
    }
    assert "--force" in cli("export", tmp_path / "task", "--out", tmp_path / "out").err


def test_yoyodyne_gets_its_column_order_and_flat_features(cli, write, tmp_path):
    write("task/x.trn", "ev|N;ABL(SG;PSS)|evden")
    cli("export", tmp_path / "task", "--format", "yoyodyne", "--out", tmp_path / "out")
    assert (tmp_path / "out" / "x.train.tsv").read_text() == "ev\tevden\tN;ABL;ABL(SG);ABL(PSS)\n"


def test_a_fault_in_a_later_file_leaves_nothing(cli, write, tmp_path):
    write("task/x.train", "a|b|N;PL")
    write("task/x.dev", "a|b|N;SG", "a\u3000b|c|N;PL")
    result = cli("export", tmp_path / "task", "--out", tmp_path / "out")
    assert ("x.dev:2" in result.err, (tmp_path / "out").exists()) == (True, False)


def test_segments_stay_whole_and_a_users_file_stays(cli, write, tmp_path):
    data = write("x.train", "g ɑː s t|g ɑː s t  ɪ d|V;PST")
    assert cli("export", data, "--segments", "-o", tmp_path / "out").status == 0
    assert (tmp_path / "out/x.train.src").read_text() == "g ɑː s t [V] [PST]\n"
    assert (tmp_path / "out/x.train.tgt").read_text() == "g ɑː s t ɪ d\n"
    mine = write("other/x.train.src", "my own")
    assert cli("export", data, "-o", mine.parent, "--force").status == 1
    assert mine.read_text() == "my own\n"
