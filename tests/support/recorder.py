"""Runs `runtwice record` in processes that start at once, for tests that kill hundreds of them.

As a script, this loads the command once. Then for each line of its input, a JSON list of a hand file, a ledger and a
file for the answers, it forks a recorder, prints its process id, waits for it to end, and prints its exit status.
"""

import json
import os
import subprocess
import sys


class Recorders:
    def __enter__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._parent = subprocess.Popen([sys.executable, __file__], text=True, **pipes)
        return self

    def __exit__(self, *_exception):
        self._parent.communicate()

    def start(self, hands, ledger, answers):
        """The process id, which stays that process's until `wait`."""
        self._say(json.dumps([str(hands), str(ledger), str(answers)]))
        return int(self._parent.stdout.readline())

    def wait(self):
        self._say("")
        return int(self._parent.stdout.readline())

    def _say(self, line):
        print(line, file=self._parent.stdin, flush=True)


def _serve():
    import tempfile

    from runtwice.features.hands.commands import record_command
    from runtwice.ledger.opening import open_ledger

    with tempfile.TemporaryDirectory() as folder:
        open_ledger(f"{folder}/warm.db").close()
    for line in sys.stdin:
        hands, ledger, answers = json.loads(line)
        if not (pid := os.fork()):
            with open(answers, "a") as file:  # noqa: PTH123
                os.dup2(file.fileno(), 1)
            record_command([hands, "--db", ledger, "--json"])
        print(pid, flush=True)
        sys.stdin.readline()
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


if __name__ == "__main__":
    sys.path.pop(0)  # this folder's modules would hide others of the same name
    _serve()
