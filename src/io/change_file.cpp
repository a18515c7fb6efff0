#include <cycle_enum/io/change_file.hpp>
#include <cycle_enum/io/column_names.hpp>
#include <cycle_enum/io/text_source.hpp>

#include <iostream>
#include <utility>

namespace cycle_enum::io {
namespace {

/// Whatever follows the sign separates the fields.
char separator_of(std::string_view line) {
  const std::size_t at = line.find_first_of(" \t,;");
  return at == std::string_view::npos ? blanks : line[at];
}

Change to_change(const Record& record, const TimeFormat* times) {
  const bool has_sign = record[0] == "+" || record[0] == "-";
  // Simple mode takes a timed mode's changes too, but a word there is part of an unquoted name.
  const bool fits = record[4].empty() || record[4].starts_with('#') || record[3].starts_with('#');
  const bool stray = times == nullptr && !record[3].empty() && !record[3].starts_with('#') &&
                     !parse_decimal(record[3]) && !is_date(record[3]);
  if (!has_sign || record[1].empty() || record[2].empty() || !fits || stray) {
    throw BadValue(std::string("expected + or -, a source") +
                   (times != nullptr ? ", a target and a time" : " and a target") + "; or commit");
  }
  return {.insertion = record[0] == "+",
          .source = std::string(record[1]),
          .target = std::string(record[2]),
          .time = times != nullptr ? times->parse(record[3]) : Decimal(),
          .line = record.line,
          .text = std::string(record.text)};
}

}  // namespace

ChangeFile::ChangeFile(const std::string& path)
    : name_(display_name(path)), stream_(path == "-" ? std::cin : file_) {
  if (path == "-") return;
  file_.open(path);
  if (!file_) throw system_error("open", name_);
}

std::optional<Batch> ChangeFile::next(const TimeFormat* times) {
  Batch batch;
  bool committed = false;
  Record record;
  for (std::string line; !committed && std::getline(stream_, line);) {
    if (line.find('\0') != std::string::npos) {
      throw FileError(name_ + " is not UTF-8 text; pipe a compressed file into --changes -");
    }
    line += '\n';
    RecordReader reader(line, separator_of(trimmed(line)), ++line_);
    try {
      if (!reader.next(record) || record.is_comment()) continue;
      committed =
          normalized(record[0]) == "commit" && (record[1].empty() || record[1].starts_with('#'));
      if (!committed) batch.changes.push_back(to_change(record, times));
    } catch (const BadValue& error) {
      if (!batch.error) batch.error = error_at(name_, line_, record.text, error.what()).what();
    }
  }
  if (stream_.bad()) throw system_error("read", name_);
  const bool is_first = !std::exchange(any_batch_, true);
  if (committed || is_first || batch.error || !batch.changes.empty()) return batch;
  return std::nullopt;
}

}  // namespace cycle_enum::io
