"""Generated tracks, as files in the paper's format and as studies."""

import shutil
from pathlib import Path

from tests.benchmarks.harness import kept


def generated_ants(count):
    from tests.walkers import study_like_the_papers

    return study_like_the_papers(-(-count // 5))[:count]


def ant_files(count):
    """Zips of about 2,800 positions an ant, at five inclinations."""
    from analysis.tables.paper_export import export_paper_format

    return (
        kept(f"ants-{count}", lambda folder: export_paper_format(generated_ants(count), folder / "zips"))
        / "zips"
    )


def ant_study(count, folder):
    """A copy in `folder` of a study of the same ants."""
    from tests.studies import import_trajectories
    from tracking.study.store import Study

    def make(home):
        with Study(home / "ants.antwalk", create=True) as study:
            study.apply(added=import_trajectories(study, generated_ants(count)))

    return Path(shutil.copy(kept(f"study-{count}", make) / "ants.antwalk", folder / f"{count}.antwalk"))
