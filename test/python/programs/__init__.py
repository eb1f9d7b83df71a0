"""Seeded generators of programs that can be run.

Each family maps a seed to the text that Bufferlens sees, and the support that it does not: the
driver, and the bodies of declarations.
"""

from functools import partial

from . import exits, grids, networks, ownership

FAMILIES = {
    **{theme: partial(grids.program, theme) for theme in grids.THEMES},
    "ownership": lambda seed: (ownership.program(seed), ""),
    "slips": lambda seed: (ownership.program(seed, slip=True), ""),
    "exits": exits.program,
    "network": networks.program,
    "bufferized-network": networks.bufferized_program,
}
