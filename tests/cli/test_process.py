"""What only a real process shows: pipes, signals, locales and terminals."""

import os
import pty
import signal
import subprocess
import sys
import termios
import threading
from contextlib import suppress

import pandas as pd
import pytest

import pastetree
from helpers.training import noise

COMMAND = [sys.executable, "-m", "pastetree"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def model(tmp_path):
    pastetree.train({"x": [1, 2], "y": ["小", "Köln"]}).save(tmp_path / "model.json")
    return tmp_path / "model.json"


def test_output_is_utf8_in_any_locale(model):
    environment = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "export", model], env=environment, capture_output=True, check=True)
    assert "小" in done.stdout.decode()


def test_predict_answers_an_endless_table_and_ends_quietly_when_the_pipe_closes(model):
    def feed():
        with suppress(BrokenPipeError):
            process.stdin.write(b"x,memo\n")
            while True:
                process.stdin.write(b"2,some words to fill a block\n" * 10_000)

    with subprocess.Popen([*COMMAND, "predict", model, "-"], bufsize=0, **PIPES) as process:
        feeder = threading.Thread(target=feed)
        feeder.start()
        assert process.stdout.readline() == b"x,memo,prediction\n"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, b"")
        feeder.join()


def test_output_cannot_be_added_to_the_input(model, tmp_path):
    (tmp_path / "rows.csv").write_text("x\n1\n")
    with (tmp_path / "rows.csv").open("ab") as same:
        done = subprocess.run([*COMMAND, "predict", model, same.name], stdout=same, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, (tmp_path / "rows.csv").read_text()) == (2, "x\n1\n")


def test_terminal_shows_progress_and_ctrl_c_stops_cleanly(tmp_path):
    pd.DataFrame(noise(2000)).to_csv(tmp_path / "table.csv", index=False)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    line = [*COMMAND, "train", tmp_path / "table.csv", "--method", "forest", "--trees", "5000"]
    # A shell ignores Ctrl-C in its background jobs, and the command would inherit that.
    with subprocess.Popen(
        line, stderr=theirs, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        os.close(theirs)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        with suppress(OSError):
            while more := os.read(ours, 1000):
                shown += more
    os.close(ours)
    assert shown.strip().endswith(b"pastetree: Stopped.")
    assert b"Traceback" not in shown
