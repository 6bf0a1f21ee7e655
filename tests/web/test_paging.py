from graphql import parse, print_ast

from kernelgraph.web.paging import paged


def test_a_window_is_written_out_where_it_is_declared_and_where_it_is_passed():
    written = paged("""
    query ($windowSize: Int, $window: Window, $gpusWindow: Window) {
      runs(size: $windowSize, $window) { pageInfo { ...Paging } }
      gpus($gpusWindow) { totalCount }
    }""")
    expected = """
    query (
      $windowSize: Int, $first: Int, $after: String, $last: Int, $before: String
      $gpusFirst: Int, $gpusAfter: String, $gpusLast: Int, $gpusBefore: String
    ) {
      runs(size: $windowSize, first: $first, after: $after, last: $last, before: $before) {
        pageInfo { ...Paging }
      }
      gpus(first: $gpusFirst, after: $gpusAfter, last: $gpusLast, before: $gpusBefore) { totalCount }
    }
    fragment Paging on PageInfo { hasPreviousPage startCursor hasNextPage endCursor }
    """
    assert print_ast(parse(written)) == print_ast(parse(expected))
