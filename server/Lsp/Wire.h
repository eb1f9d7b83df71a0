// Gives a struct its form in LSP's JSON.
//
// Unlike in the workers' format, the names of fields are public, and a field
// may be missing: a `std::optional` is read from nothing or null, and is left
// out if empty. Reading a malformed value throws a `json::exception`, which the
// server answers with `InvalidParams`.
#pragma once

#include "Support/Fields.h"

#include <variant>

#define BUFFERLENS_WIRE_WRITE(field) wire::write(out, #field, value.field);
#define BUFFERLENS_WIRE_READ(field) wire::read(in, #field, value.field);

/// Names, inside a struct, all its fields.
#define BUFFERLENS_WIRE(Type, ...)                                             \
  template <typename Json>                                                     \
  friend void to_json(Json &out, const Type &value) {                          \
    out = Json::object();                                                      \
    NLOHMANN_JSON_EXPAND(                                                      \
        NLOHMANN_JSON_PASTE(BUFFERLENS_WIRE_WRITE, __VA_ARGS__))               \
  }                                                                            \
  template <typename Json>                                                     \
  friend void from_json(const Json &in, Type &value) {                         \
    NLOHMANN_JSON_EXPAND(                                                      \
        NLOHMANN_JSON_PASTE(BUFFERLENS_WIRE_READ, __VA_ARGS__))                \
  }

/// LSP's `A | B`, as a result.
template <typename... Ts>
struct nlohmann::adl_serializer<std::variant<Ts...>> {
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void to_json(json &out, const std::variant<Ts...> &value) {
    std::visit([&](const auto &chosen) { out = chosen; }, value);
  }
};

namespace bufferlens {
using nlohmann::json;
} // namespace bufferlens

namespace bufferlens::wire {

/// A field that is sent as null if it is empty.
template <typename T>
struct Nullable {
  std::optional<T> value;
};

template <typename T>
void write(json &object, const char *name, const T &field) {
  object[name] = field;
}
template <typename T>
void write(json &object, const char *name, const std::optional<T> &field) {
  if (field)
    object[name] = *field;
}
template <typename T>
void write(json &object, const char *name, const Nullable<T> &field) {
  object[name] = field.value;
}

template <typename T>
void read(const json &object, const char *name, T &field) {
  object.at(name).get_to(field);
}
template <typename T>
void read(const json &object, const char *name, std::optional<T> &field) {
  if (auto found = object.find(name);
      found != object.end() && !found->is_null())
    field = found->template get<T>();
}
/// LSP's `LSPAny`, which is null if it is missing.
inline void read(const json &object, const char *name, json &field) {
  if (auto found = object.find(name); found != object.end())
    field = *found;
}

} // namespace bufferlens::wire
