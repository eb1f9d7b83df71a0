// The side of a worker process: it runs jobs, one after the other.
#pragma once

#include "Parse/ParsedUnit.h"

namespace bufferlens {

class Worker;

/// A worker is a fork of the server, so a function's address holds in both.
using JobFunction = nlohmann::json (*)(Worker &, const nlohmann::json &job);

/// Each is followed by `size` bytes of MessagePack.
struct JobHeader {
  size_t size = 0;
  JobFunction run = nullptr;
  double timeLimit = 0;
};
struct ReplyHeader {
  enum Kind : uint8_t { Partial, Final, LastWords };
  size_t size = 0;
  Kind kind = Final;
};

/// How much memory a worker may take beyond what the server had.
inline constexpr size_t kWorkerMemoryLimit = size_t{4} << 30;
inline constexpr int kOutOfMemoryExitCode = 99;

class Worker {
public:
  /// Takes over the process, which must just have been forked.
  [[noreturn]] static void serve(int socket, const DialectRegistry &registry);

  const DialectRegistry &getRegistry() const { return registry; }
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
  Worker(int socket, const DialectRegistry &registry)
      : socket(socket), registry(registry) {}
  void runNextJob();
  void send(ReplyHeader::Kind kind, const nlohmann::json &message) const;

  int socket;
  const DialectRegistry &registry;
  std::unique_ptr<MLIRContext> context;
  std::unique_ptr<ParsedUnit> lastParsed;
  size_t bytesSinceRenewal = 0;
};

} // namespace bufferlens
