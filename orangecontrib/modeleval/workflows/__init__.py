"""The workflows under Help > Example Workflows."""

from pathlib import Path

TITANIC = Path(__file__).with_name("titanic.ows")
HOUSING = Path(__file__).with_name("housing.ows")
