#include "libtracker/io/meshes/inventor_nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/mesh/mesh_builder.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMaxNodesAndFields = 200'000;
/// Those of a closed surface at the limit of triangles, with a little to spare.
constexpr std::size_t kMaxNumbers = 6 * kMaxTriangles;

class Parser {
 public:
  explicit Parser(const Text& text) : text_(&text), rest_(text.content) {}

  std::vector<std::unique_ptr<InventorNode>> parse() && {
    open("", "");
    std::string label;
    for (std::string_view token = next(); !token.empty(); token = next()) {
      if (is_digit(token[0]) || token[0] == '-' || token[0] == '+' || token[0] == '.') {
        add_number(token);
      } else if (token == "}") {
        close();
      } else if (token == "DEF") {
        label = next();
      } else if (token == "USE") {
        use(next());
      } else if (skip_blanks(), rest_.starts_with('{')) {
        rest_.remove_prefix(1);
        open(token, std::exchange(label, ""));
      } else {
        count_name();
        field_ = &open_.back().node->fields[lower_case(token)];
        holds_points_ = lower_case(token) == "point" || lower_case(token) == "vertex";
      }
    }
    if (open_.size() > 1) fail("the file ends inside a node; copy it again");
    return std::move(nodes_);
  }

 private:
  struct OpenNode {
    InventorNode* node;
    std::string label;
  };

  static bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',' || letter == '[' || letter == ']';
  }

  void skip_blanks() {
    while (!rest_.empty() && (is_blank(rest_[0]) || rest_[0] == '#' || rest_[0] == '"')) {
      std::size_t end = rest_[0] == '#' ? rest_.find('\n') : 0;
      if (rest_[0] == '"') {
        for (end = 1; end < rest_.size() && rest_[end] != '"';) end += rest_[end] == '\\' ? 2 : 1;
      }
      rest_.remove_prefix(std::min(end, rest_.size() - 1) + 1);
    }
  }

  /// Empty at the end.
  std::string_view next() {
    skip_blanks();
    const auto ends = [](char letter) {
      return is_blank(letter) || letter == '{' || letter == '}' || letter == '#';
    };
    const std::string_view token =
        rest_.substr(0, std::max<std::size_t>(1, std::ranges::find_if(rest_, ends) - rest_.begin()));
    rest_.remove_prefix(token.size());
    return token;
  }

  void add_number(std::string_view token) {
    if (++numbers_ > kMaxNumbers) fail(fmt::format("it has more than {} numbers; decimate it", kMaxNumbers));
    // Colours are written in hexadecimal.
    if (field_ == nullptr || token.starts_with("0x")) return;
    const std::optional<double> number = parse_number(token);
    if (!number || std::isnan(*number)) fail(excerpt(token) + " is not a number");
    if (holds_points_ && field_->size() % 3 != 0 &&
        open_.back().node->type.find("texture") == std::string::npos)
      check_gap({number_end_, std::to_address(token.begin())});
    field_->push_back(*number);
    number_end_ = std::to_address(token.end());
  }

  /// Commas count as spaces here, so decimal commas would pass for more points. They show as a mix of the two
  /// between the numbers of one point.
  void check_gap(std::string_view gap) {
    bare_comma_ = bare_comma_ || gap == ",";
    bare_space_ = bare_space_ || gap.find(',') == std::string_view::npos;
    if (bare_comma_ && bare_space_)
      fail("its points seem to have decimal commas; export it with decimal points");
  }

  void count_name() {
    if (++names_ > kMaxNodesAndFields)
      fail(fmt::format("it has more than {} nodes and fields; export one surface", kMaxNodesAndFields));
  }

  void open(std::string_view type, std::string label) {
    count_name();
    InventorNode* node = nodes_.emplace_back(std::make_unique<InventorNode>()).get();
    node->type = lower_case(type);
    if (!open_.empty()) open_.back().node->children.push_back(node);
    open_.push_back({node, std::move(label)});
    field_ = nullptr;
  }

  void close() {
    if (open_.size() == 1) fail("a brace closes no node; export the surface again");
    labelled_[open_.back().label] = open_.back().node;
    open_.pop_back();
    field_ = nullptr;
  }

  void use(std::string_view label) {
    count_name();
    const auto found = labelled_.find(std::string(label));
    if (found == labelled_.end()) fail(fmt::format("{} is used before it is defined", excerpt(label)));
    open_.back().node->children.push_back(found->second);
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view seen =
        std::string_view(text_->content).substr(0, text_->content.size() - rest_.size());
    throw InputError(text_->file, static_cast<int>(std::ranges::count(seen, '\n')) + 1, cause);
  }

  const Text* text_;
  std::string_view rest_;
  std::vector<std::unique_ptr<InventorNode>> nodes_;
  std::vector<OpenNode> open_;
  std::map<std::string, const InventorNode*> labelled_;
  std::deque<double>* field_ = nullptr;
  bool holds_points_ = false;
  const char* number_end_ = nullptr;
  bool bare_comma_ = false;
  bool bare_space_ = false;
  std::size_t numbers_ = 0;
  std::size_t names_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<InventorNode>> parse_inventor_nodes(const Text& text) {
  return Parser(text).parse();
}

}  // namespace bonetrack
