"""How any command ends, and what it lets reach the terminal."""

import logging
import subprocess
import sys
from pathlib import Path

import pytest

from drop_multispan.cli import command_line
from drop_multispan.model.config.errors import InputError

FULL_DISK = Path("/dev/full")
PRINTING = """
from drop_multispan.cli import command_line

with command_line():
    print("x" * {size})
"""


@pytest.mark.skipif(not FULL_DISK.exists(), reason="It needs Linux's device that is always full")
@pytest.mark.parametrize("size", [10, 1_000_000], ids=["still buffered at the end", "written at once"])
def test_a_full_disk_gives_one_message_and_exit_code_2(size):
    with FULL_DISK.open("w") as output:
        command = [sys.executable, "-c", PRINTING.format(size=size)]
        ended = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
    assert ended.returncode == 2
    assert ended.stderr == "error: Cannot write the output: No space left on device. Make room.\n"


def test_escape_codes_in_a_files_name_are_shown_and_not_obeyed(capsys):
    name = "é\x1b[2J\x9b\r.doc"
    with pytest.raises(SystemExit), command_line():
        logging.getLogger("drop_multispan.documents").warning("Skipped %s", name)
        raise InputError(f"No file could be read.\n  {name}")
    shown = r"é\x1b[2J\x9b\r.doc"
    assert capsys.readouterr().err == f"Skipped {shown}\nerror: No file could be read.\n  {shown}\n"
