"""`treedrill list`."""

import json

import click

from treedrill.bank.catalogue import describe, topics, type_files
from treedrill.cli import options
from treedrill.questions.reading import in_banks, own_topics
from treedrill.quizzes.quiz import load_quiz, ready_quizzes


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.bank
def list_command(as_json: bool) -> None:
    """Show the problem types, their cases, and the ready quizzes.

    \b
    Examples:
      treedrill list
      treedrill list --json
    """
    if as_json:
        types = [
            {"id": id, "title": kind.title, "topic": kind.topic, "cases": kind.cases}
            for id, kind in ((id, describe(id)) for id in type_files())
        ]
        listing = {"types": types, "quizzes": list(ready_quizzes()), "topics": list(topics())}
        if in_banks():
            listing["questions"] = [
                {"id": id, "title": one.question.title, "topic": one.question.topic}
                for id, one in in_banks().items()
            ]
        click.echo(json.dumps(listing, indent=1))
        return
    page = click.HelpFormatter(max_width=100)
    for topic, members in topics().items():
        with page.section(f"Topic {topic}"):
            page.write_dl([(f"{id:<18}", _summary(id, case)) for id, case in members])
    for topic, ids in own_topics().items():
        with page.section(f"Your questions on the topic {topic}"):
            page.write_dl([(f"{id:<18}", in_banks()[id].question.label) for id in ids])
    with page.section("Ready quizzes"):
        page.write_dl(
            [(f"{name:<18}", load_quiz(path).title) for name, path in ready_quizzes().items()]
        )
    click.echo(page.getvalue().strip())


def _summary(type_id: str, case: str) -> str:
    kind = describe(type_id)
    return f"{kind.title}. {'Case' if case else 'Cases'}: {case or ', '.join(kind.cases)}"
