"""Running a script as someone who does not have this package, and whose cache is empty."""

import json
import os
import subprocess
import sys

_WITHOUT_PACKAGE = """
import json, sys
sys.modules["drop_multispan"] = None
given, result = json.loads(sys.argv[1]), {}
"""


def as_stranger(script, folder, given, **environment):
    """The script reads `given` and fills the dictionary `result`."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "TRANSFORMERS_"))}
    clean |= {"HF_HOME": str(folder / "home"), "HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    clean |= environment or {"HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", f"{_WITHOUT_PACKAGE}{script}\nprint(json.dumps(result))", json.dumps(given)]
    done = subprocess.run(command, cwd=folder, env=clean, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout.splitlines()[-1])
