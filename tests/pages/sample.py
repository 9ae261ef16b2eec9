"""A paper made by hand, in which all that a student must not see contains SECRET."""

from markupsafe import Markup

from treedrill import record
from treedrill.document import Step, parse
from treedrill.wording.worded import (
    WordedChoice,
    WordedMistake,
    WordedPaper,
    WordedPart,
    WordedProblem,
)

CODE = "17-K3QF"
HEADING = record.Heading("Quiz 3", "STAT 301", "Calculators are allowed.\n\nShow your work.")
AWKWARD = '<b>\\(x\\)#$&_{} "q" ] #panic() */ @a'
CONVENTION = parse(r"A row goes left if <tex>x \le t</tex>.")


def figure(alt="A square", label="Age", height=60):
    return Markup(
        f'<figure><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 {height}" width="200" '
        f'height="{height}" role="img" aria-label="{{}}" font-family="STIX Two Text" '
        f'font-size="12"><path d="M1 1H40V40H1Z"/><text x="60" y="{height - 9}">{{}}</text>'
        "</svg></figure>"
    ).format(alt, label)


def number_part(id, exact="32/3", value=32 / 3, ties=(), **more):
    answer = record.Number(exact, value)
    settings = {"tolerance": 0.01, "places": 2, "points": 2} | more
    return record.NumberPart(
        id=id, name="SECRET", answer=answer, accepted=[answer, *ties], mistakes=[], **settings
    )


def choice_part(id, answer="B"):
    return record.ChoicePart(id=id, name="SECRET", points=1, answer=answer, choices=[])


def stored(parts):
    names = dict.fromkeys(("type", "case", "difficulty", "slot", "title", "topic"), "SECRET")
    return record.Problem(givens={}, parts=parts, **names)


def problem(number, room=2):
    choices = tuple(
        WordedChoice(label, parse(f"{number}0{n}.5"), label == "B", parse(f"SECRETwhy{label}"))
        for n, label in enumerate("ABCDE")
    )
    none, slip = parse(""), WordedMistake("SECRET", parse("77.25"), parse("SECRETslip"))
    parts = (
        WordedPart(choice_part(f"{number}a"), "a", parse("Which?"), none, none, 0, choices),
        WordedPart(
            number_part(f"{number}b"),
            "b",
            parse("Calculate."),
            parse("Round it."),
            parse(r"<tex>\frac{32}{3} \approx 10.67</tex>"),
            room,
            mistakes=(slip,),
        ),
        WordedPart(
            record.TextPart(id=f"{number}c", name="SECRET", points=1.5),
            "c",
            parse(f"Explain End{number}."),
            none,
            parse("SECRETmodel"),
            room,
            rubric=(parse("SECRETrubric"),),
        ),
    )
    stem = parse(
        f"<p>Start{number} of a stem.</p>"
        "<table><tbody><tr><th><tex>x</tex></th><td>1</td><td>4</td></tr></tbody></table>"
    )
    working = r'<tex display="block">\bar y = \frac{5 + 3}{8} + \sqrt{6.5}</tex>'
    return WordedProblem(
        number=number,
        stored=stored([part.stored for part in parts]),
        title="SECRETtitle",
        points=4.5,
        stem=stem,
        parts=parts,
        steps=(Step(parse("SECRETstep"), parse(f"{working}{figure()}")),),
        conventions=(CONVENTION,),
    )


def paper(count=3, student="", room=2):
    return WordedPaper(17, CODE, student, tuple(problem(n + 1, room) for n in range(count)))
