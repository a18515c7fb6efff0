// Histograms as text, CSV and JSON, and back. One that was cut short never looks like a whole one.
#pragma once

#include <cycle_enum/estimates.hpp>
#include <cycle_enum/histogram.hpp>
#include <cycle_enum/io/write/quote.hpp>
#include <cycle_enum/query.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cycle_enum::io {

/// A histogram, and the question that it answers.
struct Report {
  Histogram histogram = {};
  std::string file = {};
  /// Of the graph that was counted; empty where it is not known.
  std::string fingerprint = {};
  /// These two are not known to one that has read only a slice of time.
  std::optional<std::int64_t> vertices = {};
  std::optional<std::int64_t> edges = {};
  std::string mode = {};
  /// As typed, and as an exact number of the file's units or "all". Empty in simple mode.
  std::string window = {};
  std::string exact_window = {};
  int min_length = 2;
  int max_length = unbounded_length;
  std::vector<std::string> through = {};
  bool distinct = false;
  /// Each row was read as one undirected edge, or as two directed ones.
  bool undirected = false;
  bool both_directions = false;
  /// Like the window. Empty without that rule.
  std::string max_gap = {};
  std::string exact_max_gap = {};
  std::optional<Ratio> amount_ratio = {};
  Ties ties = Ties::strict;
  double min_amount = 0;
  std::vector<std::string> exclude = {};
  /// The columns of the amounts and of --same, as typed. Empty without them.
  std::string amount_column = {};
  std::string same_column = {};
  Shard shard = {};
  std::string algorithm = {};
  std::string backend = {};
  /// In an update, the batch's number from 1.
  std::optional<std::int64_t> batch = {};
  /// Likewise, the cycles that it has made and broken.
  Histogram gained = {};
  Histogram lost = {};
  /// In place of the histogram, which is then not `complete`.
  std::optional<Estimates> estimates = {};
  Sampling sampling = {};
};

/// One report, or one for each window. An update's reports can follow each other in one stream,
/// and only the `first` of those has the CSV header.
std::string format_reports(std::span<const Report> reports, Format format, bool first = true);

/// What an update answers to a batch that it refuses: nothing, but in JSON the reason.
std::string format_refusal(std::int64_t batch, std::string_view why, Format format);

struct StoredHistogram {
  Histogram histogram;
  /// It records the very question and the graph's fingerprint. Only a count can vouch for another.
  bool is_own = false;
};

/// Reads what format_reports wrote; of an update's stream, the last histogram. Throws FileError if
/// it visibly does not answer `question`.
StoredHistogram read_histogram(const std::string& path, const Report& question);

/// The vertices at each distance from 0.
std::string format_distances(std::span<const std::int64_t> counts, Format format);

}  // namespace cycle_enum::io
