// The other answers as tables, with the columns and the order of the program's CSV files.
#pragma once

#include "vocabulary.hpp"

#include <cycle_enum/host/graph.hpp>

namespace cycle_enum::tables {

Table histogram_table(const Histogram& histogram);

/// These two have the most cycles first.
Table vertex_table(const CreditTable& credits, const Vocabulary& vocabulary);
Table edge_table(const CreditTable& credits, const host::Edges& edges,
                 const Vocabulary& vocabulary);

/// A row for each of the input's, in their order. Under a small length bound each length of `query`
/// has a column, so that the tables of two graphs have the same ones.
Table row_table(CreditTable credits, const io::EdgeList& list, const Query& query);
/// The same, where a cell's index is a place in `lines`.
Table row_table(const CreditTable& credits, std::span<const std::int64_t> lines,
                const Query& query);

/// The reached vertices, nearest first. A source has a null for its parent.
Table distance_table(const host::Distances& tree, const Vocabulary& vocabulary);

}  // namespace cycle_enum::tables
