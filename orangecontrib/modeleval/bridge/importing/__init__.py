"""From a table of predictions that were made anywhere, to `Results`."""
