"""What the import contracts cannot say."""

import graphlib

import grimp


def test_no_modules_form_a_circle():
    graph = grimp.build_graph("runtwice", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    del imports["runtwice"]  # it has the version, and loads the API only when that is asked for
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)
