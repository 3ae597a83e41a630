"""The row about BERTScore."""

import json
import random
import time
from pathlib import Path

from measure import ROOT, go_benchmark, race

MODEL = "FacebookAI/roberta-base"
LAYER = 10
PAIRS = 200


def rationales(count: int) -> list[str]:
    """Return different texts of two to eight clinical sentences."""
    sentences = (ROOT / "bench" / "bertscore" / "testdata" / "sentences.txt").read_text(encoding="utf-8").splitlines()
    rng = random.Random(1)
    texts: dict[str, None] = {}  # both sides would embed a repeated text only once
    while len(texts) < count:
        texts[" ".join(rng.sample(sentences, rng.randint(2, 8)))] = None
    return list(texts)


def bertscore(scratch: Path) -> None:
    """Score rationales against references, on every core, after loading the model."""
    # Importing these takes seconds, and no other row needs them.
    import bert_score
    import torch

    texts = rationales(2 * PAIRS)
    candidates, references = texts[:PAIRS], texts[PAIRS:]
    pairs = scratch / "pairs.json"
    pairs.write_text(json.dumps(list(zip(candidates, references, strict=True))))
    scorer = bert_score.BERTScorer(model_type=MODEL, num_layers=LAYER, device="cpu")
    scorer.score(["The first call"], ["sets up the threads."])

    def peer() -> float:
        start = time.perf_counter()
        scorer.score(candidates, references)
        return time.perf_counter() - start

    def ours() -> float:
        cores = str(torch.get_num_threads())
        return go_benchmark("./bench/bertscore", "BenchmarkScore", SCANBENCH_PAIRS=str(pairs), GOMAXPROCS=cores)

    race(f"BERTScore, roberta-base, {PAIRS} rationales, after loading", peer, ours, target=1.3, rounds=3)
