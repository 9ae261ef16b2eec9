"""What in a quiz needs a teacher's decision, and the options that would make it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from treedrill.files.folder import digest
from treedrill.grading.scheme import Places
from treedrill.grading.scoring import Answer, Script
from treedrill.marking.rule import chosen, in_percent
from treedrill.marking.typed import Unreadable, read_number
from treedrill.questions.question import OWN
from treedrill.record import ChoicePart, NumberPart

# A correlation above this is often chance, in a class of the usual size.
LOW_DISCRIMINATION = -0.2
# So many students must agree on a wrong answer before it casts doubt on the key.
MIN_AGREEING = 3
# A teacher's key is doubted if no more agree with it than guess one of five choices.
_BY_CHANCE = 5
STATEMENTS = "statements"
_NUMERALS = ("I", "II", "III")


@dataclass(frozen=True)
class Concern:
    """A doubt about the problem in `slot`, to be seen as problem `number` of paper `version`.

    `students` of the `asked` went wrong there: by one answer or mistake in `part`, or on one
    statement. `what` is that answer, the mistake's name or the statement's numeral. `accept`
    holds the values of `--accept` that would give them the points.
    """

    kind: Literal["discrimination", "answer", "mistake", "statement", "key"]
    slot: str
    version: int
    number: int
    students: int
    asked: int
    part: str = ""
    what: str = ""
    accept: tuple[str, ...] = ()


class _Given(NamedTuple):
    script: Script
    answer: Answer

    @property
    def place(self) -> str:
        return f"{self.script.version}:{self.answer.item.part.id}"


def concerns(
    sat: Sequence[Script], discriminations: Mapping[str, float | None], places: Places
) -> list[Concern]:
    """In the order of the problems."""
    every = [_Given(script, answer) for script in sat for answer in script.answers if answer.worth]
    suspect = {slot for slot, r in discriminations.items() if r and r < LOW_DISCRIMINATION}
    questions: dict[tuple[str, str], list[_Given]] = defaultdict(list)
    digests = {id(problem): problem for problem in (each.answer.item.problem for each in every)}
    names = {at: digest([problem.type, problem.givens]) for at, problem in digests.items()}
    for each in every:
        problem = each.answer.item.problem
        questions[problem.slot, names[id(problem)]].append(each)
    found = [
        _worst_question([given for (own, _), given in questions.items() if own == slot])
        for slot in suspect
    ]
    found += _statements(every, suspect)
    found += _mistakes(every, places)
    covered = {(concern.slot, concern.part) for concern in found if concern.kind == "mistake"}
    for given in questions.values():
        found += (each for each in _answers(given) if (each.slot, each.part) not in covered)
    covered = {(concern.slot, concern.part) for concern in found}
    found += (each for each in _keys(every) if (each.slot, each.part) not in covered)
    return sorted(found, key=lambda concern: places.slots().index(concern.slot))


def _at(given: _Given) -> tuple[str, int, int]:
    return given.answer.item.problem.slot, given.script.version, given.answer.item.number


def _stands_out(students: int, asked: int) -> bool:
    return students >= MIN_AGREEING and 2 * students > asked


def _undecided(answer: Answer) -> bool:
    return answer.verdict == "wrong" and not answer.reason


def _worst_question(questions: list[list[_Given]]) -> Concern:
    """Of one problem's variants, that on which students fell furthest below their other work."""

    def shortfall(given: list[_Given]) -> float:
        return sum(float(s.share * a.worth - a.points) for s, a in given)

    worst = max(questions, key=shortfall)
    failed = {script.student for script, answer in worst if answer.verdict != "right"}
    asked = {script.student for script, _ in worst}
    return Concern("discrimination", *_at(worst[0]), len(failed), len(asked))


def _answers(given: list[_Given]) -> Iterator[Concern]:
    """A wrong answer on which most of those with one very question agree."""
    asked = Counter(each.answer.item.part.name for each in given)
    agreeing: dict[tuple[str, object], list[_Given]] = defaultdict(list)
    for each in given if max(asked.values()) >= MIN_AGREEING else ():
        if _undecided(each.answer) and (meaning := _meaning(each.answer)) is not None:
            agreeing[each.answer.item.part.name, meaning].append(each)
    for (part, _), group in agreeing.items():
        first = group[0]
        if _stands_out(len(group), asked[part]) and first.answer.item.problem.type != STATEMENTS:
            typed = first.answer.typed.removeprefix("'")
            accept = (f"{first.place}={typed}",)
            yield Concern("answer", *_at(first), len(group), asked[part], part, typed, accept)


