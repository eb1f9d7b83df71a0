// Prints findings in the formats of `bufferlens check`.
#pragma once

#include "Support/Finding.h"
#include "Syntax/Document.h"

namespace bufferlens {

class Reporter {
public:
  virtual ~Reporter() = default;
  virtual void addFile(StringRef path, const Document &document,
                       ArrayRef<Finding> findings) = 0;
  virtual void finish() {}
};

std::unique_ptr<Reporter> createTextReporter(raw_ostream &out);
std::unique_ptr<Reporter> createJsonReporter(raw_ostream &out);
std::unique_ptr<Reporter> createSarifReporter(raw_ostream &out);
std::unique_ptr<Reporter> createGithubReporter(raw_ostream &out);
std::unique_ptr<Reporter> createStatisticsReporter(raw_ostream &out,
                                                   bool asJson);

nlohmann::ordered_json describeAsJson(StringRef path, const Document &document,
                                      const Finding &finding);

/// The first column is aligned right, and the others left.
void printTable(raw_ostream &out, ArrayRef<std::vector<std::string>> rows);

/// Counted from 1, in UTF-16 units, and without a byte order mark.
LineColumn getUserPosition(const Document &document, size_t offset);

} // namespace bufferlens
