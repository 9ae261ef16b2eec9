import re


def answers(givens):
    """Reads each choice from its printed words."""
    true = ["I" * place for place, each in enumerate(givens["statements"], 1) if each["true"]]
    listed = givens.get("listed", True)

    def is_right(choice):
        if choice["text"].startswith("The correct answer is not given"):
            return not listed
        return re.findall(r"\bI+\b", choice["text"]) == true

    return {"which": is_right}
