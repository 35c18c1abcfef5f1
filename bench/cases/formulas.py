"""Hyperproperties of many shapes, each on maps of three sizes."""
import random
from dataclasses import dataclass
from functools import partial
from typing import Iterator, Literal

from harness import Case, Files
from maps import ROOM, Cell, Map

SIDES = (32, 128, 512)


@dataclass(frozen=True)
class Question:
    name: str
    formula: str  # N is the side of the map, R is half of that, and T is four times that
    command: Literal["synth", "verify"] = "synth"
    verdict: Literal["holds", "violated"] = "holds"
    keys: str = ""  # more of the model
    has_vaults: bool = False
    sides: tuple[int, ...] = SIDES


QUESTIONS = [
    Question("timed-stops", "exists a. [H^2 P_a]^[N,T] * [H^2 Q_a]^[0,T] * [G_a]^[N,T] while !X_a"),
    Question("shortest", "let m(t) = [P_t]^[0,T] * [G_t]^[0,T]; exists a. forall b. m(a) by m(b)"),
    Question("robust", "exists a. forall b in crash. [action_a != action_b]^[0,T] | [G_b]^[0,T]"),
    Question("three-traces",
             "exists a, b, c. pos_a != pos_b & pos_b != pos_c & pos_a != pos_c & [G_a]^[0,T] & [G_b]^[0,T]"
             " & [G_c]^[0,T] while action_a = action_b & action_b = action_c"),
    Question("robust-implication", "exists a. forall b in crash. H^T action_a = action_b -> [G_b]^[0,T]"),
    Question("late-windows",
             "let m(t) = [H^1 P_t]^[N,T] * [H^1 G_t]^[N,T];"
             "exists a, b. pos_a != pos_b & m(a) & m(b) while action_a = action_b"),
    Question("either-mission",
             "let m(t) = [P_t]^[0,T] * [G_t]^[0,T] | [Q_t]^[0,T] * [H^3 G_t]^[0,T];"
             "exists a, b. pos_a != pos_b & m(a) & m(b) while action_a = action_b"),
    Question("any-order", "exists a. [P_a]^[0,T+T] & [Q_a]^[0,T+T] & [G_a]^[0,T+T] & !([X_a]^[0,T+T])"),
    Question("nested-windows", "exists a. [H^1 P_a * [H^1 Q_a]^[0,T] * [G_a]^[0,N+N]]^[N,T+T] * [I_a]^[0,T]"),
    Question("eight-moves", "exists a, b. [G_a & D_b]^[0,T] while y_a = y_b", keys="moves: eight\n"),
    Question("zone-decoy", "exists a, b. [P_a]^[0,T] * [G_a & !G_b]^[0,T] while zone_a = zone_b"),
    Question("zone-opacity", "forall a. exists b. H^T (zone_a = zone_b & (V_a -> !V_b))", "verify",
             has_vaults=True, sides=(32, 128, 256)),
    Question("zone-leak", "forall a. exists b. H^T (zone_a = zone_b & !X_b)", "verify", "violated"),
    Question("escort", "exists a, b. [P_a]^[0,T] * [G_a]^[0,T] while dist(a, b) <= 3 & apart(a, b) & !X_b"),
    Question("crossing", "exists a, b. ([P_a]^[0,T] * [Q_a]^[0,T]) & ([Q_b]^[0,T] * [P_b]^[0,T])"
             " while apart(a, b)"),
    Question("hand-over", "exists a, b. ([P_a]^[0,T] & [Q_b]^[0,T]) * [dist(a, b) <= 1]^[0,T] * [I_a]^[0,T]"),
    Question("three-meet", "exists a, b, c. ([P_a]^[0,T] & [Q_b]^[0,T] & [G_c]^[0,T])"
             " * [dist(a, b) <= 2 & dist(b, c) <= 2]^[0,T]"),
    Question("short-relay", "exists a, b, c. [G_a]^[0,T] while I_c & dist(a, b) <= R & dist(b, c) <= R",
             verdict="violated"),
    Question("patrol", "exists a. H^(T+T) ([P_a]^[0,T] & [Q_a]^[0,T] & [X_a]^[0,T])"),
    Question("response-plan", "exists a. [G_a]^[0,T] & [P_a]^[0,T] & H^T (P_a -> [X_a]^[0,N+N])"),
    Question("response-check", "forall a. H^T (X_a -> [G_a]^[0,N])", "verify", "violated"),
    Question("determinism", "forall a, b in bump. pos_a = pos_b & H^T action_a = action_b -> H^T zone_a = zone_b",
             "verify"),
    Question("interference", "forall a, b. H^T action_a = action_b -> H^T G_a = G_b", "verify", "violated"),
]


def site(rng: random.Random, side: int) -> Map:
    """Starts I, stops P and Q, a goal G with a decoy D in its row, and an area X in the middle."""
    rooms = Map.rooms(rng, side)
    rooms.mark("I", 0.1, 0.1, 2, 2)
    rooms.mark("P", 0.8, 0.2)
    rooms.mark("Q", 0.15, 0.7)
    row = rooms.mark("G", 0.9, 0.9)[1]
    rooms.rows[row][4] = "D"
    rooms.mark("X", 0.55, 0.55, 3, 3)
    return rooms


def vaults(rooms: Map) -> list[Cell]:
    """The region V, whose visits are secret: each room's top left corner, unless it has a door or another region.

    The secret is kept. Such a corner has two neighbours, and both are neighbours of the cell diagonally below it, which
    lies in the same zone. So a run with that cell in place of each corner is an alibi. A run that enters V is not its
    own alibi, and the map's own corner is always a vault within reach.
    """
    corners = [(x, y) for y in range(0, rooms.height, ROOM) for x in range(0, rooms.width, ROOM)]
    return [(x, y) for x, y in corners
            if len(list(rooms.neighbours((x, y)))) == 2 and rooms.rows[y][x] == rooms.rows[y + 1][x + 1] == "."]


def files(question: Question, side: int, rng: random.Random) -> Files:
    half, last = side // 2, side - 1
    zones = (f"observe:\n  zone:\n    middle: X\n    west: {{rect: [0, 0, {half - 1}, {last}]}}\n"
             f"    north: {{rect: [{half}, 0, {last}, {half - 1}]}}\n")
    rooms = site(rng, side)
    if question.has_vaults:
        for x, y in vaults(rooms):
            rooms.rows[y][x] = "V"
    return {"model.yaml": rooms.model("initial: I\n" + zones + question.keys),
            "formula.htwtl": f"let N = {side}; let R = {side // 2}; let T = {4 * side};\n{question.formula}\n"}


def cases() -> Iterator[Case]:
    for question in QUESTIONS:
        for side in question.sides:
            yield Case(f"{question.name}-{side}", partial(files, question, side),
                       f"{question.command} model.yaml formula.htwtl", question.verdict)
