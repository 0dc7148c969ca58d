"""The manual's quick checks. `python -m tests.validation.manual` also runs its examples."""

import click

from main import cli
from tests.validation import manual
from tests.validation.manual import PAGES


def test_every_link_anchor_and_module_exists():
    assert manual.broken_links(PAGES) == []
    assert manual.missing_modules(PAGES) == []


def test_every_page_is_listed_and_every_picture_is_shown():
    assert manual.unlinked(PAGES) == []


def test_the_manual_has_each_commands_flags_and_no_others():
    assert manual.missing_flags() == []
    assert manual.unknown_flags(PAGES) == []


def test_the_checks_notice_faults(tmp_path, monkeypatch):
    (page := tmp_path / "a.md").write_text(
        "## What's here\n[1](#whats-here) [2](#gone) [3](b.md) `--fps` `--fsp` `python -m tests.gone --quick`"
    )
    assert manual.broken_links([page]) == ["a.md: a.md#gone", "a.md: b.md#"]
    assert manual.unknown_flags([page]) == ["a.md: --fsp"]
    assert manual.missing_modules([page]) == ["a.md: tests.gone"]
    monkeypatch.setattr(cli.commands["run"], "params", [click.Option(["--epsilon"])])
    assert manual.missing_flags() == ["run --epsilon"]
