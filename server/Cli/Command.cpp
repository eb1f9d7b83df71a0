#include "Cli/Command.h"

#include "Parse/Bytecode.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace bufferlens;

llvm::cl::OptionCategory &bufferlens::getFlagCategory() {
  static llvm::cl::OptionCategory category("Bufferlens options");
  return category;
}

int bufferlens::reportTrouble(const Twine &message) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), "bufferlens") << message << "\n";
  return kExitTrouble;
}

llvm::ErrorOr<StringRef> bufferlens::readStdin() {
  static const auto buffer = llvm::MemoryBuffer::getSTDIN();
  if (!buffer)
    return buffer.getError();
  return (*buffer)->getBuffer();
}

static llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
openInput(StringRef path) {
  // Not mapped, since the file may be saved, and so cut short, meanwhile.
  if (path != "-")
    return llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/true,
                                       /*IsVolatile=*/true);
  llvm::ErrorOr<StringRef> text = readStdin();
  if (!text)
    return text.getError();
  return llvm::MemoryBuffer::getMemBuffer(*text);
}

std::optional<std::string> bufferlens::readInput(StringRef path) {
  auto refuse = [&](const Twine &reason) {
    reportTrouble("cannot read '" + path + "': " + reason);
    return std::nullopt;
  };
  std::string tooLarge =
      "it is larger than " + std::to_string(kMaxFileSize >> 30) + " GiB";
  if (uint64_t size = 0;
      !llvm::sys::fs::file_size(path, size) && size > kMaxFileSize)
    return refuse(tooLarge);
  auto file = openInput(path);
  if (!file)
    return refuse(file.getError().message());
  StringRef text = (*file)->getBuffer();
  if (text.size() > kMaxFileSize)
    return refuse(tooLarge);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return refuse("it is UTF-16, and MLIR reads only UTF-8");
  if (text.contains('\r') && !text.contains('\n') && !isBytecode(text))
    return refuse("its lines end in a lone CR; save it with LF or CRLF");
  return text.str();
}
