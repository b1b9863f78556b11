"""What should not move an estimate, what should, and how often each warning fires.

    python -m benchmarks.steadiness --album DIR --photos DIR [--method M]

Steadiness on the album is out-of-fold: each texture is judged by a model fitted without it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np
from PIL.Image import Resampling

import texture_scale as ts
from texture_scale import synthetic
from texture_scale.estimation.window import predict_jnd
from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.estimators.model import Model, stock_model
from texture_scale.image.frame import resample
from texture_scale.training.album import Album, load_album
from texture_scale.training.degradations import noisy, resized, unevenly_lit, with_gamma
from texture_scale.training.fitting import Fitter
from texture_scale.training.validation import neighbour_folds, out_of_fold, rmse
from texture_scale.types import Floats, Grey
from texture_scale_app.terminal import aligned

ELEMENTS_PX = [8 * 2 ** (step / 2) for step in range(9)]


def _jpeg(grey: Grey) -> Grey:
    rounded = np.clip(grey.round(), 0, 255).astype(np.uint8)
    data = cv2.imencode(".jpg", rounded, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    return ts.load(data.tobytes()).grey


CHANGES: dict[str, Callable[[Grey, np.random.Generator], Grey]] = {
    "JPEG quality 75": lambda grey, _: _jpeg(grey),
    "noise at 10%": noisy,
    "gamma 0.7": lambda grey, _: with_gamma(grey, 0.7),
    "gamma 1.4": lambda grey, _: with_gamma(grey, 1.4),
    "lighting ramp ±20%": unevenly_lit,
    "320 px, area": lambda grey, _: resample(grey, 320, 320),
    "320 px, Lanczos": lambda grey, _: resized(grey, 320, Resampling.LANCZOS),
    "320 px, bicubic": lambda grey, _: resized(grey, 320, Resampling.BICUBIC),
    "320 px, bilinear": lambda grey, _: resized(grey, 320, Resampling.BILINEAR),
    "2000 px, bicubic": lambda grey, _: resized(grey, 2000, Resampling.BICUBIC),
    "2000 px, bilinear": lambda grey, _: resized(grey, 2000, Resampling.BILINEAR),
}

SYMMETRIES: dict[str, Callable[[Grey], Grey]] = {
    "gain": lambda grey: grey / 7,
    "offset": lambda grey: grey + 30_000,
    "inversion": lambda grey: 255 - grey,
    "flip across": np.fliplr,
    "flip down": np.flipud,
    "quarter turn": np.rot90,
}


def shifts(grey: Grey, model: Model, seed: int) -> Floats:
    """The change in jnd under each of `CHANGES`."""
    rng = np.random.default_rng([seed, 1])
    changed = [predict_jnd(change(grey, rng), model) for change in CHANGES.values()]
    return np.array(changed) - predict_jnd(grey, model)


def asymmetry(grey: Grey, method: str = DEFAULT_METHOD) -> float:
    """The largest change in jnd under any of `SYMMETRIES`."""
    changed = [ts.estimate(change(grey), method).jnd for change in SYMMETRIES.values()]
    return float(np.abs(np.array(changed) - ts.estimate(grey, method).jnd).max())


def growth(family: str, seed: int = 0, method: str = DEFAULT_METHOD) -> Floats:
    images = (synthetic.FAMILIES[family](640, element, seed) for element in ELEMENTS_PX)
    return np.array([ts.estimate(image, method).jnd for image in images])


def mosaics(frames: list[Grey], count: int, seed: int = 7) -> Iterator[Grey]:
    """Random pairs as halves, a third, a diagonal, a disc or quarters. Every other pair has
    its brightness and contrast matched, so that only texture tells the parts apart."""
    rng = np.random.default_rng(seed)
    x, y = np.meshgrid(*[np.linspace(-1, 1, 640)] * 2)
    shapes = [x > 0, y > 1 / 3, x + y > 0, x**2 + y**2 < 0.4, x * y > 0]
    for index in range(count):
        pair = [frames[i] for i in rng.choice(len(frames), 2, replace=False)]
        if index % 2:
            pair = [(frame - frame.mean()) / frame.std() for frame in pair]
        yield np.where(np.rot90(shapes[index % len(shapes)], int(rng.integers(4))), *pair)


def slanted(frame: Grey, ratio: float) -> Grey:
    """In perspective, with elements `ratio` times as wide at the bottom as at the top."""
    near, depth = 320 / ratio, 640 / ratio**0.5
    seen = np.array([[0, 0], [640, 0], [320 + near, depth], [320 - near, depth]], np.float32)
    corners = np.array([[0, 0], [640, 0], [640, 640], [0, 640]], np.float32)
    warp = cv2.getPerspectiveTransform(seen, corners)
    options = {"flags": cv2.INTER_CUBIC, "borderMode": cv2.BORDER_REFLECT}
    return np.asarray(cv2.warpPerspective(frame, warp, (640, 640), **options), np.float32)


def warning_rates(images: Iterable[Grey], method: str = DEFAULT_METHOD) -> dict[str, float]:
    results = [ts.estimate(image, method).warnings for image in images]
    counts = Counter(warning.code for warnings in results for warning in warnings)
    return {code: count / len(results) for code, count in sorted(counts.items())}


def held_out_shifts(fitter: Fitter, album: Album) -> Floats:
    def judge(train, test):
        model = fitter.fit(train)
        return np.array([shifts(album.frames[i], model, int(i)) for i in test])

    return out_of_fold(judge, neighbour_folds(len(album.frames)))


@click.command(help=__doc__)
@click.option("--album", "album_folder", type=Path, required=True)
@click.option("--photos", "photo_folder", type=Path, required=True)
@click.option("--method", type=click.Choice(METHODS), default=DEFAULT_METHOD)
def main(album_folder: Path, photo_folder: Path, method: str) -> None:
    album = load_album(album_folder)
    photos = [ts.load(path).square()[1] for path in sorted(photo_folder.iterdir())]
    on_album = held_out_shifts(Fitter.prepare(method, album), album)
    on_photos = np.array([shifts(p, stock_model(method), i) for i, p in enumerate(photos)])
    table = [["change in jnd", "album RMS", "photos median", "photos RMS"]]
    for name, a, p in zip(CHANGES, on_album.T, on_photos.T, strict=True):
        table.append([name, *(f"{v:.3f}" for v in (rmse(a), np.median(abs(p)), rmse(p)))])
    print(aligned(table), end="\n\n")

    artwork = [255 * family((301, 420), 24) for family in synthetic.FAMILIES.values()]
    worst = max(asymmetry(image, method) for image in (*album.frames, *photos, *artwork))
    print(f"Largest change under {', '.join(SYMMETRIES)}: {worst:.4f} jnd\n")

    table = [["element px", *(f"{element:.0f}" for element in ELEMENTS_PX), "least step, 3 seeds"]]
    for family in synthetic.FAMILIES:
        jnd = np.array([growth(family, seed, method) for seed in range(3)])
        table.append([family, *(f"{v:.1f}" for v in jnd[0]), f"{np.diff(jnd).min():+.2f}"])
    print(aligned(table), end="\n\n")

    groups = {
        "album": album.frames,
        "photos": photos,
        "300 mosaics": mosaics(album.frames, 300),
        "album at a slant of 1.5": (slanted(frame, 1.5) for frame in album.frames),
        "album at a slant of 2": (slanted(frame, 2) for frame in album.frames),
    }
    for name, images in groups.items():
        rates = warning_rates(images, method)
        print(f"{name}: {', '.join(f'{code} {rate:.0%}' for code, rate in rates.items())}")


if __name__ == "__main__":
    main()
