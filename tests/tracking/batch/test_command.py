import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from main import main
from tests.tracking.batch.studies import saved_points, study_of
from tests.validation.kills import ROOT
from tracking.study.model import VideoFile
from tracking.study.store import Study


def test_the_summary_names_failures_and_what_is_left_to_do(films, tmp_path, capsys):
    plain, path, text = films["plain"], tmp_path / "study.antwalk", tmp_path / "notes.mp4"
    text.write_text("no video")
    recordings = [
        plain.recording("scaled", calibration=plain.calibration),
        replace(plain.recording("bad"), files=(VideoFile.at(text),)),
        films["hidden"].recording("hand"),
    ]
    study_of(path, recordings).close()
    assert main(["run", str(path), "--workers", "1"]) == 3
    *progress, tracked, failed, cause, scale, review = capsys.readouterr().err.splitlines()
    assert progress[-1] == "[3/3, 100%] hand: tracked"
    assert tracked == "Tracked: 2 now, 2 of 3 in all."
    assert failed.startswith("Failed: 1.") and cause.startswith(f"  bad: {text}: this is not a video")
    assert (scale, review) == ("Without a scale: 1 (hand).", "Left to review: 1 (hand).")
    for flags, tries in [([], 0), (["--retry"], 1)]:
        assert main(["run", str(path), *flags]) == 3
        assert capsys.readouterr().err.count("started") == tries


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
def test_a_signal_stops_the_run_and_the_next_goes_on(films, tmp_path):
    path = tmp_path / "study.antwalk"
    study_of(path, [films["plain"].recording(str(number)) for number in range(5)]).close()
    for number in (signal.SIGINT, signal.SIGTERM):
        words = [sys.executable, "main.py", "run", path, "--workers", "1"]
        with subprocess.Popen(words, cwd=ROOT, stderr=subprocess.PIPE, text=True) as run:
            next(line for line in run.stderr if "tracked" in line)
            run.send_signal(number)
            rest = run.stderr.read()
        assert run.returncode == 130 and "Run it again" in rest and "Traceback" not in rest
    assert main(["run", str(path), "--workers", "1"]) == 0
    with Study(path) as study:
        points = list(saved_points(study).values())
    assert points == [points[0]] * 5
