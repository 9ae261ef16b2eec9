"""Words a stored problem: its stem, parts, choices as they were printed, and worked solution."""

from markupsafe import escape

from treedrill import record
from treedrill.authoring import Choice, Explain, Number, Part
from treedrill.document import Fragment, parse
from treedrill.trees.exact import Exact
from treedrill.wording import numbers
from treedrill.wording.grammar import inline, series
from treedrill.wording.script import ProblemScript, shared
from treedrill.wording.worded import WordedChoice, WordedMistake, WordedPart, WordedProblem


def word_problem(number: int, stored: record.Problem, script: ProblemScript) -> WordedProblem:
    parts = {part.name: part for part in script.parts}
    return WordedProblem(
        number=number,
        stored=stored,
        title=stored.title if script.titled else "",
        points=round(sum(part.points for part in stored.parts), 6),
        stem=script.say("stem"),
        parts=tuple(_part(part, parts[part.name], script) for part in stored.parts),
        steps=script.steps(),
        conventions=script.conventions(),
        precision=_common_precision(stored, script),
    )


def _common_precision(stored: record.Problem, script: ProblemScript) -> Fragment:
    if any(script.states_precision(part.name) for part in stored.parts):
        return Fragment()
    asked = [(p.places, p.percent) for p in stored.parts if isinstance(p, record.NumberPart)]
    if len(asked) < 2 or len(set(asked)) > 1 or asked[0][1] or not asked[0][0]:
        return Fragment()
    return shared("precision", "throughout", asked[0][0])


def _part(stored: record.Part, part: Part, script: ProblemScript) -> WordedPart:
    letter, prompt = stored.id.lstrip("0123456789"), script.say("ask", part.name)
    if isinstance(part, Explain):
        model, rubric = script.say("model", part.name), script.rubric(part.name)
        return WordedPart(stored, letter, prompt, Fragment(), model, part.room, rubric=rubric)
    if isinstance(stored, record.ChoicePart):
        choices = tuple(_choice(choice, stored, part, script) for choice in stored.choices)
        first, *more = (choice.html for choice in choices if choice.right)
        right = Fragment([*first, *(node for html in more for node in ("; ", *html))])
        return WordedPart(stored, letter, prompt, Fragment(), right, part.room, choices)
    assert isinstance(stored, record.NumberPart) and isinstance(part, Number)
    mistakes = tuple(
        WordedMistake(m.name, _near(m.number, part), _feedback(script, m.name, m.feedback))
        for m in stored.mistakes
    )
    said = script.states_precision(part.name) and not part.percent
    precision = Fragment() if said else shared("precision", "asked", part.places, part.percent)
    answer = parse(series([_answer(value, part) for value in (part.answer, *part.ties)], "or"))
    return WordedPart(stored, letter, prompt, precision, answer, part.room, mistakes=mistakes)


def _choice(
    choice: record.Choice, stored: record.ChoicePart, part: Number | Choice, script: ProblemScript
) -> WordedChoice:
    right = choice.label in stored.answer
    options = part.options if isinstance(part, Choice) else ()
    if option := next((option for option in options if option.id == choice.option), None):
        html = script.option(part.name, option)
        return WordedChoice(choice.label, html, right, script.feedback(part.name, option))
    feedback = _feedback(script, choice.mistake, choice.feedback) if choice.mistake else Fragment()
    return WordedChoice(choice.label, _text(choice.text), right, feedback)


def _feedback(script: ProblemScript, mistake: str, stored: str) -> Fragment:
    """A record may name a mistake that the type has since dropped; its own text then serves."""
    try:
        return script.mistake(mistake)
    except LookupError:
        return _text(stored)


def _answer(value: Exact, part: Number) -> numbers.Tex:
    short = numbers.is_short(value) and not part.percent
    if short or numbers.is_exact(value, part.places):
        return _with_unit(numbers.result(value, part.places), part)
    return _with_unit(numbers.fixed(value, part.places), part)


def _near(number: record.Number, part: Number) -> Fragment:
    value = numbers.from_float(number.value)
    printed = numbers.decimal if numbers.is_exact(value, part.places) else numbers.fixed
    return parse(inline(_with_unit(printed(value, part.places), part)))


def _with_unit(number: numbers.Tex, part: Number) -> numbers.Tex:
    return numbers.Tex(rf"{number}\%") if part.percent else number


def _text(text: str) -> Fragment:
    return parse(escape(text))
