#pragma once

#include "libtracker/platform/descriptor.h"

namespace bonetrack {

/// Whether the other end of a loopback connection belongs to this process's user. Only Linux tells; elsewhere
/// it is always true.
bool is_own_user(const Descriptor& connection);

}  // namespace bonetrack
