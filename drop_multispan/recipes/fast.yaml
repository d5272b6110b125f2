# Converts the ready model to read a passage once for all its questions. Give it --train_file, with several questions
# on each passage.
extends: fine-tune
shared_layers: 3
distillation_weight: 10
num_train_epochs: 1
max_train_windows: 1
lora_rank: 64
learning_rate: 4.0e-4
head_learning_rate: 2.0e-4
warmup_steps: 0.03
