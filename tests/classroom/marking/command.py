"""Running `numdeck mark` on a file's bytes, or on rows."""

import csv
import json

from tests.classroom.marking.exports import as_csv
from tests.cli.running import HAND, printed, refused, run

MARK = f"mark - --numbers '{HAND}'"
NO_HAND = "mark -"
IN_ORDER = "--target 274,247"


def _content(file):
    return file if isinstance(file, bytes) else as_csv(file)


def scored(file, flags="", line=MARK):
    result = run(f"{line} {flags} --json", stdin=_content(file))
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def totals(file, flags="", line=MARK):
    return {player["name"]: player["total"] for player in scored(file, flags, line)["players"]}


def report(file, flags="", line=MARK):
    """What the command prints, on one line."""
    return " ".join(printed(f"{line} {flags}", stdin=_content(file)).split())


def refusal(file, flags="", line=MARK):
    return refused(f"{line} {flags}", stdin=_content(file))


def gradebook(folder, kind, file, flags="", line=MARK):
    """The rows of the file for one gradebook, and the report."""
    said = report(file, f"--title Week {flags} --{kind} {folder / 'grades.csv'}", line)
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as written:
        return list(csv.reader(written)), said
