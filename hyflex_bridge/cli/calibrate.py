"""``hyflex calibrate``"""

import click

from hyflex_bridge.cli import options
lazy from hyflex_bridge.bench import calibration
lazy from hyflex_bridge.cli.terminal import note, print_json, progress_bar
lazy from hyflex_bridge.cli.workers import within_cores


@click.command()
@click.option(
    "--workers", type=click.IntRange(1), default=1, show_default=True, help="Runs at once."
)
@click.option("--passes", type=click.IntRange(1, 1000), help="Measure afresh, this many times.")
@click.option("--fresh", is_flag=True, help="Measure again, though an answer is cached.")
@options.chesc_limit_option
@options.json_option
def calibrate(
    workers: int, passes: int | None, fresh: bool, chesc_limit: float | None, as_json: bool
) -> None:
    """Measure this machine's 600 reference seconds."""
    workers = within_cores(workers)
    if chesc_limit:
        result = calibration.Calibration([chesc_limit], workers)
    else:
        result = calibrated(workers, passes or (calibration.PASSES if fresh else None))
    if as_json:
        print_json(
            {"limit_seconds": result.limit_seconds, "passes": result.passes, "workers": workers}
        )
        return
    click.echo(f"600 reference seconds are {result.limit_seconds:g} CPU seconds on this machine.")
    if not chesc_limit:
        click.echo(
            f"That is the median of {len(result.passes)} passes, {workers} at a time, "
            f"which ranged from {min(result.passes):g} to {max(result.passes):g}."
        )


def calibrated(workers: int, passes: int | None = None) -> calibration.Calibration:
    """The cached answer, unless `passes` asks for a new one or there is none."""
    if passes is None and (cached := calibration.cached_calibration(workers)):
        return cached
    note("Calibrating this machine, once; keep it otherwise idle for a minute or two.")
    with progress_bar() as bar:
        task = bar.add_task("Calibrating", total=1.0, detail="")
        return calibration.calibrate(
            workers, passes or calibration.PASSES, lambda share: bar.update(task, completed=share)
        )
