"""Ctrl-C and a closed stdout end a command without a traceback, at whatever moment they come."""

import signal

import pytest

from tests.shell import CHECKOUT

COMMAND = """
import os, signal, sys, time, weakref
sys.path.insert(0, {checkout!r})
from beetools.core import cli, jsonl

def send(number):
    signal.raise_signal(number)

def work(args):
    jsonl.stop_when_output_closes()
    {body}
    time.sleep(30)
    return 9

parser = cli.Parser(prog="test")
parser.set_defaults(run=work, status_if_closed=7)
cli.run(parser)
"""
IN_A_CALLBACK = "thing = set(); ref = weakref.ref(thing, lambda _: send({})); del thing"
WHILE_CLEANING_UP = "try: send({})\n    finally: send({}); print('cleaned', flush=True)"
AS_ANOTHER_ERROR = "try: send({})\n    except BaseException: raise ImportError('half loaded')"
INT, CLOSED = int(signal.SIGINT), int(signal.SIGUSR1)


@pytest.mark.parametrize(
    ("body", "status", "out"),
    [
        (IN_A_CALLBACK.format(INT), -INT, ""),
        (IN_A_CALLBACK.format(CLOSED), 7, ""),
        (WHILE_CLEANING_UP.format(INT, INT), -INT, ""),
        (WHILE_CLEANING_UP.format(INT, CLOSED), -INT, "cleaned\n"),
        (WHILE_CLEANING_UP.format(CLOSED, INT), -INT, ""),
        (AS_ANOTHER_ERROR.format(INT), -INT, ""),
    ],
)
def test_a_signal_ends_the_command_in_silence(sh, body, status, out):
    sh.write("command.py", COMMAND.format(checkout=str(CHECKOUT), body=body))
    outcome = sh("exec python command.py", status=status)
    assert (outcome.out, outcome.err) == (out, "")


def test_ctrl_c_while_the_libraries_load_shows_no_traceback(sh):
    sh.write("orjson.py", "import signal; signal.raise_signal(signal.SIGINT)")
    assert sh("PYTHONPATH=. exec bee-mine", status=-INT).err == ""


def test_sigterm_leaves_no_scratch_folder(sh):
    script = (
        "from beetools.tables.whole_file import draft_of; import os\nwith draft_of('a.xlsx'):"
        " os.kill(os.getpid(), 15)"
    )
    sh.write("killed.py", script)
    assert sh(f"PYTHONPATH='{CHECKOUT}' python killed.py; echo $?; ls -A").out.split() == ["143", "killed.py"]


def test_a_shop_s_text_starts_no_line_on_stderr(sh):
    page = {"url": "http://shop.example/", "error": {"kind": "http", "message": "no\nforged line"}}
    for command in ("bee-mine", "bee-mine --explain", "bee-seek"):
        assert "\nforged" not in sh(command, [page]).err
