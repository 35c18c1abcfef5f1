"""A fleet whose product is out of reach: robots that all trade crates, and pass one baton round a ring."""
import random
from dataclasses import replace
from functools import partial
from typing import Iterator

from harness import Case, Files

CAPACITY = 3


def robot(index: int, count: int, careless: bool) -> str:
    """It enters the corridor with the baton and a crate. A second baton would make it reckless."""
    receive, send = f"baton{index}", f"baton{(index + 1) % count}"
    others = [other for other in range(count) if other != index]
    gain = f"{{provided: crates < {CAPACITY} : do: crates = crates + 1}}"
    lose = "{provided: crates > 0 : do: crates = crates - 1}"
    edges = [("waiting", "holding", receive, ""), ("holding", "waiting", send, ""),
             ("holding", "inside", f"enter{index}", lose), ("inside", "holding", f"leave{index}", ""),
             ("holding", "reckless", receive, ""), ("reckless", "reckless", f"enter{index}", ""),
             ("reckless", "reckless", send, ""), ("waiting", "waiting", "_load", "{provided: crates == 0 : do: crates = 1}")]
    edges += [("waiting", "waiting", f"give{index}_{other}", lose) for other in others]
    edges += [("waiting", "waiting", f"give{other}_{index}", gain) for other in others]
    if careless:
        edges.append(("inside", "inside", send, ""))
    start = "holding" if index == 0 else "waiting"
    lines = [f"system:robot{index}", *(f"event:{event}" for event in dict.fromkeys(edge[2] for edge in edges)),
             f"int:1:0:{CAPACITY}:1:crates", f"process:robot{index}"]
    lines += [f"location:robot{index}:{name}" + ("{initial:}" if name == start else "")
              for name in ("waiting", "holding", "inside", "reckless")]
    lines += [f"edge:robot{index}:{source}:{target}:{event}{rest}" for source, target, event, rest in edges]
    return "\n".join(lines) + "\n"


def monitor(count: int) -> str:
    changes = [(f"{event}{index}", sign) for index in range(count) for event, sign in (("enter", "+"), ("leave", "-"))]
    lines = ["system:monitor", "event:collision", *(f"event:{event}" for event, _ in changes),
             "int:1:0:2:0:robots", "process:monitor", "location:monitor:on{initial:}",
             "edge:monitor:on:on:collision{provided: robots == 2}"]
    lines += [f"edge:monitor:on:on:{event}{{do: robots = robots {sign} 1}}" for event, sign in changes]
    return "\n".join(lines) + "\n"


def files(count: int, flawed: bool, rng: random.Random) -> Files:
    careless = rng.randrange(count) if flawed else None
    return {"monitor.tck": monitor(count),
            **{f"robot{index}.tck": robot(index, count, index == careless) for index in range(count)}}


def case(count: int, engine: str, flawed: bool = False) -> Case:
    names = " ".join(f"robot{index}.tck" for index in range(count))
    return Case(f"fleet-{engine}-{count}" + ("-flawed" if flawed else ""), partial(files, count, flawed),
                f"verify {names} monitor.tck --never collision --engine {engine}", "violated" if flawed else "holds")


def cases() -> Iterator[Case]:
    """The product grows fourfold with each robot: it runs out of memory on the fleet that assume proves."""
    yield case(6, "product")
    large = case(24, "product")
    yield replace(large, arguments=f"{large.arguments} --memory 300", verdict="unknown")
    yield case(6, "assume")
    yield case(24, "assume")
    yield case(24, "assume", flawed=True)
