"""The form of the upload page."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from numdeck_service import files as documents
from numdeck_service.classroom import limits
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, FormChoice, whole_numbers
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.limits import BoundedInt
from numdeck_service.classroom.marking import cells, files
from numdeck_service.classroom.marking.choices import Choices, Round, numbers_game, read_link
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.files.sheets import MAX_COLUMNS
from numdeck_service.classroom.marking.limits import ON_THE_PAGE
from numdeck_service.classroom.multipart import Parts, Upload
from numdeck_service.classroom.play.open import Link
from numdeck_service.numbers_game.limits import MAX_NUMBER, MAX_NUMBERS, MAX_TARGET, MAX_TARGETS
from numdeck_service.variants import DEFAULTS, Catalogue
from numdeck_service.variants.catalogue import overridden

MAX_DEAL = 64 * limits.KIB
_ABOUT_ONE_FILE = ("sheet", "encoding", "name", "last_name", "id", "answer", "confirm")
_ABOUT_THE_QUESTIONS = ("numbers", "target", "link", "variant", "sheet", "encoding", "answer")


class Encoding(FormChoice):
    """Those in which spreadsheets save a CSV, by Python's names."""

    UTF_8 = "utf-8"
    WINDOWS_WESTERN = "cp1252"
    WINDOWS_CENTRAL = "cp1250"
    MAC = "mac-roman"
    DOS = "cp850"


class MarkForm(Form):
    """The fields other than the files. Columns are given by their letters."""

    numbers: Annotated[tuple[int, ...], whole_numbers(MAX_NUMBERS, 0, MAX_NUMBER)] = ()
    target: Annotated[tuple[int, ...], whole_numbers(MAX_COLUMNS, 1, MAX_TARGET)] = ()
    link: str = ""
    variant: str = ""
    sheet: str = ""
    encoding: Encoding | None = None
    name: str = ""
    last_name: str = ""
    id: str = ""
    answer: str = ""
    """Letters that spaces part."""
    counts: CountedAttempt = CountedAttempt.BEST
    merge_names: str = ""
    confirm: str = ""
    title: str = ""
    save: str = ""
    """Whether the reply is the report alone, as a file."""

    def choices(self, deal: Upload | None, games: Catalogue) -> Choices:
        if sum(map(bool, [self.numbers, self.link, deal])) > 1:
            raise UnclearError(Choice.NUMBERS, "mark.hand.one_source")
        variant = self.variant or DEFAULTS["numbers"]
        source: Round | Link = Round(self.numbers)
        if self.link:
            source = read_link(self.link, games)
            game = source.activity.game
        elif deal:
            saved = _SavedDeal.read(deal.content)
            source = Round(tuple(saved.dealt.numbers), tuple(saved.dealt.targets))
            game = overridden(games.find(saved.variant or variant), saved.config)
        else:
            game = games.find(variant)
        return Choices(
            numbers_game(game),
            source,
            other_games=() if self.variant or self.link or deal else list(games),
            targets=self.target,
            sheet=self.sheet,
            encoding=self.encoding or "",
            name_columns=list(filter(None, [self.name, self.last_name])),
            id_column=self.id,
            answer_columns=self.answer.split()[:MAX_COLUMNS],
            counts=self.counts,
            merges_names=bool(self.merge_names),
            is_confirmed=bool(self.confirm),
        )


class _Dealt(BaseModel):
    numbers: Annotated[list[BoundedInt], limits.at_most(MAX_NUMBERS)]
    targets: Annotated[list[BoundedInt], limits.at_most(MAX_TARGETS)]


class _SavedDeal(BaseModel):
    """What `numdeck deal --json` prints."""

    dealt: Annotated[_Dealt, Field(alias="numbersDeal")]
    variant: str = ""
    config: Annotated[dict[str, dict[str, Any]], limits.at_most(1)] = {}

    @classmethod
    def read(cls, content: bytes) -> Self:
        try:
            saved = cls.model_validate(documents.parse(content, ".json"))
        except (ValueError, RecursionError):
            raise UnclearError(Choice.NUMBERS, "mark.hand.bad_deal") from None
        for kind, options in saved.config.items():  # an empty list in a request means no change
            saved.config[kind] = {
                key: each for key, each in options.items() if each not in ([], {})
            }
        return saved


@dataclass
class Entered:
    """What a teacher has entered. The page carries it all, so the server keeps nothing.

    A browser will not refill a file field, so a file comes back in a hidden one.
    """

    fields: dict[str, str] = field(default_factory=dict)
    uploads: dict[str, Upload] = field(default_factory=dict)

    def take(self, parts: Parts) -> None:
        """Take in a posted form. If a file is refused, the rest has still been taken."""
        sent = dict(parts.fields)
        sent["answer"] = " ".join(text for name, text in parts.fields if name == "answer")
        is_replaced = "file" in parts.files and "had_file" in sent
        self.fields = {
            name: text[: limits.MAX_ADDRESS]
            for name, text in sent.items()
            if name in MarkForm.model_fields and not (is_replaced and name in _ABOUT_ONE_FILE)
        }
        if "doubted" in sent and ("deal" in parts.files or sent["doubted"] != self.digest):
            self.fields.pop("confirm", None)
        if deal := parts.files.get("deal") or _kept(sent, "deal"):
            limits.check_size(len(deal.content), MAX_DEAL)
            self.uploads["deal"] = deal
        if file := parts.files.get("file") or _kept(sent, "file"):
            files.check_size(file.content, ON_THE_PAGE)
            self.uploads["file"] = file

    @property
    def digest(self) -> str:
        """Stands for the choices that a doubt was about. Confirming it holds for no others."""
        chosen = [self.fields.get(name, "") for name in _ABOUT_THE_QUESTIONS]
        return sha256(ascii(chosen).encode()).hexdigest()[:16]

    def kept(self, name: str) -> str:
        """The value of a file's hidden field: its content, then its name."""
        upload = self.uploads[name]
        return f"{base64.b64encode(upload.content).decode()} {cells.as_label(upload.name)}"


def _kept(sent: Mapping[str, str], name: str) -> Upload | None:
    if not (text := sent.get(f"kept_{name}")):
        return None
    content, _, file_name = text.partition(" ")
    try:
        return Upload(file_name, base64.b64decode(content, validate=True))
    except ValueError:
        raise PageError(400, "mark.refused", "mark.file.missing") from None
