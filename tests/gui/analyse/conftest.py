from itertools import islice

import pytest

from analysis import document
from analysis.walker import results
from tests.studies import import_trajectories
from tests.walkers import Ants, released_ants

NEAR = Ants(edge=90)


@pytest.fixture
def quick(monkeypatch):
    """Only the first section, without the correction. It lists the settings of each analysis."""
    analyse, sections, runs = results.analyse, document.walker_sections, []

    def raw(trajectories, *given, **options):
        if "correct" not in options:
            runs.append(given[0])
        return analyse(trajectories, *given, correct=False)

    monkeypatch.setattr(results, "analyse", raw)
    monkeypatch.setattr(document, "walker_sections", lambda *given: islice(sections(*given), 1))
    return runs


@pytest.fixture
def six_ants(launch):
    user = launch()
    add(user, [*released_ants(NEAR, 3, inclination=0), *released_ants(NEAR, 3, inclination=30)])
    return user


def add(user, trajectories):
    user.session.add(recordings := import_trajectories(user.session.study, trajectories))
    user.settle()
    return recordings


def settled(user):
    view = user.window.views.analyse
    user.qtbot.wait(5)
    user.wait(lambda: not view.analyser.busy and not view.document.busy)
    return view


def analyse_view(user):
    user.keys("Ctrl+Shift+A")
    return settled(user)


def groups(user):
    return {group.name: group.ants for group in settled(user).analyser.outcome.analysis.groups}
