from hyflex_bridge import load_results


def test_it_runs_the_variants_and_gives_tables_of_those_alone(hyflex, backend, tmp_path):
    where = ["--domain", "SAT", "--instance", 6, "--backend", backend, "--runs", 1, "--steps", 200]
    words = ["ablate", "--agent", "fs-ils", *where, "--out", "results", "--vary"]
    hyflex(*words, "temperature=0.1,50")
    shown = hyflex(*words, "temperature=50,7").stdout
    assert shown.startswith("1 new run;")
    assert "temperature=0.1" not in shown
    for part in ("CHeSC points", "Count of best", "Kruskal-Wallis", "Welch", "too few runs"):
        assert part in shown
    runs = load_results(tmp_path / "results")
    assert sorted(params["temperature"] for params in runs["params"]) == [0.1, 7, 50]


def test_a_bad_value_is_refused_before_any_run(hyflex, tmp_path):
    line = hyflex.refuses("ablate", "--agent", "fs-ils", "--vary", "temperature=1,-1", "--out", "x")
    assert "temperature='-1'" in line
    assert not (tmp_path / "x").exists()
