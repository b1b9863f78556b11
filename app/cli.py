"""The `texture-scale` command. Subcommands import the heavy libraries only when they run."""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from texture_scale.errors import TextureScaleError
from texture_scale_app import commands, outputs


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Windows gives redirected output a code page that can lack ×, µ or a sample's name.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader, such as `head`, has had enough.
        except TextureScaleError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            raise click.ClickException(outputs.in_words(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="texture-scale")
def main() -> None:
    """Measure textures: the size of their elements, their repeat, and their apparent scale."""


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(import_module(f"{commands.__name__}.{_module.name}").command)
