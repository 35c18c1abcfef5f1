"""Each feature once, on an input that nothing was tuned to: a slow corner shows as a row far above the rest."""
import json
import random
from functools import partial
from typing import Iterator

from harness import Case, Files
from maps import Map

ZONES = 8
MISSION = "let T = 4000; [H^2 P]^[0,T] * [G]^[0,T]\n"
ALL_PANELS = "--panels map,timeline,observer,snapshots"


def site(side: int, rng: random.Random) -> Files:
    rooms = Map.rooms(rng, side)
    for name, across, down in (("S", 0.05, 0.05), ("P", 0.8, 0.2), ("M", 0.5, 0.5), ("G", 0.9, 0.9)):
        rooms.mark(name, across, down)
    zone = side // ZONES
    cameras = "".join(f"    z{x}_{y}: {{rect: [{x}, {y}, {x + zone - 1}, {y + zone - 1}]}}\n"
                      for x in range(0, side, zone) for y in range(0, side, zone))
    return {"site.yaml": rooms.model(f"initial: S\nobserve:\n  camera:\n{cameras}"), "mission.htwtl": MISSION,
            "chain.htwtl": " * ".join(f"[H^1 {'PG'[k % 2]}]^[0,{4 * side}]" for k in range(1000))}


def walk(steps: int, rng: random.Random) -> Files:
    """A random walk, as a log and as a saved result."""
    moves = {(1, 0): "right", (-1, 0): "left", (0, 1): "down", (0, -1): "up"}
    rooms = Map.rooms(rng, 128)
    cells = [rooms.mark("S", 0.5, 0.5)]
    while len(cells) <= steps:
        cells.append(rng.choice(list(rooms.neighbours(cells[-1]))))
    saved = [{"state": f"s_{y}_{x}", "x": x, "y": y, "action": moves[u - x, v - y]}
             for (x, y), (u, v) in zip(cells, cells[1:])]
    result = {"format": 1, "verdict": "holds", "traces": [{"name": "a", "role": "witness", "steps": saved}]}
    return {"site.yaml": rooms.model("initial: S\nobserve: {row: y}\n"), "saved.json": json.dumps(result),
            "walk.log": "".join(f"{x},{y}\n" for x, y in cells), "walk.htwtl": "exists a. H^length(a) x_a >= 0\n"}


def graph(size: int, rng: random.Random) -> Files:
    """A ring with two random chords from each state, in three formats."""
    names = [f"s{k}" for k in range(size)]
    targets = {name: sorted({names[k - 1], *rng.choices(names, k=2)}) for k, name in enumerate(names)}
    edges = [(name, target) for name in names for target in targets[name]]
    goal = names[size // 2]
    return {"graph.yaml": "states:\n" + "".join(f"  {name}: [{'goal' * (name == goal)}]\n" for name in names)
                          + "initial: [s0]\nedges:\n" + "".join(f"  - [{a}, {b}]\n" for a, b in edges),
            "graph.json": json.dumps({"states": names, "init": ["s0"], "T": targets, "ap": {goal: ["goal"]},
                                      "ctlf": "AG (EF goal)"}),
            "graph.tck": "system:s\nevent:go\nevent:bad\nprocess:P\nlocation:P:s0{initial:}\n"
                         + "".join(f"location:P:{name}\n" for name in names[1:])
                         + "".join(f"edge:P:{a}:{b}:{'bad' if a == goal else 'go'}\n" for a, b in edges)}


def bays(robots: int, _: random.Random) -> Files:
    """Each robot is walled into a bay of its own."""
    return {"bays.yaml": f"size: [{10 * robots}, 20]\nobstacles:\n"
                         + "".join(f"  - {{rect: [{10 * k + 9}, 0, {10 * k + 9}, 19]}}\n" for k in range(robots))
                         + "agents:\n" + "".join(f"  r{k}: {{initial: [{10 * k}, 0]}}\n" for k in range(robots))}


def systems(size: int, _: random.Random) -> Files:
    def mikino(variables: str, start: str, step: str, claims: list[str]) -> str:
        named = ", ".join(f'"c{k}": {claim}' for k, claim in enumerate(claims))
        return f"svars {{ {variables} }} init {{ {start} }} trans {{ {step} }} candidates {{ {named} }}\n"

    every = range(size)
    return {"claims.mkn": mikino("x y: int", "x = 0, y = 0", "'x = x + 1, 'y = y + 2 * x",
                                 [f"x + y >= -{k}" for k in every]),
            "deep.mkn": mikino("go: bool, x: int", "x = 0", "'x = if go { x + 1 } else { x }", [f"x < {size}"]),
            "wide.mkn": mikino(" ".join(f"x{k}" for k in every) + ": int", ", ".join(f"x{k} = 0" for k in every),
                               "'x0 >= 0, " + ", ".join(f"'x{k} = x{k} + x{k - 1}" for k in every[1:]),
                               [f"x{size - 1} >= 0"])}


def on_site(side: int) -> Iterator[Case]:
    plan = "synth site.yaml mission.htwtl"
    for name, arguments, verdict in (
            ("text", plan, None),
            ("png", f"{plan} --plot out.png", "holds"),
            ("pdf-panels", f"{plan} --plot out.pdf {ALL_PANELS}", "holds"),
            ("gif", f"{plan} --plot out.gif", "holds"),
            ("relax", f"{plan} -D T=10 --relax", "violated"),
            ("sweep", f"{plan} -D T=3..102", "violated"),
            ("ctl", "verify site.yaml --ctl 'AG EF G'", "holds"),
            ("ltl", "verify site.yaml --ltl 'G F P -> G F M'", "violated"),
            ("always", "verify site.yaml -e 'forall a, b. always action_a = action_b -> always camera_a = camera_b'",
             "holds")):
        yield Case(f"feature-{name}-{side}", partial(site, side), arguments, verdict)


def cases() -> Iterator[Case]:
    yield from on_site(32)
    yield from on_site(400)
    yield Case("feature-smt2-32", partial(site, 32), "synth site.yaml mission.htwtl -D T=80 --smt2 out.smt2", "holds")
    yield Case("feature-phases-1000", partial(site, 32), "synth site.yaml chain.htwtl", "holds")
    yield Case("feature-explain-1000", partial(site, 32), "explain site.yaml chain.htwtl", None)
    long_walk, large_graph = partial(walk, 100_000), partial(graph, 30_000)
    yield Case("feature-given-csv-100k", long_walk, "synth site.yaml walk.htwtl --given a=walk.log --csv out.csv", None)
    yield Case("feature-plot-saved-100k", long_walk, f"plot site.yaml saved.json --plot out.svg {ALL_PANELS}", None)
    yield Case("feature-graph-png-30k", large_graph, "synth graph.yaml -e [goal]^[0,99] --plot out.png", "holds")
    yield Case("feature-ddctl-30k", large_graph, "verify graph.json", "holds")
    yield Case("feature-never-30k", large_graph, "verify graph.tck --never bad", "violated")
    yield Case("feature-always-team-12", partial(bays, 12), "verify bays.yaml -e 'forall agents. always apart(agents)'",
               "holds")
    for name, verdict in (("claims", "holds"), ("deep", "violated"), ("wide", "holds")):
        yield Case(f"feature-prove-{name}-100", partial(systems, 100), f"verify {name}.mkn", verdict)
