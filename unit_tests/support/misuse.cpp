// Must not compile. CMakeLists.txt checks that each mistake is put into words.
#include <cycle_enum/count.hpp>

struct OtherExecutionSpace : Kokkos::DefaultHostExecutionSpace {
  using execution_space = OtherExecutionSpace;
};
struct OtherMemorySpace : Kokkos::HostSpace {
  using memory_space = OtherMemorySpace;
};

void misuse(const cycle_enum::Graph<Kokkos::HostSpace>& graph,
            const cycle_enum::Graph<OtherMemorySpace>& elsewhere,
            const Kokkos::View<float*, Kokkos::HostSpace>& floats) {
  const Kokkos::DefaultHostExecutionSpace exec;
  cycle_enum::count(OtherExecutionSpace(), graph);
  cycle_enum::count(exec, elsewhere);
  cycle_enum::graph_from_edges(exec, 1, floats, floats);
}
