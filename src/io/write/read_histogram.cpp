#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/read/records.hpp>
#include <cycle_enum/io/read/text_source.hpp>
#include <cycle_enum/io/write/report.hpp>
#include <cycle_enum/io/write/report_json.hpp>

#include <fmt/format.h>

#include <utility>

namespace cycle_enum::io {
namespace {

using Json = nlohmann::ordered_json;

Count parse_count(std::string_view text) {
  Count count = 0;
  bool valid = !text.empty();
  for (const char c : text) {
    valid = valid && is_digit(c) && !__builtin_mul_overflow(count, 10, &count) &&
            !__builtin_add_overflow(count, c - '0', &count);
  }
  if (!valid) throw BadValue(excerpt(text) + " is not an exact count");
  return count;
}

void add_row(Histogram& histogram, std::string_view length_text, std::string_view cycles,
             const Report& question) {
  const Count length = parse_count(length_text);
  if (length < Count(question.min_length) || length > Count(question.max_length)) {
    throw BadValue(
        fmt::format("the length {} is outside --min-cycle-length and --max-cycle-length", length));
  }
  if (histogram[static_cast<int>(length)] != 0)
    throw BadValue(fmt::format("the length {} appears twice", length));
  if (length > Count(question.vertices.value_or(max_vertices)) && parse_count(cycles) > 0) {
    throw BadValue(fmt::format("the length {} is more than the graph has vertices", length));
  }
  histogram.add(static_cast<int>(length), parse_count(cycles));
}

void check_total(const Histogram& histogram, std::string_view total) {
  if (parse_count(total) != histogram.total())
    throw BadValue("the total is not the sum of the counts");
}

/// Whether `json` records `wanted`'s question and graph in full. Throws if it has another question.
bool is_own(Json json, const Json& wanted) {
  // Version 1.0 had no rules, filters or undirected cycles, and did not record their absence.
  const Json defaults = to_json(Report());
  for (const char* key : {"amount_ratio", "max_gap", "max_gap_exact", "ties", "same", "min_amount",
                          "exclude", "undirected"}) {
    if (!json.contains(key)) json[key] = defaults.at(key);
  }
  // With times, an undirected row is two events.
  if (wanted.at("mode") != "simple") json["undirected"] = wanted.at("undirected");
  const auto same = [&](const char* key) {
    const Json::json_pointer at(key);
    return json.contains(at) && wanted.contains(at) && json.at(at) == wanted.at(at);
  };
  bool own = same("/input/fingerprint");
  for (const std::string key :
       {"mode", "time_window_exact", "min_cycle_length", "max_cycle_length", "through", "distinct",
        "undirected", "amount_ratio", "max_gap_exact", "ties", "same", "min_amount", "exclude",
        "shard"}) {
    if (same(('/' + key).c_str())) continue;
    own = false;
    if (!json.contains(key)) continue;
    // One span is rounded to other digits once the graph's finest time has gone.
    if (key.ends_with("_exact") && same(('/' + key.substr(0, key.rfind('_'))).c_str())) continue;
    // One column has a name and a number.
    if (key == "same" && json.at(key).is_string() && wanted.at(key).is_string()) continue;
    throw BadValue(fmt::format("it is for another question: its {} is {}, and this run's is {}",
                               key, json.at(key).dump(), wanted.at(key).dump()));
  }
  return own;
}

StoredHistogram from_json(std::string_view text, const Report& question) {
  Json json = Json::parse(text, nullptr, false);
  // Of an update's stream, the last batch that was applied.
  while (json.is_discarded() || json.contains("refused")) {
    if ((text = trimmed(text)).empty()) throw BadValue("it holds no histogram");
    const std::size_t line = text.rfind('\n') + 1;
    json = Json::parse(text.substr(line));
    text = text.substr(0, line);
  }
  if (json.is_array()) throw BadValue("it has several windows");
  if (json.contains("estimates")) throw BadValue("it is an estimate");
  if (!json.value("complete", true)) throw BadValue("its run was cut short");
  const bool own = is_own(json, to_json(question));
  const auto digits = [](const Json& count) {
    return count.is_string() ? count.get<std::string>() : count.dump();
  };
  Histogram histogram;
  for (const auto& [length, cycles] : json.at("histogram").items())
    add_row(histogram, length, digits(cycles), question);
  check_total(histogram, digits(json.at("total")));
  return {histogram, own};
}

Histogram from_rows(std::string_view text, const std::string& file, const Report& question) {
  RecordReader reader(text, ',');
  Record row;
  Histogram histogram;
  bool csv = false;
  bool ended = false;
  std::string_view batch;
  try {
    while (reader.next(row)) {
      if (row.text.starts_with("# time_window") || row[0] == "time_window")
        throw BadValue("it has several windows");
      if (row.text.find("lower_bound") != std::string_view::npos)
        throw BadValue("its run was cut short");
      if (row.text.find("estimate") != std::string_view::npos) throw BadValue("it is an estimate");
      if (row.is_comment()) continue;
      const std::size_t last = row.fields.size() - 1;
      if (last < 1 || last > (csv || row[0] == "batch" ? 2 : 1))
        throw BadValue("expected a length and a count");
      if (row[last] == "num_of_cycles") {
        csv = true;
        continue;
      }
      if (std::exchange(ended, false) || (last == 2 && std::exchange(batch, row[0]) != row[0]))
        histogram = {};
      ended = row[0] == "Total";
      if (ended)
        check_total(histogram, row[1]);
      else
        add_row(histogram, row[last - 1], row[last], question);
    }
  } catch (const BadValue& error) {
    throw error_at(file, row.line, row.text,
                   std::string("not this graph's histogram: ") + error.what());
  }
  if (!csv && !ended) throw BadValue("it does not end with its Total");
  return histogram;
}

}  // namespace

StoredHistogram read_histogram(const std::string& path, const Report& question) {
  TextSource source(path);
  std::string text;
  for (Chunk chunk; source.next(chunk);) text += chunk.text;
  const auto refusal = [&](const std::exception& error) {
    return FileError(
        fmt::format("{} is not this graph's histogram: {}", source.name(), error.what()));
  };
  try {
    if (trimmed(text).find_first_of("{[") == 0) return from_json(text, question);
    return {from_rows(text, source.name(), question)};
  } catch (const BadValue& error) {
    throw refusal(error);
  } catch (const Json::exception& error) {
    throw refusal(error);
  }
}

}  // namespace cycle_enum::io
