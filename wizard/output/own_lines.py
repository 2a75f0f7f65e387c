"""Holds the rule for the user's rc: a write changes its effect only where a choice has changed.

The old and the new file are both evaluated. A flag of the old one goes only if the new block says the same, or if
the choice that it belongs to is now written in the block or has changed. Any other flag is kept, on the side of the
block where it has the effect that it had. Whatever still differs is listed.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from wizard.bazelrc.block import OwnLines
from wizard.bazelrc.evaluate import IMPORTS
from wizard.bazelrc.outcome import Context, Outcomes
from wizard.bazelrc.syntax import Line, comment, flag, flags, parse
from wizard.inputs.layers import Layer
from wizard.inputs.stock_lines import ReadFlag, Role
from wizard.inputs.takeover import Takeover
from wizard.model.choices import Choices
from wizard.model.option import NO_VALUE, AnyOption
from wizard.model.plan import Plan

_MOST_PLACES_TO_TRY = 12


class Arrangement(NamedTuple):
    own: OwnLines = OwnLines()
    gone: Sequence[str] = ()  # lines that are not written again
    rewritten: Sequence[str] = ()  # lines whose setting the block makes with another value or spelling
    shifted: Sequence[str] = ()  # the user's lines that win or lose against other lines where they did not before

    def joined(self, other: "Arrangement") -> "Arrangement":
        """With the lines of a file that is applied, but for those that are here already."""
        present = {*self.own.before, *self.own.after}
        before = tuple(line for line in other.own.before if line not in present)
        after = tuple(line for line in other.own.after if line not in present)
        return Arrangement(
            OwnLines(self.own.before + before, self.own.after + after),
            [*self.gone, *other.gone],
            [*self.rewritten, *other.rewritten],
            [*self.shifted, *other.shifted],
        )


class _Fate(Enum):
    SAME = "the block says the same"
    REWRITTEN = "the block sets it in another way"
    GONE = "it is not written again"
    KEPT = "it stays, as a line of the user's"


def arrange(old: Takeover, request: Layer, choices: Choices, plan: Plan) -> Arrangement:
    """`plan` has the new block, and none of the user's lines yet."""
    if not old.loose and not any(old.outside):
        return Arrangement()
    block = parse("\n".join(line.text for line in plan.lines), plan.rc_path)
    judge = _Judge(old, request, choices, block)
    kept: list[Line] = []
    listed: dict[_Fate, list[str]] = {_Fate.GONE: [], _Fate.REWRITTEN: []}
    for line, on_line in old.loose.items():
        fates = [judge.fate(line, one) for one in on_line]
        kept += _rest_of(line, [one for one, fate in zip(on_line, fates, strict=True) if fate is _Fate.KEPT])
        for fate in listed.keys() & fates:
            listed[fate].append(line.text.strip())
    own, shifted = _place(old, kept, block, choices.target.rc.lines)
    return Arrangement(own, listed[_Fate.GONE], listed[_Fate.REWRITTEN], shifted)


class _Judge:
    """Decides what becomes of each flag that is not outside the block already."""

    def __init__(self, old: Takeover, request: Layer, choices: Choices, block: Sequence[Line]) -> None:
        self._old_values = old.layer.values
        self._request = request.values
        self._choices = choices
        self._new = Outcomes([*choices.target.rc.lines, *block])
        # A generated line that was only respaced counts as an edit, and must not be doubled.
        self._edited_in_form = set() if old.foreign else _flags_in(block) - _flags_in(old.generated)

    def fate(self, line: Line, one: ReadFlag) -> _Fate:
        name, value = one.name, "true" if one.value is None else one.value
        if one.role is Role.OWN:
            return _Fate.SAME if (line.section, name, one.value) in self._edited_in_form else _Fate.KEPT

        outcome = self._new[Context.of(line)]
        if not line.config or outcome.holds("config", line.config):  # or else that config is no longer defined
            if outcome.holds(name, value) or (name in ("action_env", "repo_env") and outcome.gives_rules(value)):
                return _Fate.SAME
            if outcome.sets(name, value):
                return _Fate.REWRITTEN
        if name == "config" and not self._new.rc.defines(value):
            return _Fate.GONE  # Bazel would refuse the file
        if one.role is Role.GENERATED:
            return _Fate.GONE if any(map(self._has_changed, self._old_values)) else _Fate.KEPT
        if not one.option:
            return _Fate.GONE if one.role is Role.CHOICE else _Fate.KEPT
        is_in_block_now = one.role is Role.CHOICE and self._choices.applies(one.option)
        return _Fate.GONE if is_in_block_now or self._has_changed(one.option) else _Fate.KEPT

    def _has_changed(self, option: AnyOption) -> bool:
        """Whether this run gives it, or an option that it depends on, another value than the old file did."""
        if any(self._has_changed(condition.option) for condition in option.facts.when):
            return True
        asked, old = self._request.get(option, NO_VALUE), self._old_values.get(option)
        if not old:
            return asked.chosen and not asked.origin.is_inherited
        return old.text not in (asked.text, self._choices.text(option))


def _flags_in(lines: Iterable[Line]) -> set[tuple[str, str, str | None]]:
    return {(line.section, name, value) for line in lines for name, value in flags(line.words)}


def _rest_of(line: Line, kept: Sequence[ReadFlag]) -> Iterator[Line]:
    """A line with only these of its flags, and its comment."""
    if len(kept) == sum(1 for _ in flags(line.words)):
        yield line
        return
    words = [line.section, *(flag(one.name, one.value) for one in kept)] if kept else []
    if text := " ".join([*words, *comment(line)]):
        yield parse(text, line.file)[0]._replace(number=line.number)


def _place(
    old: Takeover, kept: Sequence[Line], block: Sequence[Line], checkout: Sequence[Line]
) -> tuple[OwnLines, list[str]]:
    """Kept lines stay in their order, so the only question is where among them the block goes."""
    before = parse("\n".join(old.outside.before))
    after = parse("\n".join(old.outside.after))
    watched = [line for line in (*before, *kept, *after) if line.words and line.command not in IMPORTS]
    split = 0
    shifted: list[str] = []
    if watched:
        earlier = Outcomes([*checkout, *old.lines])
        contexts = {Context(), *map(Context.of, block), *(Context(Context.of(line).command) for line in watched)}
        trials = []
        for split in _splits_worth_trying(kept):
            later = Outcomes([*checkout, *before, *kept[:split], *block, *kept[split:], *after])
            trials.append((_shifted(watched, contexts, earlier, later), split))
            if not trials[-1][0]:
                break
        shifted, split = min(trials, key=lambda trial: len(trial[0]))
    texts = tuple(line.text for line in kept)
    return OwnLines(old.outside.before + texts[:split], texts[split:] + old.outside.after), shifted


def _splits_worth_trying(kept: Sequence[Line]) -> list[int]:
    """First with all of them after the block, and then at each place where the old file had lines that go."""
    numbers = {line.number for line in kept}
    gaps = [index + 1 for index, line in enumerate(kept) if line.number + 1 not in numbers]
    return [0, *gaps[-_MOST_PLACES_TO_TRY:]]


def _shifted(watched: Sequence[Line], contexts: Iterable[Context], earlier: Outcomes, later: Outcomes) -> list[str]:
    found: dict[str, None] = {}
    for context in contexts:
        if context.config and not earlier.rc.defines(context.config):
            continue
        for line in watched:
            for name, given in flags(line.words):
                value = "true" if given is None else given
                if earlier[context].holds(name, value) != later[context].holds(name, value):
                    found[line.text.strip()] = None
    return sorted(found)
