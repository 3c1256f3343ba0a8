"""The report as one web page, with its charts drawn in."""

import base64
import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lipread_train.pages import render_page

TITLES = {
    "keras": "Keras float",
    "float32": "TFLite float32",
    "float16": "float16",
    "dynamic": "Dynamic range",
    "int8": "Full int8",
}
CHART_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lipread",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": "cycler(color=['#2563a8', '#d9730d', '#22794a', '#7b4bb7'])",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


def report_page(report: dict[str, Any], crops: Sequence[str] = ()) -> bytes:
    """`crops` holds a JPEG in base 64 for each misread clip, or nothing."""
    drawings: dict[str, Callable[[Any], Figure]] = {
        "confidence": _reliability,
        "history": _curves,
        "layers": _layer_noise,
    }
    with matplotlib.rc_context(CHART_STYLE):
        charts = {
            name: _data_url(draw(report[name]))
            for name, draw in drawings.items()
            if report.get(name)
        }
        rates = report.get("rejection", {}).get("int8")
        if rates and rates["misses"]["count"] and rates["false_accepts"]:
            charts["rejection"] = _data_url(_tradeoff(report["rejection"]))
        if "matching" in report:
            charts["matching"] = _data_url(_tradeoff(report["matching"]["rejection"]))
    return render_page("report.html", **report, charts=charts, titles=TITLES, crops=crops)


def _tradeoff(rejection: dict[str, Any]) -> Figure:
    figure = Figure((5.2, 4.2))
    axes = figure.subplots()
    for name, rates in rejection.items():
        for number, (kind, curve) in enumerate(rates["false_accept_curves"].items()):
            colour, is_int8 = f"C{number}", name == "int8"
            label = f"{kind.capitalize()}, {'int8' if is_int8 else 'float'}"
            axes.plot(curve, rates["miss_curve"], "-" if is_int8 else ":", c=colour, label=label)
            chosen = rates["false_accepts"][kind]["share"], rates["misses"]["share"]
            axes.plot(*chosen, "o", c=colour, mfc=colour if is_int8 else "none", clip_on=False)
    # The corner that a threshold is chosen in would be a speck on even axes.
    ticks = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1)
    for axis, set_scale in ((axes.xaxis, axes.set_xscale), (axes.yaxis, axes.set_yscale)):
        set_scale("function", functions=(lambda share: np.sqrt(np.abs(share)), np.square))
        axis.set_ticks(ticks, [f"{tick:.0%}" for tick in ticks])
    axes.set(xlabel="False accepts", ylabel="Misses", xlim=(0, 1), ylim=(0, 1))
    axes.grid(color="#e4e8ee")
    axes.legend(loc="upper right", fontsize="small")
    return figure


def _reliability(confidence: dict[str, Any]) -> Figure:
    figure = Figure((4.4, 3.4))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for name, calibration in confidence.items():
        bins = calibration["bins"]
        shares = np.array([each["accuracy"]["share"] for each in bins])
        reach = abs(np.array([each["accuracy"]["interval"] for each in bins]).T - shares)
        stated = [each["confidence"] for each in bins]
        axes.errorbar(stated, shares, reach, marker="o", elinewidth=0.7, label=TITLES[name])
    axes.set(xlabel="Confidence", ylabel="Read rightly")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def _curves(history: list[dict[str, float]]) -> Figure:
    figure = Figure((9, 3))
    for axes, measure in zip(figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
        for key, label in ((measure, "Training, augmented"), (f"val_{measure}", "Validation")):
            if points := [(epoch["epoch"], epoch[key]) for epoch in history if key in epoch]:
                axes.plot(*zip(*points, strict=True), marker=".", label=label)
        axes.set(xlabel="Epoch", ylabel=measure.capitalize())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    return figure


def _layer_noise(layers: list[dict[str, Any]]) -> Figure:
    figure = Figure((7.5, 0.7 + 0.2 * len(layers)))
    axes = figure.subplots()
    ratios = [layer["snr_db"] for layer in layers]
    noisiest = sorted(ratios)[:3]
    colours = ["C1" if ratio in noisiest else "C0" for ratio in ratios]
    axes.bar_label(axes.barh(range(len(layers)), ratios, color=colours), fmt="%.0f", padding=3)
    labels = [
        f"{layer['layer'].removesuffix('_norm')}: {layer['op'].lower()}"
        + (f", {layer['op_count']} ops" if layer["op_count"] > 1 else "")
        for layer in layers
    ]
    axes.set_yticks(range(len(layers)), labels)
    axes.set(xlabel="Signal to noise, dB", ylim=(len(layers) - 0.4, -0.6))
    return figure


def _data_url(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
