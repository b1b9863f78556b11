"""Making a study from a folder on the server. No other image can enter one."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from tqdm import tqdm

from texture_scale.errors import StudyError, TextureScaleError
from texture_scale.estimation.window import estimate
from texture_scale.estimators.model import Model
from texture_scale.experiments.discovery import find_images
from texture_scale.image.frame import FRAME_PX
from texture_scale.image.region import parse_region
from texture_scale.specimen import find_specimen
from texture_scale.study.schedule import FACTORS
from texture_scale.study.stimuli import frame_png
from texture_scale_app.storage.studies import Design, Shown, StudyImage

MAX_IMAGES = 500
# About a quarter of an hour at the thesis's 4.5 s a pair.
_PAIRS_EACH = 200
# Someone who is asked every possible pair leaves nothing to choose adaptively.
_PAIRS_PER_IMAGE = 4


@dataclass(frozen=True)
class Unusable:
    name: str
    reason: str


def read_folder(
    folder: Path, design: Design, model: Model, shown: Shown
) -> Iterator[StudyImage | Unusable]:
    """Each image below `folder`, named by its relative path, or why it cannot be shown."""
    if shown.region is not None:
        parse_region(shown.region)  # A mistyped one is reported once, and not for every file.
    paths = [Path(file) for file in find_images([folder]).files]
    if len(paths) > MAX_IMAGES:
        raise StudyError(
            f"{folder} holds {len(paths)} images, and a study takes at most {MAX_IMAGES}. "
            "Copy a sample of them to another folder."
        )
    for path in tqdm(paths, unit="image", disable=None, leave=False):
        name = path.relative_to(folder).as_posix()
        try:
            yield _prepare(path, name, design, model, shown)
        except TextureScaleError as error:
            yield Unusable(name, str(error))


def trials_each(design: Design, images: int, wanted: int | None) -> int:
    """How many trials a participant gets: `wanted`, or else the design's usual number."""
    fewest = 2 if design == "pairs" else 1
    if images < fewest:
        raise StudyError(f"The folder has {images} usable images, and this design needs {fewest}.")
    if design == "blind" and wanted and wanted > images:
        raise StudyError(
            f"A blind study shows each image once, or a second size would give the first away. "
            f"Ask for at most {images} trials."
        )
    pairs = min(_PAIRS_EACH, _PAIRS_PER_IMAGE * images, images * (images - 1) // 2)
    return wanted or {"window": 2 * images, "pairs": pairs, "blind": images}[design]


def _prepare(path: Path, name: str, design: Design, model: Model, shown: Shown) -> StudyImage:
    if name != name.encode(errors="replace").decode():
        raise StudyError("Its name is not valid text, so results could not list it. Rename it.")
    found = find_specimen(path, **{k: v for k, v in asdict(shown).items() if v is not None})
    window_px = estimate(found, model=model).window_px_640
    if design == "blind" and window_px * max(FACTORS) > FRAME_PX:
        raise StudyError("Twice its window would not fit in the picture. Use a wider view of it.")
    return StudyImage(name, window_px, frame_png(found, model))
