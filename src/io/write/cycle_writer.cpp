#include <cycle_enum/io/amount.hpp>
#include <cycle_enum/io/write/cycle_writer.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cycle_enum::io {
namespace {

constexpr std::size_t cycles_per_slice = 2048;

template <class Integer>
void append_number(std::string& text, Integer number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

/// Whether a JSON reader that holds numbers as doubles gets all of a time's digits.
bool fits_a_double(Time time) {
  return time > -1'000'000'000'000'000 && time < 1'000'000'000'000'000;
}

}  // namespace

std::string format_unlisted(std::int64_t line, Count cycles, Format format) {
  if (format != Format::json) return fmt::format("# row {} closes {} more\n", line, cycles);
  // As in a histogram, a count that a double cannot hold is a string.
  return fmt::format("{{\"row\":{0},\"more\":{2}{1}{2}}}\n", line, cycles,
                     cycles < Count{1} << 53 ? "" : "\"");
}

/// One cycle of a block.
class CycleWriter::Hops {
 public:
  Hops(const CycleBlock& block, std::size_t cycle)
      : record_(block.words.data() + block.positions[cycle]), event_rows_(block.event_rows) {}

  [[nodiscard]] int size() const { return record_.length(); }
  [[nodiscard]] Vertex source(int hop) const { return record_.vertex(hop); }
  [[nodiscard]] Vertex target(int hop) const { return record_.next_vertex(hop); }
  [[nodiscard]] std::size_t row(int hop) const {
    const auto event = static_cast<std::size_t>(record_.event(hop));
    return event_rows_.empty() ? event : static_cast<std::size_t>(event_rows_[event]);
  }

