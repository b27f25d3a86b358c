"""What Linux tells of running processes."""

import contextlib
import re
from pathlib import Path

_STAGE = re.compile(r"bee-(?:(fetch|seek|mine)|frontier\0(seed|pop|push)|linkdb\0(record|check))\0")


def descendants(pid):
    """With the process itself."""
    found = [pid]
    for parent in found:
        with contextlib.suppress(OSError):
            found += map(int, Path(f"/proc/{parent}/task/{parent}/children").read_text().split())
    return found


def peak_megabytes(pid):
    """So far, for each stage that runs below the process."""
    peaks = {}
    for each in descendants(pid)[1:]:
        with contextlib.suppress(OSError):
            stage = _STAGE.search(Path(f"/proc/{each}/cmdline").read_text())
            peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{each}/status").read_text())
            if stage and peak:
                name = stage[stage.lastindex]
                peaks[name] = max(peaks.get(name, 0), int(peak[1]) / 1024)
    return peaks


def cpu_seconds(pid):
    """Of all the threads below the process."""
    threads = [path for each in descendants(pid) for path in Path(f"/proc/{each}/task").glob("*/schedstat")]
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9
