"""What an option is. The options themselves are in `wizard/options/table.py`.

`Option[T]` knows the type of its value, so `choices[JOBS]` is an int. Code that goes through all options uses
their base class `AnyOption`, and handles values as `Value` records.
"""

import shlex
from collections.abc import Callable, Mapping
from enum import Enum
from types import MappingProxyType
from typing import Generic, NamedTuple, TypeVar, cast

from detectors.registry import PathDetector
from detectors.scan import Candidate, SomeCandidate
from wizard.model.traits import Trait

T = TypeVar("T")
AUTO = "auto"  # the word that asks for the default again


class Origin(Enum):
    """Where a value comes from. A later one wins."""

    DEFAULT = "default"
    DETECTED = "detected"
    ENVIRONMENT = "environment"
    SAVED = "saved"
    PRESET = "preset"
    FLAG = "flag"
    EDIT = "edit"

    @property
    def is_inherited(self) -> bool:
        """Whether it was there before this run, and so may be out of date."""
        return self in (Origin.ENVIRONMENT, Origin.SAVED)


class Value(NamedTuple):
    content: object  # of its option's type. None is no value, and in a request it asks for the default.
    text: str  # the one way in which files and messages spell it
    origin: Origin
    source: str = ""  # the variable, file or flag that gave it; or the reason for a derived one
    chosen: bool = False  # false for a saved value that the wizard once derived
    by_hand: bool = False  # a person set it, on the screen or in a file, and no script

    @property
    def remembered(self) -> bool:
        return self.origin.is_inherited and not self.chosen

    @property
    def is_set(self) -> bool:
        """False for no value, and for a switch that is off."""
        return bool(self.text) and self.content is not False


NO_VALUE = Value(None, "", Origin.DEFAULT)


class PathContext(NamedTuple):
    """What relative paths, `~` and the variables in a preset's paths stand for."""

    folder: str
    home: str
    variables: Mapping[str, str] = MappingProxyType({})


class Shape(Enum):
    """How a value is asked for and saved."""

    SWITCH = "switch"
    CHOICE = "choice"
    NUMBER = "number"
    VERSION = "version"
    TEXT = "text"
    PATH = "path"
    PROGRAM = "program"
    LIST = "list"
    GPU_LIST = "GPU list"
    FLAGS = "flags"


class Form(NamedTuple):
    shape: Shape
    metavar: str  # its placeholder in the help
    answers: tuple[str, ...] = ()  # all of them, if it takes no others
    separator: str = ""  # between the items of a list
    is_path_list: bool = False

    @property
    def holds_paths(self) -> bool:
        return self.is_path_list or self.shape in (Shape.PATH, Shape.PROGRAM)


class Kind(Generic[T]):
    """A type of value, with its way to and from text. Only a repeatable option's kind has `combine`."""

    def __init__(
        self,
        form: Form,
        parse: Callable[[str, PathContext], T | None],
        spell: Callable[[T], str] = str,
        combine: Callable[[T, T], T] | None = None,
    ) -> None:
        self.form = form
        self.parse = parse
        self.spell = spell
        self.combine = combine


class Carrier(Enum):
    """The kind of rc line that carries a value to the build."""

    FLAG = "flag"
    STARTUP_FLAG = "startup flag"
    DEFINE = "define"
    ACTION_ENV = "action_env"  # a variable, in the line format of stock configure
    REPO_ENV = "repo_env"  # a variable that only repository rules read
    TOOL_ENV = "tool_env"  # a variable for every program that the build runs


class RcSetting(NamedTuple):
    carrier: Carrier
    name: str


class Stock(NamedTuple):
    """The variables under which stock configure knows an option. The first is the one to write."""

    names: tuple[str, ...] = ()
    if_downloading: tuple[str, ...] = ()  # what a release that downloads CUDA reads instead
    needs: Trait | None = None  # what a release must have to read them at all
    by_hand: bool = False  # their values are not the option's; `inputs/variables.py` translates them

    @property
    def every_name(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names + self.if_downloading))


class Condition(NamedTuple):
    """The value that another option must have. With none, any value will do."""

    option: "AnyOption"
    wanted: Value | None = None

    def is_met_by(self, value: Value) -> bool:
        return value.content == self.wanted.content if self.wanted else value.is_set


