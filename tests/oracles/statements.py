import re

from tests.oracles.computed_statements import is_true


def truth(statement):
    computed = statement["id"].startswith("computed-")
    return is_true(statement["id"], statement["text"]) if computed else statement["true"]


def answers(givens):
    """Reads each choice from its printed words."""
    true = ["I" * place for place, each in enumerate(givens["statements"], 1) if truth(each)]
    listed = givens.get("listed", True)

    def is_right(choice):
        if choice["text"].startswith("The correct answer is not given"):
            return not listed
        return re.findall(r"\bI+\b", choice["text"]) == true

    return {"which": is_right}
