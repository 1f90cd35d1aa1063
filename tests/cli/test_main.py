import subprocess
import sys

import pytest


def test_a_command_that_loaded_triton_ends_in_silence():
    pytest.importorskip("triton")
    program = "import triton; from reinflect.cli.main import main; main(['--help'])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_help_needs_no_slow_library():
    absent = "sys.modules.update(numpy=None, pandas=None, torch=None)"
    program = f"import sys; {absent}; from reinflect.cli.main import main; main(['eval', '--help'])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0
    assert "--published" in done.stdout
