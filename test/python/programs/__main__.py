"""Prints a generated program."""

import argparse

from execution import definitions

from . import FAMILIES

parser = argparse.ArgumentParser(prog="python3 -m programs", description=__doc__)
parser.add_argument("family", choices=FAMILIES)
parser.add_argument("seed", type=int)
parser.add_argument("--linked", action="store_true", help="add the driver, and the bodies of declarations")
options = parser.parse_args()
text, support = FAMILIES[options.family](options.seed)
print("".join((definitions(text) | definitions(support)).values()) if options.linked else text, end="")
