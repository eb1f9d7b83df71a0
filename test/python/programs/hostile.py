"""Calls of functions that Bufferlens sees without a body, and that do all that this allows."""

from dataclasses import replace

from . import views
from .accesses import consume, copy, disturb, produce
from .waste import snapshot, temporary
from .writer import LOOSE, SQUARE

DECLARATIONS = f"""\
func.func private @remember({LOOSE})
func.func private @use_remembered()
func.func private @state() -> memref<4x4xi32>
func.func private @step()
"""
BODIES = f"""\
memref.global "private" @remembered : memref<{LOOSE}> = uninitialized
memref.global "private" @hidden : memref<4x4xi32> = dense<3>
func.func private @remember(%m: {LOOSE}) {{
  %slot = memref.get_global @remembered : memref<{LOOSE}>
  memref.store %m, %slot[] : memref<{LOOSE}>
  return
}}
func.func private @use_remembered() {{
  %slot = memref.get_global @remembered : memref<{LOOSE}>
  %m = memref.load %slot[] : memref<{LOOSE}>
  func.call @show(%m) : ({LOOSE}) -> ()
  func.call @scramble(%m) : ({LOOSE}) -> ()
  return
}}
func.func private @state() -> memref<4x4xi32> {{
  %m = memref.get_global @hidden : memref<4x4xi32>
  return %m : memref<4x4xi32>
}}
func.func private @step() {{
  %m = memref.get_global @hidden : memref<4x4xi32>
  %loose = memref.cast %m : memref<4x4xi32> to {LOOSE}
  func.call @show(%loose) : ({LOOSE}) -> ()
  func.call @scramble(%loose) : ({LOOSE}) -> ()
  return
}}
"""


def remembered(w):
    """A later call, which names no buffer, reads and writes this one."""
    buffer = temporary(w)
    w.emit(f"func.call @remember({w.loosen(buffer)}) : ({LOOSE}) -> ()")
    kind = w.pick("snapshot", "overwrite", "successor", "copy in")
    other = snapshot(w, buffer) if kind == "snapshot" else temporary(w, buffer.shape)
    if kind in ("overwrite", "copy in"):
        copy(w, other, buffer)
    w.emit("func.call @use_remembered() : () -> ()")
    if kind == "overwrite":
        produce(w, buffer)
    if kind != "copy in":
        consume(w, other)
    w.release(other)
    w.release(buffer)


def shared_result(w):
    """The result of a call is memory that other calls, and the arguments, may reach."""
    state = replace(w.fresh("state", SQUARE), roots=w.pool[0].roots)
    w.emit(f"{state.name} = func.call @state() : () -> {state.type}")
    is_read = w.chance(0.5)
    staged = snapshot(w, views.view_of(w, state, SQUARE)) if is_read else temporary(w, SQUARE)
    disturb(w, w.pool[1], probability=0.9)
    if is_read:
        consume(w, staged)
    else:
        copy(w, staged, state)
    w.release(staged)
    w.pool.append(state)
