// Columns from Python's objects, and back.
#include "module.hpp"
#include "runtime.hpp"
#include "search.hpp"

#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/system/interruption.hpp>
#include <tables/arrow.hpp>
#include <tables/build.hpp>
#include <tables/roles.hpp>
#include <tables/slices.hpp>

namespace cycle_enum::python {
namespace {

using tables::Chunk;
using tables::Column;
using tables::Family;
using tables::Table;
using tables::Type;

constexpr const char* stream_capsule = "arrow_array_stream";

template <class Struct>
Struct& contents(const nb::capsule& capsule, const char* name) {
  auto* lent = static_cast<Struct*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (lent == nullptr) throw nb::python_error();
  if (lent->release == nullptr) throw std::invalid_argument("the table has been read already");
  return *lent;
}

Table import_stream(const nb::capsule& capsule) {
  auto& stream = contents<ArrowArrayStream>(capsule, stream_capsule);
  Table table;
  // DuckDB runs its query now, on threads that may need the GIL.
  without_gil([&] {
    const Interruptions interruptions(signal_checker());
    table = tables::import_table(stream);
  });
  return table;
}

Table import_array(const nb::capsule& schema, const nb::capsule& array) {
  return tables::import_table(contents<ArrowSchema>(schema, "arrow_schema"),
                              contents<ArrowArray>(array, "arrow_array"));
}

nb::capsule export_stream(Table table) {
  return {new ArrowArrayStream(tables::export_table(std::move(table))), stream_capsule,
          [](void* pointer) noexcept {
            auto* stream = static_cast<ArrowArrayStream*>(pointer);
            if (stream->release != nullptr) stream->release(stream);
            delete stream;
          }};
}

/// `values` have a fixed width. `valid` has a bit for each, or is empty.
Column of_bytes(std::string name, std::string format, const nb::bytes& values,
                const nb::bytes& valid) {
  const Type type(std::move(format));
  // Columns are made and dropped with the GIL.
  const auto kept = [](const nb::bytes& bytes) { return std::make_shared<nb::bytes>(bytes); };
  const Chunk chunk{.length = std::int64_t(values.size()) / type.width,
                    .buffers = {valid.size() == 0 ? nullptr : valid.data(), values.data()},
                    .owners = {kept(values), kept(valid)}};
  return {std::move(name), type, {chunk}};
}

/// The values are None, or what the format stores: str for "U", bytes for "Z", float for "g", and
/// otherwise int.
Column of_list(std::string name, std::string format, const nb::list& values) {
  Column column{std::move(name), Type(std::move(format))};
  // The handler of a signal may run in between, and shorten the list.
  const auto item = [&](std::size_t i) {
    check_signals(i);
    PyObject* const value = PyList_GetItem(values.ptr(), Py_ssize_t(i));
    if (value == nullptr) throw nb::python_error();
    return value;
  };
  const auto is_null = [&](std::size_t i) { return item(i) == Py_None; };
  const auto bytes = [&](std::size_t i) -> std::string_view {
    if (is_null(i)) return {};
    if (PyBytes_Check(item(i))) return {PyBytes_AS_STRING(item(i)), std::size_t(Py_SIZE(item(i)))};
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(item(i), &size);
    if (text != nullptr) return {text, std::size_t(size)};
    throw tables::error_at(column, i, nb::str(nb::python_error().value()).c_str());
  };
  const auto numbers = [&]<class T>(T zero) {
    return tables::generated<T>(values.size(), [&](std::size_t i) {
      return is_null(i) ? zero : nb::cast<T>(nb::handle(item(i)));
    });
  };
  Chunk chunk = column.type.layout == tables::Layout::offsets
                    ? tables::of_bytes(column.type, values.size(), bytes)
                : column.type.family == Family::real ? numbers(0.0)
                                                     : numbers(std::int64_t{0});
  tables::set_nulls(chunk, is_null);
  column.chunks.push_back(std::move(chunk));
  return column;
}

/// A decimal's digits come as bytes, the lowest first.
nb::object to_object(const Type& type, const tables::Value& value) {
  if (type.family == Family::real) return nb::float_(value.real());
  if (type.family == Family::integer && !type.is_signed)
    return nb::int_(static_cast<std::uint64_t>(value.integer()));
  if (type.family == Family::integer || type.family == Family::time)
    return nb::int_(static_cast<std::int64_t>(value.integer()));
  const std::string_view bytes = value.bytes();
  if (type.family == Family::text) return nb::str(bytes.data(), bytes.size());
  return nb::bytes(bytes.data(), bytes.size());
}

nb::list to_list(const Column& column, std::optional<std::size_t> most) {
  if (column.type.family == Family::other)
    throw tables::wrong_type(column, "only numbers, text, bytes and times can be read");
  nb::list values;
  for (const Chunk& chunk : column.chunks) {
    for (std::int64_t i = 0; i < chunk.length && values.size() != most; ++i) {
      check_signals(i);
      const auto value = tables::value_at(column, chunk, i);
      values.append(value ? to_object(column.type, *value) : nb::none());
    }
  }
  return values;
}

std::string joined_id(const std::vector<std::string>& parts) {
  std::string id;
  for (const std::string& part : parts) {
    if (part.empty()) throw std::invalid_argument("a part of an id is empty");
    io::append_id_part(id, part);
  }
  return id;
}

}  // namespace

void bind_columns(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_rw("name", &Column::name)
      .def_prop_ro("format", [](const Column& column) { return column.type.format; })
      .def_prop_ro("places", [](const Column& column) { return column.type.places; })
      .def("__len__", &Column::length)
      .def("to_list", to_list, "most"_a = nb::none());
  module.def("column_of_bytes", of_bytes)
      .def("column_of_list", of_list)
      .def("import_stream", import_stream)
      .def("import_array", import_array)
      .def("export_stream", export_stream)
      .def("columns_called", tables::columns_called)
      .def("usual_column", tables::usual_column)
      .def("joined_id", joined_id);
}

}  // namespace cycle_enum::python
