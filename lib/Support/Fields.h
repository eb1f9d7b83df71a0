// Lets plain structs travel between the server and its workers.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

/// Names, inside a struct, the fields that are sent. Unlike the library's own
/// macro it gives templates, which cost compile time only where they are used.
#define BUFFERLENS_FIELDS(Type, ...)                                           \
  template <typename Json>                                                     \
  friend void to_json(Json &nlohmann_json_j, const Type &nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  template <typename Json>                                                     \
  friend void from_json(const Json &nlohmann_json_j, Type &nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void to_json(json &out, const std::optional<T> &value) {
    if (value)
      out = *value;
  }
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void from_json(const json &in, std::optional<T> &value) {
    if (!in.is_null())
      value = in.get<T>();
  }
};
