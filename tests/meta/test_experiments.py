"""The packs' builder and MetaGEC's experiment, end to end on a few sentences."""

import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from server.errors import HongbiError
from server.model.engine import Engine
from server.model.packs import edit_key, load_pack, save_pack
from training.corpora.example import Dropped, Edit, Example, apply_edits
from training.corpora.splits import Split
from training.devices import Worker
from training.meta import languages_report, metagec, metagec_report
from training.meta.bench import corrections, flagged
from training.meta.intervals import essay_counts, f_half, interval
from training.meta.languages import Builder
from training.meta.metagec_command import own_tasks
from training.meta.runs import Runs
from training.meta.students import PackStudent, Rates
from training.meta.tasks import twin, with_twins

ALONE = Worker(torch.device("cpu"))


def tasks(drills, languages):
    parts = (with_twins(drills[at : at + 4]) for at in range(0, len(drills), 4))
    return {l1: Split(next(parts), next(parts), next(parts)) for l1 in languages}


def test_packs_hold_their_language_s_edits_and_never_see_the_test_essays(bench, drills, tmp_path):
    correct = [twin(example) for example in drills[:24]]
    clean = Split(correct, correct[:4], correct[4:8])
    splits = tasks(drills, ["ja", "en"])
    corpora = SimpleNamespace(
        l1_tasks={l1: replace(split, test=None) for l1, split in splits.items()},
        tocfl_train=[replace(Example("我很好了。", (Edit(3, 4, "R", ("",)),)), l1="ja")] * 9,
        dropped=Dropped(),
        tatoeba=clean,
        wikipedia=clean,
        cged_dev=correct[8:12],
        unseen=lambda examples, _: examples[:4],
    )
    runs = Runs(tmp_path / "jobs", ALONE)
    built = Builder(bench, corpora, runs, 1).build(["ja", "en"], 2, 1)
    for l1, pack in built.packs.items():
        save_pack(tmp_path / l1, pack, bench.weights_sha256)
        saved = load_pack(tmp_path / l1, bench.weights_sha256)
        assert (saved.priors, saved.thresholds) == (pack.priors, pack.thresholds)
    needless = edit_key("了", "")
    assert built.packs["ja"].priors[needless] > 0.5 > built.packs["en"].priors.get(needless, 0)

    corpora.l1_tasks = splits
    rows = [line.split("|") for line in languages_report.report(bench, corpora, runs, built, 1).splitlines()]
    test = splits["ja"].test
    outputs = (
        apply_edits(example.text, [Edit(flag.start, flag.end, flag.code, flag.fixes) for flag in flags])
        for example, flags in zip(test, Engine().check([example.text for example in test]), strict=True)
    )
    assert float(rows[2][3]) == round(f_half(essay_counts(test, outputs), "ja")[0], 1)


def test_every_method_gets_the_same_tuning_effort():
    assert [len(set(grid)) for grid in metagec.grids(10, 2, Rates(1e-3, 1e-3, 1)).values()] == [9, 9, 9]


def test_metagec_reports_every_method_and_draws_the_curves(bench, drills, tmp_path, monkeypatch):
    grids = {method: grid[:1] for method, grid in metagec.grids(1, 1, Rates(1e-3, 1e-3, 1)).items()}
    monkeypatch.setattr(metagec, "grids", lambda *_: grids)
    splits = tasks(drills, [*metagec.SOURCES, metagec.VALIDATION, *metagec.TARGETS])
    results = metagec.Experiment(PackStudent(bench), splits, Runs(tmp_path, ALONE)).run(
        1, 1, range(1, 2), curves=True
    )

    rows = [
        [cell.strip() for cell in line.split("|")]
        for line in metagec_report.report(results, True).splitlines()
    ]
    assert [row[1] for row in rows[2:6]] == list(metagec.METHODS)
    thresholds = bench.thresholds | {"balanced": results.threshold}
    test = splits["de"].test
    untuned = f_half(corrections(test, flagged(bench.candidates(test, None), thresholds)), "de")
    assert float(rows[2][3]) == round(untuned[0], 1)
    metagec_report.plot(results, tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_own_tasks_are_divided_by_essay_and_the_largest_languages_are_the_sources():
    sizes = dict.fromkeys([*metagec.SOURCES, metagec.VALIDATION, *metagec.TARGETS], 290) | {"my": 1500}
    rows = [Example(f"{l1}{n}", essay=f"{l1}{n // 5}", l1=l1) for l1 in sizes for n in range(sizes[l1])]
    splits, sources = own_tasks(rows)
    assert (sources[0], len(sources), len(splits["my"].train)) == ("my", 9, 1000)
    parts = vars(splits["de"]).values()
    assert [len(part) for part in parts] == [200, 60, 30]
    assert sum(len({example.essay for example in part}) for part in parts) == 290 // 5
    with pytest.raises(HongbiError, match="needs id, de"):
        own_tasks(row for row in rows if row.l1 != "ru")


def test_intervals_resample_whole_essays_and_pair_the_systems():
    counts = np.array([[10, 10, 10], [0, 10, 10]])
    estimate = f_half(counts, "ja")
    assert (estimate[0], interval(estimate), set(estimate)) == (50, (0, 100), {0, 50, 100})
    assert interval(estimate - f_half(counts * 2, "ja")) == (0, 0)


def test_a_stopped_run_resumes_and_another_basis_starts_again(tmp_path):
    worked = []

    def work(job):
        worked.append(job)
        if worked == [1, 2]:
            raise KeyboardInterrupt
        return {"square": np.array(job**2)}

    runs = Runs(tmp_path, ALONE)
    with pytest.raises(KeyboardInterrupt):
        runs.map("squares", work, [1, 2, 3], "model")
    assert [int(each["square"]) for each in runs.map("squares", work, [1, 2, 3], "model").values()] == [
        1,
        4,
        9,
    ]
    runs.map("squares", work, [1], "another model")
    assert worked == [1, 2, 2, 3, 1]


SHARED_JOBS = """
from pathlib import Path
import numpy as np
from training.devices import worker
from training.meta.runs import Runs
with worker() as me:
    runs = Runs(Path(f"machine{me.rank}"), me)
    done = runs.map("squares", lambda job: {"square": np.array(job**2)}, range(5), None)
    Path(f"seen{me.rank}").write_text(str([int(each["square"]) for each in done.values()]))
"""


def test_two_processes_share_the_jobs_and_both_get_what_one_would(tmp_path):
    (tmp_path / "jobs.py").write_text(SHARED_JOBS)
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    launch = ["--nproc-per-node=2", *loopback, "jobs.py"]
    subprocess.run(
        [sys.executable, "-m", "torch.distributed.run", *launch], cwd=tmp_path, check=True, timeout=300
    )
    assert [(tmp_path / f"seen{rank}").read_text() for rank in (0, 1)] == ["[0, 1, 4, 9, 16]"] * 2
    assert [len(list((tmp_path / f"machine{rank}").iterdir())) for rank in (0, 1)] == [3, 2]
