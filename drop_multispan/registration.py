"""Importing this file registers the model with transformers' Auto classes, and the pipeline task `drop-qa`."""

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .model.config.configuration_drop import DropConfig
from .model.modeling_drop import DropModel
from .model.processing_drop import DropProcessor
from .model.qa_pipeline import DropPipeline

AutoConfig.register(DropConfig.model_type, DropConfig, exist_ok=True)
AutoModel.register(DropConfig, DropModel, exist_ok=True)
AutoModelForQuestionAnswering.register(DropConfig, DropModel, exist_ok=True)
AutoProcessor.register(DropConfig, DropProcessor, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline("drop-qa", DropPipeline, pt_model=AutoModel, type="text")
