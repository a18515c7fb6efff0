#include "module.hpp"

#include "runtime.hpp"

#include <cycle_enum/host/question.hpp>
#include <cycle_enum/io/error.hpp>
#include <tables/roles.hpp>

namespace cycle_enum::python {
namespace {

/// The library's messages name the program's flags.
std::string in_python_words(std::string message) {
  const std::vector<std::pair<std::string_view, std::string_view>> words = {
      {"cycle_enum: ", ""},
      {"this line deletes", "this row deletes"},
      {"convert it with: duckdb -csv -c \"from read_parquet('FILE')\"",
       "give the table that read_parquet of pandas, polars or DuckDB makes of it"},
      {"Mode::temporal", "mode='temporal'"},
      {"Mode::simple", "mode='simple'"},
      {"--time-unit", "time_unit"},
      {"--date-order", "date_order"},
      {"--columns", "source, target and time"},
      {"--separator", "separator"},
      {"--skip-lines", "skip_lines"},
      {"--encoding", "encoding"},
      {"--amount", "amount"},
      {"--same", "same"},
      {"--ties", "ties"},
      {"--min-cycle-length", "min_length"},
      {"--undirected", "undirected"},
      {"--both-directions", "both_directions"},
      {"--mode", "mode"},
      {"--since", "since"}};
  for (const auto& [flag, keyword] : words) {
    for (std::size_t at = 0; (at = message.find(flag, at)) != std::string::npos;)
      message.replace(at, flag.size(), keyword);
  }
  return message;
}

void raise(PyObject* type, const std::exception& error) {
  // A message may quote a file that is not UTF-8.
  const std::string message = in_python_words(error.what());
  const nb::object text =
      nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const host::UnknownVertex& error) {
    raise(PyExc_KeyError, error);
  } catch (const tables::UnknownColumn& error) {
    raise(PyExc_KeyError, error);
  } catch (const io::FileError& error) {
    raise(PyExc_ValueError, error);
  } catch (const io::UsageError& error) {
    raise(PyExc_ValueError, error);
  } catch (const io::BadValue& error) {
    raise(PyExc_ValueError, error);
  } catch (const std::invalid_argument& error) {
    raise(PyExc_ValueError, error);
  }
}

std::vector<std::string> backends() {
  std::vector<std::string> names = {host::name_of(host::Backend::sequential)};
  for (const host::Backend backend : host::kokkos_backends())
    names.push_back(host::name_of(backend));
  return names;
}

}  // namespace
}  // namespace cycle_enum::python

NB_MODULE(_native, module) {
  using namespace cycle_enum::python;
  // A daemon thread keeps its objects for good.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  prepare_for_fork_and_exit();

  module.attr("version") = CYCLE_ENUM_VERSION;
  module.def("backends", backends);
  module.def(
      "configure",
      [](std::optional<int> threads, std::optional<int> device) {
        configure({.threads = threads, .device = device});
      },
      "threads"_a.none(), "device"_a.none());
  bind_columns(module);
  bind_questions(module);
  bind_histograms(module);
  bind_estimates(module);
  bind_graphs(module);
  bind_input(module);
  bind_live_graphs(module);
  bind_watches(module);
}
