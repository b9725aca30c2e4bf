"""Runs the benchmarks that are named, or all of them, and prints each figure beside its baseline."""

import importlib
import os
import platform
import sys

BENCHMARKS = (
    "load",
    "referee",
    "effects",
    "holds",
    "inputs",
    "home",
    "rooms",
    "rounds",
    "story",
    "dice",
    "simulation",
    "opponents",
)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        raise SystemExit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()}, {machine}\n")
    print("| Figure | Measured | Baseline | Ratio |\n|---|---|---|---|")
    for name in names or BENCHMARKS:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            missed = figure.limit is not None and figure.ratio > figure.limit
            ratio = f"{figure.ratio:.2f}×" + (f", **over its limit of {figure.limit:g}×**" if missed else "")
            measured = f"{_rounded(figure.value)} {figure.unit}"
            baseline = f"{_rounded(figure.baseline)} {figure.unit}, {figure.baseline_name}"
            print(f"| {figure.name} | {measured} | {baseline} | {ratio} |", flush=True)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    main(sys.argv[1:])
