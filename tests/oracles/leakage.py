"""Plays the calendar forward, and looks at what the database holds."""


def database(features, now, limit=1000):
    return {
        number
        for time in range(now + 1)
        for number, feature in enumerate(features, 1)
        if time - min(feature["lag"], limit) == feature["end"]
    }


def last_label(givens, lag):
    seen = {time - lag for time in range(givens["extract"]["time"] + 1)}
    return max(now for now in seen if seen >= set(range(now + 1, now + givens["window"] + 1)))


def latest_start(givens, lag, longer=0):
    feature = givens["features"][givens.get("redefined", 1) - 1]
    length = feature["end"] - feature["start"] + 1 + longer
    return max(s for s in range(-50, 200) if s + length - 1 + lag <= givens["now"])


def answers(givens):
    features, now = givens["features"], givens["now"]
    held, happened = database(features, now), database(features, now, 0)
    found = {
        "usable": ",".join(map(str, sorted(held))),
        "earliest": min(t for t in range(now + 1) if database(features, t) == held),
        "cap": max(c for c in range(30) if database(features, now, c) == happened),
        "shift": latest_start(givens, features[givens.get("redefined", 1) - 1]["lag"]),
    }
    if extract := givens.get("extract"):
        found["last-label"] = last_label(givens, extract["lag"])
    return found


def mistakes(givens):
    features, now, right = givens["features"], givens["now"], answers(givens)
    held = [features[k - 1] for k in sorted(database(features, now))]
    late = [features[k - 1] for k in database(features, now, 0) - database(features, now)]
    latest, moved = max(f["end"] for f in held), features[givens.get("redefined", 1) - 1]
    found = {
        "earliest": {
            "delay-ignored": latest,
            "first-recorded": min(t for t in range(now + 1) if database(features, t)),
            "last-overlooked": [f["end"] + f["lag"] for f in held],
            "one-to-spare": right["earliest"] + 1,
            "late-counted": [f["end"] for f in late],
            "delay-subtracted": max(f["end"] - f["lag"] for f in held),
            "longest-delay": latest + max(f["lag"] for f in held),
            "latest-event": [latest + f["lag"] for f in held if f["end"] == latest],
        },
        "shift": {
            "delay-ignored": latest_start(givens, 0),
            "end-for-start": right["shift"] + moved["end"] - moved["start"],
            "run-too-long": latest_start(givens, moved["lag"], 1),
            "moved-by-delay": moved["start"] - moved["lag"],
            "run-too-short": latest_start(givens, moved["lag"], -1),
            "delay-added": latest_start(givens, -moved["lag"]),
        },
    }
    if late:
        found["cap"] = {
            "loosest-limit": max(
                c for c in range(30) if len(database(features, now, c)) > len(held)
            ),
            "lateness-for-limit": [f["end"] + f["lag"] - now for f in late],
            "one-to-spare": min(now - 1 - f["end"] for f in late),
            "both-ends-counted": min(len(range(f["end"], now + 1)) for f in late),
            "usable-delay": max(f["lag"] for f in held),
            "shortest-delay": min(f["lag"] for f in late),
        }
    if extract := givens.get("extract"):
        found["last-label"] = {
            "label-lag-ignored": last_label(givens, 0),
            "window-ignored": last_label(givens | {"window": 0}, extract["lag"]),
            "label-lag-added": last_label(givens, -extract["lag"]),
            "one-to-spare": last_label(givens, extract["lag"] + 1),
            "window-start": right["last-label"] + 1,
        }
    return found
