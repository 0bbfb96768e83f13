// The socket's decoder. The input is a series of pieces, each led by a byte that holds its length and whether
// silence follows it.

#include <algorithm>

#include "libtracker/autoscoper/request.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  RequestDecoder decoder;
  const auto take_all = [&](bool quiet) {
    while (const std::optional<Request> request = decoder.next(quiet)) {
      require(request->operation <= Operation::kSetVisibility &&
              request->path.size() <= kMaxRequestPathBytes);
    }
  };
  for (std::size_t at = 0; at < size;) {
    const std::uint8_t lead = data[at++];
    const std::size_t length = std::min<std::size_t>(lead / 2, size - at);
    decoder.append(std::string(data + at, data + at + length));
    at += length;
    take_all(false);
    if (lead % 2 == 1 && decoder.patience()) take_all(true);
  }
  // After silence nothing is left waiting, so a client never hangs.
  take_all(true);
  require(!decoder.patience());
  return 0;
}