class Facts(NamedTuple):
    """All about an option that does not depend on the type of its value."""

    name: str  # of its flag and its preset key
    label: str
    group: str
    help: str
    default_help: str
    stock: Stock = Stock()
    rc: RcSetting | None = None  # where one rc line holds it: `Draft.write` emits that, and `apply` reads it back
    needs: Trait | None = None  # what a release must have for this to apply
    when: tuple[Condition, ...] = ()
    follows: Callable[[], tuple["AnyOption", ...]] = tuple  # if one of these changes, it is derived again
    version_option: Callable[[], "AnyOption | None"] = lambda: None  # says the same on another machine
    tested_as: str = ""  # its row in a release's tested configuration
    advanced: bool = False
    changes_result: bool = True  # false if it only changes how the build runs
    leads_to_code: bool = False  # the wizard runs or loads what it names; true of each option with a detector
    survives_stock: bool | None = None  # after ./configure. None: it does unless stock has a variable for it.


class AnyOption:
    detector: PathDetector[Candidate] | None = None

    def __init__(self, facts: Facts, form: Form, repeatable: bool) -> None:
        self.facts = facts
        self.name = facts.name
        self.label = facts.label
        self.form = form
        self.repeatable = repeatable
        self.variable = "CONFIGURE_WIZARD_" + facts.name.upper().replace("-", "_")

    def __repr__(self) -> str:
        return self.name

    @property
    def is_switch(self) -> bool:
        return self.form.shape is Shape.SWITCH

    def read(self, text: str, context: PathContext, origin: Origin, source: str = "") -> Value:
        """A chosen value, from what a person has typed. Raises ValueError, with the reason and what is allowed."""
        raise NotImplementedError

    def combined(self, earlier: Value, later: Value) -> Value:
        """The later value, which for a repeatable option adds to the earlier one."""
        raise NotImplementedError

    def default(self) -> Value:
        raise NotImplementedError

    def arguments(self, value: Value) -> list[str]:
        """The words on a command line that choose a value."""
        if self.is_switch and value.text:
            return [f"--{self.name}" if value.content else f"--no-{self.name}"]
        texts = shlex.split(value.text) if self.repeatable else [value.text]
        return [f"--{self.name}={text or AUTO}" for text in texts or [""]]


class Option(AnyOption, Generic[T]):
    def __init__(self, kind: Kind[T], facts: Facts, default: T | None = None) -> None:
        super().__init__(facts, kind.form, repeatable=kind.combine is not None)
        self._kind = kind
        self._default = default

    def value(self, content: T | None, origin: Origin, source: str = "", chosen: bool = False) -> Value:
        text = "" if content is None else self._kind.spell(content)
        return Value(content, text, origin, source, chosen)

    def content_in(self, values: Mapping[AnyOption, Value]) -> T | None:
        # An option's values are all made by its own `value`, so they have its type.
        return cast("T | None", values.get(self, NO_VALUE).content)

    def being(self, content: T) -> Condition:
        return Condition(self, self.value(content, Origin.DEFAULT))

    def read(self, text: str, context: PathContext, origin: Origin, source: str = "") -> Value:
        return self.value(self._kind.parse(text, context), origin, source, chosen=True)

    def combined(self, earlier: Value, later: Value) -> Value:
        first, second = self.content_in({self: earlier}), self.content_in({self: later})
        if not self._kind.combine or first is None or second is None:
            return later
        both = self.value(self._kind.combine(first, second), later.origin, later.source, later.chosen)
        return both._replace(by_hand=earlier.by_hand or later.by_hand)

    def default(self) -> Value:
        return self.value(self._default, Origin.DEFAULT)


class NeverNone(Option[T]):
    """An option that reads as `otherwise` where it has no value: a switch as False, a list as empty."""

    def __init__(self, kind: Kind[T], otherwise: T, facts: Facts, default: T | None = None) -> None:
        super().__init__(kind, facts, default)
        self.otherwise = otherwise


class Located(Option[str], Generic[SomeCandidate]):
    """An option that names something which a detector finds."""

    def __init__(self, kind: Kind[str], detector: PathDetector[SomeCandidate], facts: Facts) -> None:
        super().__init__(kind, facts._replace(leads_to_code=True))
        self.detector = detector
        self.typed_detector = detector
