import hashlib
import json
import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil
import pytest

from analysis.errors import AntwalkError, Cancelled, no_progress
from analysis.output import AlreadyExists
from analysis.publication import workshop
from analysis.publication.content import Attachment, Destination
from analysis.publication.publish import publish
from analysis.publication.workshop import Workshop
from tests.analysis.publication.examples import contents, draw, plot, publication, table


def refuse(path):
    raise AntwalkError("there is no scale")


def cancel(share):
    raise Cancelled


def test_the_report_stands_alone_and_the_record_lists_every_file(tmp_path):
    shares = []
    extra = [Attachment("dataset", "The nests.", refuse)]
    published = publish(
        publication([plot()], [table(), table("more")], extra), Destination(tmp_path), shares.append
    )
    assert shares == sorted(shares) and shares[-1] == 1
    assert published.notes == ["dataset is left out: there is no scale"]
    files = {name: data for name, data in contents(tmp_path).items() if data}
    record = json.loads(files.pop("record.json"))
    assert record["outputs"] == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    figures = {f"figures/nests.{suffix}" for suffix in ("pdf", "svg", "png")}
    assert set(files) == {"summary.csv", "tables/more.csv", "report.html", *figures}
    html = files["report.html"].decode()
    assert "<b>$x" not in html
    for text in ("&lt;b&gt;$x_1$ &amp; λ", "Nests were counted.", "A book.", "there is no scale", ">12.3<"):
        assert text in html
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#].*?)"', html)} == {"data:"}


def test_other_processes_started_from_a_thread_write_the_same_bytes(tmp_path, monkeypatch):
    plots = [plot("a"), plot("b")]
    publish(publication(plots), Destination(tmp_path / "here", columns=1))
    monkeypatch.setattr(workshop, "WORTH_PROCESSES_S", 0)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(publish, publication(plots), Destination(tmp_path / "there é", columns=1)).result()
    assert contents(tmp_path / "here") == contents(tmp_path / "there é")


def test_a_name_that_no_font_can_show_is_noted_and_breaks_no_file(tmp_path):
    odd = replace(plot(), draw=partial(draw, "λ\x0b\U00013000"))
    (note,) = publish(publication([odd]), Destination(tmp_path, columns=1)).notes
    assert "for \U00013000:" in note


def test_only_enough_work_goes_to_other_processes():
    for seconds, here in ((1, True), (60, False)):
        with Workshop(cores=2) as jobs:
            jobs.add("pid", os.getpid, seconds)
            assert (jobs.finish(no_progress)["pid"] == os.getpid()) == here


def test_cancelling_ends_the_processes_at_once():
    with Workshop(cores=2) as jobs:
        jobs.add("pid", os.getpid, 60)
        pid = jobs.finish(no_progress)["pid"]
        jobs.add("long", partial(time.sleep, 3600), 3600)
        with pytest.raises(Cancelled):
            jobs.finish(cancel)
    assert not psutil.pid_exists(pid)


def test_cancelling_while_a_large_job_is_being_sent_leaves_no_thread():
    before = set(threading.enumerate())
    with Workshop(cores=2) as jobs:
        for name in "ab":
            jobs.add(name, partial(time.sleep, 3600), 3600)
        jobs.add("large", partial(len, bytes(5_000_000)), 1)
        time.sleep(0.3)
    assert set(threading.enumerate()) <= before


def test_a_process_that_dies_is_an_error_and_not_a_wait():
    with pytest.raises(AntwalkError, match="was ended"), Workshop(cores=2) as jobs:
        jobs.add("death", partial(os._exit, 1), 60)
        jobs.finish(no_progress)


def test_cancelling_leaves_nothing(tmp_path):
    with pytest.raises(Cancelled):
        publish(publication(), Destination(tmp_path / "new/results"), cancel)
    assert not contents(tmp_path)


def test_nothing_is_replaced_unasked(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/more.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(AlreadyExists, match="more"):
        publish(publication(tables=[table(), table("more")]), Destination(tmp_path))
    assert contents(tmp_path) == before


def test_overwriting_leaves_no_stale_file_and_loses_no_work(tmp_path):
    publish(publication(tables=[table(), table("stale"), table("edited")]), Destination(tmp_path))
    (tmp_path / "tables/edited.csv").write_text("edited")
    (tmp_path / "tables/mine.csv").write_text("mine")
    published = publish(publication(), Destination(tmp_path, tables_only=True, overwrite=True))
    left = contents(tmp_path)
    assert set(left) == {"summary.csv", "record.json", "tables", "tables/edited.csv.old", "tables/mine.csv"}
    assert left["tables/edited.csv.old"] == b"edited"
    assert "tables/mine.csv" in published.notes[0]


@pytest.mark.parametrize("locked", ["source", "target"])
def test_a_file_that_cannot_move_keeps_the_whole_earlier_publication(locked, tmp_path, monkeypatch):
    publish(publication(tables=[table(), table("stale")]), Destination(tmp_path))
    before, move, refusals = contents(tmp_path), Path.replace, [PermissionError(13, "in use")]

    def locked_move(source, target):
        if {"source": source, "target": target}[locked] == tmp_path / "summary.csv" and refusals:
            raise refusals.pop()
        return move(source, target)

    monkeypatch.setattr(Path, "replace", locked_move)
    with pytest.raises(AntwalkError, match=r"summary\.csv: cannot be replaced: in use"):
        publish(publication(tables=[table(value=2.0)]), Destination(tmp_path, overwrite=True))
    assert contents(tmp_path) == before


def test_a_record_cannot_have_files_outside_its_folder_deleted(tmp_path):
    folder, outside = tmp_path / "results", tmp_path / "notes.txt"
    outside.write_text("mine")
    publish(publication(), Destination(folder))
    record = json.loads((folder / "record.json").read_bytes())
    record["outputs"]["../notes.txt"] = hashlib.sha256(b"mine").hexdigest()
    (folder / "record.json").write_text(json.dumps(record))
    publish(publication(), Destination(folder, overwrite=True))
    assert outside.read_text() == "mine"
