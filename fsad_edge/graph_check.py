"""Refusing ONNX files that could read other files, run without end or claim weights they lack.

The run time has no ONNX library, so this walks the protocol buffer's few fields that matter.
"""

from collections.abc import Iterator

DOMAINS = (b"", b"ai.onnx", b"ai.onnx.ml")
NEVER_GROW, MEASURING = {b"Constant", b"DequantizeLinear"}, {b"Shape", b"Size"}
MAX_FIELDS = 2_000_000  # DenseNet-121 has 30,000
# The field numbers of onnx.proto
GRAPH, FUNCTIONS = 7, 25
NODE, INITIALIZER, GRAPH_INPUT, SPARSE_INITIALIZER = 1, 5, 11, 15
INPUT, OUTPUT, OPERATOR, ATTRIBUTE, DOMAIN = 1, 2, 4, 5, 7
TENSORS, SUBGRAPHS, SPARSE_TENSORS = (5, 10), (6, 11), (22, 23)
VALUE_NAME, DIMS, TENSOR_NAME, EXTERNAL_DATA, DATA_LOCATION = 1, 1, 8, 13, 14


class Refused(ValueError):
    """The graph is well formed, but uses something that the SDK does not run."""


def check_graph(data: bytes) -> bool:
    """Raise `Refused`, or another `ValueError` for bytes that are no protocol buffer.

    Tell whether it is safe to fold the graph's constants, because no node computes on them alone.
    """
    walk = _Walk()
    for number, graph in walk.fields(memoryview(data)):
        _refuse(number == FUNCTIONS, "functions")
        for part, entry in walk.fields(graph) if number == GRAPH else ():
            _refuse(part == SPARSE_INITIALIZER, "sparse weights")
            if part == INITIALIZER:
                walk.tensor(entry)
            elif part == NODE:
                walk.node(entry)
            elif part == GRAPH_INPUT:
                walk.inputs.update(bytes(v) for n, v in walk.fields(entry) if n == VALUE_NAME)
    variables = walk.inputs - walk.weights
    for operators, inputs, outputs in walk.nodes:
        is_variable = not inputs.isdisjoint(variables)
        if operators & MEASURING or not (is_variable or operators <= NEVER_GROW):
            return False
        variables.update(outputs - {b""} if is_variable else ())
    return True


def _refuse(is_present: bool, what: str) -> None:
    if is_present:
        raise Refused(what)


class _Walk:
    def __init__(self) -> None:
        self._fields_left = MAX_FIELDS
        self.inputs: set[bytes] = set()
        self.weights: set[bytes] = {b""}
        self.nodes: list[list[set[bytes]]] = []

    def node(self, node: memoryview) -> None:
        names: dict[int, set[bytes]] = {OPERATOR: set(), INPUT: set(), OUTPUT: set()}
        self.nodes.append(list(names.values()))
        for number, value in self.fields(node):
            if number in names:
                names[number].add(bytes(value))
            _refuse(number == DOMAIN and value not in DOMAINS, "custom operators")
            for kind, entry in self.fields(value) if number == ATTRIBUTE else ():
                _refuse(kind in SUBGRAPHS, "loops or branches")
                _refuse(kind in SPARSE_TENSORS, "sparse weights")
                if kind in TENSORS:
                    self.tensor(entry)

    def tensor(self, tensor: memoryview) -> None:
        count = 1
        for number, value in self.fields(tensor):
            is_external = number == EXTERNAL_DATA or (number == DATA_LOCATION and any(value))
            _refuse(is_external, "weights in other files")
            if number == TENSOR_NAME:
                self.weights.add(bytes(value))
            position = 0
            while number == DIMS and position < len(value):
                side, position = _varint(value, position)
                count = min(count * side, 2**64)
                self._count_field()
        _refuse(count > 4 * len(tensor), "a tensor that is larger than its data")

    def fields(self, message: memoryview) -> Iterator[tuple[int, memoryview]]:
        position = 0
        while position < len(message):
            self._count_field()
            key, start = _varint(message, position)
            if key & 7 == 0:
                position = _varint(message, start)[1]
            elif key & 7 == 2:
                length, start = _varint(message, start)
                position = start + length
            else:
                position = start + {1: 8, 5: 4}.get(key & 7, len(message) + 1)
            # A key's high bits must not hide a field: protobuf's own parser drops them.
            if position > len(message) or key >= 2**32:
                raise ValueError("it is truncated, or no protocol buffer")
            yield key >> 3, message[start:position]

    def _count_field(self) -> None:
        self._fields_left -= 1
        _refuse(self._fields_left < 0, f"more than {MAX_FIELDS} fields")


def _varint(message: memoryview, start: int) -> tuple[int, int]:
    if start < len(message) and message[start] < 128:  # nearly all, and this is part of start-up
        return message[start], start + 1
    value = 0
    for index, byte in enumerate(message[start : start + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, start + index + 1
    raise ValueError("it is truncated, or no protocol buffer")
