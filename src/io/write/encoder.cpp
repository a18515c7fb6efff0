#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/write/encoder.hpp>

#include <fmt/core.h>
#include <iconv.h>

#include <cstdint>
#include <utility>

namespace cycle_enum::io {

Encoder::Encoder(std::string encoding) : encoding_(std::move(encoding)) {
  if (encoding_.empty()) return;
  iconv_t converter = iconv_open(encoding_.c_str(), "UTF-8");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw UsageError(fmt::format("iconv cannot write the encoding {}", excerpt(encoding_)));
  converter_ = {converter, iconv_close};
}

std::string_view Encoder::encode(std::string_view text) {
  if (!converter_) return text;
  // Room for UTF-32, and for a byte-order mark or a change of character set.
  encoded_.resize(4 * text.size() + 16);
  char* in = const_cast<char*>(text.data());
  char* out = encoded_.data();
  std::size_t in_left = text.size();
  std::size_t out_left = encoded_.size();
  // iconv also counts the characters that it has replaced by similar ones.
  if (iconv(converter_.get(), &in, &in_left, &out, &out_left) != 0)
    throw BadValue(fmt::format("{} has a character that {} lacks", excerpt(text), encoding_));
  return {encoded_.data(), out};
}

}  // namespace cycle_enum::io
