"""Plays the calendar forward, and looks at what the database holds."""


def answers(givens):
    database = [
        number
        for time in range(givens["now"] + 1)
        for number, feature in enumerate(givens["features"], 1)
        if time - feature["lag"] == feature["end"]
    ]
    found = {"usable": ",".join(map(str, sorted(database)))}
    if extract := givens.get("extract"):
        seen = {time - extract["lag"] for time in range(extract["time"] + 1)}
        found["last-label"] = max(
            now for now in seen if seen >= set(range(now + 1, now + givens["window"] + 1))
        )
    return found
