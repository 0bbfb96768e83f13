#include "libtracker/io/images/lzw.h"

#include <gmock/gmock.h>

#include "libtracker/base/random.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/io/images/tiff_file.h"
#include "tests/support/files.h"

namespace bonetrack::test {
namespace {

std::vector<std::uint8_t> decoded(const std::vector<int>& codes, std::size_t bytes) {
  LzwDecoder decoder;
  const std::span<std::uint8_t> input = decoder.input((9 * codes.size() + 7) / 8);
  for (std::size_t bit = 0; bit < 9 * codes.size(); ++bit)
    input[bit / 8] |= static_cast<std::uint8_t>((codes[bit / 9] >> (8 - bit % 9) & 1) << (7 - bit % 8));
  const std::span<const std::uint8_t> output = decoder.decode(bytes);
  return {output.begin(), output.end()};
}

TEST(Lzw, ACodeMayStandForTheStringThatItEnds) {
  EXPECT_THAT(decoded({256, 7, 258, 8, 8, 258, 6, 6, 257}, 9),
              testing::ElementsAre(7, 7, 7, 8, 8, 7, 7, 6, 6));
}

TEST(Lzw, DamageGivesNothing) {
  EXPECT_THAT(decoded({256, 7, 259, 8}, 3), testing::IsEmpty());
  EXPECT_THAT(decoded({256, 7, 257, 8, 8}, 3), testing::IsEmpty());
  EXPECT_THAT(decoded({256, 7, 8}, 3), testing::IsEmpty());
  EXPECT_THAT(decoded({7, 8, 9}, 3), testing::IsEmpty());
}

TEST(Lzw, NoiseAndEvenAreasComeBackAsLibtiffWroteThem) {
  const TemporaryFolder folder;
  Random random(1);
  for (const int bytes_per_sample : {1, 2}) {
    Frame frame{701, 400, bytes_per_sample, bytes_per_sample == 1 ? 255 : 65535};
    frame.bytes.resize(std::size_t{701} * 400 * bytes_per_sample, 9);
    for (std::size_t i = frame.bytes.size() / 2; i < frame.bytes.size(); ++i)
      frame.bytes[i] = static_cast<std::uint8_t>(random.bits() % (i / 5000 % 2 == 0 ? 3 : 256));
    write_frame(folder / "frame.tif", frame);
    EXPECT_EQ(TiffReader(folder / "frame.tif").read(Pixels::kDecode).bytes, frame.bytes);
  }
}

}  // namespace
}  // namespace bonetrack::test
