#include "Syntax/SplitMarker.h"

#include "Support/Shell.h"

using namespace bufferlens;

bool bufferlens::isLitComment(StringRef comment) {
  return comment.contains("RUN:") || comment.contains("DEFINE:") ||
         comment.contains("XFAIL:");
}

std::string bufferlens::findSplitMarker(ArrayRef<StringRef> runComments) {
  for (StringRef comment : runComments) {
    StringRef rest = comment.split("-split-input-file=").second;
    std::string marker = StringRef(consumeShellWord(rest)).trim().str();
    if (!marker.empty())
      return marker == "// -----" ? "" : marker;
  }
  return "";
}
