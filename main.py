"""The `antwalk` command: parses arguments and calls the packages, importing each only when it is needed."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from analysis.errors import AntwalkError, Progress
from analysis.folders import logging_errors
from analysis.output import AlreadyExists
from analysis.walker.settings import GROUP_FIELDS, AnalysisSettings
from tracking.colour import settings as mask
from tracking.commands.colony_flags import colony_options
from tracking.commands.flags import (
    METADATA,
    PATH,
    Numbers,
    Outline,
    corner_options,
    count_or_all,
    folder_option,
    fps_option,
    metadata_options,
    named_values,
    one_of,
    overwrite_option,
    paths_argument,
)
from tracking.commands.table_flags import read_options, table_options


class Commands(click.Group):
    """Takes a first argument that is no command for a path to open."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        is_path = args[0] not in self.commands and (Path(args[0]).exists() or Path(args[0]).suffix)
        return super().resolve_command(ctx, ["open", *args] if is_path else args)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    subcommand_metavar="[PATH... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="antwalk")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Track small walking animals, and analyse their paths.

    Without a command, open the window on the given videos, tables or study.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(open_window, paths=())


@cli.command("open", hidden=True)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
def open_window(paths: tuple[Path, ...]) -> None:
    from gui.app import run

    sys.exit(run(paths))


@cli.command()
def demo() -> None:
    """Open the window on a generated recording, ready to track."""
    from gui.app import run

    sys.exit(run((), demo=True))


@cli.command()
@click.argument("videos", nargs=-1, required=True, type=PATH, metavar="VIDEO...")
@click.option("-o", "--output", required=True, type=PATH, metavar="TRACK.csv", help="Where to write.")
@click.option("--at", multiple=True, type=Numbers(2), metavar="X,Y", help="An ant, in frame --from-frame.")
@click.option("--animals", default="1", callback=count_or_all, metavar="N|all", help="To find in each arena.")
@click.option("--from-frame", type=click.IntRange(0), metavar="N", help="The first frame.")
@click.option("--to-frame", type=click.IntRange(0), metavar="N", help="The last frame.")
@click.option("--arena", "arenas", multiple=True, type=Outline(), help="One of several arenas.")
@click.option("--include", multiple=True, type=Outline(), help="Look only here.")
@click.option("--exclude", multiple=True, type=Outline(include=False), help="Never look here.")
@click.option("--preset", default="default", metavar="NAME", help="default, paper, or a saved one.")
@click.option("--background", type=Numbers(2), metavar="X,Y", help="A pixel of the background colour.")
@click.option(
    "--gamma", type=Numbers(limits=mask.GAMMA_RANGE), metavar="G", help="Lower brightens dark tones."
)
@click.option(
    "--contrast", type=Numbers(limits=mask.CONTRAST_RANGE), metavar="C", help="Higher parts light from dark."
)
@click.option(
    "--threshold",
    type=Numbers(limits=mask.THRESHOLD_RANGE),
    metavar="D",
    help="How unlike the floor the ant is.",
)
@click.option(
    "--window", type=click.IntRange(*mask.WINDOW_RANGE), metavar="PX", help="The square that is searched."
)
@corner_options
@click.option("--scale", type=Numbers(), metavar="MM_PER_PX", help="For a camera that faces the floor.")
@click.option(
    "--lens", multiple=True, type=PATH, metavar="PICTURE", help="A checkerboard, to undo distortion."
)
@click.option("--both-fields", is_flag=True, help="Read interlaced video at twice the rate.")
@click.option(
    "--overlay", type=PATH, metavar="VIDEO.mp4", help="Also write the video with the track drawn on it."
)
@fps_option
@metadata_options
@overwrite_option
def track(**flags: Any) -> None:
    """Follow an ant through a video, and write its track.

    Without --at, the ant and the start and end of its walk are found. With --size alone, so are the corners.
    Several files are the parts of one recording. A folder of images needs --fps.
    """
    from analysis.tables.metadata import parse_metadata
    from tracking.commands.track import TrackRequest, track_video
    from tracking.video.options import VideoOptions

    request = TrackRequest(
        **given(flags, "videos", "output", "at", "from_frame", "to_frame", "arenas", "preset", "background"),
        **given(flags, "corners", "size", "scale", "lens", "overlay", "overwrite"),
        animals=flags["animals"],
        regions=flags["include"] + flags["exclude"],
        sliders=given(flags, "gamma", "contrast", "threshold", "window"),
        options=VideoOptions(flags["fps"], flags["both_fields"]),
        metadata=parse_metadata(given(flags, *METADATA)),
    )
    with progress_bar("Tracking") as (progress, report):
        track_video(request, progress, report)


