"""Follows the tutorial's text as a reader would, making only the edits that it shows."""

import re
from pathlib import Path

TUTORIAL = Path(__file__).parent.parent / "docs" / "tutorial"
EDIT = re.compile(
    r"(?P<verb>Save this as|[Aa]dd this above|Add this below|Replace the line"
    r"|Replace the two lines from|Delete the line)"
    r"\s`(?P<place>[^`]+)`(?:(?: with)?:\n\n```\w+\n(?P<code>.*?)```)?",
    re.DOTALL,
)


def follow():
    """Yields the reader's files after each step, as a dict from name to text."""
    files = {}
    for step in re.split(r"\n## \d\. ", (TUTORIAL / "README.md").read_text("utf-8"))[1:]:
        edits = list(EDIT.finditer(step))
        assert sum(bool(edit["code"]) for edit in edits) == step.count("```") / 2, "a block has no place"
        for verb, place, code in (edit.groups("") for edit in edits):
            if verb == "Save this as":
                files[place] = code
                continue
            lines = files["gunship.py"].splitlines(keepends=True)
            found = [index for index, line in enumerate(lines) if line.lstrip().startswith(place)]
            assert len(found) == 1, f"{len(found)} lines begin with {place}"
            start = found[0] + ("below" in verb)
            lines[start : start + (2 if "two lines" in verb else "the line" in verb)] = [code]
            files["gunship.py"] = "".join(lines)
        yield dict(files)
