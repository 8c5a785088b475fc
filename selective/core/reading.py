"""What a user can say about a file and its columns.

Each option is declared here and nowhere else: its keyword, its flag and its saved key all follow from its field.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, Self, get_origin

from selective.core.classes import group_name
from selective.core.concerns import ASSUMPTIONS
from selective.core.errors import InputError

Topic = Literal["output", "outcome", "classes", "collection", "groups", "doubts", "records", "text"]

OUTCOME_ROLES = ("correct", "wrong", "credit", "loss", "errors", "correct_count", "label")
GRADE_ROLES = ("correct", "wrong", "credit", "loss")
EVIDENCE_ROLES = ("weight", "cluster", "judge")
SAMPLING_ROLES = (*EVIDENCE_ROLES, "sampling_chance")
SINGLE_ROLES = ("score", "prediction", "count", "group", *EVIDENCE_ROLES, *OUTCOME_ROLES)
PER_CLASS_ROLES = ("probabilities", "logits")


def _option(topic: Topic, about: str, form: str = "COLUMN", default: Any = None, since: int = 1) -> Any:
    """`form` shows what a value looks like, and `since` is the first saved format that has the key."""
    metadata = {"topic": topic, "about": about, "form": form, "since": since}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """How bytes become a table. What is left unset is worked out from the file."""

    sheet: str | None = _option("text", "the sheet of a workbook", "NAME")
    encoding: str | None = _option("text", "such as utf-8 or cp1252", "NAME")
    separator: str | None = _option("text", "what stands between the cells", "NAME")
    decimal: str | None = _option("text", "the decimal mark, . or ,", "MARK")
    header_line: int | None = _option("text", "the line with the column names; 0 for none", "N")
    # A path or a frame, or several. A certificate records their names.
    labels: Any = _option("outcome", "other files that hold the labels, or sheets", "FILE", since=3)
    on: str | None = _option("outcome", "the id that joins them to the rows", "ID", since=3)
    rows: str | None = _option("records", "where a JSON document keeps its records, in JMESPath", "EXPRESSION", since=2)
    fields: dict[str, str] = _option("records", "make a column with JMESPath", "NAME=EXPRESSION", {}, since=2)
    where: dict[str, str] = _option(
        "records", "keep only such rows; also with !=, <, <=, > or >=", "COLUMN=VALUE", {}, since=2
    )


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which column plays which part. What is left unset gets guessed."""

    score: str | None = _option("output", "the confidence or uncertainty")
    lower_is_better: bool | None = _option("output", "the score is an uncertainty")
    prediction: str | None = _option("output", "the predicted class")
    probabilities: tuple[str, ...] = _option("output", "one per class ('p_*' works), or the positive one's", default=())
    logits: tuple[str, ...] = _option("output", "the same, before a softmax", default=())
    # For a single class column, the negative class and then the positive one.
    classes: tuple[str, ...] = _option("classes", "the class of each class column", "CLASS", ())
    positive_class: str | None = _option("classes", "the class that a single probability is for", "CLASS")
    positive_only: bool = _option("classes", "answer only that class, which certifies precision", default=False)
    label: str | None = _option("outcome", "the true class")
    ignore_case: bool | None = _option("classes", "Cat and cat are one class")
    correct: str | None = _option("outcome", "marks right answers")
    wrong: str | None = _option("outcome", "marks errors")
    grades: dict[str, bool] = _option("classes", "define a grade", "VALUE=correct|wrong", {})
    count: str | None = _option("outcome", "how many examples each row stands for")
    errors: str | None = _option("outcome", "how many of those were wrong")
    correct_count: str | None = _option("outcome", "or how many were right")
    group: str | None = _option("groups", "the column that names the groups")
    group_by_prediction: bool = _option("groups", "group by the predicted class", default=False)
    skip_bad_rows: bool = _option("classes", "leave out unusable rows, and count them", default=False)
    same_class: dict[str, str] = _option("classes", "two spellings of one class", "A=B", {}, since=2)
    credit: str | None = _option("collection", "grades from 0 (wrong) to 1 (right)", since=2)
    loss: str | None = _option("collection", "the same from 0 (right) to 1 (wrong)", since=2)
    weight: str | None = _option("collection", "1 / each row's chance of being sampled", since=2)
    weight_by_score: bool = _option("collection", "the rows were sampled by bins of the score", default=False, since=2)
    max_weight: float | None = _option("collection", "the largest weight possible (the file's)", "X", since=2)
    cluster: str | None = _option("collection", "the document, patient or question of each row", since=2)
    max_cluster_size: float | None = _option("collection", "the largest cluster possible (the file's)", "X", since=2)
    judge: str | None = _option("collection", "a model's grade on every row; true grades may be blank", since=2)

    sampling_chance: str | None = _option("collection", "each row's chance of being sampled, for a weight", since=3)
    tolerance: str | None = _option("classes", "how far off a number may be and be right", "X|X%", since=3)
    unlabelled: tuple[str, ...] = _option("classes", "a value that stands for no label", "VALUE", (), since=3)
    assume: tuple[str, ...] = _option("doubts", "answer a doubt; the result says what was assumed", "KIND", (), since=3)

    @property
    def spellings(self) -> dict[str, str]:
        """How to write labels and predictions so that each class has one name, and a gap has none."""
        return self.same_class | dict.fromkeys(self.unlabelled, "")

    @property
    def per_class(self) -> tuple[str, ...]:
        return self.probabilities or self.logits

    @property
    def used(self) -> set[str]:
        return {getattr(self, role) for role in SINGLE_ROLES if role != "group"}.union(self.per_class) - {None}

    def named(self, *roles: str) -> dict[str, str]:
        """Returns the column of each of these roles that has one."""
        return {role: name for role in roles if (name := getattr(self, role))}

    @property
    def outcome(self) -> str | None:
        """The column that says what was right."""
        return next(iter(self.named(*OUTCOME_ROLES).values()), None)

    @property
    def in_hindsight(self) -> set[str]:
        """The columns that are not known when the model answers."""
        return set(self.named(*OUTCOME_ROLES, "judge").values())

    @property
    def compares_labels(self) -> bool:
        """Whether an answer is judged against the true class, there being no grade."""
        return list(self.named(*OUTCOME_ROLES)) == ["label"]

    @property
    def partial_credit(self) -> bool:
        return bool(self.credit or self.loss)

    @property
    def grouped(self) -> bool:
        return bool(self.group) or self.group_by_prediction