@cli.command()
@click.argument("study", type=PATH)
@paths_argument
@click.option("--join", is_flag=True, help="The videos are the parts of one recording.")
@click.option("--animals", type=click.IntRange(1, 200), metavar="N", help="To find in each video (1).")
@corner_options
@click.option("--preset", metavar="NAME", help="Mask settings that you have saved.")
@click.option("--like", metavar="RECORDING", help="Copy the set-up of one that the study has.")
@click.option("--same-corners", is_flag=True, help="With --like: copy the corners, and do not look for them.")
@click.option("--pattern", metavar="paper|PATTERN", help="Details from names, such as {colony}_{date}.")
@click.option("--details", type=PATH, metavar="SHEET", help="Details from a spreadsheet.")
@click.option(
    "--date-order",
    type=one_of("day-month-year", "month-day-year", "year-month-day"),
    help="For dates that could be read in two ways.",
)
@click.option("--inclinations", metavar="'1=0; 2=20'", help="The angle of each index (the paper's).")
@metadata_options
@click.option("--field", multiple=True, callback=named_values, metavar="NAME=VALUE", help="One of your own.")
@table_options
@click.option("--overwrite", is_flag=True, help="Apply the flags to videos that the study has, too.")
def add(**flags: Any) -> int:
    """Add videos or tables to a study, creating it if needed.

    With --size alone, `antwalk run` finds the corners. The exit status is 3 if a file could not be read.
    """
    from tracking.commands.add import AddRequest, add_to_study

    request = AddRequest(
        **given(flags, "study", "paths", "join", "animals", "corners", "size", "preset", "like"),
        **given(flags, "same_corners", "pattern", "details", "date_order", "inclinations", "overwrite"),
        options=read_options(flags),
        fields=flags["field"] | {name: flags[name] for name in METADATA if flags[name]},
    )
    with progress_bar("Adding") as (progress, report):
        return 0 if add_to_study(request, progress, report) else 3


@cli.command()
@click.argument("study", type=PATH)
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Recordings at a time (one a core).")
@click.option("--retry", is_flag=True, help="Also try the recordings that failed before.")
def run(study: Path, workers: int | None, retry: bool) -> int:
    """Track whatever is pending in a study.

    A run that is stopped or killed goes on from there. The exit status is 3 if any recording failed.
    """
    from tracking.commands.run import run_study

    return 0 if run_study(study, workers, retry, say) else 3


@cli.command()
@paths_argument
@folder_option
@click.option("--epsilon", metavar="auto|MM", help="How far a point may lie from its segment.")
@click.option("--scale-epsilon/--same-epsilon", default=None, help="Scale ε by each group's speed, or not.")
@click.option("--start-radius", metavar="MM", help="Drop the path until the ant is this far out.")
@click.option("--exit-radius", metavar="MM", help="End the path when the ant is this far out.")
@click.option("--wall-margin", metavar="MM", help="Leave out walking this close to the wall.")
@click.option("--rate", "rate_hz", type=Numbers(), metavar="HZ", help="Resample; the paper has 25.")
@click.option("--group-by", metavar="FIELD", help=f"{', '.join(GROUP_FIELDS)}, or your own.")
@click.option("--sectors", type=int, metavar="N", help="How many heading sectors (8).")
@click.option("--headings-from", type=one_of("uphill", "release"), help="release reveals homing.")
@click.option("--weighting", type=one_of("segments", "ants"), help="Which of them weigh equally.")
@click.option("--walkers", type=int, metavar="N", help="How many to simulate for each group (100000).")
@click.option("--seed", type=int, metavar="N", help="For the simulations.")
@click.option("--figure-columns", type=click.Choice([1, 2]), default=2, help="89 or 183 mm wide (2).")
@click.option("--tables-only", is_flag=True, help="Quickly: only the main tables and the record.")
@table_options
@overwrite_option
def analyze(paths: tuple[Path, ...], output: Path, **flags: Any) -> None:
    """Analyse tracks: tables, figures, a report and the data set.

    PATH is a track, a folder, a zip or a study.
    """
    from analysis.publication.content import Destination
    from tracking.commands.analyze import AnalyseRequest, analyse_paths

    choices = given(flags, *vars(AnalysisSettings()))
    destination = Destination(output, flags["figure_columns"], flags["tables_only"], flags["overwrite"])
    request = AnalyseRequest(paths, read_options(flags), choices, destination)
    with progress_bar("Analysing", steady=False) as (progress, report):
        summary = analyse_paths(request, progress, report)
    click.echo(summary)


