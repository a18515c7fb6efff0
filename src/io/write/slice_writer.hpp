// Formats many items on all threads, and writes them in order, in bounded memory.
#pragma once

#include <cycle_enum/io/parallel.hpp>
#include <cycle_enum/io/write/output.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace cycle_enum::io {

class SliceWriter {
 public:
  /// A thread takes `per_slice` items at a time.
  SliceWriter(Output& output, std::size_t per_slice)
      : output_(output),
        per_slice_(per_slice),
        texts_(4 * static_cast<std::size_t>(thread_count())) {}

  /// Calls `append(text, i)` for each i below `count`.
  template <class Append>
  void write(std::size_t count, const Append& append) {
    for (std::size_t first = 0; first < count; first += texts_.size() * per_slice_) {
      const std::size_t slices = std::min(texts_.size(), (count - first - 1) / per_slice_ + 1);
      parallel_for(slices, [&](std::size_t slice) {
        // Neighbouring strings share a cache line, so each thread works on its own.
        std::string text = std::move(texts_[slice]);
        text.clear();
        const std::size_t begin = first + slice * per_slice_;
        for (std::size_t i = begin; i < std::min(count, begin + per_slice_); ++i) append(text, i);
        texts_[slice] = std::move(text);
      });
      for (std::size_t slice = 0; slice < slices; ++slice) output_.write(texts_[slice]);
    }
  }

 private:
  Output& output_;
  std::size_t per_slice_;
  std::vector<std::string> texts_;
};

}  // namespace cycle_enum::io
