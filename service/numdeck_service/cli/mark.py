"""The command that marks a class's answers from the file that a form exports."""

from collections.abc import Sequence
from pathlib import Path

import click

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking import gradebooks, report
from numdeck_service.classroom.marking.choices import Choices, Round, read_link
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.limits import ON_THE_COMMAND_LINE
from numdeck_service.classroom.marking.marks import Marks, mark_table
from numdeck_service.classroom.marking.table import read_table
from numdeck_service.classroom.play.open import Link
from numdeck_service.cli import arguments, mark_views, terminal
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
    help="The hand, where the questions list none: 75,10,7,6,4,2.",
)
@click.option("--deal", metavar="FILE", help="Take the hand, targets and rules of this deal.")
@click.option("--link", metavar="URL", help="Take the rounds and the rules of this play link.")
@click.option(
    "--target",
    "-t",
    "targets",
    metavar="N",
    multiple=True,
    callback=arguments.spans,
    help="The questions' targets in order, where their text names none: 274,247.",
)
@click.option("--sheet", metavar="NAME", default="", help="The sheet of a workbook.")
@click.option("--encoding", metavar="NAME", default="", help="A CSV's encoding, as in mac-roman.")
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
@click.option(
    "--confirm", is_flag=True, help="Mark and grade in spite of the doubts that it names."
)
@click.option("--report", "html", type=_OUTPUT, help="Write a page with every answer, as HTML.")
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
    encoding: str,
    names: Sequence[str],
    id_: str,
    answers: Sequence[str],
    attempt: str,
    merge_names: bool,
    confirm: bool,
    html: Path | None,
    moodle: Path | None,
    canvas: Path | None,
    title: str,
    language: str | None,
    rules: Rules,
    variants: Path | None,
    as_json: bool,
) -> None:
    """Mark the numbers game from the CSV or .xlsx that a form or a quiz exports.

    It reads Google Forms, Microsoft Forms, Moodle, Canvas, Blackboard and Brightspace. FILE may
    be - for standard input. A COLUMN is a header or a letter, and is needed only where the file
    leaves it unclear.

    \b
    numdeck mark answers.csv --report marks.html
    numdeck mark answers.csv --numbers 75,10,7,6,4,2
    numdeck mark quiz.xlsx --deal first.json --target 274,247 --moodle grades.csv
    """
    click.get_current_context().with_resource(in_language(language or ""))
    if file == deal == "-":
        raise click.UsageError("only one of FILE and --deal can be standard input")
    _check_outputs([file, deal], [html, moodle, canvas])
    writers = {html: _saved_report, moodle: gradebooks.for_moodle, canvas: gradebooks.for_canvas}
    games, limits = load_catalogue(variants), ON_THE_COMMAND_LINE
    try:
        choices = Choices(
            *_given(games, rules, numbers, deal, link),
            other_games=() if rules.variant or rules.config or deal or link else list(games),
            targets=targets,
            sheet=sheet,
            encoding=encoding,
            name_columns=names,
            id_column=id_,
            answer_columns=answers,
            counts=CountedAttempt(attempt),
            merges_names=merge_names,
            is_confirmed=confirm,
        )
        with click.open_file(file, "rb") as opened:
            content = opened.read(limits.file + 1)
        table = read_table(content, choices, limits, UNLIMITED)
        marks = mark_table(table, choices, limits, UNLIMITED)
        outputs = {path: write(marks, title) for path, write in writers.items() if path}
    except UnclearError as error:
        raise click.UsageError(_with_its_flag(error)) from None
    except PageError as error:
        raise click.ClickException(error.message) from None

    written = []
    for path, output in outputs.items():
        path.write_bytes(output.content)
        written += [word("mark.gradebook.written", file=path), *output.advice]
    if as_json:
        for line in (*report.taken(marks), *report.warnings(marks), *written):
            click.echo(escape_controls(line), err=True)
        terminal.show_json(mark_views.as_json(marks))
    else:
        terminal.show([*mark_views.as_text(marks), *([""] if written else []), *written])


def _with_its_flag(error: UnclearError) -> str:
    if error.choice is Choice.CONFIRM:
        return word("mark.correct_or_confirm", reason=error.message)
    return word("mark.use_flag", reason=error.message, flag=f"--{error.choice}")


def _check_outputs(inputs: Sequence[str | None], outputs: Sequence[Path | None]) -> None:
    used = [Path(name).resolve() for name in inputs if name]
    for path in filter(None, outputs):
        if path.resolve() in used:
            raise click.UsageError(word("mark.gradebook.overwrites", file=path))
        used.append(path.resolve())


def _given(
    games: Catalogue, rules: Rules, numbers: list[int], deal: str | None, link: str | None
) -> tuple[NumbersGame, Round | Link]:
    """The flags' rules win over those of the deal or the link."""
    if sum(map(bool, [numbers, deal, link])) > 1:
        raise click.UsageError("give one of --numbers, --deal and --link at most")
    dealt, stored = read_numbers_deal(deal) if deal else (v1.NumbersDeal(numbers=numbers), {})
    source: Round | Link = Round(tuple(dealt.numbers), tuple(dealt.targets))
    if link:
        source = read_link(link, games)
        stored = {"variant": source.activity.game.name}
    return Context(games).game(rules.request(v1.ScoreRoundRequest, {}, stored), NumbersGame), source


def _saved_report(marks: Marks, title: str) -> gradebooks.GradebookFile:
    from numdeck_service.classroom.marking import saved  # few runs need the templates

    return gradebooks.GradebookFile(
        "".join(saved.render(marks, title)).encode(errors="replace"), ()
    )
