"""Cuts a line short at every token, as if it were being typed: `--fix` must delete nothing from its function."""

import random
import re
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from execution import SYMBOL
from programs import FAMILIES, grids
from tools import ROOT, check
from trials import seeds

TOKEN = re.compile(r'"[^"]*"|[%@^#!]?[\w.$]+|->|\S')
OP = re.compile(r"(?<![%@^#!\w.])[a-z_]+\.[a-z_][\w.]*|\b(?:call|return)\b")
MARK = "// The function below is being typed.\n"
LINES_PER_FUNCTION = 4


def functions(text):
    """Each top-level function with a body, after the aliases and symbols that it needs."""
    text = re.sub(r"[ \t]*//.*", "", text)
    aliases = "".join(re.findall(r"^[#!]\w+ = .*\n", text, re.MULTILINE))
    items = re.findall(r"^(?:func\.func|memref\.global) .*@\w.*\n(?:[ ^].*\n|\n(?= ))*(?:}\n)?", text, re.MULTILINE)
    by_name = {SYMBOL.search(item)[0]: item for item in items}
    for item in items:
        if item.endswith("\n}\n"):
            needed = SYMBOL.findall(item)
            for name in needed:
                needed += [other for other in SYMBOL.findall(by_name.get(name, "")) if other not in needed]
            others = [by_name[name] for name in dict.fromkeys(needed) if name != needed[0] and name in by_name]
            yield aliases + "".join(others) + MARK + item


def cuts(text, chooser):
    head, function = text.split(MARK)
    lines = function.splitlines(keepends=True)
    for number in chooser.sample(range(len(lines)), min(len(lines), LINES_PER_FUNCTION)):
        for token in list(TOKEN.finditer(lines[number]))[:-1]:
            cut = lines[number][: token.end()] + "\n"
            yield "".join([head, MARK, *lines[:number], cut, *lines[number + 1 :]]), cut.strip()


def check_all(texts, *flags):
    """The findings of each text, and the text afterwards, from one process."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mlir") for number in range(len(texts))]
        findings = {path.name: [] for path in paths}
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        for finding in check(folder, *flags) if texts else []:
            findings[Path(finding["file"]).name].append(finding)
        return [(findings[path.name], path.read_text()) for path in paths]


def deleted_ops(before, after):
    ops_before, ops_after = (Counter(OP.findall(text.partition(MARK)[2])) for text in (before, after))
    return list(ops_before - ops_after)


def with_deletions(texts):
    """Those from which `--fix` deletes ops, with the ops."""
    results = zip(texts, check_all(texts, "--fix"), strict=True)
    return {text: ops for text, (_, fixed) in results if (ops := deleted_ops(text, fixed))}


class CutLinesTest(unittest.TestCase):
    def assert_nothing_is_deleted(self, texts_by_seed):
        tried, wrong = 0, []
        for seed, text in texts_by_seed.items():
            variants = dict(cuts(text, random.Random(seed)))
            tried += len(variants)
            shrunk = with_deletions(list(variants))
            # What is left of a line may be valid, and then ops may go.
            for (variant, ops), (findings, _) in zip(shrunk.items(), check_all(list(shrunk)), strict=True):
                if any(finding["rule"] == "syntax" for finding in findings):
                    wrong.append((f"seed {seed}: `{variants[variant]}` loses {', '.join(ops)}", variant))
        print(f"\n{tried} cut lines, {len(wrong)} wrong", *(summary for summary, _ in wrong), sep="\n  ")
        self.assertGreater(tried, 0)
        if wrong:
            self.fail("the shortest:\n" + min((variant for _, variant in wrong), key=len))

    def test_the_tests_and_examples(self):
        paths = sorted([*ROOT.glob("test/lit/**/*.mlir"), *ROOT.glob("docs/examples/**/*.mlir")])
        texts = [function for path in paths for function in functions(path.read_text(errors="replace"))]
        wasteful = list(with_deletions(texts))
        self.assert_nothing_is_deleted({seed: random.Random(seed).choice(wasteful) for seed in seeds(12)})

    def test_generated_programs(self):
        families = ["ownership", *grids.THEMES]
        programs = {seed: FAMILIES[families[seed % len(families)]](seed)[0] for seed in seeds(4)}
        self.assert_nothing_is_deleted({seed: list(functions(text))[-1] for seed, text in programs.items()})
