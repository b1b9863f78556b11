"""Retrieval on the album's quarters, and the speed of describing and searching.

python -m benchmarks.matching speed
python -m benchmarks.matching retrieval ALBUM [--write]
python -m benchmarks.matching robustness ALBUM
"""

import json
import pickle
import resource
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.unit import dct_seconds, seconds
from tests.matching.retrieval import (
    CHOOSING,
    QUARTER_PX,
    album_scores,
    describe_all,
    held_out_meaning,
    misses,
    quarters,
)
from texture_scale import matching, synthetic
from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, DESCRIPTORS, find_descriptor
from texture_scale.matching.meaning import DATA_FILE
from texture_scale_app.batch.workers import Workers

ALBUM = click.argument("album", type=click.Path(exists=True, file_okay=False))


@click.group()
def main() -> None:
    pass


@main.command()
@ALBUM
@click.option("--write", is_flag=True, help=f"Regenerate core/data/{DATA_FILE}.")
@click.option("--jobs", type=int)
def retrieval(album: str, write: bool, jobs: int | None) -> None:
    """How many of each quarter's 3 nearest are from its own texture."""
    print("| Descriptor | Choosing half: hits | Held-out half: hits | Misses of 672 |")
    print("| --- | ---: | ---: | ---: |")
    missed, meanings = {}, {}
    with Workers(jobs) as workers:
        for name, scores in workers.map(partial(album_scores, album), DESCRIPTORS):
            missed[name] = choosing, held_out = misses(scores)
            meanings[name] = held_out_meaning(scores)
            hits = " | ".join(f"{1 - half.mean() / 12:.1%}" for half in (choosing, held_out))
            print(f"| `{name}` | {hits} | {held_out.sum()} |", flush=True)
    if write:
        lines = (f'"{name}": {json.dumps(asdict(meaning))}' for name, meaning in meanings.items())
        path = Path(__file__).parents[1] / "core/data" / DATA_FILE
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def best(prefix: str) -> str:
        return min((n for n in missed if n.startswith(prefix)), key=lambda n: missed[n][0].sum())

    chosen, lbp = best(""), best("lbp")
    ours, theirs = missed[chosen][1], missed[lbp][1]
    draws = np.random.default_rng(0).integers(len(ours), size=(10_000, len(ours)))
    low, high = np.quantile(ours[draws].sum(axis=1) / theirs[draws].sum(axis=1), [0.025, 0.975])
    print(f"\nChosen: {chosen}. Best SDoCS: {best('sdocs')}.")
    print(
        f"Held-out misses over {lbp}'s: {ours.sum() / theirs.sum():.2f} "
        f"(95% interval over textures {low:.2f} to {high:.2f}; aim 0.5)"
    )
    sys.exit(chosen != DEFAULT_DESCRIPTOR or bool(ours.sum() >= theirs.sum()))


def alterations() -> dict[str, object]:
    """Each takes a quarter, and gives what another photograph of it might be."""
    random = np.random.default_rng(0)

    def turned(quarter: np.ndarray) -> np.ndarray:
        turn = cv2.getRotationMatrix2D((159.5, 159.5), random.uniform(0, 360), 1)
        return cv2.warpAffine(
            quarter, turn, quarter.shape, None, cv2.INTER_LANCZOS4, cv2.BORDER_REFLECT
        )

    def jpeg(quarter: np.ndarray) -> bytes:
        return cv2.imencode(".jpg", quarter.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])[
            1
        ].tobytes()

    return {
        "None": lambda q: q,
        "Turned by any angle": turned,
        "Blurred by 0.5 to 1.1 px": lambda q: cv2.GaussianBlur(q, (0, 0), random.uniform(0.5, 1.1)),
        "Noise of 10% of the contrast": lambda q: q + random.normal(0, q.std() / 10, q.shape),
        "JPEG quality 75": jpeg,
        "Gamma 0.7": lambda q: q**0.7,
        "Light varying by ±30%": lambda q: q * np.linspace(0.7, 1.3, QUARTER_PX),
    }


@main.command()
@ALBUM
def robustness(album: str) -> None:
    """Hits when the held-out queries are altered and the other 447 quarters are not."""
    images, names = quarters(album), (DEFAULT_DESCRIPTOR, "lbp", "sdocs")
    galleries = [describe_all(images, name) for name in names]
    print(f"| Change to the query | {' | '.join(f'`{name}`' for name in names)} |")
    print("| --- |" + " ---: |" * len(names))
    for label, alter in alterations().items():
        altered = [alter(images[index]) for index in np.flatnonzero(~CHOOSING)]
        cells = []
        for name, gallery in zip(names, galleries, strict=True):
            scores = np.zeros((len(images), len(images)))
            scores[~CHOOSING] = [
                [match.similarity for match in matching.compare(query, gallery)]
                for query in describe_all(altered, name)
            ]
            cells.append(f"{1 - misses(scores)[1].mean() / 12:.0%}")
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


@main.command()
def speed() -> None:
    """Needs no album."""
    dct, families = dct_seconds(), list(synthetic.FAMILIES.values())
    # Noise has the most contours, and the shortest segments make the most pairs.
    large = [synthetic.photograph(family(1024, 12), grain=0.1) for family in families]
    sdocs = max(
        seconds(partial(find_descriptor(f"sdocs-36-{length}").extract, image), 1) / dct
        for length in (3, 11)
        for image in large
    )
    print(f"SDoCS, 36 bins, one length, 5 levels of 1024 px: at worst {sdocs:.0f} DCTs (limit 600)")

    images = [synthetic.photograph(family(640), seed) for family in families for seed in range(4)]
    pair = seconds(lambda: matching.similarity(images[0], images[-1]))
    print(f"similarity at 640 px: {pair / dct:.0f} DCTs (limit 90), {pair * 1000:.0f} ms")
    # Separate copies take the memory that 1,000 different images would.
    stored = [pickle.dumps(matching.describe(image)) for image in images]
    library = [pickle.loads(stored[index % len(stored)]) for index in range(1000)]
    query = seconds(lambda: matching.compare(matching.describe(large[0]), library), 5)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Describing a 1024 px query and scoring 1,000 described images: {query:.2f} s (limit 1)")
    print(f"Peak memory of this process: {peak_mb:.0f} MB (limit 1000)")
    sys.exit(bool(sdocs > 600 or pair > 90 * dct or query >= 1 or peak_mb >= 1000))


if __name__ == "__main__":
    main()
