"""Options that `train`, `evaluate` and `expand` share."""

from collections.abc import Callable

import click

from ned_builder.cli.options import Command

protocol_option = click.option(
    "--protocol",
    type=click.Choice(["strict", "paper"]),
    default="strict",
    show_default=True,
    help="Which splits.",
)
intrusion_cost_option = click.option(
    "--intrusion-cost",
    type=float,
    metavar="X",
    help="Liked names that veto gives up to avoid a disliked one; 0 ranks by liking alone.  [default: 3]",
)


def methods_option(choices: str) -> Callable[[Command], Command]:
    def each(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
        return [name.strip().lower() for names in given for name in names.split(",") if name.strip()]

    return click.option(
        "--method",
        "methods",
        multiple=True,
        callback=each,
        metavar="NAME",
        help=f"May be repeated. {choices}",
    )