def _meaning(answer: Answer) -> object:
    """The same for one answer, however it was typed and under whichever letter it stood."""
    part = answer.item.part
    try:
        if isinstance(part, NumberPart):
            (value, *others) = read_number(answer.typed, in_percent(part))
            return None if others else round(value, part.places + 1 if part.places else 9)
        if isinstance(part, ChoicePart):
            choices = chosen(part, answer.typed)
            said = frozenset((choice.option, choice.text) for choice in choices)
            return said if part.select_all or len(choices) == 1 else None
    except Unreadable:
        pass
    return None


def _mistakes(every: list[_Given], places: Places) -> Iterator[Concern]:
    """A named mistake that most made, where their papers have different numbers."""
    asked: Counter[tuple[str, str, str]] = Counter()
    made: dict[tuple[str, str, str], list[_Given]] = defaultdict(list)
    for each in every:
        item = each.answer.item
        if item.problem.type != STATEMENTS:
            asked.update((*item.identity, name) for name in item.mistakes)
            if each.answer.mistake and _undecided(each.answer):
                made[*item.identity, each.answer.mistake].append(each)
    for (slot, part, name), group in made.items():
        if _stands_out(len(group), count := asked[slot, part, name]):
            accept = (f"{places.of_part(slot, part)}={name}",)
            yield Concern("mistake", *_at(group[0]), len(group), count, part, name, accept)


def _keys(every: list[_Given]) -> Iterator[Concern]:
    """A teacher's own key that hardly anyone matched. With `vary`, no two wrong answers agree."""
    answered: dict[tuple[str, str], list[_Given]] = defaultdict(list)
    for each in every:
        if each.answer.item.problem.type == OWN and _meaning(each.answer) is not None:
            answered[each.answer.item.identity].append(each)
    for (_, part), group in answered.items():
        wrong = [each for each in group if _undecided(each.answer)]
        if len(wrong) >= MIN_AGREEING and _BY_CHANCE * (len(group) - len(wrong)) <= len(group):
            yield Concern("key", *_at(wrong[0]), len(wrong), len(group), part)


class _Judgement(NamedTuple):
    """What one student made of one statement. `alone`: it was all that they got wrong."""

    given: _Given
    numeral: str
    wrong: bool
    alone: bool


def _statements(every: list[_Given], suspect: set[str]) -> Iterator[Concern]:
    """A statement that most misjudged; in a suspect problem, the one misjudged by the ablest."""
    judged: dict[str, list[_Judgement]] = defaultdict(list)
    for each in every:
        for text, judgement in _judgements(each):
            judged[text].append(judgement)
    flagged = {
        text for text, own in judged.items() if _stands_out(sum(j.wrong for j in own), len(own))
    }
    for slot in suspect:
        blame = {
            text: sum(j.given.script.share - (0 if j.wrong else 1) for j in here)
            for text, own in judged.items()
            if any(j.wrong for j in own) and (here := [j for j in own if _at(j.given)[0] == slot])
        }
        flagged.update(sorted(blame, key=blame.__getitem__)[-1:])
    for text in sorted(flagged):
        wrong = [j for j in judged[text] if j.wrong]
        mendable = [j.given for j in wrong if j.alone and _undecided(j.given.answer)]
        accept = tuple(dict.fromkeys(f"{g.place}={g.answer.typed.upper()}" for g in mendable))
        if any(_undecided(j.given.answer) for j in wrong):
            counts = len(wrong), len(judged[text])
            yield Concern("statement", *_at(wrong[0].given), *counts, "", wrong[0].numeral, accept)


def _judgements(given: _Given) -> Iterator[tuple[str, _Judgement]]:
    answer = given.answer
    part, problem = answer.item.part, answer.item.problem
    if problem.type != STATEMENTS or not isinstance(part, ChoicePart) or not _meaning(answer):
        return
    (choice,) = chosen(part, answer.typed)
    # "None of these" says nothing of any one statement, unless it is right.
    if choice.option == "unlisted" and choice.label != part.answer:
        return
    statements = dict(zip(_NUMERALS, problem.givens["statements"], strict=False))
    true = {numeral for numeral, statement in statements.items() if statement["true"]}
    claimed = true if choice.label == part.answer else set(choice.option.split("+")) - {"none"}
    for numeral, statement in statements.items():
        wrong = numeral in true ^ claimed
        yield statement["text"], _Judgement(given, numeral, wrong, len(true ^ claimed) == 1)
