#include "Lsp/Connection.h"

#include "Support/LLVM.h"

#include "llvm/Support/LSP/Transport.h"

#include <mutex>
#include <sys/eventfd.h>
#include <thread>
#include <unistd.h>

using namespace bufferlens;
namespace lsp = llvm::lsp;

/// Copying a value is recursive, and no message of the protocol comes near.
static constexpr int kMaxJsonDepth = 200;

/// LLVM's reader blocks, so it has a thread, which touches nothing else.
struct Connection::Inbox {
  void fill(lsp::JSONStreamStyle style);

  std::mutex mutex;
  std::vector<json> messages;
  bool hasEnded = false;
  int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
};

static bool isShallow(const json &value, int depth = kMaxJsonDepth) {
  return !value.is_structured() ||
         (depth > 0 && llvm::all_of(value, [&](const json &member) {
            return isShallow(member, depth - 1);
          }));
}

/// Puts U+FFFD, which takes as many columns, for each half of a surrogate pair
/// that is escaped on its own.
static std::string replaceLoneSurrogates(std::string text) {
  constexpr size_t kEscapeSize = 6;
  constexpr unsigned kHigh = 0xD800, kLow = 0xDC00, kHalfMask = 0xFC00;
  auto getHalf = [&](size_t at) {
    StringRef escape = StringRef(text).substr(at, kEscapeSize);
    unsigned unit = 0;
    bool isUnit = escape.consume_front("\\u") && !escape.getAsInteger(16, unit);
    return isUnit ? unit & kHalfMask : 0;
  };
  for (size_t at = text.find('\\'); at != std::string::npos;
       at = text.find('\\', at + 2)) {
    unsigned half = getHalf(at);
    if (half == kHigh && getHalf(at + kEscapeSize) == kLow)
      at += kEscapeSize;
    else if (half == kHigh || half == kLow)
      text.replace(at, kEscapeSize, "\\uFFFD");
  }
  return text;
}

static json parse(const std::string &text) {
  json message = json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!isShallow(message))
    return json::value_t::discarded;
  if (!message.is_discarded())
    return message;
  // Editors pass on text that is not valid Unicode.
  std::string valid = replaceLoneSurrogates(
      llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text));
  return valid == text ? message : parse(valid);
}

void Connection::Inbox::fill(lsp::JSONStreamStyle style) {
  // A stream of its own, since `exit` would wait for the lock of `stdin`.
  lsp::JSONTransportInputOverFile input(fdopen(STDIN_FILENO, "rb"), style);
  for (bool isLast = false; !isLast;) {
    std::string text;
    bool isRead =
        succeeded(input.readMessage(text)) && !StringRef(text).trim().empty();
    isLast = input.isEndOfInput() || input.hasError();
    json message = isRead ? parse(text) : json();
    std::scoped_lock lock(mutex);
    if (isRead)
      messages.push_back(std::move(message));
    hasEnded = isLast;
    eventfd_write(bell, 1);
  }
}

static std::string print(const json &value, bool isPretty) {
  return value.dump(isPretty ? 2 : -1, ' ', false,
                    json::error_handler_t::replace);
}

namespace {
/// Prints only if the log's level asks for it.
struct Logged : llvm::FormatAdapter<const json &> {
  explicit Logged(const json &message) : FormatAdapter(message) {}
  void format(raw_ostream &out, StringRef) override {
    out << print(Item, false);
  }
};
} // namespace

Connection::Connection(EventLoop &loop, ConnectionOptions options,
                       std::function<void(std::vector<json>)> onMessages)
    : options(options), inbox(std::make_shared<Inbox>()) {
  watch = loop.watch(inbox->bell, [this, onMessages = std::move(onMessages)] {
    std::vector<json> messages;
    {
      std::scoped_lock lock(inbox->mutex);
      eventfd_t count = 0;
      eventfd_read(inbox->bell, &count);
      messages.swap(inbox->messages);
      hasEnded = inbox->hasEnded;
    }
    for (const json &message : messages)
      lsp::Logger::debug("<<< {0}", Logged(message));
    onMessages(std::move(messages));
  });
  std::thread(&Inbox::fill, inbox,
              options.isDelimited ? lsp::Delimited : lsp::Standard)
      .detach();
}

bool Connection::isBroken() const { return llvm::outs().has_error(); }

void Connection::send(json message) const {
  message["jsonrpc"] = "2.0";
  std::string text = print(message, options.isPretty);
  lsp::Logger::debug(">>> {0}", text);
  llvm::outs() << "Content-Length: " << text.size() + options.isPretty
               << "\r\n\r\n"
               << text << (options.isPretty ? "\n" : "");
  llvm::outs().flush();
}

void Connection::notify(std::string_view method, json params) {
  json message = {{"method", method}};
  message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::call(std::string_view method, json params,
                      std::function<void(const json &)> onResult) {
  json message = {{"id", ++lastCall}, {"method", method}};
  if (onResult)
    awaitedCalls[lastCall] = std::move(onResult);
  if (!params.is_null())
    message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::receiveAnswer(const json &message) {
  auto call = awaitedCalls.extract(message.value("id", json()));
  if (call && message.value("error", json()).is_null())
    call.mapped()(message.value("result", json()));
}

void Connection::reply(const json &id, json result) {
  json message = {{"id", id}};
  message["result"] = std::move(result);
  send(std::move(message));
}

void Connection::fail(const json &id, ErrorCode code,
                      std::string_view message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}
