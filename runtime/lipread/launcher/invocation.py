"""A parsed command line, written out again for a service to run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource


@dataclass(frozen=True)
class Invocation:
    arguments: list[str]
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    """Environment variables. Every user of a machine can see a command line, but not these."""

    @classmethod
    def from_context(cls, context: click.Context) -> "Invocation":
        options, positional, secrets = [str(context.command.name)], [], {}
        for parameter in context.command.params:
            name = str(parameter.name)
            origin, value = context.get_parameter_source(name), context.params.get(name)
            if origin not in (ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT):
                continue
            if isinstance(parameter.envvar, str) and _may_be_secret(parameter, value, origin):
                secrets[parameter.envvar] = _text(value)
            elif isinstance(parameter, click.Option):
                options += _option_arguments(parameter, value)
            else:
                positional.append(_text(value))
        return cls([*options, *(["--", *positional] if positional else [])], secrets)


def _may_be_secret(parameter: click.Parameter, value: Any, origin: ParameterSource | None) -> bool:
    """Nobody can tell which argument of a command is a password, so options always count."""
    is_option = isinstance(parameter, click.Option)
    return is_option or origin is ParameterSource.ENVIRONMENT or "://" in _text(value)


def _option_arguments(option: click.Option, value: Any) -> list[str]:
    if option.is_flag:
        return (option.opts if value else option.secondary_opts)[-1:]
    return [f"{option.opts[-1]}={_text(one)}" for one in (value if option.multiple else [value])]


def _text(value: Any) -> str:
    if isinstance(value, Path):
        return str(value.absolute())
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
