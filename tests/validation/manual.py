"""Check the manual's links and flags, and run each of its examples in a folder of generated inputs.

python -m tests.validation.manual [PAGE...]

Blocks of `sh` and `python` are run. Of their commands, only those that call `antwalk` are: installing,
testing and timing have checks of their own.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

from main import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
OTHER_PROGRAMS = re.compile(r"(?:python -m|uv run|pytest)[^`\n]*")
WITH_A_WINDOW = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import main
loop = QApplication.exec
def look():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "session"))
    if not window.opener.worker.busy:
        QApplication.exit(0 if window.session.recordings and window.close() else 1)
QApplication.exec = lambda *app: (timer := QTimer(interval=1000, timeout=look), timer.start(), loop())[2]
sys.exit(main.main(sys.argv[1:]))
"""


class Example(NamedTuple):
    label: str
    command: list[str]


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each local link's file and anchor."""
    targets = (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link)
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in targets]


def broken_links(pages):
    return [
        f"{page.name}: {path.name}#{anchor}"
        for page in pages
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


def unlinked(pages):
    """Pages that the first does not list, and pictures that no page shows."""
    listed, shown = {path for path, _ in links(pages[0])}, {path for page in pages for path, _ in links(page)}
    return [path.name for path in (set(pages[1:]) - listed) | (set(ROOT.glob("docs/images/*")) - shown)]


def flags_of(command):
    options = (each for each in command.params if isinstance(each, click.Option))
    return {flag for each in options for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--")}


def reference_for(name):
    """What command-line.md says before its sections and in this command's, with the parts that it links."""
    page = ROOT / "docs/command-line.md"
    text = section(page, "") + section(page, name)
    for target, anchor in re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", section(page, name)):
        text += section(page.parent / target if target else page, anchor)
    return text


def section(page, anchor):
    first, *parts = re.split(r"^## ", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    named = (part for part in parts if part.partition("\n")[0].lower().replace(" ", "-") == anchor)
    return next(named, "") if anchor else first


def missing_flags():
    return [
        f"{name} {flag}"
        for name, command in cli.commands.items()
        for flag in sorted(flags_of(command) - set(FLAG.findall(reference_for(name))))
    ]


def unknown_flags(pages):
    known = {"--help"}.union(*map(flags_of, (cli, *cli.commands.values())))
    for script in ROOT.glob("tests/validation/*.py"):
        known.update(re.findall(r'add_argument\(\s*"(--[\w-]+)"', script.read_text(encoding="utf-8")))
    return [
        f"{page.name}: {flag}" for page in pages for flag in sorted(set(FLAG.findall(own_text(page))) - known)
    ]


def own_text(page):
    """Without the commands of other programs."""
    return OTHER_PROGRAMS.sub("", page.read_text(encoding="utf-8"))


def missing_modules(pages):
    names = ((p, n) for p in pages for n in re.findall(r"python -m ([\w.]+)", p.read_text(encoding="utf-8")))
    return [
        f"{page.name}: {name}"
        for page, name in names
        if not name.endswith("NAME")
        and not any((ROOT / (name.replace(".", "/") + end)).exists() for end in (".py", "/__main__.py"))
    ]


def blocks(page):
    """Each block's examples, which build on one another."""
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield [Example(code.strip().splitlines()[-1].strip(), [sys.executable, "-c", code])]
        elif language == "sh":
            lines = (shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines())
            lines = (words[2:] if words[:2] == ["uv", "run"] else words for words in lines)
            yield [antwalk(words[1:]) for words in lines if words[:1] == ["antwalk"]]
        elif re.search(r"^antwalk ", code, re.MULTILINE):
            raise SystemExit(f"{page.name}: mark the block with an antwalk command as sh")


def antwalk(arguments):
    has_window = arguments[0] == "demo" or arguments[0] not in cli.commands
    program = ["-c", WITH_A_WINDOW] if has_window else [str(ROOT / "main.py")]
    return Example(shlex.join(["antwalk", *arguments]), [sys.executable, *program, *arguments])


def run_examples(pages, scratch):
    """The labels of those that fail."""
    from tests.validation.manual_inputs import write_inputs

    os.environ.update(ANTWALK_HOME=str(scratch / "home"), QT_QPA_PLATFORM="offscreen", PYTHONPATH=str(ROOT))
    write_inputs(scratch / "inputs")
    for page in pages:
        for number, examples in enumerate(filter(None, blocks(page))):
            folder = shutil.copytree(scratch / "inputs", scratch / f"{page.stem}-{number}")
            for label, command in examples:
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)
                print(f"{'FAILED' if done.returncode else 'ok':6} {page.name}: {label}", flush=True)
                if done.returncode:
                    print(done.stderr[-2000:], flush=True)
                    yield f"{page.name}: {label}"


def main():
    faults = [*broken_links(PAGES), *unlinked(PAGES), *missing_flags(), *unknown_flags(PAGES)]
    faults += missing_modules(PAGES)
    with tempfile.TemporaryDirectory() as scratch:
        faults += run_examples([Path(name).resolve() for name in sys.argv[1:]] or PAGES, Path(scratch))
    sys.exit("\n".join(["Faults:", *faults]) if faults else 0)


if __name__ == "__main__":
    main()
