#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>

#include <fmt/core.h>

#include <bit>
#include <optional>

namespace cycle_enum::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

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

bool is_word_byte(char c) { return is_digit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'z'); }

inline std::size_t end_of_word(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && !is_blank(text[end])) ++end;
  return end;
}

/// The length of the first word, with the clock time and the zone that follow if it is a day.
std::size_t end_of_word_or_date(std::string_view line) {
  std::size_t end = end_of_word(line);
  if (!looks_like_day(line.substr(0, end))) return end;
  for (auto* belongs = looks_like_clock;; belongs = looks_like_clock_suffix) {
    const std::string_view rest = trimmed(line.substr(end));
    const std::string_view word = rest.substr(0, end_of_word(rest));
    if (!belongs(word)) return end;
    end = static_cast<std::size_t>(word.end() - line.begin());
  }
}

/// As in "1 2 30 # late". The first two fields are ids, whatever they begin with.
bool is_remark(std::string_view rest, std::size_t column) {
  return rest[0] == '#' && (column > 2 || (column == 2 && is_blank(rest[1])));
}

/// As "+-----+-----+" in a table that was drawn for the screen.
inline bool is_rule(std::string_view line) {
  const auto draws = [](char c) {
    return c == '-' || c == '=' || c == '+' || c == '|' || c == ':' || c == ' ';
  };
  return std::ranges::all_of(line, draws) && (line.find("---") != npos || line.find("===") != npos);
}

/// Whether a quote after `before` is the first thing in its field.
bool ends_at_field(std::string_view before, const Separator& separator) {
  for (; !before.empty() && !before.ends_with('\n'); before.remove_suffix(1)) {
    if (before.ends_with(separator.text)) return true;
    if (!is_blank(before.back())) return false;
    if (separator.is(blanks)) return true;
  }
  return true;
}

}  // namespace

std::string parse_separator(std::string_view flag, std::string_view text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "whitespace" || text == "space") return {blanks};
  const auto begins_character = [](char c) { return (c & 0xC0) != 0x80; };
  if (std::ranges::count_if(text, begins_character) == 1 && text.find_first_of("\"\r\n") == npos)
    return std::string(text);
  throw UsageError(
      fmt::format("{}: {} is not one character, tab or whitespace", flag, excerpt(text)));
}

