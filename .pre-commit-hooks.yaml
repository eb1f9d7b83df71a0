# Both hooks run the bufferlens on PATH, since building it takes minutes.
- id: bufferlens
  name: bufferlens check
  description: Finds leaks, faults and waste in MLIR files.
  entry: bufferlens check
  language: system
  files: \.mlir$
  require_serial: true

- id: bufferlens-fix
  name: bufferlens check --fix
  description: Applies the safe fixes, and reports what remains.
  entry: bufferlens check --fix
  language: system
  files: \.mlir$
  require_serial: true
