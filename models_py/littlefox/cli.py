"""The `littlefox` command. Each command imports what it needs when it runs, so that --help is quick."""

import sys
from pathlib import Path

import click

from littlefox.core.errors import CheckError, LittlefoxError
from littlefox.core.version import __version__

_STAGE_COMMANDS = {
    "run": ("report", "Run every stage of a study that is out of date."),
    "load": ("load", "Copy the source files into the warehouse."),
    "build": ("build", "Build and test the marts with dbt."),
    "validate": ("validate", "Check the inputs and marts, and write the data-quality report."),
    "train": ("train", "Fit the models, and write the results schema."),
    "report": ("report", "Write report.html."),
}

_study_file = click.argument("study_file", type=click.Path(path_type=Path))


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="littlefox")
def cli() -> None:
    """Find out how far the flaws in clinical data move its findings.

    A stage's command first runs the earlier stages that are out of date. The exit status is 0 when done, 1 when the
    data failed a check, and 2 for bad settings or unreadable input.
    """


def _run_stages(study_file: Path, until: str, fail_on_warnings: bool = False) -> None:
    from littlefox.pipeline.runner import Pipeline
    from littlefox.pipeline.settings import read_study

    study = read_study(study_file)
    study.validation.fail_on_warnings |= fail_on_warnings
    Pipeline(study).run(until)
    click.echo(study.report_path if until in ("validate", "report") else study.warehouse_path)


def _add_stage_command(name: str, until: str, summary: str) -> None:
    command = _study_file(lambda study_file, **options: _run_stages(study_file, until, **options))
    if until not in ("load", "build"):
        command = click.option("--fail-on-warnings", is_flag=True, help="Stop at a failed warning too.")(command)
    cli.command(name, help=summary)(command)


for _name, (_until, _summary) in _STAGE_COMMANDS.items():
    _add_stage_command(_name, _until, _summary)


@cli.command()
@click.option(
    "--output", default="out/demo", show_default=True, type=click.Path(path_type=Path), help="The output directory."
)
def demo(output: Path) -> None:
    """Run both studies on synthetic data."""
    from littlefox import api
    from littlefox.core import progress

    for name in ("noise", "missingness"):
        progress.log_info(f"The {name} study, on synthetic data")
        click.echo(api.run({"study": name, "output": output / name, "source": {"format": "demo"}}).report_path)


@cli.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@_study_file
@click.argument("arguments", nargs=-1, required=True, type=click.UNPROCESSED)
def dbt(study_file: Path, arguments: tuple[str, ...]) -> None:
    """Run any dbt command with a study's settings, on its warehouse."""
    from littlefox.pipeline.runner import Pipeline
    from littlefox.pipeline.settings import read_study

    sys.exit(Pipeline(read_study(study_file)).run_dbt(arguments))


@cli.command()
@_study_file
@click.argument("directory", type=click.Path(path_type=Path))
@click.option("--output", required=True, type=click.Path(path_type=Path), help="The CSV or Parquet file to write.")
@click.option("--format", "source_format", help="The format of DIRECTORY, if it is not that of the study's source.")
def predict(study_file: Path, directory: Path, output: Path, source_format: str | None) -> None:
    """Score the unlabelled ICU stays in DIRECTORY with a study's trained models."""
    from littlefox.pipeline.prediction import write_predictions
    from littlefox.pipeline.settings import read_study

    write_predictions(read_study(study_file), directory, output, source_format)
    click.echo(output)


@cli.command()
@_study_file
@click.option("--output", required=True, type=click.Path(path_type=Path), help="The directory to write.")
def scenarios(study_file: Path, output: Path) -> None:
    """Write the test stays under each ordering shift, for a model that runs elsewhere. The files hold patient data."""
    from littlefox.pipeline.prediction import write_scenarios
    from littlefox.pipeline.settings import read_study

    click.echo("\n".join(map(str, write_scenarios(read_study(study_file), output))))


@cli.command()
@_study_file
@click.option("--against", metavar="RUN_ID", help="A run in history.runs. The default is the one before the latest.")
def compare(study_file: Path, against: str | None) -> None:
    """Show what changed since an earlier run. The exit status is 1 if the data has drifted."""
    from littlefox.pipeline.compare import compare_study
    from littlefox.pipeline.settings import read_study

    comparison = compare_study(read_study(study_file), against)
    click.echo(f"Run {comparison.after} against run {comparison.before}: {len(comparison.changes) or 'no'} changes")
    for change in comparison.changes:
        label = "drift" if change in comparison.list_drifts() else change.kind
        click.echo(f"{label}: {change.description}" + f" ({change.cause})" * bool(change.cause))
    if drifts := comparison.list_drifts():
        raise CheckError(f"drift checks failed: {', '.join(dict.fromkeys(f'{drift.kind}_drift' for drift in drifts))}")


@cli.command()
def schema() -> None:
    """Print the JSON Schema of study files, for an editor's completion."""
    from littlefox.pipeline.settings import build_json_schema

    click.echo(build_json_schema())


@cli.command()
@click.argument("data", required=False, type=click.Path(path_type=Path))
@click.option(
    "--to", default="study.yml", show_default=True, type=click.Path(path_type=Path), help="The file to write."
)
def init(data: Path | None, to: Path) -> None:
    """Write a commented study file for the directory DATA, or for the demo."""
    from littlefox.sources.scaffold import write_study_file

    click.echo(f"format: {write_study_file(data, to)}", err=True)
    click.echo(to)


@cli.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--to",
    envvar="LITTLEFOX_DATA",
    default="data",
    type=click.Path(path_type=Path),
    help="Where the data sets are kept. The default is LITTLEFOX_DATA, or else ./data.",
)
def fetch(names: tuple[str, ...], to: Path) -> None:
    """Download public data sets. Without a NAME, list them."""
    from littlefox.sources.download import DATA_SETS, fetch_data_set

    if not names:
        click.echo("\n".join(DATA_SETS))
    for name in names:
        click.echo(fetch_data_set(name, to))


def main() -> None:
    try:
        cli(prog_name="littlefox")
    except LittlefoxError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_status)
