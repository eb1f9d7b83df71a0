"""Small neural networks on tensors, as front ends emit them: convolutions, then a sequence model."""

from math import prod
from typing import NamedTuple

from execution import BUFFERIZE, flatten

from .writer import Lines, listed

WIDTH = 4


class Tensor(NamedTuple):
    name: str
    shape: tuple

    @property
    def type(self):
        return f"tensor<{'x'.join(map(str, self.shape))}xf32>"


def operands(tensors):
    return f"{listed(t.name for t in tensors)} : {listed(t.type for t in tensors)}"


class Network(Lines):
    def __init__(self, seed):
        super().__init__(seed)
        # A front end runs CSE, so equal `tensor.empty`s and fills are often one value.
        self.sharing = self.pick(0.3, 0.9, 1)
        self.shared = {}

    def define(self, stem, op, shape):
        """In `op`, $ stands for the result's type."""
        return Tensor(self.let(stem, op.replace("$", Tensor("", shape).type)), tuple(shape))

    def share(self, key, make):
        if key in self.shared and self.chance(self.sharing):
            return self.shared[key]
        tensor = make()
        if self.depth == 1:
            self.shared[key] = tensor
        return tensor

    def empty(self, shape):
        return self.share(("empty", shape), lambda: self.define("empty", "tensor.empty() : $", shape))

    def filled(self, shape, value="%zero"):
        def make():
            if value == "%zero" and self.chance(0.25):
                return self.define("zeros", "arith.constant dense<0.0> : $", shape)
            return self.define(
                "filled", f"linalg.fill ins({value} : f32) outs({self.empty(shape).name} : $) -> $", shape
            )

        return self.share((value, shape), make)

    def weights(self, *shape):
        def nest(sizes):
            return [nest(sizes[1:]) for _ in range(sizes[0])] if sizes else self.random.randint(-8, 8) / 16

        return self.define("weights", f"arith.constant dense<{0.125 if self.chance(0.15) else nest(shape)}> : $", shape)

    def named(self, op, inputs, out, suffix="-> $"):
        return self.define(
            op.split()[0], f"linalg.{op} ins({operands(inputs)}) outs({out.name} : $) {suffix}", out.shape
        )

    def generic(self, inputs, out, *steps, is_reduction=False):
        """Inputs of lower rank are broadcast: a bias over the last axis, or `(tensor, "rows")` over the first."""
        axes = [f"d{n}" for n in range(len(inputs[0].shape))]
        tensors, results = [], []
        for operand in [*inputs, (out, "rows") if is_reduction else out]:
            is_rows = not isinstance(operand, Tensor)
            tensors.append(operand[0] if is_rows else operand)
            results.append(axes[:1] if is_rows else axes[-len(operand.shape) :])
        maps = listed(f"affine_map<({listed(axes)}) -> ({listed(used)})>" for used in results)
        kinds = listed(['"parallel"'] * (len(axes) - 1) + ['"reduction"' if is_reduction else '"parallel"'])
        head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        result = self.define("v", f"{head} ins({operands(tensors[:-1])}) outs({out.name} : $) {{", out.shape)
        arguments = [self.name("x") for _ in tensors]
        self.emit(f"^body({listed(f'{x}: f32' for x in arguments)}):")
        with self.indented(f"}} -> {out.type}"):
            last = None
            for step in steps:
                last = self.let("y", step.format(*arguments, last=last) + " : f32")
            self.emit(f"linalg.yield {last} : f32")
        return result

    def pointwise(self, inputs, *steps):
        return self.generic(inputs, self.empty(inputs[0].shape), *steps)

    def activation(self, x):
        if self.chance(0.3):
            return self.named("max", [x, self.filled(x.shape)], self.empty(x.shape))
        if self.chance(0.5):
            return self.pointwise([x], "arith.mulf {0}, %tenth", "arith.maximumf {0}, {last}")
        return self.pointwise([x], "math.absf {0}", "arith.addf {last}, %one", "arith.divf {0}, {last}")

    def add(self, x, y):
        if self.chance(0.5):
            return self.named("add", [x, y], self.empty(x.shape))
        return self.pointwise([x, y], "arith.addf {0}, {1}")

    def bias(self, x):
        return self.pointwise([x, self.weights(x.shape[-1])], "arith.addf {0}, {1}")

    def pad(self, x):
        _, height, width, channels = x.shape
        padded = Tensor(self.name("padded"), (1, height + 2, width + 2, channels))
        self.emit(
            f"{padded.name} = tensor.pad {x.name} low[0, 1, 1, 0] high[0, 1, 1, 0] {{",
            f"^body({listed(self.name('i') + ': index' for _ in range(4))}):",
            "  tensor.yield %zero : f32",
            f"}} : {x.type} to {padded.type}",
        )
        return padded

    def convolution(self, x, channels=WIDTH):
        size = self.pick(1, 3)
        inputs = [self.pad(x) if size == 3 else x, self.weights(size, size, x.shape[3], channels)]
        y = self.named("conv_2d_nhwc_hwcf", inputs, self.filled((*x.shape[:3], channels)))
        return self.activation(self.bias(y) if self.chance(0.5) else y)

    def pooling(self, x):
        out = self.filled((1, x.shape[1] // 2, x.shape[2] // 2, x.shape[3]), "%lowest")
        return self.named("pooling_nhwc_max {strides = dense<2> : vector<2xi64>}", [x, self.empty((2, 2))], out)

    def concat(self, parts):
        shape, axis = (*parts[0].shape[:-1], sum(part.shape[-1] for part in parts)), len(parts[0].shape) - 1
        names, types = operands(parts).split(" : ")
        return self.define("joined", f"tensor.concat dim({axis}) {names} : ({types}) -> $", shape)

    def residual(self, x):
        return self.add(self.convolution(x, x.shape[3]), x)

    def branches(self, x):
        return self.concat([self.convolution(x, 2), self.pick(x, None) or self.convolution(x, 2)])

    def matmul(self, x, y):
        return self.named("matmul", [x, y], self.filled((x.shape[0], y.shape[1])))

    def linear(self, x, width=WIDTH):
        return self.matmul(x, self.weights(x.shape[1], width))

    def transpose(self, x):
        return self.named("transpose", [x], self.empty(x.shape[::-1]), "permutation = [1, 0]")

    def row_sums(self, x, *steps):
        return self.generic([x], self.filled(x.shape[:1]), *steps, is_reduction=True), "rows"

    def softmax(self, x):
        largest = self.generic([x], self.filled(x.shape[:1], "%lowest"), "arith.maximumf {0}, {1}", is_reduction=True)
        powers = self.pointwise([x, (largest, "rows")], "arith.subf {0}, {1}", "math.exp {last}")
        return self.pointwise([powers, self.row_sums(powers, "arith.addf {0}, {1}")], "arith.divf {0}, {1}")

    def layer_norm(self, x):
        sums = self.row_sums(x, "arith.addf {0}, {1}")
        centred = self.pointwise([x, sums], "arith.mulf {1}, %quarter", "arith.subf {0}, {last}")
        squares = self.row_sums(centred, "arith.mulf {0}, {0}", "arith.addf {last}, {1}")
        return self.pointwise(
            [centred, squares], "arith.addf {1}, %tenth", "math.rsqrt {last}", "arith.mulf {0}, {last}"
        )

    def attention(self, x):
        scores = self.matmul(self.linear(x), self.transpose(self.pick(x, None) or self.linear(x)))
        return self.add(x, self.matmul(self.softmax(scores), x))

    def feed_forward(self, x):
        hidden = self.concat([x, self.activation(self.linear(x))]) if self.chance(0.4) else self.linear(x, 8)
        return self.add(self.linear(self.activation(self.bias(hidden))), x)

    def split_heads(self, x):
        groups, heads = "[[0], [1, 2]]", (x.shape[0], 2, 2)
        op = f"tensor.expand_shape {x.name} {groups} output_shape [{listed(heads)}] : {x.type} into $"
        y = self.named("transpose", [self.define("heads", op, heads)], self.empty(heads), "permutation = [0, 2, 1]")
        return self.define("merged", f"tensor.collapse_shape {y.name} {groups} : {y.type} into $", x.shape)

    def loop(self, start, bounds, body):
        counter, held = self.name("i"), Tensor(self.name("held"), start.shape)
        head = f"scf.for {counter} = {bounds} iter_args({held.name} = {start.name}) -> $ {{"
        result = self.define("loop", head, start.shape)
        with self.indented():
            self.emit(f"scf.yield {operands([body(counter, held)])}")
        return result

    def recurrent(self, x):
        start = self.pick(x, None) or self.filled(x.shape)
        return self.loop(start, "%c0 to %steps step %c1", lambda _, h: self.activation(self.add(self.linear(h), x)))

    def tiled(self, x):
        def tile(row, held):
            where = f"[{row}, 0] [2, {WIDTH}] [1, 1]"
            source = self.pick(x, held) if start is x else x
            part = self.define("tile", f"tensor.extract_slice {source.name}{where} : {x.type} to $", (2, WIDTH))
            part = self.activation(self.linear(part))
            return self.define(
                "whole", f"tensor.insert_slice {part.name} into {held.name}{where} : {part.type} into $", x.shape
            )

        start = self.pick(x, None) or self.filled(x.shape)
        rows = self.let("rows", f"arith.constant {x.shape[0]} : index")
        return self.loop(start, f"%c0 to {rows} step %c2", tile)

    def build(self, x):
        for name, value in {"zero": 0.0, "one": 1.0, "tenth": 0.1, "quarter": 0.25, "lowest": "-1.0e30"}.items():
            self.emit(f"%{name} = arith.constant {value} : f32")
        self.emit(*(f"%c{n} = arith.constant {n} : index" for n in range(3)))
        for _ in range(self.pick(0, 1, 2)):
            x = self.pick(self.convolution, self.residual, self.branches)(x)
        if self.chance(0.6):
            x = self.pooling(x)
        op = f"tensor.collapse_shape {x.name} [[0, 1, 2], [3]] : {x.type} into $"
        x = self.linear(self.define("sequence", op, (prod(x.shape[:3]), x.shape[3])))
        layers = [self.attention, self.feed_forward, self.layer_norm, self.split_heads, self.recurrent, self.tiled]
        for layer in self.random.sample(layers, self.pick(1, 2, 3)):
            x = layer(x)
        return x


def driver(result):
    """Prints the bits of the result, for 0 to 3 steps of the recurrent layers."""
    image = "memref<1x4x4x4xf32>"
    return f"""\
func.func @main() {{
  %image = memref.alloc() : {image}
  affine.for %steps = 0 to 4 {{
    affine.parallel (%i, %j, %k) = (0, 0, 0) to (4, 4, 4) {{
      %code = affine.apply affine_map<(i, j, k) -> ((i * 37 + j * 11 + k * 5) mod 17 - 8)>(%i, %j, %k)
      %integer = arith.index_cast %code : index to i32
      %x = arith.sitofp %integer : i32 to f32
      affine.store %x, %image[0, %i, %j, %k] : {image}
    }}
    %result = func.call @network(%image, %steps) : ({image}, index) -> {result}
    linalg.map outs(%result : {result}) (%x: f32) {{
      %bits = arith.bitcast %x : f32 to i32
      vector.print %bits : i32
      linalg.yield %x : f32
    }}
    memref.dealloc %result : {result}
  }}
  memref.dealloc %image : {image}
  return
}}
"""


def program(seed):
    """The support calls the network as `bufferize` leaves it."""
    network, image = Network(seed), Tensor("%image", (1, 4, 4, WIDTH))
    result = network.build(image)
    head = f"func.func @network(%image: {image.type}, %steps: index) -> {result.type} {{"
    text = "\n".join([head, *network.lines, f"  return {operands([result])}", "}\n"])
    return text, driver(result.type.replace("tensor", "memref"))


def bufferize(text):
    return flatten(text, BUFFERIZE, "--buffer-deallocation-pipeline")


def bufferized_program(seed):
    text, support = program(seed)
    return bufferize(text), support
