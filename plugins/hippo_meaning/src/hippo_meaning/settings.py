"""This plugin's settings."""

from hippo_core.settings import TEXT, MachineSettings, Setting


class MeaningSettings(MachineSettings):
    embedding_model = Setting[str | None](
        None, TEXT, "Turns on search by meaning: an ONNX model's name on the hub, or its folder."
    )