@cli.command()
@click.argument("tables", nargs=-1, required=True, type=PATH, metavar="TABLE...")
@folder_option
@colony_options
@overwrite_option
def colony(tables: tuple[Path, ...], output: Path, **flags: Any) -> None:
    """Find a colony's latent behaviours, after Kafsi et al. 2016.

    TABLE is a CSV or Parquet file of the positions of identified ants, a folder of them, or a study.
    """
    from tracking.commands.colony import analyse_colony_paths

    with progress_bar("Analysing", steady=False) as (progress, report):
        summary = analyse_colony_paths(tables, output, flags, progress, report)
    click.echo(summary)


@cli.command()
@click.argument("record", type=PATH)
@folder_option
@overwrite_option
def repeat(record: Path, output: Path, overwrite: bool) -> int:
    """Make published results again, and check that they match.

    RECORD is their record.json. The exit status is 3 if any file differs from the recorded one.
    """
    from tracking.commands.repeat import repeat_record

    with progress_bar("Repeating", steady=False) as (progress, report):
        verdict = repeat_record(record, output, overwrite, progress, report)
    click.echo(verdict.text)
    return 0 if verdict.identical else 3


@cli.command()
@click.option("-o", "--output", "folder", required=True, type=PATH, metavar="DIR", help="Where to write.")
@click.option("--fitted", type=PATH, metavar="DIR", help="Take the parameters from `antwalk analyze`.")
@click.option("--group", metavar="NAME", help="Which group of --fitted.")
@click.option("--by-sector", is_flag=True, help="Let the fitted parameters depend on the heading.")
@click.option("--lambda", "free_path_mm", type=Numbers(), metavar="MM", help="The mean free path.")
@click.option("--g", "persistence", type=Numbers(), metavar="G", help="The mean cosine of the turns.")
@click.option("--speed", "speed_mm_s", type=Numbers(), metavar="MM_PER_S", help="The walkers' speed.")
@click.option("--noise", "noise_mm", type=Numbers(), metavar="MM", help="On each axis.")
@click.option("--rate", "rate_hz", type=Numbers(), metavar="HZ", help="Positions a second (25).")
@click.option("--walkers", "count", type=int, metavar="N", help="How many (10).")
@click.option("--duration", "duration_s", type=Numbers(), metavar="S", help="Stop after this time.")
@click.option("--exit-radius", "exit_radius_mm", type=Numbers(), metavar="MM", help="Stop this far out.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same walks.")
@overwrite_option
def simulate(**flags: Any) -> None:
    """Write the tracks of walkers, from given or fitted parameters.

    A parameter that is neither given nor fitted is the paper's.
    """
    from tracking.commands.simulate import SimulateRequest, simulate_walkers

    with progress_bar("Simulating") as (progress, report):
        simulate_walkers(SimulateRequest(**given(flags, *flags)), progress, report)


@cli.command()
@paths_argument
@folder_option
@click.option("--columns", type=click.Choice([10, 9]), default=10, help="9 leaves out the frame.")
@click.option("--rate", type=Numbers(), metavar="HZ", help="Resample; the paper has 25.")
@table_options
@metadata_options
@overwrite_option
def export(paths: tuple[Path, ...], output: Path, **flags: Any) -> None:
    """Write tracks in the format of Khuong et al. 2013.

    PATH is a track, a folder, a zip or a study.
    """
    from analysis.tables.metadata import parse_metadata
    from tracking.commands.export import ExportRequest, export_paths

    options, metadata = read_options(flags), parse_metadata(given(flags, *METADATA))
    request = ExportRequest(
        paths, output, options, metadata, flags["columns"], flags["rate"], flags["overwrite"]
    )
    export_paths(request, say)


def given(flags: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: flags[name] for name in names if flags[name] is not None}


def say(line: str) -> None:
    click.echo(line, err=True)


@contextmanager
def progress_bar(label: str, steady: bool = True) -> Iterator[tuple[Progress, Callable[[str], None]]]:
    """Yield callbacks for progress and for notes, which are printed once the work has succeeded."""
    notes: list[str] = []
    with click.progressbar(
        length=1000, label=label, file=sys.stderr, hidden=not sys.stderr.isatty(), show_eta=steady
    ) as bar:
        yield (lambda share: bar.update(round(share * 1000) - bar.pos)), notes.append
    for line in notes:
        say(line)


def main(args: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has no ε or λ
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with logging_errors():
            return cli.main(args, prog_name="antwalk", standalone_mode=False) or 0
    except click.ClickException as error:
        say(f"antwalk: {error.format_message()}")
        return error.exit_code
    except (AntwalkError, OSError) as error:
        say(f"antwalk: {error}{'; add --overwrite to replace it' * isinstance(error, AlreadyExists)}")
        return 1
    except click.Abort:
        say("antwalk: cancelled")
        return 130


if __name__ == "__main__":
    sys.exit(main())
