// An excerpt on an execution space, ready for the engine's questions.
#pragma once

#include <cycle_enum/kernels/inquiry.hpp>
#include <cycle_enum/watch/searcher.hpp>

#include <vector>

namespace cycle_enum::detail {

template <class Exec>
class ExcerptGraph {
 public:
  ExcerptGraph(const Exec& exec, Engine<Exec>& engine) : exec_(exec), engine_(engine) {}

  /// Rows order the ties, so that each event's number is its place.
  void load(const Excerpt& excerpt) {
    graph_ = {};
    const EventColumns<Exec> columns{column(excerpt, &Event::source),
                                     column(excerpt, &Event::target), column(excerpt, &Event::time),
                                     column(excerpt, &Event::amount)};
    graph_ =
        GraphOn<Exec>(build_from_events(exec_, excerpt.vertex_count, columns, Ties::row_order));
    starts_ = {};
    if (excerpt.starts.empty()) return;
    std::vector<std::uint32_t> words(excerpt.events.size() / 32 + 1);
    for (const Index event : excerpt.starts) words[event / 32] |= 1U << event % 32;
    starts_ = {marks_.upload(exec_, words.data(), words.size())};
    exec_.fence(label);
  }

  [[nodiscard]] const GraphOn<Exec>& graph() const { return graph_; }

  /// Returns `answer(inquiry)`.
  template <class Answer>
  auto ask(const Query& query, const Answer& answer) {
    Inquiry<Exec> inquiry(exec_, engine_, graph_, query);
    inquiry.try_only(starts_);
    return answer(inquiry);
  }

 private:
  static constexpr const char* label = "cycle_enum::excerpt";

  template <class T>
  ArrayOn<Exec, const T> column(const Excerpt& excerpt, T Event::*field) const {
    std::vector<T> values;
    values.reserve(excerpt.events.size());
    for (const Event& event : excerpt.events) values.push_back(event.*field);
    const auto array = uninitialized_array<T>(exec_, label, values.size());
    upload(exec_, values.data(), array.data(), values.size());
    exec_.fence(label);
    return array;
  }

  Exec exec_;
  Engine<Exec>& engine_;
  GraphOn<Exec> graph_;
  EventMarks starts_;
  Buffer<std::uint32_t, Exec> marks_{label};
};

}  // namespace cycle_enum::detail
