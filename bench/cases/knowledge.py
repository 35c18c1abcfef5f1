"""Questions with `knows`, on the maps of formulas.py."""
from functools import partial
from typing import Iterator

from cases.formulas import Question, files
from harness import Case

MISSION = "exists a. [P_a]^[0,T] * [G_a]^[0,T]"
QUESTIONS = [
    Question("knows-now", f"{MISSION} while !knows(zone_a, P)"),
    Question("knows-ever", f"{MISSION} while !knows(zone_a & y_a, P, ever)"),
    Question("knows-visit", f"{MISSION} while !knows(y_a, once(P))"),
    Question("knows-no-clock", f"{MISSION} while !knows(changes(zone_a), once(P))"),
    Question("knows-told", f"{MISSION} & [knows(zone_a, once(X))]^[0,T] while !knows(y_a, once(X))"),
    Question("knows-site-now", "forall a. always !knows(zone_a, V)", "verify", has_vaults=True),
    Question("knows-site-ever", "forall a. always !knows(zone_a, V, ever)", "verify", has_vaults=True, sides=(32, 128)),
    Question("knows-site-visit", "forall a. always !knows(zone_a, once(V))", "verify", has_vaults=True, sides=(32, 128)),
    Question("knows-site-leak", "forall a. always !knows(zone_a, X)", "verify", "violated"),
]


def cases() -> Iterator[Case]:
    for question in QUESTIONS:
        for side in question.sides:
            yield Case(f"{question.name}-{side}", partial(files, question, side),
                       f"{question.command} model.yaml formula.htwtl", question.verdict)
