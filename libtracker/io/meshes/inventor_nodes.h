#pragma once

// The grammar that Open Inventor and VRML share. Assimp and VTK read no Inventor, nor VRML 1.

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "libtracker/io/input/text.h"

namespace bonetrack {

/// Names are in lower case.
struct InventorNode {
  std::string type{};
  /// Each word in the node, with the numbers that follow it. A value such as CENTIMETERS is a word too.
  std::map<std::string, std::deque<double>> fields{};
  std::vector<const InventorNode*> children{};  ///< Also those that are a field's value.
};

/// The first is the root, and holds the file's top nodes. A node may be the child of several, but not of
/// itself.
std::vector<std::unique_ptr<InventorNode>> parse_inventor_nodes(const Text& text);

}  // namespace bonetrack
