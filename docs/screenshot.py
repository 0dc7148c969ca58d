"""Do the study of docs/tutorial.md in the real window, and picture it: `python -m docs.screenshot [FOLDER]`.

With FOLDER, the generated recordings are kept there, and used again.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPoint, QRect

from gui.app import application
from tests.gui.driver import Driver
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene

IMAGES = Path(__file__).parent / "images"
WHOLE = QRect(0, 0, -1, -1)
CANVAS_MM = (400, 300)
SLOPES = {1: (0, 24), 3: (30, 18)}  # by the paper's index: degrees, and mm/s
SEEDS = {1: (11, 12, 13, 14, 15, 16), 3: (31, 32, 37, 34, 35, 36)}


class Waiter:
    """The part of pytest-qt that the driver needs."""

    def waitUntil(self, condition, timeout):
        end = time.monotonic() + 5 * timeout / 1000
        while not condition():
            if time.monotonic() > end:
                raise TimeoutError("the window did not get to the tutorial's next step")
            application().processEvents()
            time.sleep(0.02)


def film(folder):
    """Six ants on each of two slopes. A hand hides one of them for a moment."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, (degrees, speed) in SLOPES.items():
        for ant, seed in enumerate(SEEDS[index], 1):
            scene = Scene(
                width=800,
                height=600,
                seconds=46,
                seed=seed,
                ant_length_px=10,
                tilt_deg=degrees,
                canvas_mm=CANVAS_MM,
                speed_mm_s=speed + ant / 2,
                brush_s=3,
                hand=(24, 2) if (index, ant) == (3, 4) else None,
            )
            if not (path := folder / f"{index}-{'AB'[ant % 2]}-26-50-20260615-{ant:02}.mp4").exists():
                render(scene, path)


def new_user(demo=False):
    user = Driver(Waiter(), demo=demo)
    user.window.session.failed.connect(print)
    user.window.resize(1366, 768)
    return user


def picture(user, name, widget=None, area=WHOLE):
    """In 256 colours, which takes a third of the bytes."""
    drawn = time.monotonic() + 1
    user.wait(lambda: time.monotonic() > drawn)
    user.window.statusBar().clearMessage()
    (widget or user.window).grab(area).save(str(path := IMAGES / f"{name}.png"))
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(
        path, optimize=True
    )


def follow(user, words, name=""):
    """Wait for the Study view to say this, and press its button. With a name, picture its rows first."""
    view = user.window.study
    user.keys("Ctrl+Shift+Y")
    user.wait(lambda: words in view.guide.text.text())
    print(view.guide.text.text(), flush=True)
    if name:
        picture(user, name, area=QRect(0, 0, user.window.width(), 490))
    user.press(view.go)


def set_up(user, folder):
    user.drop(folder)
    follow(user, "named as in the paper", "study")
    picture(user, "names", user.dialog())
    user.keys("Return")
    for degrees, _ in SLOPES.values():
        follow(user, f"recordings at {degrees}°")
        user.found()
        picture(user, "proposal")
        user.keys("Return")
        user.enter_numbers(*map(str, CANVAS_MM))
        user.settle()
        follow(user, "Copy the set-up")
        picture(user, "copy", user.dialog())
        user.keys("Return")


def track_and_review(user):
    follow(user, "Track 12 recordings")
    follow(user, "Look at", "batch")
    user.analysis()
    picture(user, "review")
    while user.workspace.queue.keys:
        user.wait(user.window.batch.approve_all.isEnabled)
        user.keys("Shift+Y")
        user.settle()


def analyse(user, folder):
    follow(user, "Everything is tracked")
    view = user.window.views.analyse
    user.type(view.settings.fields["wall_margin"], "15")
    user.keys("Return")
    user.wait(lambda: view.analyser.outcome and not view.analyser.busy and not view.document.busy)
    picture(user, "analyse")
    figure = next(each for each in view.document.figures if each.plot.name.startswith("figure-1"))
    view.document.verticalScrollBar().setValue(figure.mapTo(view.document.sheet, QPoint()).y() - 36)
    user.wait(lambda: not view.document.busy)
    picture(user, "figures")
    user.keys("Ctrl+P")
    user.type(user.dialog().folder, str(folder))
    user.press(user.dialog().go)
    user.wait((folder / "report.html").exists)
    user.answer("Close")


def colony(user):
    user.keys("Ctrl+Shift+H")
    view = user.window.views.colony
    user.press(view.welcome.buttons[user.window.views.colony_act.example])
    user.wait(lambda: view.notebook.work.source)
    user.wait(lambda: not view.busy)
    user.keys(*["Ctrl+Right"] * 15)  # to an ant that changes
    picture(user, "colony")


def demo():
    user = new_user(demo=True)
    user.track()
    user.analysis()
    picture(user, "window")
    user.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["ANTWALK_HOME"]:
        home = Path(os.environ["ANTWALK_HOME"])
        film(videos := Path(sys.argv[1]).resolve() if sys.argv[1:] else home / "videos")
        _app, user = application(), new_user()
        set_up(user, videos)
        track_and_review(user)
        analyse(user, home / "results")
        colony(user)
        user.close()
        demo()


if __name__ == "__main__":
    main()
