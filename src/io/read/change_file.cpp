#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/read/change_file.hpp>
#include <cycle_enum/io/read/column_names.hpp>
#include <cycle_enum/io/read/sample.hpp>
#include <cycle_enum/io/read/text_source.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace cycle_enum::io {
namespace {

/// Whatever follows the sign separates the fields.
char separator_of(std::string_view line) {
  const std::size_t at = line.find_first_of(" \t,;|");
  const bool spaced = at == std::string_view::npos ||
                      (line[at] == '\t' && line.find('\t', at + 1) == std::string_view::npos);
  return spaced ? blanks : line[at];
}

Decimal parse_time(std::string_view text, TimeFormat& format) {
  if (!format.settled)
    format.dates =
        is_date(text) && (format.date_order == DateOrder::year_first || !parse_decimal(text));
  const Decimal time = format.parse(text);
  format.settled = true;
  return time;
}

[[noreturn]] void refuse_shape(bool timed, ChangeFields fields) {
  throw BadValue(fmt::format(
      "expected '+ SOURCE TARGET{0}{1}{2}', '- SOURCE TARGET{0}{1}{2}' or 'commit'",
      timed ? " TIME" : "", fields.amount ? " AMOUNT" : "", fields.kind ? " KIND" : ""));
}

Change to_change(const Record& record, char separator, TimeFormat* times, ChangeFields fields) {
  const std::size_t extras = (fields.amount ? 1 : 0) + (fields.kind ? 1 : 0);
  // Simple mode takes a timed mode's changes too, but a word there is part of an unquoted name.
  const bool has_time = times != nullptr || !record[3 + extras].empty();
  const bool stray = times == nullptr && has_time && !is_value(record[3]);
  const std::size_t first_extra = has_time ? 4 : 3;
  const std::size_t end = first_extra + extras;
  const bool has_sign = record[0] == "+" || record[0] == "-";
  if (!has_sign || record[1].empty() || record[2].empty() || !record[end].empty() || stray ||
      (extras > 0 && record.fields.size() < end)) {
    refuse_shape(times != nullptr, fields);
  }
  if (separator == blanks) {
    check_id_between_blanks(record, 1);
    check_id_between_blanks(record, 2);
  }
  return {.insertion = record[0] == "+",
          .source = std::string(record[1]),
          .target = std::string(record[2]),
          .time = times != nullptr ? parse_time(record[3], *times) : Decimal(),
          .amount = fields.amount ? parse_amount(record[first_extra]) : 0,
          .kind = std::string(fields.kind ? record[end - 1] : ""),
          .line = record.line,
          .text = std::string(record.text)};
}

}  // namespace

// Without O_NONBLOCK, opening a named pipe would wait for its writer, and hear no stop.
ChangeFile::ChangeFile(const std::string& path, int stop_descriptor)
    : name_(display_name(path)),
      descriptor_(path == "-" ? dup(STDIN_FILENO)
                              : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
      stop_descriptor_(stop_descriptor) {
  if (descriptor_ < 0) throw system_error("open", name_);
}

ChangeFile::~ChangeFile() { close(descriptor_); }

void ChangeFile::read_more() {
  std::array<pollfd, 2> awaited = {{{descriptor_, POLLIN, 0}, {stop_descriptor_, POLLIN, 0}}};
  const bool ready = poll(awaited.data(), awaited.size(), /*timeout=*/-1) > 0;
  stopped_ = awaited[1].revents != 0;
  if (stopped_) return;
  std::array<char, 1 << 16> block;
  const ssize_t count = ready ? read(descriptor_, block.data(), block.size()) : -1;
  if (count < 0 && errno != EINTR && errno != EAGAIN) throw system_error("read", name_);
  if (count > 0) text_.append(block.data(), static_cast<std::size_t>(count));
  at_end_ = count == 0;
  if (at_end_ && !text_.empty()) text_ += '\n';
}

bool ChangeFile::next_line(std::string& line) {
  std::size_t end = text_.find_first_of("\r\n", taken_);
  while (end == std::string::npos) {
    if (at_end_ || stopped_) return false;
    const std::size_t searched = text_.erase(0, std::exchange(taken_, 0)).size();
    read_more();
    end = text_.find_first_of("\r\n", searched);
  }
  // The LF of a CRLF may come in a later read, which must not be waited for.
  const bool completes_crlf = after_cr_ && end == taken_ && text_[end] == '\n';
  after_cr_ = text_[end] == '\r';
  line.assign(text_, taken_, end - taken_) += '\n';
  taken_ = end + 1;
  return !completes_crlf || next_line(line);
}

std::optional<Batch> ChangeFile::next(TimeFormat* times, ChangeFields fields) {
  Batch batch;
  bool committed = false;
  Record record;
  for (std::string line; !committed && next_line(line);) {
    if (line.find('\0') != std::string::npos) {
      throw FileError(name_ + " is not UTF-8 text; pipe a compressed file into --changes -");
    }
    const char separator = separator_of(trimmed(line));
    RecordReader reader({line, ++line_}, separator);
    try {
      if (!reader.next(record) || record.is_comment()) continue;
      if (find_non_text(line) != std::string::npos)
        throw BadValue("changes must be UTF-8 text, whatever the graph's --encoding");
      committed =
          normalized(record[0]) == "commit" && (record[1].empty() || record[1].starts_with('#'));
      if (!committed) batch.changes.push_back(to_change(record, separator, times, fields));
    } catch (const BadValue& error) {
      if (!batch.error) batch.error = error_at(name_, line_, record.text, error.what()).what();
    }
  }
  if (stopped_) return std::nullopt;
  const bool is_first = !std::exchange(any_batch_, true);
  if (committed || is_first || batch.error || !batch.changes.empty()) return batch;
  return std::nullopt;
}

}  // namespace cycle_enum::io
