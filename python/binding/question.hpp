// A question as Python's keywords give it.
#pragma once

#include "search.hpp"

#include <cycle_enum/host/backend.hpp>
#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/error.hpp>

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

namespace cycle_enum::python {

struct Question : host::Question {
  Supervision supervision = {};
};

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

template <class Value>
Value choose(std::string_view keyword, const std::string& text, const Choices<Value>& choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.push_back(io::excerpt(name));
  }
  throw io::UsageError(
      fmt::format("{}: {} is not one of {}", keyword, io::excerpt(text), fmt::join(names, ", ")));
}

/// Throws io::UsageError unless this build has it, and this machine can run it.
host::Backend backend_called(const std::string& name);

}  // namespace cycle_enum::python
