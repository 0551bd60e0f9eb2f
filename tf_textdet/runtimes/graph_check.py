"""Checking that a SavedModel has no side effects, because loading one can run its graph."""

from pathlib import Path

from tensorflow.core.framework.node_def_pb2 import NodeDef
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework import op_def_registry

from tf_textdet.errors import TextdetError

_ALLOWED_STATEFUL_OPERATIONS = frozenset(
    "Assert AssignVariableOp DisableCopyOnRead If ReadVariableOp StatefulPartitionedCall "
    "VarHandleOp VarIsInitializedOp While".split()
)
# Allowed only in the functions that TensorFlow generates to save and restore the variables.
_CHECKPOINT_OPERATIONS = frozenset({"MergeV2Checkpoints", "RestoreV2", "SaveV2"})
_CHECKPOINT_FUNCTION_PREFIX = "__inference__traced_"
# These read files or call Python, although TensorFlow does not register them as stateful.
_UNSAFE_STATELESS_OPERATIONS = frozenset(
    {"ImmutableConst", "MatchingFiles", "PyFuncStateless", "ReadFile"}
)


def _is_unsafe(node: NodeDef, function_name: str, checkpoint_functions: set[str]) -> bool:
    """Check a node of the function `function_name`, which is empty for the top-level graph."""
    callees = {node.op, *(value.func.name for value in node.attr.values())}
    if function_name and callees & checkpoint_functions:
        return True
    if node.op in _ALLOWED_STATEFUL_OPERATIONS:
        return False
    if node.op in _CHECKPOINT_OPERATIONS and function_name in checkpoint_functions:
        return False
    definition = op_def_registry.get(node.op)
    return node.op in _UNSAFE_STATELESS_OPERATIONS or bool(definition and definition.is_stateful)


def reject_unsafe_operations(directory: Path) -> None:
    """Check the graph of the SavedModel in `directory` without loading it.

    Raises:
        TextdetError: If it could access files, the network or Python, except to load its weights.
    """
    model = SavedModel.FromString((directory / "saved_model.pb").read_bytes())
    for graph in (meta_graph.graph_def for meta_graph in model.meta_graphs):
        functions = {f.signature.name: f.node_def for f in graph.library.function}
        checkpoint_functions = {x for x in functions if x.startswith(_CHECKPOINT_FUNCTION_PREFIX)}
        for function_name, nodes in [("", graph.node), *functions.items()]:
            for node in nodes:
                if _is_unsafe(node, function_name, checkpoint_functions):
                    raise TextdetError(
                        f"{directory}: uses the operation {node.op}, which no tf-textdet model does"
                    )
