"""Generated tracks put straight into a study, with no table in between."""

from tracking.study.recordings import imported_recording


def import_trajectories(study, trajectories):
    imported = {imported_recording(track): track for track in trajectories}
    study.put_imported(imported)
    return list(imported)
