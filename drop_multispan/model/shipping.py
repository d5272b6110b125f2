"""Saving a model as a folder that loads without this package."""

from typing import Any


class Shipping:
    """The model's ways out, as a mixin that goes before `PreTrainedModel`."""

    config: Any
    processor: Any

    def save_pretrained(self, save_directory: Any, is_main_process: bool = True, **kwargs: Any) -> None:
        """Write the weights, config, tokenizer, processor and code."""
        model_class = f"modeling_drop.{type(self).__name__}"
        self.config.auto_map = {
            "AutoConfig": "configuration_drop.DropConfig",
            "AutoModel": model_class,
            "AutoModelForQuestionAnswering": model_class,
            "AutoProcessor": "processing_drop.DropProcessor",
        }
        if is_main_process and self.processor is not None:
            self.processor.save_pretrained(save_directory)
        super().save_pretrained(save_directory, is_main_process=is_main_process, **kwargs)  # type: ignore[misc]
