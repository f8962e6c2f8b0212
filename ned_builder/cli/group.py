"""A click group that loads a command only when it is needed, and turns faults into messages."""

import errno
import os
from importlib import import_module
from typing import Any

import click

from ned_builder.errors import NedError, did_you_mean

KEPT = "Finished work is kept: run the same command again to go on."
INTERRUPTED_EXIT = 130


class CommandGroup(click.Group):
    def __init__(self, *args: Any, homes: dict[str, str], **kwargs: Any) -> None:
        """`homes` maps each command, in the order of the help, to "module:function" in this package."""
        super().__init__(*args, **kwargs)
        self.homes = homes

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.homes)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.homes:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, self.homes)}")
        module, function = self.homes[cmd_name].split(":")
        return getattr(import_module(f"{__package__}.{module}"), function)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NedError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(_system_fault(error)) from None
        except MemoryError:
            raise click.ClickException(f"Memory ran out; --workers lowers the need. {KEPT}") from None
        except KeyboardInterrupt:
            click.echo(f"\nInterrupted. {KEPT}", err=True)
            ctx.exit(INTERRUPTED_EXIT)


def _system_fault(error: OSError) -> str:
    cause = os.strerror(error.errno) if error.errno else str(error)
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{place}{cause}. Free some disk space. {KEPT}"
    return f"{place}{cause}. Check the path and its permissions, and close any program that has it open."
