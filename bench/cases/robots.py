"""Robots with a heading, a battery or a key, and the cheapest plans, on the maps of formulas.py."""
import random
from dataclasses import dataclass
from functools import partial
from typing import Iterator

from cases.formulas import site
from harness import Case, Files

STOPS = "[H^2 P_a]^[0,T] * [H^2 Q_a]^[0,T] * [G_a]^[0,T]"
DECOY = "while zone_a = zone_b & !P_b"
CHEAPEST = "minimize total(energy_a)"


@dataclass(frozen=True)
class RobotQuestion:
    name: str
    formula: str  # N is the side of the map, and T is four times that
    equipment: tuple[str, ...] = ()
    options: str = ""
    sides: tuple[int, ...] = (32, 128, 512)


QUESTIONS = [
    RobotQuestion("cheapest", f"exists a. {STOPS} {CHEAPEST}"),
    RobotQuestion("cheapest-heading-battery", f"exists a. {STOPS} {CHEAPEST}", ("heading", "battery")),
    RobotQuestion("cheapest-late", f"exists a. [H^2 P_a]^[N+N,T] * [H^2 Q_a]^[0,T] * [G_a]^[N+N,T] {CHEAPEST}"),
    RobotQuestion("cheapest-opaque", f"exists a, b. ({STOPS}) {DECOY} {CHEAPEST}"),
    RobotQuestion("cheapest-pair", f"exists a, b. ({STOPS}) & [H^2 D_b]^[0,T] while apart(a, b) "
                  "minimize total(energy_a + energy_b)"),
    RobotQuestion("front", f"exists a. {STOPS} {CHEAPEST}, done", options="--pareto", sides=(32, 128)),
    RobotQuestion("heading-battery", f"exists a. {STOPS}", ("heading", "battery"), sides=(32, 128, 512, 1024)),
    RobotQuestion("battery-opaque", f"exists a, b. ({STOPS}) {DECOY}", ("battery",)),
    RobotQuestion("key", f"exists a. {STOPS}", ("key",)),
]


def mud(rng: random.Random, side: int) -> str:
    """A move costs 1, and a step in each of twelve patches costs more."""
    patches = [(rng.randrange(side), rng.randrange(side), rng.randint(2, 9)) for _ in range(12)]
    return "costs:\n  energy:\n  - {when: action != \"stay\", add: 1}\n" + "".join(
        f"  - {{when: x >= {x} & x < {x + side // 4} & y >= {y} & y < {y + side // 5}, add: {add}}}\n"
        for x, y, add in patches)


def files(question: RobotQuestion, side: int, rng: random.Random) -> Files:
    """A full battery lasts for a side of the map, or for 1,000 moves. The mission takes three, and there are nine chargers."""
    rooms = site(rng, side)
    rooms.mark("K", 0.3, 0.45)
    for column in range(3):
        for row in range(3):
            rooms.mark("C", (column + 0.5) / 3, (row + 0.5) / 3 - 0.04)
    full, half, last = min(side, 1000), side // 2, side - 1
    keys, variables, rules = "", [], []
    if "heading" in question.equipment:
        keys += "moves: turning\n"
    if "battery" in question.equipment:
        variables.append(f"battery: {{range: [0, {full}], initial: {full}}}")
        rules += ['{when: action != "stay", set: {battery: battery - 1}}', f"{{when: C, set: {{battery: {full}}}}}"]
    if "key" in question.equipment:
        variables.append("key: {initial: false}")
        rules.append('{when: action = "take", set: {key: true}}')
        keys += "actions: {take: K}\nrequire: P -> key\n"
    if variables:
        keys += f"variables: {{{', '.join(variables)}}}\nrules: [{', '.join(rules)}]\n"
    zones = f"observe: {{zone: {{west: {{rect: [0, 0, {half - 1}, {last}]}}, north: {{rect: [{half}, 0, {last}, {half - 1}]}}}}}}\n"
    return {"model.yaml": rooms.model("initial: I\n" + zones + mud(rng, side) + keys),
            "formula.htwtl": f"let N = {side}; let T = {4 * side};\n{question.formula}\n"}


def cases() -> Iterator[Case]:
    for question in QUESTIONS:
        for side in question.sides:
            yield Case(f"robot-{question.name}-{side}", partial(files, question, side),
                       f"synth model.yaml formula.htwtl {question.options}", "holds", family=f"robot-{side}")
