"""The statistics, on plain arrays. Nothing here knows of Orange or Qt."""
