"""Print docs/commands.md from the commands' own help. `make reference` runs this."""

import click

from ned_builder.cli import main

INTRODUCTION = "# Commands\n\nThis page is each command's `--help`. `make reference` writes it.\n"


def sections(command, name, parent=None):
    context = click.Context(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            yield from sections(command.get_command(context, word), word, context)


def command_reference():
    return INTRODUCTION + "".join(sections(main, "ned-build"))


if __name__ == "__main__":
    print(command_reference(), end="")
