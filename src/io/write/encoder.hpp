// Turns UTF-8 text into another encoding.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cycle_enum::io {

class Encoder {
 public:
  /// `encoding` is a name that iconv knows, or empty for UTF-8. Throws UsageError.
  explicit Encoder(std::string encoding);

  /// One call goes on where the last has ended. `text` has whole characters, and the result holds
  /// until the next call. Throws BadValue for a character that the encoding lacks.
  std::string_view encode(std::string_view text);

 private:
  std::string encoding_;
  std::shared_ptr<void> converter_;
  std::string encoded_;
};

}  // namespace cycle_enum::io