class Option(NamedTuple):
    type: Any
    default: Any
    topic: Topic
    about: str
    form: str
    since: int


OPTIONS = {
    each.name: Option(each.type, {} if each.default is MISSING else each.default, **each.metadata)
    for each in (*fields(Columns), *fields(FileOptions))
}
_ABOUT_THE_FILE = [each.name for each in fields(FileOptions)]

# These describe one file's bytes, and would misread another's.
ABOUT_THE_BYTES = ("encoding", "separator", "decimal", "header_line")
# Each remedy, and each flag, adds its values to the earlier ones.
ADDING_UP = ("unlabelled", "assume")


class UnknownKeyword(InputError, TypeError):
    """A TypeError too, as for any other function."""


@dataclass(frozen=True)
class Reading:
    """What the user said about a file. The rest is guessed, or taken from a certificate."""

    options: FileOptions = field(default_factory=FileOptions)
    columns: Columns = field(default_factory=Columns)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """None leaves a choice open."""
        for name in keywords.keys() - OPTIONS.keys():
            close = get_close_matches(name, [*OPTIONS, "epsilon", "delta", "method"], n=1)
            raise UnknownKeyword(f"There is no keyword {name!r}.{f' Did you mean {close[0]!r}?' if close else ''}")
        given = {name: _checked(name, value) for name, value in keywords.items() if value is not None}
        options = FileOptions(**{name: given.pop(name) for name in _ABOUT_THE_FILE if name in given})
        return cls(options, Columns(**given))

    @property
    def keywords(self) -> dict[str, Any]:
        """The choices that were made."""
        values = vars(self.columns) | vars(self.options)
        # A frame of labels cannot be compared with anything.
        return {
            name: value
            for name, value in values.items()
            if value is not None and (name == "labels" or value != OPTIONS[name].default)
        }

    def revised(self, changes: Mapping[str, Any]) -> Self:
        """Returns the reading with the changes of a `Remedy`."""
        keywords = self.keywords
        for name, value in changes.items():
            if isinstance(value, dict) and value:
                value = keywords.get(name, {}) | value
            elif name in ADDING_UP and value:
                value = tuple(dict.fromkeys((*keywords.get(name, ()), *value)))
            keywords[name] = value
        return self.of(keywords)


def _checked(name: str, value: Any) -> Any:
    shape = get_origin(OPTIONS[name].type)
    if shape is tuple:
        values = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
        if name == "assume" and (unknown := [kind for kind in values if kind not in ASSUMPTIONS]):
            raise InputError(f"{unknown[0]!r} cannot be assumed. The kinds are {', '.join(ASSUMPTIONS)}.")
        return tuple(map(group_name, values)) if name == "unlabelled" else values
    if name == "tolerance":
        parse_tolerance(str(value))
        return str(value).strip()
    if shape is dict and not isinstance(value, Mapping):
        raise InputError(f"{name} must be a dict, not {value!r}.")
    if name == "where":
        if any(isinstance(each, list | tuple | set) for each in value.values()):
            raise InputError("where must give one value for each column, as in {'split': 'test'}.")
        return {str(column): group_name(each) for column, each in value.items()}
    return dict(value) if shape is dict else value


def parse_pairs(texts: Iterable[str], form: str, meaning: Callable[[str], Any] | None = None) -> dict[str, Any]:
    """Typed pairs of the form A=B. `meaning` reads a B that is a keyword, and gives None for any other word."""
    pairs: dict[str, Any] = {}
    for text in texts:
        # The side that is free text may hold equals signs of its own.
        key, sign, word = (part.strip() for part in (text.rpartition("=") if meaning else text.partition("=")))
        value = meaning(word) if meaning else word
        if not sign or value is None:
            raise InputError(f"Write {form}, not {text!r}.")
        if pairs.setdefault(key, value) != value:
            raise InputError(f"{key!r} is given twice. It can have only one value.")
    return pairs


def parse_tolerance(text: str) -> tuple[float, bool]:
    """The size, and whether it is a share of the label."""
    relative = text.strip().endswith("%")
    try:
        size = float(text.strip().removesuffix("%"))
    except ValueError:
        size = math.nan
    if not 0 <= size < math.inf:
        raise InputError(f"A tolerance is a number from 0 up, or a percentage such as 5%, not {text!r}.")
    return (size / 100 if relative else size), relative
