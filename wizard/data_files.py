"""Loads TOML and JSON. What comes out has no types yet, so each caller turns it into typed values at once."""

import json
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from wizard.errors import Refusal
from wizard.textfile import read_text

Table = dict[str, Any]


def read_toml(path: str, parse_float: Callable[[str], object] = float) -> Table:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return tomllib.loads(read_text(path), parse_float=parse_float)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not valid TOML: {error}.") from None


@cache
def read_own_json(path: str) -> Table:
    """One of the wizard's own tables."""
    with open(path, "rb") as file:
        return dict(json.load(file))
