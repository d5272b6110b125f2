# The same 16 questions a step, in smaller batches.
extends: deberta-v3-base
model_name_or_path: microsoft/deberta-v3-large
per_device_train_batch_size: 2
gradient_accumulation_steps: 8
learning_rate: 1.0e-5
