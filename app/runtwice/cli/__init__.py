"""The `runtwice` command: the shell that finds each feature's commands, and opens the windows."""