bool is_marked_word(std::string_view line) {
  const std::size_t after = line.find_first_not_of("#%");
  return after > 0 && after != npos && line[after] != ' ';
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

Lines Lines::from(std::int64_t line) const {
  Lines rest = *this;
  for (; rest.first_line < line && !rest.text.empty(); ++rest.first_line)
    rest.text.remove_prefix(rest.text.find('\n') + 1);
  return rest;
}

// Only the last few quotes need a look. An even run of them changes nothing. An odd run within a
// field either closes it or is a stray one, as in 5" pipe: either way what follows is outside
// quotes. After the last of those, the odd runs open and close fields by turns.
std::size_t whole_records(std::string_view lines, const Separator& separator) {
  while (lines.find('"') != npos) {
    bool inside = false;
    std::string_view before_opening;
    for (std::string_view before = lines;;) {
      const std::size_t end = before.rfind('"') + 1;
      if (end == 0) break;
      before = before.substr(0, before.find_last_not_of('"', end - 1) + 1);
      if ((end - before.size()) % 2 == 0) continue;
      if (!ends_at_field(before, separator)) break;
      inside = !inside;
      before_opening = before;
    }
    if (!inside) break;
    lines = before_opening.substr(0, before_opening.rfind('\n') + 1);
  }
  return lines.size();
}

void check_id_between_blanks(const Record& record, std::size_t column) {
  const std::string_view id = record[column];
  if (!is_digit(id.front()) && is_word_byte(id.front()) && is_word_byte(id.back())) return;
  const auto separates = [](char c) { return c == ',' || c == ';' || c == '|'; };
  const bool has_separator =
      separates(id.front()) || separates(id.back()) ||
      (std::ranges::all_of(id, [&](char c) { return is_digit(c) || separates(c); }) &&
       std::ranges::any_of(id, separates));
  const bool is_arrow = (id.size() >= 2 && id.find_first_not_of("<-=>") == npos) || id == "→";
  if (record.is_quoted(column) || (!has_separator && !is_arrow)) return;
  throw BadValue(fmt::format(
      "the line mixes separators: use one throughout or, if {} is an id, put it in quotes",
      excerpt(id)));
}

RecordReader::RecordReader(Lines lines, Separator separator, Comments comments)
    : rest_(lines.text),
      separator_(std::move(separator)),
      comments_(comments),
      line_(lines.first_line - 1) {}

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

bool RecordReader::is_comment(std::string_view line) const {
  if (comments_ == Comments::none) return false;
  if (!is_marked(line)) return is_rule(line);
  return comments_ == Comments::all || !is_marked_word(line) || find_separator(line) == line.size();
}

bool RecordReader::next(Record& record) {
  while (!rest_.empty()) {
    // On any line, because files are joined with cat.
    const std::string_view line = without_byte_order_mark(take_line());
    record.fields.clear();
    record.quoted = 0;
    record.has_remark = false;
    record.line = line_;
    record.text = trimmed(line);
    if (record.text.empty()) continue;
    if (is_comment(record.text)) return true;

    split(line, record);
    if (line_ > record.line) check_for_swallowed_rows(record);
    if (!std::ranges::all_of(record.fields, &std::string_view::empty)) return true;
  }
  return false;
}

bool RecordReader::next_numbers(std::span<ShortNumber> numbers, Record& record) {
  // Digits are read a word at a time, which must not pass the end.
  if (rest_.size() < (numbers.size() + 1) * ShortNumber::most_bytes_read) return false;
  const char separator = separator_.text[0];
  const char* at = rest_.data();
  for (ShortNumber& number : numbers) {
    if (&number != numbers.data()) {
      if (*at != separator && (separator != blanks || *at != '\t')) return false;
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

/// Returns the line's length if it has no separator.
inline std::size_t RecordReader::find_separator(std::string_view line) const {
  if (separator_.is(blanks)) return end_of_word(line);
  const std::string& text = separator_.text;
  return std::min(text.size() == 1 ? line.find(text[0]) : line.find(text), line.size());
}

inline void RecordReader::skip_padding(std::string_view& line) const {
  while (!line.empty() && is_blank(line[0]) && !(line[0] == '\t' && separator_.is('\t')))
    line.remove_prefix(1);
}

void RecordReader::split(std::string_view line, Record& record) {
  const bool at_blanks = separator_.is(blanks);
  auto& fields = record.fields;
  while (true) {
    skip_padding(line);
    if (at_blanks && (line.empty() || (record.has_remark = is_remark(line, fields.size())))) return;
    if (line.starts_with('"')) {
      record.quoted |= std::uint64_t{1} << std::min<std::size_t>(fields.size(), 63);
      fields.push_back(take_quoted(line));
    } else {
      const std::size_t end = at_blanks ? end_of_word_or_date(line) : find_separator(line);
      fields.push_back(trimmed({line.data(), end}));
      line.remove_prefix(end);
    }
    if (line.empty()) return;
    if (!at_blanks) line.remove_prefix(separator_.text.size());
  }
}

/// `line` begins with a quote. It becomes the rest of the line on which the field ends, from the
/// next separator on.
std::string_view RecordReader::take_quoted(std::string_view& line) {
  const char* const begin = line.data() + 1;
  bool has_doubled_quotes = false;
  for (line.remove_prefix(1);; line.remove_prefix(1), has_doubled_quotes = true) {
    std::size_t quote = 0;
    while ((quote = line.find('"')) == npos) {
      if (keeps_to_lines_) throw BadValue("a quoted field is not closed on its line");
      if (rest_.empty()) throw BadValue("a quoted field is never closed");
      line = take_line();
    }
    line.remove_prefix(quote + 1);
    if (!line.starts_with('"')) break;
  }
  const std::string_view field = trimmed({begin, line.data() - 1});
  if (!separator_.is(blanks)) skip_padding(line);
  if (find_separator(line) != 0) {
    throw BadValue(
        "a quote is out of place: put the whole field in quotes, and double each quote inside it");
  }
  if (!has_doubled_quotes) return field;
  std::string single;
  for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) single += field[i];
  return keep(single);
}

/// A program that knows nothing of quotes may write one at the start of a field, and another some
/// rows later. That shows: no other field is in quotes, and each of the lines is a whole row.
void RecordReader::check_for_swallowed_rows(const Record& record) const {
  if (std::popcount(record.quoted) != 1) return;
  // In a file like "a,b,c", the commas of "Oslo, Norway" are prose.
  const auto space_follows = [](std::string_view rest) { return rest.starts_with(' '); };
  std::optional<bool> spaced;
  std::optional<std::size_t> width;
  for (std::string_view lines(record.text.data(), rest_.data()); !lines.empty();) {
    const std::size_t end = lines.find('\n');
    std::string_view line = lines.substr(0, end);
    lines.remove_prefix(end + 1);
    if (trimmed(line).empty()) continue;
    if (separator_.is(blanks)) line = trimmed(line);
    std::size_t count = 1;
    for (std::size_t at = 0; (at = find_separator(line)) < line.size();) {
      line.remove_prefix(at + separator_.text.size());
      if (separator_.is(blanks)) line = trimmed(line);
      if (!spaced) spaced = space_follows(line);
      if (space_follows(line) == *spaced) ++count;
    }
    if (count < std::max<std::size_t>(record.fields.size(), 2) || count != width.value_or(count))
      return;
    width = count;
  }
  throw BadValue(fmt::format(
      "a quote opens a field that swallows the rows down to line {}. Remove it or, if the field "
      "does span lines, put another field of the row in quotes too",
      line_));
}

}  // namespace cycle_enum::io
