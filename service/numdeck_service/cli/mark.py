"""The command that marks a class's answers from the file that a form exports."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from rich.console import RenderableType

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.json_out import to_dict
from numdeck_service.api.responses import fill
from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking import files, gradebooks, report
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.errors import UnclearError
from numdeck_service.classroom.marking.layout import read_table
from numdeck_service.classroom.marking.links import round_of_link
from numdeck_service.classroom.marking.marks import Marks, mark_table
from numdeck_service.cli import arguments, terminal
from numdeck_service.cli.backend import variants_option
from numdeck_service.cli.failures import escape_controls
from numdeck_service.cli.requests import Rules, language_option, read_numbers_deal, rules_options
from numdeck_service.messages import in_language, word
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.variants import Catalogue, load_catalogue

_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file")
@click.option(
    "--numbers",
    metavar="N,N,...",
    multiple=True,
    callback=arguments.whole_numbers,
    help="The hand, as in 75,10,7,6,4,2.",
)
@click.option("--deal", metavar="FILE", help="Take the hand, targets and rules of this deal.")
@click.option("--link", metavar="URL", help="Take the hand, targets and rules of this play link.")
@click.option(
    "--target",
    "-t",
    "targets",
    metavar="N",
    multiple=True,
    callback=arguments.spans,
    help="The questions' targets in order, where the headers name none: 274,247.",
)
@click.option("--sheet", metavar="NAME", default="", help="The sheet of a workbook.")
@click.option(
    "--name", "names", metavar="COLUMN", multiple=True, help="The names; twice for first and last."
)
@click.option("--id", "id_", metavar="COLUMN", default="", help="The emails, logins or ID numbers.")
@click.option(
    "--answer",
    "answers",
    metavar="COLUMN",
    multiple=True,
    help="The answers; once for each target.",
)
@click.option(
    "--attempt",
    type=click.Choice([each.value for each in CountedAttempt]),
    default=CountedAttempt.BEST.value,
    help="Which of a pupil's rows counts; the best if absent.",
)
@click.option("--merge-names", is_flag=True, help="Take rows with one name and no ID as one pupil.")
@click.option("--moodle", type=_OUTPUT, help="Write a CSV for Moodle's gradebook.")
@click.option("--canvas", type=_OUTPUT, help="Write a CSV for Canvas's gradebook.")
@click.option("--title", default="", help="The name of the gradebook's column.")
@language_option
@rules_options
@variants_option
@terminal.json_option
def mark(
    file: str,
    numbers: list[int],
    deal: str | None,
    link: str | None,
    targets: list[int],
    sheet: str,
    names: Sequence[str],
    id_: str,
    answers: Sequence[str],
    attempt: str,
    merge_names: bool,
    moodle: Path | None,
    canvas: Path | None,
    title: str,
    language: str | None,
    rules: Rules,
    variants: Path | None,
    as_json: bool,
) -> None:
    """Mark a numbers round from the CSV or .xlsx of Google Forms, Microsoft Forms or a Moodle quiz.

    FILE may be - for standard input. A COLUMN is a header or a letter, and is needed only where
    the file leaves it unclear.

    \b
    numdeck mark answers.csv --numbers 75,10,7,6,4,2
    numdeck mark quiz.xlsx --deal first.json --target 274,247 --moodle grades.csv
    """
    click.get_current_context().with_resource(in_language(language or ""))
    if file == deal == "-":
        raise click.UsageError("only one of FILE and --deal can be standard input")
    _check_outputs([file, deal], [moodle, canvas])
    choices = Choices(targets, sheet, names, id_, answers, CountedAttempt(attempt), merge_names)
    writers = [(moodle, gradebooks.for_moodle), (canvas, gradebooks.for_canvas)]
    try:
        round_ = _round(load_catalogue(variants), rules, numbers, deal, link)
        with click.open_file(file, "rb") as opened:
            content = opened.read(files.MAX_FILE + 1)
        table = read_table(content, round_.numbers, sheet, UNLIMITED)
        marks = mark_table(table, round_, choices, UNLIMITED)
        outputs = {path: write(marks, title) for path, write in writers if path}
    except UnclearError as error:
        flag = f"--{error.choice}"
        raise click.UsageError(word("mark.use_flag", reason=error.message, flag=flag)) from None
    except PageError as error:
        raise click.ClickException(error.message) from None

    written = []
    for path, output in outputs.items():
        path.write_bytes(output.content)
        written += [word("mark.gradebook.written", file=path), *output.advice]
    if as_json:
        for line in (*report.taken(marks), *report.warnings(marks), *written):
            click.echo(escape_controls(line), err=True)
        terminal.show_json(to_dict(fill(v1.ScoreRoundResponse(), marks.scored)))
    else:
        terminal.show([*_report(marks), *([""] if written else []), *written])


def _check_outputs(inputs: Sequence[str | None], outputs: Sequence[Path | None]) -> None:
    used = [Path(name).resolve() for name in inputs if name]
    for path in filter(None, outputs):
        if path.resolve() in used:
            raise click.UsageError(word("mark.gradebook.overwrites", file=path))
        used.append(path.resolve())


def _round(
    games: Catalogue, rules: Rules, numbers: list[int], deal: str | None, link: str | None
) -> Round:
    """The flags' rules win over those of the deal or the link."""
    if sum(map(bool, [numbers, deal, link])) != 1:
        raise click.UsageError("give one of --numbers, as in 75,10,7,6,4,2, --deal and --link")
    dealt, saved = read_numbers_deal(deal) if deal else (v1.NumbersDeal(numbers=numbers), {})
    if link:
        linked = round_of_link(link, games, UNLIMITED)
        dealt = v1.NumbersDeal(numbers=linked.numbers, targets=linked.dealt_targets)
        saved = {"variant": linked.game.name}
    game = Context(games).game(rules.request(v1.ScoreRoundRequest, {}, saved), NumbersGame)
    return Round(game, dealt.numbers[:], dealt.targets[:])


def _report(marks: Marks) -> Iterator[RenderableType]:
    summary = marks.summary
    yield from report.taken(marks)
    yield from (terminal.text(warning, "yellow") for warning in report.warnings(marks))
    yield ""
    yield _table(marks)
    yield word("mark.key")
    if summary.hardest:
        yield from _heading(word("mark.hardest"))
        yield from map(report.target_result, summary.hardest)
    yield from _heading(word("mark.mistakes"))
    if not summary.mistakes:
        yield word("mark.mistakes.none")
    for mistake in summary.mistakes:
        yield report.mistake(mistake)
        yield from (f"    {line}" for line in mistake.example.answer.split("\n"))
        yield f"  {mistake.example.problem.message}"


def _table(marks: Marks) -> RenderableType:
    targets = [f">{question.target}" for question in marks.questions]
    total = word("mark.total", best=marks.scored.best_possible)
    rows = [
        [
            sheet.name,
            *(report.shown_mark(pupil.attempt, *each) for each in enumerate(sheet.verdicts)),
            sheet.total,
        ]
        for pupil, sheet in zip(marks.pupils, marks.scored.players, strict=True)
    ]
    return terminal.table([word("mark.pupil"), *targets, f">{total}"], rows)


def _heading(title: str) -> list[RenderableType]:
    return ["", terminal.text(title, "bold")]
