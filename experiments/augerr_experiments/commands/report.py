"""`augerr report`: the replication report, from the reference folders and the YAML files."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from augerr_experiments import paths
from augerr_experiments.claims import AGAINST, UNDECIDED, VERDICTS
from augerr_experiments.engine import atomic, catalogue, run_folder

Row = dict[Any, Any]

_TALLY = re.compile(r"(?<=<!-- tally -->\n).*?(?=<!-- end of tally -->)", re.DOTALL)
_LISTED_POINTS = 6
_LIMITS = """\
## What we cannot compare

We worked from the captions and prose of the thesis and the lecture, and not from their plots. A
verdict says whether a stated claim holds in our experiment, and not whether our curve looks like
theirs. The only printed numbers are those of `table1` and `lecture_coefficients`. The thesis's
bond table is private, so the bond verdicts are about other, public ratings.

[The method](method.md#verdicts) explains the verdicts. A key number is the estimate, with its 99%
interval, at the point least favourable to the claim. Claims whose source begins with "our" are
controls, questions and targets of this project, and not of the sources.
"""


@cache
def _stored(name: str, variant: str) -> run_folder.Stored:
    return run_folder.read(paths.REFERENCE / name / variant)


def _claims(name: str, variant: str) -> list[Row]:
    return _stored(name, variant).claims.to_dict("records")


def _variants(name: str) -> dict[str, catalogue.Variant]:
    return {key: v for key, v in catalogue.load(name)[0].variants.items() if not v.probe}


def _every_claim(name: str) -> list[tuple[str, Row]]:
    """Each claim once, from the plain run, or else from the first variant that makes it."""
    found: dict[str, tuple[str, Row]] = {}
    for variant in ("default", *_variants(name)):
        for claim in _claims(name, variant):
            found.setdefault(claim["id"], (variant, claim))
    return list(found.values())


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(str(c).replace("|", "\\|") for c in row) + " |\n" for row in lines
    )


def _number(claim: Row) -> str:
    estimate, low, high = (claim[key] for key in ("estimate", "low", "high"))
    digits = 4 if abs(high - low) < 0.02 * abs(estimate) else 3
    interval = "" if low == high else f" [{low:.{digits}g}, {high:.{digits}g}]"
    return f"{estimate:.{digits}g}{interval} at {claim['at']}"


def _exceptions(claim: Row) -> str:
    parts = []
    for outcome in (AGAINST, UNDECIDED):
        if points := [point for point in claim[outcome].split("; ") if point]:
            rest = f" and {len(points) - _LISTED_POINTS} more" * (len(points) > _LISTED_POINTS)
            parts.append(f"{outcome.capitalize()}: {', '.join(points[:_LISTED_POINTS])}{rest}.")
    return " ".join(parts)


def tally() -> str:
    owners = {"thesis": "The thesis", "NIPS": "The NIPS 10 paper", "lecture": "The lecture"}
    counts: dict[str, Counter[str]] = {owner: Counter() for owner in (*owners.values(), "Our own")}
    for name in catalogue.headings():
        for _, claim in _every_claim(name):
            counts[owners.get(re.split(r"\W", claim["source"])[0], "Our own")][
                claim["verdict"]
            ] += 1
    rows = ([owner, *(count[verdict] for verdict in VERDICTS)] for owner, count in counts.items())
    return _table(["Claims", *VERDICTS], rows)


def with_tally(readme: str) -> str:
    return _TALLY.sub(lambda _: tally(), readme)


def _failures(name: str, variant: str) -> str:
    summary = _stored(name, variant).summary
    if not summary.n_failed.any():
        return ""
    worst = summary.iloc[int(summary.n_failed.argmax())]
    total = worst.n + worst.n_failed
    return f" At one point {worst.n_failed:.0f} of {total:.0f} runs overflowed and are left out."


def _variant_lines(name: str) -> Iterator[str]:
    known = {claim["id"]: claim for claim in _claims(name, "default")}
    for key, variant in _variants(name).items():
        claims = _claims(name, key)
        # More repetitions are run for their evidence, so that is shown even if no verdict moves.
        changed = [
            claim
            for claim in claims
            if claim["id"] not in known
            or claim["verdict"] != known[claim["id"]]["verdict"]
            or ("reps" in variant.set and known[claim["id"]][UNDECIDED])
        ]
        unchanged = " No verdict changes." * (not changed)
        yield f"- `variant={key}`: {variant.about}{_failures(name, key)}{unchanged}"
        for claim in changed:
            evidence = f"{_number(claim)}. {_exceptions(claim)}".strip()
            yield f"  - {claim['statement']} **{claim['verdict']}**: {evidence}"


def _section(name: str, figures: str) -> Iterator[str]:
    entry = catalogue.load(name)[0]
    yield f"### {name}\n\n{entry.title}. `make {name}`{_failures(name, 'default')}\n"
    yield f"![{entry.title}]({figures}/{name}.png)\n"
    if claims := _claims(name, "default"):
        rows = (
            [
                f"{c['statement']} ({c['source']})",
                c["verdict"],
                f"{c['statistic']}: {_number(c)}. {_exceptions(c)}".strip(),
            ]
            for c in claims
        )
        yield _table(["Claim", "Verdict", "Test and evidence"], rows)
    if entry.departures:
        yield "Departures and readings:\n\n" + "".join(f"- {text}\n" for text in entry.departures)
    if lines := list(_variant_lines(name)):
        yield "Variants:\n\n" + "\n".join(lines) + "\n"


def report(figures: str = "../figures") -> str:
    headings = catalogue.headings()
    rows = (
        [
            f"[{name}](#{name})" + f" ({variant})" * (variant != "default"),
            c["statement"],
            c["verdict"],
            _number(c),
            c["statistic"],
        ]
        for name in headings
        for variant, c in _every_claim(name)
    )
    parts = [
        "# Replication report\n",
        "`make report` writes this page from `results/reference/`. Do not edit it.\n",
        _table(["Figure", "Claim", "Verdict", "Key number", "What the claim needs"], rows),
        tally(),
        _LIMITS,
    ]
    for group, about in catalogue.groups().items():
        parts.append(f"## {about['title']}\n")
        if shared := about.get("departures"):
            parts.append("".join(f"- {text}\n" for text in shared))
        for name in (name for name in headings if headings[name][0] == group):
            parts += _section(name, figures)
    return "\n".join(parts)


def write_report(out: Path) -> int:
    if paths.INSTALLED:
        print("The pictures are not installed: the report expects a clone's figures/ beside docs/.")
    figures = "../figures"
    if not paths.INSTALLED:
        figures = Path(os.path.relpath(paths.CHECKOUT / "figures", out.resolve().parent)).as_posix()
    atomic.write_file(out, report(figures).encode())
    print(f"Wrote {out}")
    return 0
