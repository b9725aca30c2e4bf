"""Runs the benchmarks that are named, or all of them, and prints each figure beside its baseline."""

import importlib
import os
import platform
import sys

BENCHMARKS = ("referee", "inputs", "dice", "simulation", "load")


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        raise SystemExit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()}, {machine}\n")
    print("| Figure | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            verdict = "met" if figure.limit is None or figure.ratio <= figure.limit else "**missed**"
            target = "reported" if figure.limit is None else f"≤ {figure.limit:g}×, {verdict}"
            measured = f"{_rounded(figure.value)} {figure.unit}"
            baseline = f"{_rounded(figure.baseline)} {figure.unit}, {figure.baseline_name}"
            print(f"| {figure.name} | {measured} | {baseline} | {figure.ratio:.2f}× | {target} |", flush=True)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


if __name__ == "__main__":
    main(sys.argv[1:])
