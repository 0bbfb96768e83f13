#pragma once

// Checked access to a JSON file: every fault becomes an InputError that names the file and the field.

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// A place in a JsonDocument, which must outlive it.
class JsonValue {
 public:
  JsonValue(const nlohmann::json& value, const std::filesystem::path& file, std::string place)
      : value_(&value), file_(&file), place_(std::move(place)) {}

  /// A member that must be there. Keys match in any case.
  JsonValue operator[](std::string_view key) const;
  /// A member that may be absent or null.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] std::vector<JsonValue> items(std::size_t limit) const;

  [[nodiscard]] double number(double least = -1e12, double greatest = 1e12) const;
  [[nodiscard]] int integer(int least, int greatest) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count, double least = -1e12,
                                            double greatest = 1e12) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;

  /// `cause` follows the name of this place.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const nlohmann::json* value_;
  const std::filesystem::path* file_;
  std::string place_;
};

/// A parsed value takes many times the memory of its text, so this refuses a text with too many, or too deep.
void check_json_shape(const Text& text);

class JsonDocument {
 public:
  explicit JsonDocument(const Text& text);

  [[nodiscard]] JsonValue root() const { return {*root_, file_, ""}; }

 private:
  std::filesystem::path file_;
  std::shared_ptr<const nlohmann::json> root_;
};

}  // namespace bonetrack
