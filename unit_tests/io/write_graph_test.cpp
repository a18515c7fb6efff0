// A written graph reads back, with the same options, as the same graph.
#include <cycle_enum/io/error.hpp>
#include <cycle_enum/io/joined_id.hpp>
#include <cycle_enum/io/write/graph_writer.hpp>
#include <support/folder.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace cycle_enum::io {
namespace {

using Strings = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// The events as text, sorted.
Strings spelled_out(std::span<const Event> events, const Legend& legend) {
  Strings rows;
  for (const auto& [source, target, time, amount, kind] : events) {
    rows.push_back(fmt::format("<{}> <{}> {} {} <{}>", legend.names[source], legend.names[target],
                               legend.time_format.to_string(time), amount,
                               legend.has_kinds ? legend.kind_names[kind] : ""));
  }
  std::ranges::sort(rows);
  return rows;
}

class Draw {
 public:
  explicit Draw(unsigned seed) : random_(seed) {}

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int cases) { return below(cases) == 0; }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  ReadOptions options() {
    ReadOptions options{.times = one_in(2), .undirected = one_in(3)};
    if (one_in(3)) {
      options.columns = one_of<Strings>({{"1", "2", "3"},
                                         {"2", "1", "3"},
                                         {"5", "2", "3"},
                                         {"3", "2", "1"},
                                         {"buyer", "seller", "day"},
                                         {"target", "source", "date"},
                                         {"4", "To Bank", "1"},
                                         {"from", "to"},
                                         {"a,b", "Zoë"}});
    }
    if (one_in(3))
      options.separator = one_of<std::string>({",", ";", "\t", " ", "|", ":", "-", "e", "§"});
    if (one_in(4)) options.skip_lines = 1 + below(3);
    if (one_in(4))
      options.encoding = one_of<std::string>({"utf-8", "utf-16", "UTF-32BE", "windows-1252"});
    if (one_in(4))
      options.date_order =
          one_of<DateOrder>({DateOrder::day_first, DateOrder::month_first, DateOrder::year_first});
    return options;
  }

  VertexNames names() {
    Strings pool = {"1", "2", "3", "4", "5", "6"};
    if (one_in(2))
      pool.insert(pool.end(), {"0", "007", "-3", "+4", "123456789012345678901234567890"});
    if (one_in(2)) {
      pool = {"1",
              "2",
              "source",
              "target",
              "time",
              "source_",
              "from",
              "to",
              "buyer",
              "seller",
              "#a",
              "%b",
              "# c",
              "a b",
              "a,b",
              "a;b",
              "a\tb",
              "\"",
              "say \"x\"",
              "two\nlines",
              "=1+2",
              "'=1",
              "-",
              "->",
              "Zoë",
              "2024-01-31",
              "1.5",
              "commit",
              "[",
              "digraph {",
              "%%MatrixMarket",
              "g.gz",
              "g.mtx"};
    }
    VertexNames names;
    for (int tries = 2 + below(12); tries > 0; --tries) {
      const std::string name = one_of(pool);
      if (!names.find(name)) names.add(name);
    }
    return names;
  }

  /// May add amounts, kinds and ids of two columns to the options.
  Legend legend(ReadOptions& options) {
    Legend legend;
    legend.names = names();
    legend.timed = options.times;
    if (options.times)
      legend.time_format = {.dates = one_in(3), .places = one_of<int>({0, 0, 1, 3})};
    legend.has_amounts = one_in(3);
    if (legend.has_amounts) options.amount = one_of<std::string>({"amount", "Paid (EUR)", "7"});
    legend.has_kinds = one_in(4);
    if (legend.has_kinds) options.kind = one_of<std::string>({"token", "8"});
    legend.kind_names = names();
    legend.kind_names.add("");
    if (one_in(5)) {
      options.columns = one_of<Strings>({{"2+3", "4+5", "1"}, {"bank+from", "other+to", "day"}});
      legend.id_parts = 2;
      const VertexNames parts = std::exchange(legend.names, {});
      for (Vertex v = 0; v < parts.size(); ++v) {
        std::string id;
        for (const Vertex part : {v, below(parts.size())}) append_id_part(id, parts[part]);
        legend.names.add(id);
      }
    }
    return legend;
  }

