"""The views of the exercises, on screen and on paper."""
