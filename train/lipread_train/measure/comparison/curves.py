"""The first paper's loss and accuracy curves."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lipread_train.measure.comparison.results import Result
from lipread_train.measure.comparison.tables import SYSTEMS
from lipread_train.report.page import CHART_STYLE


def write_curves(networks: dict[str, Result], path: Path) -> None:
    """A column for each network."""
    with matplotlib.rc_context(CHART_STYLE):
        figure = Figure((3 * len(networks), 4.4))
        grid = figure.subplots(2, len(networks), sharex="col", sharey="row", squeeze=False)
        for column, (name, result) in zip(grid.T, networks.items(), strict=True):
            history = result["history"]
            for axes, measure in zip(column, ("loss", "accuracy"), strict=True):
                for key, label in ((measure, "Training"), (f"val_{measure}", "Validation")):
                    if points := [(e["epoch"], e[key]) for e in history if key in e]:
                        axes.plot(*zip(*points, strict=True), ".-", markersize=3, label=label)
            column[0].set(title=SYSTEMS[name].title)
            column[1].set(xlabel="Epoch", ylim=(0, 1.02))
            column[1].xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        grid[0, 0].set(ylabel="Loss")
        grid[0, 0].legend()
        grid[1, 0].set(ylabel="Accuracy")
        grid[1, 0].yaxis.set_major_formatter(PercentFormatter(1))
        figure.savefig(path, dpi=90, metadata={"Software": None})
