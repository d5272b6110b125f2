# ModernBERT was pretrained on up to 8,192 tokens, so it reads a long passage in one pass.
extends: gpu
model_name_or_path: answerdotai/ModernBERT-base
max_seq_length: 2048
max_train_windows: 1
learning_rate: 5.0e-5
