"""Parses a TOML file, and explains the mistakes that people make in typing one."""

import re
from pathlib import Path
from typing import Any

import tomli

MAX_KILOBYTES = 100
BACKSLASH = (
    "In double quotes a backslash starts an escape: write the path with forward slashes, or in single quotes"
)
TYPOS = {
    r'"[^"]*\\': BACKSLASH,
    r"[^\S \t]": "It has a no-break or other special space, as from a web page: type a plain one",
    "[“”‘’]": "Use straight quotes",
    r"=\s*-?\d+(,\d+)+": "Write a number with a decimal point and no commas, as 1100.5",
    r"=\s*-?\.\d|=\s*-?\d+\.(?!\d)": "Write a digit on each side of the decimal point",
    r"=\s*-?[\d._]+\s*[^\d\s._]": "Write the number alone, in kg, metres, seconds, watts or radians",
    r"=\s*(True|TRUE|False|FALSE|yes|no)\b": "Write true or false, in lower case",
    r"=\s*[A-Za-z]": "Put text in quotes",
}
"""What to say about a line that is not TOML. The first pattern that it matches wins."""


def read_toml(file: Path) -> dict[str, Any]:
    """Raises ValueError, with the line at fault and what to do about it."""
    if file.stat().st_size > MAX_KILOBYTES * 1000:
        raise ValueError(f"it is larger than {MAX_KILOBYTES} kB, which is the limit for a preset")
    try:
        text = file.read_text("utf-8-sig")
        return tomli.loads(text)
    except UnicodeDecodeError:
        raise ValueError("a TOML file must be saved as UTF-8") from None
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1].strip(" \t")[:200]
        code = line.partition("#")[0]
        fix = next((f". {fix}" for pattern, fix in TYPOS.items() if re.search(pattern, code)), "")
        raise ValueError(f"{error}: {line}{fix}" if line else str(error)) from None
