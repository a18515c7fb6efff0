#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <csv.h>

#include <algorithm>
#include <string>

namespace cycle_enum::io {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

void split(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  if (separator == blanks) {
    while (!(line = trimmed(line)).empty()) {
      const auto size = std::ranges::find_if(line, is_blank) - line.begin();
      fields.push_back(line.substr(0, static_cast<std::size_t>(size)));
      line.remove_prefix(fields.back().size());
    }
    return;
  }
  for (std::size_t begin = 0; begin <= line.size();) {
    const std::size_t end = std::min(line.find(separator, begin), line.size());
    fields.push_back(trimmed(line.substr(begin, end - begin)));
    begin = end + 1;
  }
}

/// False if the quotes may do more than wrap the field.
bool take_off_quotes(std::string_view& field) {
  const bool wrapped = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  if (wrapped) field = trimmed(field.substr(1, field.size() - 2));
  return field.find('"') == std::string_view::npos;
}

/// As in "1 2 30 # late". The first two fields are ids, whatever they begin with.
void drop_remark(std::vector<std::string_view>& fields) {
  for (std::size_t i = 2; i < fields.size(); ++i) {
    if (fields[i] == "#" || (fields[i].starts_with('#') && i > 2)) fields.resize(i);
  }
}

bool looks_like_day(std::string_view field) {
  return field.size() >= 6 && is_digit(field.front()) && is_digit(field.back()) &&
         std::ranges::count_if(field, [](char c) { return c == '-' || c == '/' || c == '.'; }) == 2;
}

bool looks_like_clock(std::string_view field) {
  return field.size() >= 4 && is_digit(field[0]) && (field[1] == ':' || field[2] == ':');
}

bool looks_like_clock_suffix(std::string_view field) {
  const bool offset = field.size() >= 5 && (field[0] == '+' || field[0] == '-') &&
                      (field[1] == '0' || field[3] == ':' || field[0] == '+');
  return offset || field == "UTC" || field == "GMT" || field == "AM" || field == "PM";
}

std::shared_ptr<csv_parser> make_csv_parser(char separator) {
  std::shared_ptr<csv_parser> parser(new csv_parser{}, [](csv_parser* p) {
    csv_free(p);
    delete p;
  });
  // A lenient parser would swallow the rows that follow a misplaced quote.
  csv_init(parser.get(), CSV_STRICT | CSV_EMPTY_IS_NULL);
  csv_set_delim(parser.get(), static_cast<unsigned char>(separator));
  return parser;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string parse_separator(std::string_view flag, std::string_view text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "whitespace") return {blanks};
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string_view::npos)
    return std::string(text);
  throw UsageError(std::string(flag) + ": " + excerpt(text) +
                   " is not a character, tab or whitespace");
}

RecordReader::RecordReader(std::string_view text, char separator, std::int64_t first_line)
    : rest_(text), separator_(separator), line_(first_line - 1) {}

std::string_view RecordReader::keep(std::string_view text) {
  char* copy = static_cast<char*>(kept_.allocate(text.size() + 1, 1));
  return {copy, text.copy(copy, text.size())};
}

std::string_view RecordReader::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find('\n') + 1);
  rest_.remove_prefix(line.size());
  ++line_;
  return line;
}

bool RecordReader::next(Record& record) {
  while (!rest_.empty()) {
    std::string_view line = take_line();
    // On any line, because files are joined with cat.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    record.fields.clear();
    record.line = line_;
    record.text = trimmed(line);
    if (record.text.empty()) continue;
    if (is_comment(record.text)) return true;

    split(line, separator_, record.fields);
    if (std::ranges::any_of(record.fields, [](auto field) { return field.starts_with('"'); })) {
      if (!std::ranges::all_of(record.fields, take_off_quotes)) split_quoted(line, record);
    }
    if (separator_ == blanks) {
      drop_remark(record.fields);
      join_date_parts(record);
    }
    if (!std::ranges::all_of(record.fields, &std::string_view::empty)) return true;
  }
  return false;
}

bool RecordReader::next_numbers(std::span<ShortNumber> numbers, Record& record) {
  // Digits are read a word at a time, which must not pass the end.
  if (rest_.size() < (numbers.size() + 1) * ShortNumber::most_bytes_read) return false;
  const char* at = rest_.data();
  for (ShortNumber& number : numbers) {
    if (&number != numbers.data()) {
      if (*at != separator_ && (separator_ != blanks || *at != '\t')) return false;
      ++at;
    }
    if (!number.read(at)) return false;
  }
  const std::string_view text(rest_.data(), at);
  if (*at == '\r') ++at;
  if (*at != '\n') return false;
  rest_.remove_prefix(static_cast<std::size_t>(at + 1 - rest_.data()));
  record.text = text;
  record.line = ++line_;
  return true;
}

void RecordReader::split_quoted(std::string_view line, Record& record) {
  struct Progress {
    RecordReader& reader;
    Record& record;
    bool done = false;
  } progress{*this, record};
  const auto on_field = [](void* text, std::size_t size, void* context) {
    auto& [reader, into, done] = *static_cast<Progress*>(context);
    if (text == nullptr && reader.separator_ == blanks) return;
    into.fields.push_back(reader.keep(trimmed({static_cast<const char*>(text), size})));
  };
  const auto on_end = [](int, void* context) { static_cast<Progress*>(context)->done = true; };

  if (!csv_) csv_ = make_csv_parser(separator_);
  record.fields.clear();
  for (std::string spaced;; line = take_line()) {
    if (separator_ == blanks) {
      spaced = line;
      std::ranges::replace(spaced, '\t', ' ');
      line = spaced;
    }
    if (csv_parse(csv_.get(), line.data(), line.size(), on_field, on_end, &progress) <
        line.size()) {
      csv_.reset();
      throw BadValue(
          "a quote is out of place: put the whole field in quotes, and double each "
          "quote inside it");
    }
    if (progress.done) return;
    if (rest_.empty()) throw BadValue("a quoted field is never closed");
  }
}

void RecordReader::join_date_parts(Record& record) {
  auto& fields = record.fields;
  for (auto day = fields.begin(); day != fields.end() && day + 1 != fields.end(); ++day) {
    if (!looks_like_clock(day[1]) || !looks_like_day(*day)) continue;
    const auto end = std::find_if_not(day + 2, fields.end(), looks_like_clock_suffix);
    std::string joined(*day);
    for (auto part = day + 1; part != end; ++part) joined.append(" ").append(*part);
    *day = keep(joined);
    fields.erase(day + 1, end);
  }
}

}  // namespace cycle_enum::io
