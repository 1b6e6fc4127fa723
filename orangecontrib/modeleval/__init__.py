"""Model evaluation for Orange: scores, thresholds and calibration without code."""
