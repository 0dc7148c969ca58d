"""What the Analyse view publishes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import Progress
from analysis.publication.content import Destination
from gui.analyse.analyser import Analyser, Outcome
from gui.model.session import Session
from gui.results.catalogue import Catalogue
from gui.results.publishing import Offer, Subject

if TYPE_CHECKING:
    from analysis.publication.publish import Published

_WHAT = (
    "Writes the results as they are on the screen: a report, every figure as PDF, SVG and PNG, the tables, "
    "the tracks in the paper's format, and a record from which it can all be repeated."
)


def walker_subject(session: Session, catalogue: Catalogue, analyser: Analyser) -> Subject:
    offer = partial(_offer, session, catalogue, analyser)
    return Subject(_WHAT, "publish/folder", "Antwalk results", offer, analyser.changed)


def _offer(session: Session, catalogue: Catalogue, analyser: Analyser) -> Offer:
    if not (outcome := analyser.outcome):
        waiting = "The analysis is still running." if analyser.busy else "No track is ready and ticked."
        return Offer(None, analyser.problem or waiting)
    if not outcome.analysis.groups:
        return Offer(None, "None of the ticked tracks can be analysed.")
    notes, doubts = catalogue.notes, catalogue.doubts
    words = f"Left out: {len(notes)} of the study's tracks. The report names them, with the reasons."
    lines = [words] * bool(notes) + ["Some doubts are not reviewed yet. The report lists them."] * bool(
        doubts
    )
    return Offer(partial(_publish, outcome, session.study.path, [*notes, *doubts]), " ".join(lines))


def _publish(
    outcome: Outcome, study: Path, notes: Sequence[str], destination: Destination, progress: Progress
) -> Published:
    from analysis.document import publish_sections
    from analysis.publication.tracks import Origin

    return publish_sections(
        lambda _: [page.section for page in outcome.pages],
        outcome.request.trajectories(),
        outcome.request.settings,
        destination,
        Origin(notes=notes, studies=[study]),
        lambda share: progress(max(share - 0.6, 0) / 0.4),  # the part before is for computing the sections
    )
