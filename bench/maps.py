"""Seeded maps for the cases."""
import random
from collections import deque
from typing import Iterator, Optional

Cell = tuple[int, int]

ROOM = 16
DOOR = 4


class Map:
    """Rows of marks, as in a model's `map`: '#' is a wall, '.' is free, a letter is a region."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.width, self.height = len(rows[0]), len(rows)

    @classmethod
    def rooms(cls, rng: random.Random, side: int) -> "Map":
        """Square rooms, all connected: every wall across has a door, and so have most of the others."""
        rows = [["#" if ROOM - 1 in (x % ROOM, y % ROOM) else "." for x in range(side)] for y in range(side)]
        for top in range(0, side, ROOM):
            for left in range(0, side, ROOM):
                south, east = (rng.randrange(ROOM - DOOR) for _ in range(2))
                has_east = top == 0 or rng.random() < 0.7
                for k in range(DOOR):
                    if top + ROOM < side:
                        rows[top + ROOM - 1][left + south + k] = "."
                    if left + ROOM < side and has_east:
                        rows[top + east + k][left + ROOM - 1] = "."
        return cls(rows)

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        x, y = cell
        for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= u < self.width and 0 <= v < self.height and self.rows[v][u] != "#":
                yield u, v

    def free_cells(self) -> list[Cell]:
        return [(x, y) for y, row in enumerate(self.rows) for x, mark in enumerate(row) if mark != "#"]

    def mark(self, name: str, across: float, down: float, width: int = 1, height: int = 1) -> Cell:
        """Marks a free rectangle near these fractions of the map, and returns its top left cell."""
        x, y = int(across * (self.width - 1)), int(down * (self.height - 1))
        near = [(u, v) for v in range(max(y - ROOM, 0), min(y + ROOM, self.height - height))
                for u in range(max(x - ROOM, 0), min(x + ROOM, self.width - width))]
        for u, v in sorted(near, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y)):
            if all(row[u:u + width] == ["."] * width for row in self.rows[v:v + height]):
                for row in self.rows[v:v + height]:
                    row[u:u + width] = name * width
                return u, v
        raise ValueError(f"no room for {name}")

    def route(self, start: Cell, goal: Cell) -> list[Cell]:
        """A shortest one, with both ends."""
        toward: dict[Cell, Optional[Cell]] = {goal: None}
        queue = deque([goal])
        while start not in toward:
            cell = queue.popleft()
            fresh = [near for near in self.neighbours(cell) if near not in toward]
            toward.update(dict.fromkeys(fresh, cell))
            queue.extend(fresh)
        cells = [start]
        while (following := toward[cells[-1]]) is not None:
            cells.append(following)
        return cells

    def model(self, rest: str) -> str:
        """A grid model: the map, then the other keys."""
        return "map: |\n" + "".join(f"  {''.join(row)}\n" for row in self.rows) + rest
