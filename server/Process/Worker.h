// The side of a worker process: it runs jobs, one after the other.
#pragma once

#include "Parse/ParsedUnit.h"

namespace bufferlens {

/// Followed by the job's name, and then `size` bytes of MessagePack.
struct JobHeader {
  size_t nameSize = 0;
  size_t size = 0;
  double timeLimit = 0;
};
/// Followed by `size` bytes of MessagePack.
struct ReplyHeader {
  enum Kind : uint8_t { Partial, Final, FatalError };
  size_t size = 0;
  Kind kind = Final;
};

/// How much memory a worker may take beyond what the server had.
inline constexpr size_t kWorkerMemoryLimit = size_t{4} << 30;
inline constexpr int kOutOfMemoryExitCode = 99;

/// What every worker parses with.
struct WorkerSetup {
  const DialectRegistry &registry;
  ParsedUnit::IsExplained isExplained = nullptr;
};

class Worker {
public:
  /// Takes over the process, which must just have been forked.
  [[noreturn]] static void serve(int socket, const WorkerSetup &setup,
                                 bool isSandboxed);

  const DialectRegistry &getRegistry() const { return setup.registry; }
  /// Shared by jobs, and renewed between them now and then.
  MLIRContext &getContext();
  /// Valid until the next call. Jobs must not change it, since requests in a
  /// row about one text share the parse.
  const ParsedUnit &parse(const UnitSource &source);
  /// Reaches the server even if the job crashes afterwards.
  void sendPartial(const nlohmann::json &message) const {
    send(ReplyHeader::Partial, message);
  }

private:
  Worker(int socket, const WorkerSetup &setup) : socket(socket), setup(setup) {}
  void runNextJob();
  void send(ReplyHeader::Kind kind, const nlohmann::json &message) const;

  int socket;
  WorkerSetup setup;
  std::unique_ptr<MLIRContext> context;
  std::unique_ptr<ParsedUnit> lastParsed;
  size_t bytesSinceRenewal = 0;
};

} // namespace bufferlens
