import random

from tests.validation.kills import Trials


def test_a_kill_loses_no_confirmed_work_and_resuming_gives_the_same_points(films, tmp_path):
    trials, chance = Trials(tmp_path, films, always_resume=False), random.Random(4)
    for activity in ("track", "edit", "apply", "save_as", "migrate"):
        trials.kill(activity, chance.uniform(0.3, 0.9))
