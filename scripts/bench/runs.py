"""The rows about running many cases against a server that answers at once."""

import json
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from measure import BINARY, DATA, Command, execute, race, timer

ANSWER = {"role": "assistant", "content": '{"diagnoses": ["glioblastoma"], "rationale": "A mass."}'}
COMPLETION = json.dumps(
    {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "instant",
        "choices": [{"index": 0, "finish_reason": "stop", "message": ANSWER}],
        "usage": {"prompt_tokens": 2000, "completion_tokens": 20, "total_tokens": 2020},
    }
).encode()
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(COMPLETION)


def answer(connection: socket.socket) -> None:
    """Read each request whole, without parsing its body, and reply."""
    with connection, connection.makefile("rb") as requests, suppress(ConnectionError):
        length = 0
        for line in requests:
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif line == b"\r\n":
                requests.read(length)
                connection.sendall(RESPONSE + COMPLETION)


@contextmanager
def server() -> Iterator[str]:
    """Serve chat completions on loopback, and yield the base URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def accept() -> None:
            with suppress(OSError):
                while True:
                    threading.Thread(target=answer, args=(listener.accept()[0],), daemon=True).start()

        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


def picture_cases(scratch: Path, count: int) -> Path:
    """Write cases that each show five real slices, as 512-pixel PNG files."""
    pictures = scratch / "pictures"
    if not pictures.exists():
        execute([BINARY, "slices", DATA / "lesions" / "d10", "--count", "40", "--out", pictures], scratch)
    files = sorted(str(file) for file in pictures.glob("*.png"))
    path = scratch / f"{count}.jsonl"
    with path.open("w") as cases:
        for n in range(count):
            images = [files[(n + 8 * i) % len(files)] for i in range(5)]
            case = {"id": f"c{n}", "history": f"Headache for {n} days.", "images": images, "diagnosis": "glioblastoma"}
            print(json.dumps(case), file=cases)
    return path


def run_command(cases: Path, url: str) -> Command:
    """Return a run that makes one call a case."""
    return [BINARY, "run", cases, "--model", "openai/instant", "--base-url", url, "--arms", "image", "--out", "out"]


def run(scratch: Path) -> None:
    """Race run against Inspect."""
    cases = picture_cases(scratch, 1000)
    with server() as url:
        peer = timer([sys.executable, Path(__file__).with_name("inspect_peer.py"), cases, url, "out"], scratch)
        race("`run`, 1,000 cases of five images", peer, timer(run_command(cases, url), scratch), 10, 3)


def scale(scratch: Path) -> None:
    """Print how time and memory grow from 1,000 to 10,000 cases."""
    print("\n| Command | 1,000 cases | 10,000 cases | Time | Memory |\n|---|---|---|---|---|")
    suites = [picture_cases(scratch, count) for count in (1000, 10000)]
    with server() as url:
        commands: dict[str, list[Command]] = {
            "prepare": [[BINARY, "prepare", cases, "--out", "out"] for cases in suites],
            "run": [run_command(cases, url) for cases in suites],
        }
        for verb, pair in commands.items():
            small, large = (sorted((execute(c, scratch) for _ in range(3)), key=lambda u: u.seconds)[1] for c in pair)
            print(
                f"| `{verb}` | {small.seconds:.2f} s, {small.peak_mb:.0f} MB | {large.seconds:.1f} s, {large.peak_mb:.0f} MB "
                f"| {large.seconds / small.seconds:.1f}× | {large.peak_mb / small.peak_mb:.2f}× |",
                flush=True,
            )
