"""Turning an ONNX graph into a model file."""

from pathlib import Path

import onnx

from fsad_edge import model_file
from fsad_edge.files import write_atomically

# The newest that TensorRT 8.6 and every supported ONNX Runtime read.
OPSET, IR_VERSION = 17, 8


def write_model(model: onnx.ModelProto, description: model_file.Description, path: Path) -> None:
    write_atomically(path, model_bytes(model, description))


def model_bytes(model: onnx.ModelProto, description: model_file.Description) -> bytes:
    """`model`, with `description` and a checksum in place of its metadata."""
    described = onnx.ModelProto()
    described.CopyFrom(model)
    described.ir_version = IR_VERSION
    onnx.helper.set_model_props(
        described,
        {
            model_file.DESCRIPTION_KEY: description.to_json(),
            model_file.CHECKSUM_KEY: model_file.CHECKSUM_PREFIX + "0" * 8,
        },
    )
    onnx.checker.check_model(described)
    return model_file.with_checksum(described.SerializeToString())
