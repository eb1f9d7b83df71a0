// Lets plain structs travel between the server and its workers.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

/// Names, inside a struct, the fields that are sent.
#define BUFFERLENS_FIELDS NLOHMANN_DEFINE_TYPE_INTRUSIVE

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