 private:
  Cycle record_;
  std::span<const Index> event_rows_;
};

CycleWriter::CycleWriter(Output& output, Format format, const EdgeList& list,
                         std::span<const Vertex> highlighted, std::optional<std::uint64_t> earlier)
    : output_(output),
      format_(format),
      list_(list),
      highlighted_(highlighted.begin(), highlighted.end()),
      names_(quote_all(list.names, format)),
      quote_times_(format == Format::json &&
                   (list.time_format.dates || !std::ranges::all_of(list.times, fits_a_double))),
      written_(earlier.value_or(0)),
      slices_(output, cycles_per_slice) {
  if (format != Format::csv || earlier) return;
  output.write(fmt::format("cycle,length,hop,source,target{}{}\n", list.timed ? ",time,row" : "",
                           list.timed && list.has_amounts ? ",amount" : ""));
}

void CycleWriter::append_times(std::string& text, const Hops& hops,
                               std::string_view separator) const {
  for (int hop = 0; hop < hops.size(); ++hop) {
    if (hop > 0) text += separator;
    if (quote_times_) text += '"';
    list_.time_format.append(text, list_.times[hops.row(hop)]);
    if (quote_times_) text += '"';
  }
}

void CycleWriter::append_lines(std::string& text, const Hops& hops,
                               std::string_view separator) const {
  for (int hop = 0; hop < hops.size(); ++hop) {
    if (hop > 0) text += separator;
    append_number(text, list_.lines[hops.row(hop)]);
  }
}

void CycleWriter::append_amounts(std::string& text, const Hops& hops,
                                 std::string_view separator) const {
  for (int hop = 0; hop < hops.size(); ++hop) {
    if (hop > 0) text += separator;
    append_amount(text, list_.amounts[hops.row(hop)]);
  }
}

void CycleWriter::append_text(std::string& text, const Hops& hops) const {
  for (int hop = 0; hop < hops.size(); ++hop) text.append(names_[hops.source(hop)]).append(" -> ");
  text += names_[hops.source(0)];
  if (list_.timed) {
    append_times(text += " | times ", hops, " ");
    append_lines(text += " | rows ", hops, " ");
    if (list_.has_amounts) append_amounts(text += " | amounts ", hops, " ");
  }
  text += '\n';
}

void CycleWriter::append_csv(std::string& text, const Hops& hops, std::uint64_t number) const {
  const fmt::format_int cycle(number);
  const fmt::format_int length(hops.size());
  for (int hop = 0; hop < hops.size(); ++hop) {
    text.append(cycle.data(), cycle.size()) += ',';
    text.append(length.data(), length.size()) += ',';
    append_number(text, hop + 1);
    (text += ',') += names_[hops.source(hop)];
    (text += ',') += names_[hops.target(hop)];
    if (list_.timed) {
      list_.time_format.append(text += ',', list_.times[hops.row(hop)]);
      append_number(text += ',', list_.lines[hops.row(hop)]);
      if (list_.has_amounts) append_amount(text += ',', list_.amounts[hops.row(hop)]);
    }
    text += '\n';
  }
}

void CycleWriter::append_json(std::string& text, const Hops& hops) const {
  append_number(text += R"({"length":)", hops.size());
  text += R"(,"vertices":[)";
  for (int hop = 0; hop < hops.size(); ++hop) {
    if (hop > 0) text += ',';
    text += names_[hops.source(hop)];
  }
  if (list_.timed) {
    append_times(text += R"(],"times":[)", hops, ",");
    append_lines(text += R"(],"rows":[)", hops, ",");
    if (list_.has_amounts) append_amounts(text += R"(],"amounts":[)", hops, ",");
  }
  text += "]}\n";
}

void CycleWriter::write(const CycleBlock& block) {
  const std::size_t cycles = block.positions.size();
  if (format_ == Format::dot) {
    for (std::size_t cycle = 0; cycle < cycles; ++cycle) {
      const Hops hops(block, cycle);
      for (int hop = 0; hop < hops.size(); ++hop) {
        arrows_.emplace_back(hops.source(hop), hops.target(hop), list_.timed ? hops.row(hop) : 0);
      }
      if (arrows_.size() > 2 * settled_arrows_ + 1024) settle_arrows();
    }
    written_ += cycles;
    return;
  }
  slices_.write(cycles, [&](std::string& text, std::size_t cycle) {
    const Hops hops(block, cycle);
    if (format_ == Format::text)
      append_text(text, hops);
    else if (format_ == Format::csv)
      append_csv(text, hops, written_ + cycle + 1);
    else
      append_json(text, hops);
  });
  written_ += cycles;
}

void CycleWriter::settle_arrows() {
  const auto fresh = arrows_.begin() + static_cast<std::ptrdiff_t>(settled_arrows_);
  std::sort(fresh, arrows_.end());
  std::inplace_merge(arrows_.begin(), fresh, arrows_.end());
  arrows_.erase(std::unique(arrows_.begin(), arrows_.end()), arrows_.end());
  settled_arrows_ = arrows_.size();
}

void CycleWriter::draw() {
  settle_arrows();
  std::string text =
      "digraph cycles {\n"
      "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3f8\", fontname=Helvetica];\n"
      "  edge [color=\"#555555\", fontname=Helvetica, fontsize=10];\n";
  Vertex previous = -1;
  for (const auto& [source, target, row] : arrows_) {
    if (source != previous) {
      const bool highlight = std::ranges::find(highlighted_, source) != highlighted_.end();
      text += fmt::format("  v{} [label={}{}];\n", source, names_[source],
                          highlight ? ", fillcolor=\"#ffd27f\"" : "");
    }
    previous = source;
    text += fmt::format("  v{} -> v{}", source, target);
    if (list_.timed) {
      text += fmt::format(R"( [label=" {}{}\nrow {}"])",
                          list_.has_amounts ? amount_to_string(list_.amounts[row]) + "\\n" : "",
                          list_.time_format.to_string(list_.times[row]), list_.lines[row]);
    }
    output_.drain_if_large(text += ";\n");
  }
  output_.write(text);
}

void CycleWriter::finish(bool complete) {
  if (format_ == Format::dot) {
    draw();
    output_.write(complete ? "}\n" : "  label=\"INCOMPLETE: the run was cut short\";\n}\n");
  } else if (!complete) {
    output_.write(format_ == Format::json ? "{\"complete\":false}\n"
                                          : "# INCOMPLETE: the run was cut short\n");
  }
}

}  // namespace cycle_enum::io
