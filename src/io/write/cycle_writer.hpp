// Writes listed cycles with the file's own names, times, lines and amounts, in bounded memory.
#pragma once

#include <cycle_enum/cycle_record.hpp>
#include <cycle_enum/io/edge_list.hpp>
#include <cycle_enum/io/write/output.hpp>
#include <cycle_enum/io/write/quote.hpp>
#include <cycle_enum/io/write/slice_writer.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace cycle_enum::io {

/// Cycles in host memory. At each of `positions`, `words` has the record of a Cycle.
struct CycleBlock {
  std::span<const Index> positions;
  std::span<const Index> words;
  /// Each event's place in the edge list. Empty if events are such places already.
  std::span<const Index> event_rows = {};
};

/// A line that says how many more cycles the row on `line` closes than have been listed.
std::string format_unlisted(std::int64_t line, Count cycles, Format format);

class CycleWriter {
 public:
  /// A timed `list` must have its lines. DOT draws `highlighted` in colour. A writer can go on
  /// after so many `earlier` cycles of other lists, whose writer has begun the output.
  CycleWriter(Output& output, Format format, const EdgeList& list,
              std::span<const Vertex> highlighted = {}, std::optional<std::uint64_t> earlier = {});

  void write(const CycleBlock& block);
  /// Marks a listing that is not `complete`.
  void finish(bool complete);
  [[nodiscard]] std::uint64_t written() const { return written_; }

 private:
  class Hops;

  void append_text(std::string& text, const Hops& hops) const;
  void append_csv(std::string& text, const Hops& hops, std::uint64_t number) const;
  void append_json(std::string& text, const Hops& hops) const;
  void append_times(std::string& text, const Hops& hops, std::string_view separator) const;
  void append_lines(std::string& text, const Hops& hops, std::string_view separator) const;
  void append_amounts(std::string& text, const Hops& hops, std::string_view separator) const;
  void settle_arrows();
  void draw();

  Output& output_;
  Format format_;
  const EdgeList& list_;
  std::vector<Vertex> highlighted_;
  StringTable names_;
  bool quote_times_ = false;
  std::uint64_t written_;
  SliceWriter slices_;
  /// DOT draws each edge, or each event, once: source, target and place in the list.
  std::vector<std::tuple<Vertex, Vertex, std::size_t>> arrows_;
  /// So many of them, at the front, are sorted and without repeats.
  std::size_t settled_arrows_ = 0;
};

}  // namespace cycle_enum::io
