"""The tables of docs/elements.md.

python -m benchmarks.elements DIR [--only real|generated]

DIR holds the real images and their `truth.csv`, as that page describes.
"""

import argparse
from pathlib import Path

import numpy as np

from tests.elements import fields, trials
from texture_scale.specimen import find_specimen

# Seeds that played no part in choosing any constant.
_FIRST_SEED = 2000


def _seeds(count: int) -> range:
    return range(_FIRST_SEED, _FIRST_SEED + count)


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _head(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def _accuracy(errors: np.ndarray) -> str:
    return f"Median error {np.median(errors):.1%}; {(errors <= 0.25).sum()} within 25%"


def _coverage(covered: list[bool | None]) -> tuple[int, str]:
    given = [one for one in covered if one is not None]
    missing = f"; {len(covered) - len(given)} get no size" * (len(given) < len(covered))
    return len(covered), f"{np.mean(given):.0%} hold it{missing}"


def real(folder: Path) -> None:
    _head("Real images", "Number", "Result")
    missing = []
    for family in ("particles", "cornea", "gravel"):
        sizes, truths = trials.real_sizes(folder, family)
        sized = np.isfinite(sizes)
        r = np.corrcoef(np.log([sizes[sized], truths[sized]]))[0, 1]
        _row(family.title(), len(sizes), f"{_accuracy(trials.errors(sizes, truths))}; r = {r:.2f}")
        missing += list(~sized)
    sizes = trials.sand_sizes(folder)
    _row("Sands", len(sizes), f"Slope {trials.log_slope(trials.SIEVES_UM, sizes):.2f}")
    missing += list(np.isnan(sizes))
    _row("All of these", len(missing), f"{sum(missing)} get no size")
    greys = [
        find_specimen(path).grey
        for family in ("particles", "cornea", "gravel")
        for path, *_ in trials.outlined(folder, family)
    ]
    for name, moves in trials.moves(greys).items():
        _row(name, len(moves), f"Moves the size by {np.median(moves):.1%}")
    for side in (400, 680):
        covered = [one for grey in trials.sands(folder) for one in trials.tile_coverage(grey, side)]
        _row(f"Intervals on {side} px tiles of the sands", *_coverage(covered))


def generated() -> None:
    _head("Generated images", "Number", "Result")
    _row("Etched metal", 30, _accuracy(trials.etched_errors(_seeds(30))))
    for name, trial in (
        ("Walls twice as thick", trials.wall_moves),
        ("Particles twice as far apart", trials.spread_moves),
    ):
        _row(name, 20, f"Moves the size by {np.median(trial(_seeds(20))):.1%}")
    refused = {name: trials.refusals(name, _seeds(20)) for name in fields.WITHOUT_ELEMENTS}
    sized = ", ".join(f"{name} {got.count(False)}" for name, got in refused.items() if not all(got))
    shares = np.array(list(refused.values()))
    _row("No elements", shares.size, f"{shares.mean():.0%} get no size. Sized: {sized or 'none'}")
    for across, count in ((5, 200), (10, 200), (20, 100), (50, 60), (100, 40)):
        covered = [
            trials.covers(*field) for field in trials.generated_fields(across, _seeds(count))
        ]
        _row(f"Intervals on fields {across} elements across", *_coverage(covered))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["real", "generated"])
    arguments = parser.parse_args()
    if arguments.only != "generated":
        real(arguments.folder)
    if arguments.only != "real":
        generated()


if __name__ == "__main__":
    main()
