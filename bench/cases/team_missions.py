"""Teams whose members have missions of their own, and some of whom must meet."""
import random
from functools import partial
from typing import Iterator

from harness import Case, Files
from maps import Map

STOPS = "let mission(r) = [H^1 first_r]^[0,T] * [H^1 second_r]^[5,T];\n"
BODIES = {
    "meet-anywhere": "(all r: mission(r)) & [H^2 dist(r0, r1) <= 1]^[20,T+T]",
    "meet-in-hall": "(all r: mission(r)) & [H^2 (M_r0 & M_r1)]^[20,T+T]",
    "hand-over": "(all r: mission(r)) & ([first_r0]^[0,T] & [first_r1]^[0,T]) * [dist(r0, r1) = 1]^[0,T]",
    "any-order": "(all r: ([first_r]^[0,T+T] & [second_r]^[0,T+T])) & [dist(r0, r1) <= 1]^[20,T+T]",
    "two-phases": "(all r: [first_r]^[0,T]) * [all r: second_r]^[0,T]",
    "observed": "(all r: mission(r)) while !knows(y_r0, once(x > 20 & x < 50 & y > 8))",
}


def files(side: int, count: int, body: str, rng: random.Random) -> Files:
    """The two who meet have the longest trips, in opposite directions, so the meeting decides the makespan."""
    rooms = Map.rooms(rng, side)
    rooms.mark("M", 0.55, 0.4, 2, 2)
    last = side - 2
    cells = [(0, 0), (last, 1), (0, last), (last, last), (1, last), (last, 0)]
    cells += rng.sample([cell for cell in rooms.free_cells() if cell not in cells], 3 * count - len(cells))
    agents = "".join(f"  r{k}: {{initial: {list(start)}, regions: {{first: {list(first)}, second: {list(second)}}}}}\n"
                     for k, (start, first, second) in enumerate(zip(cells[::3], cells[1::3], cells[2::3])))
    return {"model.yaml": rooms.model(f"agents:\n{agents}"),
            "formula.htwtl": f"let T = {3 * side};\n{STOPS}exists agents. {body} while apart(agents)\n"}


def cases() -> Iterator[Case]:
    for name, body in BODIES.items():
        for side, count in ((64, 30), (256, 100)):
            yield Case(f"team-{name}-{side}-{count}", partial(files, side, count, body),
                       "synth model.yaml formula.htwtl", "holds")
