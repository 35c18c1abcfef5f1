"""Is this logged run opaque to cameras that each watch one zone of a large map?"""
import random
from functools import partial
from typing import Iterator

from harness import Case, Files
from maps import Map

SIDE = 512
STEPS = 1000
FORMULA = "forall real. exists alibi. !V_alibi & H^length(real) camera_real = camera_alibi\n"


def files(leaks: bool, rng: random.Random) -> Files:
    """Most of the map is out of sight, so the observer's belief is as large as it can be.

    The robot leaves the vault V. It gives itself away by reaching the last camera sooner than any other could.
    """
    rooms = Map.rooms(rng, SIDE)
    vault = rooms.mark("V", 0.1, 0.1)
    elsewhere = 0.02 if leaks else 0.11
    rooms.mark("O", elsewhere, elsewhere)
    end = rooms.mark("C", 0.97, 0.97)
    route = rooms.route(vault, end)
    plan = route + [end] * (STEPS - len(route)) if leaks else [vault] * (STEPS - len(route)) + route
    cameras = "".join(f"    c{k}: {{rect: [{x}, {y}, {x + 31}, {y + 31}]}}\n"
                      for k, (x, y) in enumerate([(400, 40), (40, 400), (440, 200), (200, 440)]))
    return {"model.yaml": rooms.model(f"initial: [V, O]\nobserve:\n  camera:\n    last: C\n{cameras}"),
            "formula.htwtl": FORMULA, "plan.log": "".join(f"{x},{y}\n" for x, y in plan)}


def cases() -> Iterator[Case]:
    arguments = "verify model.yaml formula.htwtl --given real=plan.log"
    yield Case(f"given-plan-opaque-{SIDE}", partial(files, False), arguments, "holds")
    yield Case(f"given-plan-leaks-{SIDE}", partial(files, True), arguments, "violated")
