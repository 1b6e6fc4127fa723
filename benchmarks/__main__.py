"""Print the speed tables, or with --only a simulation, as Markdown."""

import argparse
import os
import platform
import warnings
from importlib.metadata import version

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "--only",
    choices=["widgets", "core", "coverage", "crossfit", "calibration", "differences", "fits"],
)
parser.add_argument("--rows", type=int, nargs="+", default=[2201, 100_000, 1_000_000])
parser.add_argument("--trials", type=int, default=2000, help="of each simulation")
parser.add_argument("--case", default="", help="only the coverage cases with this in their name")
parser.add_argument("--seed", type=int, default=0, help="of the simulated predictions")
args = parser.parse_args()

from . import calibration, core, coverage, crossfit, differences, fits, widgets  # noqa: E402  (Qt reads the environment when it is imported)

warnings.simplefilter("ignore")
libraries = ", ".join(
    f"{n} {version(n)}" for n in ("Orange3", "numpy", "scikit-learn", "rapidstats")
)
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {libraries}")
for name, module in ("core", core), ("widgets", widgets):
    if args.only in (None, name):
        module.run(args.rows, args.seed)
if args.only in (None, "fits"):
    fits.run(args.seed)
if args.only == "coverage":
    coverage.run(args.trials, args.seed, args.case)
for name, module in (
    ("crossfit", crossfit),
    ("calibration", calibration),
    ("differences", differences),
):
    if args.only == name:
        module.run(args.trials, args.seed)
