"""What Threshold Tuner shows: a threshold for each model, and how its decisions score."""
