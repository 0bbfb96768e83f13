#pragma once

#include <functional>

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Has `work` change all hypotheses, in parts whose `bytes` add up to at most `most_bytes`. With a hypothesis
/// come its others, so those may be in several parts, and take one past the limit. `indices` are the part's
/// places in the whole.
void in_parts(std::span<Hypothesis> hypotheses, std::span<const std::size_t> bytes, std::size_t most_bytes,
              const std::function<void(std::span<Hypothesis> part, std::span<const int> indices)>& work);

}  // namespace bonetrack
