// `mlir/convertFromBytecode` and `mlir/convertToBytecode`
#include "Parse/Bytecode.h"
#include "Engine/BytecodeJob.h"
#include "Lsp/Binder.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace bufferlens;

namespace {
struct Converted {
  std::string output;
  BUFFERLENS_WIRE(Converted, output)
};
} // namespace

static void convert(Request &request, const BytecodeJob &job,
                    Reply<Converted> reply) {
  bool encodes = job.direction == BytecodeJob::ToBytecode;
  request.keep(request.server.pool.submit(
      job, {.lane = Lane::Requested},
      [=, &request](const Outcome<BytecodeJob::Result> &outcome) {
        if (!outcome.result)
          return request.fail(ErrorCode::RequestFailed,
                              "the conversion " + outcome.failure);
        const auto &[output, error] = *outcome.result;
        if (error)
          return request.fail(ErrorCode::RequestFailed, *error);
        reply({encodes ? llvm::encodeBase64(output) : output});
      }));
}

static void convertFromBytecode(Request &request,
                                const wire::DocumentId &params,
                                Reply<Converted> reply) {
  const std::string &uri = params.uri;
  auto refuse = [&](const Twine &reason) {
    request.fail(ErrorCode::RequestFailed,
                 "cannot read '" + uri + "': " + reason);
  };
  std::string path = toPath(uri);
  llvm::sys::fs::file_status status;
  if (std::error_code error = llvm::sys::fs::status(path, status))
    return refuse(error.message());
  // Reading a pipe or a device could stall the server.
  if (!is_regular_file(status) || status.getSize() > kMaxFileSize)
    return refuse("it is no file of up to " + Twine(kMaxFileSize >> 30) +
                  " GiB");
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse(file.getError().message());
  StringRef bytes = (*file)->getBuffer();
  if (!isBytecode(bytes))
    return refuse("it is not MLIR bytecode");
  convert(request, {BytecodeJob::ToTextWithLocations, bytes.str()}, reply);
}

static void convertToBytecode(Request &request, const wire::DocumentId &params,
                              Reply<Converted> reply) {
  const std::string &uri = params.uri;
  auto found = request.server.documents.find(uri);
  if (found == request.server.documents.end())
    return request.fail(ErrorCode::RequestFailed, "'" + uri + "' is not open");
  const Document &document = found->second.getCheck()->getDocument();
  if (document.getOutline().splits.size() > 1)
    return request.fail(ErrorCode::RequestFailed,
                        "bytecode holds one module, so remove each '// -----'");
  std::string path = toPath(uri);
  convert(request,
          {BytecodeJob::ToBytecode, document.getText().str(),
           path.empty() ? uri : path},
          reply);
}

void bufferlens::addBytecode(Binder &binder) {
  binder.on("mlir/convertFromBytecode", convertFromBytecode);
  binder.on("mlir/convertToBytecode", convertToBytecode);
}
