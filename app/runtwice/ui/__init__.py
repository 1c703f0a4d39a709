"""The windows. Each screen keeps its state in a presenter that knows nothing of Qt."""
