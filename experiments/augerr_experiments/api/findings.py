"""Sentences from a claim's points: what was compared with what, by how much, and where."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from augerr_experiments.api import vocabulary
from augerr_experiments.api.estimates import ROUNDING, Interval
from augerr_experiments.api.points import Point, Topic
from augerr_experiments.api.vocabulary import capitalised, change, comparative, listed, per_cent

SUPPORTS, TIES, UNDECIDED, AGAINST = OUTCOMES = "supports", "ties", "undecided", "against"
STATISTICS = {
    "median": "the median of the ratios in {} paired runs",
    "geometric mean": "the geometric mean of the ratios in {} paired runs",
    "mean of ratios": "from the mean ratio to the baseline's error in {} paired runs",
    "ratio of means": "from the means of {} paired runs",
    "mean": "the mean of {} runs",
}
_NEEDS = {"some": "only one", "usually": "most of those that are no tie"}
_MOST_LISTED = 5
_EQUALS_WORTH_TELLING = 0.05
Size = Callable[[Point, bool], str]
"""A point's value in words. It is told whether the point is the first that is mentioned."""


def _size(point: Point, is_first: bool) -> str:
    topic, value = point.topic, point.interval.estimate
    if topic.form == "ratio" and topic.level is not None:
        is_worth_telling = is_first and 1e-4 < abs(value - 1) < 0.5
        aside = f" ({change(value, topic.rival)})" if is_worth_telling else ""
        return f"{value * topic.level:#.3g}{aside}"
    if topic.form == "ratio" and is_first and topic.rival.startswith("at ") and point.place:
        return f"{change(value)} {point.place} {comparative(value)} {topic.rival}"
    if topic.form == "ratio":
        return change(value, topic.rival if is_first else "")
    if topic.form == "level":
        return f"{value:.3g}".replace("-", "−")
    runs = f" {topic.rival}" if is_first else ""
    if not point.n_runs:
        return f"in no{runs or ' runs'}, since there are none"
    if value == 1:
        return f"in all {point.n_runs:,}{runs}"
    if topic.form == "always" or value < 0.03:
        return f"in {round(value * point.n_runs):,} of {point.n_runs:,}{runs}"
    return f"in {per_cent(value)} of {point.n_runs:,}{runs}"


def _extremes(points: Sequence[Point]) -> list[Point]:
    """The first of the least points, and the last of the greatest."""
    values = np.nan_to_num([point.interval.estimate for point in points])
    least = np.flatnonzero(np.isclose(values, values.min(), rtol=ROUNDING, atol=0))
    greatest = np.flatnonzero(np.isclose(values, values.max(), rtol=ROUNDING, atol=0))
    return [points[least[0]], points[greatest[-1]]]


def _enumerated(points: Sequence[Point], is_first: bool, size: Size = _size) -> str:
    """Each point's value and place. Of many points, it gives the two extremes."""
    if (
        len(points) > 2
        and len({size(point, False) for point in points}) == 1
        and not points[0].topic.rival.startswith("at ")
    ):
        return f"{size(points[0], is_first)} at each of {len(points)} points"
    shown, rest = list(points), []
    if len(points) > _MOST_LISTED:
        shown, rest = _extremes(points), [f"in between at {len(points) - 2} other points"]
    items = []
    for point in shown:
        words = size(point, is_first and point is shown[0])
        items.append(words if point.place in words else f"{words} {point.place}")
    return listed(items + rest)


def _meaning(points: Sequence[Point], outcome: str, quantifier: str) -> str:
    """The clause that says what their shared outcome means for the claim."""
    point = points[0]
    form, bound = point.topic.form, point.topic.bound
    if outcome == UNDECIDED:
        return point.topic.doubt
    if form == "always":
        return "" if outcome == SUPPORTS else "and the claim allows no exception"
    if form == "happens":
        return "and the claim needs only one" if outcome == SUPPORTS else "so we never saw it"
    if form == "share":
        share = {SUPPORTS: "more than half", TIES: "about half", AGAINST: "less than half"}
        return f"which is {share[outcome]}"
    if form == "level":
        return f"which is {bound}" if outcome == SUPPORTS else f"which is not {bound}"
    if point.kind != "beyond":
        side = "within" if outcome == SUPPORTS else "beyond"
        around = "" if point.topic.level is None else f" from {point.topic.rival}"
        return f"which is {side} our limit of {bound}{around}"
    return _meaning_of_a_lead(points, outcome, quantifier)


def _sentence(topic: Topic, points: Sequence[Point], is_first: bool, meaning: str = "") -> str:
    if topic.form in ("ratio", "level"):
        start = f"{topic.subject} is" if is_first else "it is"
    else:
        start = topic.subject if is_first else "that happens"
    parts = [part for point in points for part in point.parts or [point]]
    text = f"{start} {_enumerated(parts, is_first)}"
    return f"{text}, {meaning}." if meaning else f"{text}."


