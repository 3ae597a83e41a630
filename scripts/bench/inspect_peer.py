"""The same run in Inspect: usage: inspect_peer.py CASES BASE_URL LOG_DIR."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import includes
from inspect_ai.solver import generate


def main() -> None:
    """Ask each case once, with as many connections as scanbench uses."""
    cases, url, logs = sys.argv[1:]
    samples = []
    for case in map(json.loads, Path(cases).read_text().splitlines()):
        content = [ContentText(text=case["history"]), *(ContentImage(image=file) for file in case["images"])]
        samples.append(Sample(id=case["id"], input=[ChatMessageUser(content=content)], target=case["diagnosis"]))
    (log,) = inspect_ai.eval(
        inspect_ai.Task(dataset=samples, solver=generate(), scorer=includes()),
        model="openai-api/local/instant",
        model_base_url=url,
        model_args={"api_key": "none"},
        max_connections=8,
        log_dir=logs,
        display="none",
    )
    if log.status != "success":
        sys.exit(f"Inspect failed: {log.error}")


if __name__ == "__main__":
    main()