  /// Small times look like ids, which is what misleads a reader.
  std::vector<Event> events(const Legend& legend, const ReadOptions& options) {
    const Vertex vertices = legend.names.size();
    std::vector<Event> events;
    const Time first = one_of<Time>({0, 0, -5, 1'700'000'000, -20'000'000'000});
    for (int tries = one_of<int>({0, 1, 2, 3, 4, 5, 9, 40}); tries > 0; --tries) {
      const Event event{
          below(vertices), below(vertices), options.times ? first + below(7) : 0,
          legend.has_amounts ? one_of<double>({0, 1, 2, 0.1, 4363.1, 2.5e20, 1e-18}) : 0,
          legend.has_kinds ? below(legend.kind_names.size()) : 0};
      if (event.source == event.target) continue;
      events.push_back(event);
      if (options.undirected)
        events.push_back({event.target, event.source, event.time, event.amount, event.kind});
    }
    return events;
  }

 private:
  std::mt19937 random_;
};

TEST(GraphWriter, AnyGraphWithAnyOptionsIsReadBack) {
  const test::Folder folder;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Draw draw(seed);
    ReadOptions options = draw.options();
    const Legend legend = draw.legend(options);
    const std::vector<Event> events = draw.events(legend, options);
    std::string file = draw.one_of<std::string>({"g", "g", "g.txt", "g.csv", "g.tsv"});
    if (draw.one_in(8)) file += draw.one_of<std::string>({".gz", ".bz2", ".xz", ".zst", ".zip"});

    GraphWriter(folder.path(file), options).write(events, legend);
    SCOPED_TRACE(fmt::format("seed {}, {}, columns '{}', separator '{}':\n{}", seed, file,
                             fmt::join(options.columns, " "), options.separator,
                             folder.read(file)));
    EdgeList again;
    try {
      again = read_edge_list(folder.path(file), options);
    } catch (const std::exception& error) {
      FAIL() << error.what();
    }
    ASSERT_EQ(spelled_out(again.events(), again), spelled_out(events, legend));
    if (options.times) {
      EXPECT_EQ(again.names.numeric(), legend.names.numeric());
    }
  }
}

class WrittenGraph : public testing::Test {
 protected:
  /// The bytes of the graph in `text`, written as `file`.
  std::string as(const std::string& file, const std::string& text,
                 const ReadOptions& options = {}) {
    const EdgeList list = read_edge_list(folder_.write("input", text), options);
    GraphWriter(folder_.path(file), options).write(list.events(), list);
    const EdgeList again = read_edge_list(folder_.path(file), options);
    EXPECT_EQ(spelled_out(again.events(), again), spelled_out(list.events(), list));
    return folder_.read(file);
  }

  test::Folder folder_;
};

TEST_F(WrittenGraph, IsWhatItsNameSays) {
  const std::string pair = "1 7\n7 2\n";
  EXPECT_EQ(as("g", pair), pair);
  EXPECT_EQ(as("g.tsv", pair), "source\ttarget\n\"1\"\t\"7\"\n\"7\"\t\"2\"\n");
  EXPECT_EQ(as("g.mtx", pair), "%%MatrixMarket matrix coordinate pattern general\n7 7 2\n" + pair);
  EXPECT_EQ(as("g.mtx", pair, {.undirected = true}),
            "%%MatrixMarket matrix coordinate pattern symmetric\n7 7 2\n7 1\n7 2\n");
  EXPECT_EQ(as("g.mtx", ""), "%%MatrixMarket matrix coordinate pattern general\n0 0 0\n");
  EXPECT_THAT(as("g.mtx.gz", pair), StartsWith("\x1f\x8b"));
  EXPECT_THAT(as("g.bz2", pair), StartsWith("BZh"));
  EXPECT_THAT(as("g.zip", pair), StartsWith("PK"));
  EXPECT_THAT(as("g", "from,to\n=A1,b\n"), Not(HasSubstr("\"=")));
}

TEST_F(WrittenGraph, MayHaveManyChunks) {
  std::string ring = "from,to,time\n";
  for (int v = 0; v < 100'000; ++v) ring += fmt::format("{},{},{}\n", v, (v + 1) % 100'000, v % 7);
  EXPECT_GT(as("g", ring, {.times = true}).size(), default_chunk_bytes);
}

TEST(GraphWriter, SaysBeforehandWhatItCannotWrite) {
  EXPECT_THROW(GraphWriter("g.mtx", {.times = true}), UsageError);
  GraphWriter matrix("g.mtx.gz", {});
  matrix.check_id("12");
  for (const char* id : {"0", "012", "a", "2000000001"})
    EXPECT_THROW(matrix.check_id(id), BadValue) << id;
  GraphWriter western("g", {.encoding = "latin1"});
  western.check_id("Zoë");
  EXPECT_THROW(western.check_id("東京"), BadValue);
  EXPECT_THROW(western.check_id("a\rb"), BadValue);
}

}  // namespace
}  // namespace cycle_enum::io
