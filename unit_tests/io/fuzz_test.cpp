// A short, seeded run of the fuzz target.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <random>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

TEST(Fuzz, DamagedFilesAreReadSoundlyOrRefused) {
  const std::array<std::string, 9> samples = {
      "# src dst time\n1 2 10\n2 007 1.5e1\n-3 1 20\n",
      "Title\nfrom,to,time\n\"a,\"\"b\",c,2024-01-31T10:00:00.5+01:00\nc,=d,31/01/2024 5:30 PM\n",
      "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.5\n3 1 1\n",
      "% asym signed\n1\t2\t4\t1289241911.72836\n",
      "#,:START_ID,:END_ID,memo\r\n#1,a,b,5\" pipe\r\n#2,b,a,\"x\ny\"\r\n",
      ",a,b\na,0,1\nb,1,0\n",
      "3 3\n(a): b c\n#b c\nc -> a;\n",
      "- a b 5\n+ b a 2024-01-31 10:00\ncommit\n",
      R"({"complete":true,"histogram":{"2":1,"3":"4"},"total":5})"};
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    std::string text = samples[random() % samples.size()];
    for (auto edits = random() % 4; edits > 0; --edits) {
      const std::string& donor = samples[random() % samples.size()];
      const std::string piece = donor.substr(random() % donor.size(), 2);
      text.replace(random() % text.size(), round % 4, piece);
    }
    ASSERT_NO_THROW(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()))
        << text;
  }
}

}  // namespace
