"""Print the speed tables, or with --only a simulation, as Markdown."""

import argparse
import os
import platform
import warnings
from importlib.metadata import version

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")  # Qt reads it when it is imported
os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")

SPEED = (
    "widgets",
    "phases",
    "variety",
    "dragging",
    "start",
    "fits",
    "subgroups",
    "core",
    "intervals",
    "scripts",
)
SIMULATIONS = (
    "coverage",
    "grid",
    "crossfit",
    "calibration",
    "differences",
    "confidence",
    "groups",
    "noise",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SPEED + SIMULATIONS, default=SPEED)
    parser.add_argument(
        "--rows", type=int, nargs="+", default=[2201, 100_000, 1_000_000, 10_000_000]
    )
    parser.add_argument("--trials", type=int, default=2000, help="of each simulation")
    parser.add_argument(
        "--case", default="", help="only widgets or coverage cases with this in their name"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the simulated predictions")
    args = parser.parse_args()

    from AnyQt.QtCore import qInstallMessageHandler
    from AnyQt.QtWidgets import QApplication

    from orangecontrib.modeleval.runner import use_desktop_font

    from . import (
        calibration,
        confidence,
        core,
        coverage,
        crossfit,
        differences,
        fits,
        groups,
        intervals,
        scripts,
        subgroups,
        widgets,
    )
    from .peers import rapidstats

    warnings.simplefilter("ignore")
    qInstallMessageHandler(lambda *_: None)
    use_desktop_font(_application := QApplication(["benchmarks"]))
    names = "Orange3", "numpy", "scipy", "scikit-learn"
    libraries = ", ".join(f"{name} {version(name)}" for name in names)
    libraries += f", rapidstats {version('rapidstats')}" if rapidstats else ", no rapidstats"
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {libraries}")
    subjects = [subject for subject in widgets.SUBJECTS if args.case in subject.kind.name]
    million = min(max(args.rows), 1_000_000)
    steps = million // 1000, million // 10, million
    runs = {
        "widgets": lambda: widgets.loading(subjects, args.rows, args.seed),
        "phases": lambda: widgets.phases(subjects, min(args.rows), args.seed),
        "variety": lambda: widgets.variety(subjects, million, args.seed),
        "dragging": lambda: widgets.dragging(args.rows, args.seed),
        "start": widgets.start,
        "fits": lambda: fits.run(args.seed),
        "subgroups": lambda: subgroups.run(args.seed, million),
        "noise": lambda: subgroups.run_noise(args.trials, args.seed),
        "core": lambda: core.run(steps, args.seed),
        "intervals": lambda: intervals.run(steps, args.seed),
        "scripts": lambda: scripts.run(steps, args.seed),
        "coverage": lambda: coverage.run(args.trials, args.seed, args.case),
        "grid": lambda: coverage.run_grid(args.trials, args.seed, args.case),
        "confidence": lambda: confidence.run(args.trials),
        "groups": lambda: groups.run(args.trials, args.seed),
        "crossfit": lambda: crossfit.run(args.trials, args.seed),
        "calibration": lambda: calibration.run(args.trials, args.seed),
        "differences": lambda: differences.run(args.trials, args.seed),
    }
    for name in args.only:
        runs[name]()


if __name__ == "__main__":
    main()
