// Runs passes in a project's own `*-opt` program.
#pragma once

#include "Options/Pipeline.h"
#include "Preview/Input.h"
#include "Support/Program.h"

namespace bufferlens {

/// IR travels in generic form with its locations, so the program may know
/// dialects that this process does not.
class OutsideOpt {
public:
  OutsideOpt(StringRef program, RunProgram runProgram, MLIRContext &context)
      : program(program), runProgram(runProgram), context(context) {}

  /// Removes the flags that the program lists as options, not as passes, and
  /// gives them to every later run.
  void takeOptions(Pipeline &pipeline);

  /// Like `parseInput`, but the program reads the text.
  llvm::Expected<Input> read(StringRef text, unsigned firstLine);

  /// The IR after the pass.
  llvm::Expected<Input> run(const PassCall &call, const Input &input);

private:
  /// What the program printed. If it fails, the error is its first.
  llvm::Expected<std::string> execute(std::vector<std::string> arguments,
                                      StringRef input);
  llvm::Expected<Input> transform(std::vector<std::string> arguments,
                                  StringRef input);
  llvm::Error explain(StringRef what, llvm::Error error) const;

  std::string program;
  RunProgram runProgram;
  MLIRContext &context;
  std::vector<std::string> options;
  unsigned firstLine = 0;
};

} // namespace bufferlens
