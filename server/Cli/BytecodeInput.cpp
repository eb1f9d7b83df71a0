#include "Cli/BytecodeInput.h"

#include "Cli/Command.h"
#include "Engine/BytecodeJob.h"
#include "Parse/Bytecode.h"

using namespace bufferlens;

std::optional<std::string> bufferlens::decodeInput(std::string contents,
                                                   StringRef path,
                                                   WorkerPool &pool) {
  if (!isBytecode(contents))
    return contents;
  std::optional<Outcome<BytecodeJob::Result>> outcome;
  Handle job = pool.submit(
      BytecodeJob{BytecodeJob::ToText, std::move(contents)},
      {.lane = Lane::Requested},
      [&](Outcome<BytecodeJob::Result> ended) { outcome = std::move(ended); });
  pool.getLoop().runUntil([&] { return outcome.has_value(); });
  if (outcome->result && !outcome->result->error)
    return std::move(outcome->result->output);
  reportTrouble("cannot read the bytecode in '" + path + "': " +
                (outcome->result ? *outcome->result->error
                                 : "MLIR's reader " + outcome->failure));
  return std::nullopt;
}
