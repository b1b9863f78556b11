"""Optional dependencies, and the command that installs each."""

from importlib.util import find_spec

from texture_scale.errors import MissingExtra

_MODULES = {
    "neural": ("huggingface_hub", "safetensors"),
    "training": ("torch",),
    "cluster": ("distributed",),
    "research": ("matplotlib", "skimage", "sklearn"),
}


def is_installed(extra: str) -> bool:
    return all(find_spec(module) for module in _MODULES[extra])


def require(extra: str, purpose: str) -> None:
    if not is_installed(extra):
        raise MissingExtra(
            f"{purpose} needs the optional '{extra}' packages. "
            f'In the texture-scale folder, run: pip install ".[{extra}]"'
        )
