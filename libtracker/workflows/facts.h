#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace bonetrack {

/// Named values that print as indented text for people, or as a JSON object for programs.
class Facts {
 public:
  Facts& text(const std::string& key, const std::string& value);
  Facts& flag(const std::string& key, bool value);
  Facts& number(const std::string& key, double value);
  Facts& numbers(const std::string& key, const std::vector<double>& values);
  Facts& list(const std::string& key, const std::vector<Facts>& items);

  [[nodiscard]] std::string as_text() const;
  [[nodiscard]] std::string as_json() const;

 private:
  Facts& add(const std::string& key, const std::string& text, nlohmann::ordered_json value);
  [[nodiscard]] nlohmann::ordered_json object() const;

  std::vector<std::string> lines_;
  // By pointer, to spare every command the library's large header.
  std::vector<std::pair<std::string, std::shared_ptr<const nlohmann::ordered_json>>> members_;
};

}  // namespace bonetrack