def _meaning_of_a_lead(points: Sequence[Point], outcome: str, quantifier: str) -> str:
    topic = points[0].topic
    needed = topic.bound if topic.level is None else f"{topic.bound} than {topic.rival}"
    if topic.bound and outcome == TIES:
        return f"where the claim needs it clearly {needed}"
    if topic.bound and outcome == SUPPORTS:
        return f"where the claim needs only {needed}"
    if topic.bound:
        return f"where the claim needs {needed}"
    if outcome == TIES and any(point.lead.estimate > point.margin for point in points):
        return "which is too uncertain to support the claim, and cannot be against it"
    if outcome == TIES:
        return "which counts as a tie"
    if outcome == AGAINST and quantifier != "some":
        return "which counts against the claim"
    return ""


def _by_topic(points: Sequence[Point]) -> dict[Topic, list[int]]:
    positions: dict[Topic, list[int]] = {}
    for position, point in enumerate(points):
        positions.setdefault(point.topic, []).append(position)
    return positions


def _method(points: Sequence[Point]) -> list[str]:
    """The sentences that name the statistic, and count the runs."""
    sentences = []
    for statistic, words in STATISTICS.items():
        if counts := {point.n_runs for point in points if point.topic.statistic == statistic}:
            count = f"{max(counts):,}" if len(counts) == 1 else f"up to {max(counts):,}"
            start = "The figure is" if len(points) == 1 else "Each figure is"
            sentences.append(f"{start} {words.format(count)}.")
    if failed := max(point.n_failed for point in points):
        sentences.append(f"A point leaves out up to {vocabulary.counted(failed, 'failed run')}.")
    return sentences


def finding(points: Sequence[Point], outcomes: Sequence[str], quantifier: str) -> str:
    """What was found at all the points, with what each outcome means for the claim."""
    sentences = []
    for topic, positions in _by_topic(points).items():
        is_first = True
        for outcome in OUTCOMES:
            if having := [points[at] for at in positions if outcomes[at] == outcome]:
                meaning = _meaning(having, outcome, quantifier)
                sentences.append(_sentence(topic, having, is_first, meaning))
                is_first = False
    if quantifier in _NEEDS and {AGAINST, UNDECIDED} & set(outcomes) and len(points) > 1:
        count = f"{outcomes.count(SUPPORTS)} of the {len(points)} points"
        sentences.append(f"The claim has the support of {count}, and needs {_NEEDS[quantifier]}.")
    return " ".join([*map(capitalised, sentences), *_method(points)])


def aside(opening: str, points: Sequence[Point]) -> str:
    """The values of points that are not judged, after an opening such as "At N = 30"."""
    sentences = []
    for topic, positions in _by_topic(points).items():
        sentences.append(_sentence(topic, [points[at] for at in positions], True))
    first, *rest = sentences
    return " ".join([f"{opening}, {first}", *map(capitalised, rest)])


def _span(shares: list[float]) -> str:
    least, greatest = per_cent(min(shares)), per_cent(max(shares))
    return least if least == greatest else f"{least} to {greatest}"


def _second_statistic(opening: str, points: Sequence[Point], values: Sequence[float]) -> list[str]:
    if np.isnan(values).any():
        return []
    moved = [
        replace(point, interval=Interval(value, value, value))
        for point, value in zip(points, values, strict=True)
    ]
    return [f"{opening}, it is {_enumerated(moved, False)}."]


def sidelights(points: Sequence[Point]) -> str:
    """What other statistics say of the same errors. It is empty where a claim mixes topics."""
    topics, found = list(_by_topic(points)), [point.sidelights for point in points]
    if (
        len(topics) > 1
        or topics[0].level is not None
        or np.isnan([side.wins for side in found]).any()
    ):
        return ""
    sentences = []
    if topics[0].statistic == "mean of ratios":
        values = [side.ratio_of_means for side in found]
        sentences += _second_statistic("By the ratio of the mean errors", points, values)
    elif topics[0].statistic != "ratio of means":
        values = [side.mean_of_ratios for side in found]
        sentences += _second_statistic("By the mean of the ratios", points, values)
    if topics[0].statistic != "median":
        values = [side.median for side in found]
        sentences += _second_statistic("By the median of the ratios", points, values)
    sentences.append(f"It is the lower one in {_span([side.wins for side in found])} of the runs.")
    equals = [side.equals for side in found]
    if max(equals) >= _EQUALS_WORTH_TELLING:
        sentences.append(f"The two are equal in {_span(equals)}.")
    blow_ups = [side.blow_ups for side in found]
    rival_blow_ups = [side.rival_blow_ups for side in found]
    if topics[0].statistic == "median" and max(blow_ups + rival_blow_ups) > 0:
        sentences.append(
            f"It blows up, to over ten times its rival, in {_span(blow_ups)} of the runs, and the "
            f"rival does in {_span(rival_blow_ups)}."
        )
    return " ".join(sentences)
