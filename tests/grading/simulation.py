"""A class whose every answer is chosen on purpose, from the JSON of a record alone."""

import csv
import random
from fractions import Fraction


def typed_number(rng, number, places):
    exact, decimal = number["exact"], f"{number['value']:.{places + 2}f}"
    forms = [exact, decimal, decimal.replace("-", "−")]
    if places != 1:  # 1,234 has a test of its own
        forms.append(decimal.replace(".", ","))
    top, _, bottom = exact.partition("/")
    if top.isdigit() and bottom.isdigit() and int(top) > int(bottom):
        forms.append("{} {}/".format(*divmod(int(top), int(bottom))) + bottom)
    return rng.choice(forms)


def planted(rng, part, skill):
    """What the student types, the points that it must earn, and the mistake behind it."""
    worth, right = Fraction(str(part["points"])), rng.random() < skill
    if part["kind"] == "text":
        points = worth if right else rng.choice([0, worth / 2])
        return str(float(points)), points, None
    if not right and rng.random() < 0.15:
        return "", 0, None
    if part["kind"] == "choice":
        choice = rng.choice([c for c in part["choices"] if (c["label"] == part["answer"]) == right])
        letter = rng.choice(["{}", "({})", "{}."]).format(choice["label"])
        return rng.choice([letter, letter.lower()]), worth * right, choice["mistake"]
    if right:
        return typed_number(rng, rng.choice(part["accepted"]), part["places"]), worth, None
    if not part["mistakes"]:
        return "987654", 0, None
    mistake = rng.choice(part["mistakes"])
    return typed_number(rng, mistake["number"], part["places"]), 0, mistake["name"]


def simulate(record, students, path, seed=0):
    """Write a responses file. Returns, for each student, each part's points and mistake."""
    rng, rows, truth = random.Random(seed), [], {}
    for n in range(students):
        version = record["versions"][n % len(record["versions"])]
        name, skill = version.get("student") or f"Student {n + 1}", rng.uniform(0.3, 0.95)
        parts = (part for problem in version["problems"] for part in problem["parts"])
        answers = {part["id"]: planted(rng, part, skill) for part in parts}
        rows.append({"student": name, "code": version["code"]})
        rows[-1] |= {id: answer[0] for id, answer in answers.items()}
        truth[name] = {id: answer[1:] for id, answer in answers.items()}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({column: 0 for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(rows)
    return truth
