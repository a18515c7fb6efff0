#include <cycle_enum/io/write/report.hpp>

#include <cycle_enum/io/write/estimate_report.hpp>
#include <cycle_enum/io/write/report_json.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace cycle_enum::io {
namespace {

using Json = nlohmann::ordered_json;

Json by_length(const Histogram& histogram) {
  // Appending, because a lookup by key in an ordered object is linear.
  Json::object_t counts;
  for (const auto& [length, cycles] : histogram.by_length)
    counts.emplace_back(std::to_string(length), to_json(cycles));
  return counts;
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// What stands before the count of this length.
std::string_view sign_of(const Histogram& histogram, int length) {
  return histogram.complete ? "" : length <= histogram.exact_up_to ? "=" : ">=";
}

std::string as_text(const Histogram& histogram) {
  const std::string_view bound = histogram.complete ? "" : ">=";
  std::string text = histogram.complete ? "# cycle_size, num_of_cycles\n"
                                        : "# INCOMPLETE: cycle_size, lower_bound\n";
  for (const auto& [length, cycles] : histogram.by_length)
    text += fmt::format("{}, {}{}\n", length, sign_of(histogram, length), cycles);
  return text + fmt::format("{}, {}{}\n", histogram.complete ? "Total" : "Incomplete", bound,
                            histogram.total());
}

std::string as_csv(std::span<const Report> reports, bool first) {
  const bool complete =
      std::ranges::all_of(reports, [](const Report& r) { return r.histogram.complete; });
  const bool windows = reports.size() > 1;
  std::string text;
  if (first) {
    text = fmt::format("{}{}cycle_size,{}\n", reports[0].batch ? "batch," : "",
                       windows ? "time_window," : "",
                       reports[0].estimates ? "estimate,low,high,exact"
                       : complete           ? "num_of_cycles"
                                            : "lower_bound");
  }
  for (const Report& report : reports) {
    std::string key = windows ? quote(report.window, Format::csv) + ',' : "";
    if (report.batch) key = fmt::format("{},", *report.batch);
    if (report.estimates) text += estimates_as_csv(*report.estimates, key);
    for (const auto& [length, cycles] : report.histogram.by_length) {
      text += fmt::format("{}{},{}{}\n", key, length,
                          length <= report.histogram.longest_exact() ? "" : ">=", cycles);
    }
    // A batch that leaves no cycle still gets an answer.
    if (report.batch && report.histogram.by_length.empty())
      text += fmt::format("{}{},0\n", key, report.min_length);
  }
  return text;
}

}  // namespace

Json to_json(Count count) {
  return count < Count{1} << 53 ? Json(static_cast<std::uint64_t>(count))
                                : Json(fmt::to_string(count));
}

Json to_json(const Report& report) {
  const bool complete = report.histogram.complete;
  Json json;
  if (report.batch) json["batch"] = *report.batch;
  json["input"] = {{"file", report.file}};
  if (report.vertices) json["input"]["vertices"] = *report.vertices;
  if (report.edges) json["input"]["edges"] = *report.edges;
  if (!report.fingerprint.empty()) json["input"]["fingerprint"] = report.fingerprint;
  json["mode"] = report.mode;
  json["time_window"] = or_null(report.window);
  json["time_window_exact"] = or_null(report.exact_window);
  json["min_cycle_length"] = report.min_length;
  json["max_cycle_length"] =
      report.max_length == unbounded_length ? Json() : Json(report.max_length);
  json["through"] = report.through;
  json["distinct"] = report.distinct;
  json["undirected"] = report.undirected;
  json["both_directions"] = report.both_directions;
  json["amount"] = or_null(report.amount_column);
  json["amount_ratio"] =
      report.amount_ratio ? Json{report.amount_ratio->low, report.amount_ratio->high} : Json();
  json["max_gap"] = or_null(report.max_gap);
  json["max_gap_exact"] = or_null(report.exact_max_gap);
  json["ties"] = report.ties == Ties::strict ? "strict" : "row-order";
  json["same"] = or_null(report.same_column);
  json["min_amount"] = report.min_amount;
  json["exclude"] = report.exclude;
  json["shard"] = fmt::format("{}/{}", report.shard.index, report.shard.count);
  json["algorithm"] = report.algorithm;
  json["backend"] = report.backend;
  json["complete"] = complete;
  if (report.estimates) {
    json["seed"] = report.sampling.seed;
    json["tolerance"] = report.sampling.tolerance;
    add_estimates(*report.estimates, json);
    return json;
  }
  if (!complete) json["exact_up_to"] = report.histogram.exact_up_to;
  if (report.batch) {
    json["gained"] = by_length(report.gained);
    json["lost"] = by_length(report.lost);
  }
  json[complete ? "histogram" : "lower_bounds"] = by_length(report.histogram);
  json[complete ? "total" : "total_at_least"] = to_json(report.histogram.total());
  return json;
}

std::string format_reports(std::span<const Report> reports, Format format, bool first) {
  if (format == Format::csv) return as_csv(reports, first);
  if (format == Format::json) {
    Json all = Json::array();
    for (const Report& report : reports) all.push_back(to_json(report));
    return line_of(reports.size() == 1 ? all[0] : all);
  }
  std::string text;
  for (const Report& report : reports) {
    if (reports.size() > 1) text += fmt::format("# time_window: {}\n", report.window);
    text += report.estimates ? estimates_as_text(*report.estimates) : as_text(report.histogram);
  }
  return text;
}

std::string format_refusal(std::int64_t batch, std::string_view why, Format format) {
  return format == Format::json ? line_of({{"batch", batch}, {"refused", why}}) : "";
}

std::string format_distances(std::span<const std::int64_t> counts, Format format) {
  const std::int64_t total = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  if (format == Format::json) return line_of({{"vertices_by_distance", counts}, {"total", total}});
  const bool csv = format == Format::csv;
  std::string text = csv ? "distance,num_of_vertices\n" : "# distance, num_of_vertices\n";
  for (std::size_t distance = 0; distance < counts.size(); ++distance) {
    text += fmt::format("{}{}{}\n", distance, csv ? "," : ", ", counts[distance]);
  }
  return csv ? text : text + fmt::format("Total, {}\n", total);
}

}  // namespace cycle_enum::io
