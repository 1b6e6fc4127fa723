"""Timings beside the peers, in one run. `make bench` runs them."""
