"""A small scanbench pipeline: it compares each slice with its mirror image.

It needs numpy and pillow. Put your own model in `respond`; `main` is the whole protocol.

    scanbench run cases.jsonl --out run --model "exec/python3 asymmetry.py"
"""

import base64
import io
import json
import sys
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter

NOTABLE = 40  # grey levels between a spot and its twin


class Spot(NamedTuple):
    """The place in one slice that is brightest against the other side."""

    excess: float
    side: str
    label: str


def brightest_spot(picture: Image.Image, label: str) -> Spot:
    """Measure a slice, which shows the patient's left on its right."""
    blurred = picture.convert("L").filter(ImageFilter.GaussianBlur(picture.width / 40))
    pixels = np.asarray(blurred, dtype=np.float32)
    margin = picture.width // 8  # leaves out the R and L marks
    excess = (pixels - pixels[:, ::-1])[:, margin : picture.width - margin].max(axis=0)
    side = "left" if excess.argmax() >= len(excess) / 2 else "right"
    return Spot(float(excess.max()), side, label)


def respond(messages: list[dict[str, Any]]) -> str:
    """Return the text that a model would write."""
    spots, text = [], ""
    for part in (part for message in messages for part in message["content"]):
        if part["type"] == "text":
            text = part["text"]  # an image's label, and at the end the question
        else:
            picture = Image.open(io.BytesIO(base64.b64decode(part["data"])))
            spots.append(brightest_spot(picture, text))
    if not spots:
        return "I cannot determine the diagnosis without images."

    spot = max(spots)
    if spot.excess < NOTABLE:
        diagnosis, findings = "normal", "No lesion is seen."
    else:
        diagnosis, findings = "glioma", f"There is one lesion, on the {spot.side}. It is hyperintense on {spot.label}."
    if "Describe the images" in text:  # the question that --reader asks
        return findings
    return json.dumps({"diagnoses": [diagnosis], "rationale": findings})


def main() -> None:
    """Answer each line of standard input with a line of standard output."""
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = {"text": respond(request["messages"])}
        except (OSError, ValueError) as error:
            reply = {"error": str(error)}  # a failed call, which is never scored
        print(json.dumps({"id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
