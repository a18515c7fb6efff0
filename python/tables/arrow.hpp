// Tables in and out through Arrow's C data and C stream interfaces, without copying.
#pragma once

#include "column.hpp"

#include <cstdint>

// The layout of these three is fixed by https://arrow.apache.org/docs/format/CDataInterface.html.
extern "C" {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};
}

namespace cycle_enum::tables {

/// The fields of a struct are the columns. Any other type is one column.
Table import_table(ArrowArrayStream& stream);
/// Likewise. Takes `array` over.
Table import_table(const ArrowSchema& schema, ArrowArray& array);

ArrowArrayStream export_table(Table table);

}  // namespace cycle_enum::tables
