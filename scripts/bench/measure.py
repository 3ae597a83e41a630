"""Timing and peak memory of whole commands."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "bin" / "scanbench"
DATA = Path(os.environ.get("SCANBENCH_DATA", ROOT.parent / "shared" / "data"))

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    """What one run of a command took."""

    seconds: float
    peak_mb: float


def execute(command: Command, scratch: Path) -> Usage:
    """Run a command with an empty scratch/out and a cold cache."""
    for name in ("out", "cache"):
        shutil.rmtree(scratch / name, ignore_errors=True)
        (scratch / name).mkdir()
    os.sync()
    env = {**os.environ, "XDG_CACHE_HOME": str(scratch / "cache")}
    # GNU time forks from a small process; a child of ours would inherit our peak.
    peak = scratch / "peak"
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M", "-o", peak, *command],
        env=env,
        cwd=scratch,
        capture_output=True,
        text=True,
        check=False,
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return Usage(seconds, int(peak.read_text()) / 1024)


def timer(command: Command, scratch: Path) -> Callable[[], float]:
    """Return a function that times the command."""
    return lambda: execute(command, scratch).seconds


def race(work: str, peer: Callable[[], float], ours: Callable[[], float], target: float, rounds: int) -> None:
    """Time both sides in turn, and print a row with the medians."""
    times = [(peer(), ours()) for _ in range(rounds)]
    theirs, mine = (statistics.median(side) for side in zip(*times, strict=True))
    print(f"| {work} | {duration(theirs)} | {duration(mine)} | {theirs / mine:.1f}× | {target:g}× |", flush=True)


def duration(seconds: float) -> str:
    """Format a time to three figures."""
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def go_benchmark(package: str, name: str, **env: str) -> float:
    """Return the seconds for one operation of a Go benchmark."""
    text = subprocess.check_output(
        ["go", "test", package, "-run", "^$", "-bench", f"^{name}$"],
        cwd=ROOT,
        env={**os.environ, **env},
        text=True,
    )
    words = text.split()
    return float(words[words.index("ns/op") - 1]) / 1e9
