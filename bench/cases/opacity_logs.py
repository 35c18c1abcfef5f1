"""`opacity` on a folder of long logs, with every notion, on a large map."""
import random
from functools import partial
from typing import Iterator

from harness import Case, Files
from maps import ROOM, Cell, Map

SIDE = 512
LOGS = 50
STEPS = 1000


def wander(rooms: Map, cells: list[Cell], rng: random.Random) -> list[Cell]:
    """Goes on in straight stretches until the log is full."""
    while len(cells) < STEPS:
        dx, dy = rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)])
        for _ in range(rng.randrange(1, 2 * ROOM)):
            x, y = cells[-1]
            if (dx, dy) == (0, 0) or (x + dx, y + dy) in rooms.neighbours((x, y)):
                cells.append((x + dx, y + dy))
    return cells[:STEPS]


def files(cameras: int, rng: random.Random) -> Files:
    """The secret is a block of rooms. Each log passes through it, and every other one starts there.

    With few cameras the observer's belief covers the map. One camera is in the block, so some logs leak.
    """
    rooms = Map.rooms(rng, SIDE)
    inside, outside = rooms.mark("V", 0.5, 0.5), rooms.mark("O", 0.3, 0.35)
    watched = rooms.mark("C", 0.53, 0.53)
    low, high = SIDE // 2 - 2 * ROOM, SIDE // 2 + 3 * ROOM
    corners = [(rng.randrange(SIDE - ROOM), rng.randrange(SIDE - ROOM)) for _ in range(cameras - 1)]
    zones = "".join(f"    c{k}: {{rect: [{x}, {y}, {x + ROOM - 1}, {y + ROOM - 1}]}}\n" for k, (x, y) in enumerate(corners))
    model = rooms.model(f"regions:\n  secret: {{rect: [{low}, {low}, {high}, {high}]}}\n"
                        f"initial: [V, O]\nobserve:\n  camera:\n    inner: C\n{zones}")
    approach, to_camera = rooms.route(outside, inside), rooms.route(inside, watched)
    logs = {}
    for k in range(LOGS):
        cells = (approach if k % 2 else [inside]) + (to_camera if k % 5 == 0 else [])
        logs[f"day{k}.log"] = "".join(f"{x},{y}\n" for x, y in wander(rooms, cells, rng))
    return {"model.yaml": model, **logs}


def cases() -> Iterator[Case]:
    arguments = "opacity model.yaml --secret secret '*.log'"
    yield Case(f"opacity-logs-sparse-{SIDE}", partial(files, 5), arguments, "violated")
    yield Case(f"opacity-logs-dense-{SIDE}", partial(files, 300), arguments, "violated")
    yield Case(f"opacity-logs-rows-{SIDE}", partial(files, 5), f"{arguments} --observer 'camera & y'", "violated")
    yield Case(f"opacity-logs-no-clock-{SIDE}", partial(files, 300), f"{arguments} --no-clock", "violated")
