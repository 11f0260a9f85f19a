"""Writing ONNX graphs node by node."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from fsad_edge.export.onnx_file import IR_VERSION, OPSET

Shape = Sequence[int | str]


class Graph:
    """Starts empty, or goes on from `start` without its outputs. All its ends are float32."""

    def __init__(self, start: onnx.ModelProto | None = None) -> None:
        self.proto = helper.make_graph([], "liveness", [], [])
        if start:
            self.proto.CopyFrom(start.graph)
            del self.proto.output[:]

    def input(self, name: str, shape: Shape) -> str:
        self.proto.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def add(self, operator: str, *operands: Any, name: str = "", **attributes: Any) -> str:
        """Operands are names or numbers. Gives the name of the result."""
        return self.add_many(operator, operands, [name], **attributes)[0]

    def add_many(
        self, operator: str, operands: Sequence[Any], names: Sequence[str], **attributes: Any
    ) -> list[str]:
        node = f"{operator}.{len(self.proto.node)}"
        inputs = [self._named(operand) for operand in operands]
        outputs = [name or f"{node}.out{index}" for index, name in enumerate(names)]
        self.proto.node.append(helper.make_node(operator, inputs, outputs, node, **attributes))
        return outputs

    def model(self, output: str, shape: Shape) -> onnx.ModelProto:
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(self.proto, opset_imports=opsets, ir_version=IR_VERSION)
        model.graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, shape))
        return model

    def constant(self, numbers: NDArray[Any]) -> str:
        """In its own type, where `add` would make it float32 or int64."""
        name = f"constant.{len(self.proto.initializer)}"
        self.proto.initializer.append(numpy_helper.from_array(numbers, name))
        return name

    def _named(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        numbers = np.asarray(operand)
        return self.constant(numbers.astype(np.int64 if numbers.dtype.kind == "i" else np.float32))
